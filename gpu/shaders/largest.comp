#version 460
#include "common.glsl"
#include <arguments>

// Finds the greatest of some floats, or zero. Positive ones order as their bits do.

const uint EACH = 16;

shared uint greatest;

void main() {
    if (halted()) return;
    uint lane = gl_LocalInvocationIndex;
    if (lane == 0) greatest = 0;
    barrier();
    int bits = 0;
    for (uint i = 0; i < EACH; i++) {
        uint row = (group() * EACH + i) * GROUP + lane;
        if (row < COUNT) bits = max(bits, int(VALUES[row]));
    }
    atomicMax(greatest, uint(bits));
    barrier();
    if (lane == 0) atomicMax(RESULT[0], greatest);
}
