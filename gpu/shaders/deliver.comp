#version 460
#include "common.glsl"

// Writes finished results to their columns.

#include "results.glsl"
#define FAULTS WORDS(FIRST + 6)

uint unrank(uint rank) {
    if (rank == 0) return 0;
    if (IS_LOWEST) rank = ~rank;
    return rank ^ (IS_FLOAT ? uint(int(~rank) >> 31) | SIGN : SIGN);
}

void main() {
    uint owner = invocation();
    if (owner >= OWNERS || halted()) return;
    uvec3 sum = uvec3(SUMS[SUM_WORDS * owner], SUMS[SUM_WORDS * owner + 1], SUMS[SUM_WORDS * owner + 2]);
    if (!IS_SUM) {
        COLUMN[owner] = unrank(sum.x);
    } else if (IS_FLOAT) {
        int low = int(sum.x & LIMB_MASK), middle = int((sum.x >> 22 | sum.y << 10) & LIMB_MASK), high = int(sum.y >> 12 | sum.z << 20);
        float upper = add(multiply(float(high), LIMB), float(middle));
        COLUMN[owner] = floatBitsToUint(canonical(multiply(add(multiply(upper, LIMB), float(low)), QUANTUM)));
    } else {
        COLUMN[owner] = sum.x;
        if (sum.yz != uvec2(int(sum.x) >> 31)) {
            atomicMax(FAULTS[owner], OVERFLOW);
            halt();
        }
    }
}
