#version 460
#include "common.glsl"

// Lists, for each place in a sorted table, the row that goes there.

#define COUNT INPUT(FIRST)[0]
#define KEYS INPUT(FIRST + 2)
#define RANKS INPUT(FIRST + 4)
#define STARTS INPUT(FIRST + 6)
#define ORDER WORDS(FIRST + 8)

void main() {
    uint row = invocation();
    if (row < COUNT && !halted() && KEYS[row] != NONE) ORDER[STARTS[KEYS[row]] + RANKS[row]] = row;
}
