#version 460
#include "common.glsl"
#include <arguments>

// Lists the rows that are not dead.

void main() {
    uint row = invocation();
    if (!isIdle(row, COUNT) && DEAD[row] == 0) ORDER[OFFSETS[row]] = row;
}
