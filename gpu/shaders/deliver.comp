#version 460
#include "common.glsl"
#include <arguments>

// Writes finished results to their columns.

#include "arithmetic.glsl"
#include "sums.glsl"
#include <fixed>

void main() {
    uint owner = invocation();
    if (isIdle(owner, OWNERS)) return;
    uint at = SUM_WORDS * owner, bits;
    bool ok;
    finishWords(SUMS(LAYER)[at], SUMS(LAYER)[at + 1], SUMS(LAYER)[at + 2], COLUMN(LAYER)[owner], IS_SUM(LAYER), IS_FLOAT(LAYER), IS_LOWEST(LAYER), KEEPS(LAYER), QUANTUM(LAYER), bits, ok);
    if (ok) {
        COLUMN(LAYER)[owner] = bits;
    } else {
        atomicMax(FAULTS[owner], OVERFLOW(LAYER));
        halt();
    }
}
