#version 460
#include "common.glsl"

// Writes finished results to their columns.

#include "results.glsl"
#include "fixed_gen.glsl"
#define FAULTS WORDS(FIRST + 6)

void main() {
    uint owner = invocation();
    if (owner >= OWNERS || halted()) return;
    uint at = SUM_WORDS * owner, bits;
    bool ok;
    finishWords(SUMS[at], SUMS[at + 1], SUMS[at + 2], COLUMN[owner], IS_SUM, IS_FLOAT, IS_LOWEST, KEEPS, QUANTUM, bits, ok);
    if (ok) {
        COLUMN[owner] = bits;
    } else {
        atomicMax(FAULTS[owner], OVERFLOW);
        halt();
    }
}
