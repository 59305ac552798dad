#version 460
#include "common.glsl"
#include <arguments>

// Zeroes words. Unlike a transfer, it does nothing after a halt.

const uint EACH = 4;

void main() {
    if (halted()) return;
    for (uint i = 0; i < EACH; i++) {
        uint word = (group() * EACH + i) * GROUP + gl_LocalInvocationIndex;
        if (word < COUNT(LAYER)) TARGET(LAYER)[word] = 0;
    }
}
