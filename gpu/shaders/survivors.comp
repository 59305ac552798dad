#version 460
#include "common.glsl"

// Lists the rows that are not dead.

#define COUNT INPUT(FIRST)[0]
#define DEAD INPUT(FIRST + 2)
#define OFFSETS INPUT(FIRST + 4)
#define ORDER WORDS(FIRST + 6)

void main() {
    uint row = invocation();
    if (row < COUNT && !halted() && DEAD[row] == 0) ORDER[OFFSETS[row]] = row;
}
