#version 460
#include "common.glsl"
#include <arguments>

// Copies words to given rows of columns.

void main() {
    uint i = invocation();
    if (!isIdle(i, COUNT)) TARGET(LAYER)[ORDER[i]] = SOURCE(LAYER)[i];
}
