#version 460
#include "common.glsl"
#include <arguments>

// Adds rows' terms to their owners. Where owners are few, a workgroup first adds in shared memory.

#include "arithmetic.glsl"
#include "sums.glsl"
#include <fixed>
const uint EACH = 16, BINS = 1024;

shared uint bins[SUM_WORDS * BINS];

uvec3 widen(const int value) { return uvec3(value, value >> 31, value >> 31); }

uvec3 quanta(const float term) {
    uvec3 words;
    termWords(term, QUANTUM(LAYER), words.x, words.y, words.z);
    return words;
}

#define COMBINE(words, first, value) { \
    if (IS_SUM(LAYER)) ADD_WIDE(words, first, value) else if (value.x != 0) atomicMax(words[first], value.x); \
}

void main() {
    if (halted()) return;
    // Each owner has several bins if there is room, so that fewer invocations meet on one.
    uint lane = gl_LocalInvocationIndex, copies = min(BINS / max(OWNERS, 1), 32), used = copies * OWNERS;
    for (uint word = lane; word < SUM_WORDS * used; word += GROUP) bins[word] = 0;
    barrier();
    for (uint i = 0; i < EACH; i++) {
        uint row = (group() * EACH + i) * GROUP + lane;
        if (row >= COUNT || OWNER[row] == NONE) continue;
        uvec3 term = IS_SUM(LAYER) && IS_FLOAT(LAYER) ? quanta(uintBitsToFloat(TERMS(LAYER)[row])) : widen(int(TERMS(LAYER)[row]));
        uint owner = OWNER[row] - FIRST_OWNER;
        if (copies > 0) COMBINE(bins, SUM_WORDS * (owner * copies + lane % copies), term)
        else COMBINE(SUMS(LAYER), SUM_WORDS * owner, term)
    }
    barrier();
    for (uint owner = lane; owner * copies < used; owner += GROUP) {
        uvec3 sum = uvec3(0);
        for (uint bin = SUM_WORDS * owner * copies; bin < SUM_WORDS * (owner + 1) * copies; bin += SUM_WORDS) {
            uint first, second, third;
            sum.x = IS_SUM(LAYER) ? uaddCarry(sum.x, bins[bin], first) : max(sum.x, bins[bin]);
            if (!IS_SUM(LAYER)) continue;
            sum.y = uaddCarry(uaddCarry(sum.y, first, second), bins[bin + 1], third);
            sum.z += bins[bin + 2] + second + third;
        }
        COMBINE(SUMS(LAYER), SUM_WORDS * owner, sum)
    }
}
