#version 460
#include "common.glsl"
#include <arguments>

// Does a known amount of work, for the host to time: in each turn, 16 steps of three instructions.

void main() {
    uint a = invocation(), b = SERIAL;
    for (uint turn = 0; turn < TURNS; turn++) {
#define STEP a += b; b = max(b, a) ^ a;
#define FOUR(steps) steps steps steps steps
        FOUR(FOUR(STEP))
    }
    if (a == b) RESULT[0] = a;
}
