#version 460
#include "common.glsl"

// Zeroes words. Unlike a transfer, it does nothing after a halt.

#define TARGET WORDS(FIRST)
#define COUNT WORD(FIRST + 2)
const uint EACH = 4;

void main() {
    if (halted()) return;
    for (uint i = 0; i < EACH; i++) {
        uint word = (group() * EACH + i) * GROUP + gl_LocalInvocationIndex;
        if (word < COUNT) TARGET[word] = 0;
    }
}
