#version 460
#include "common.glsl"

// Turns counts of points into fractions of their cells.

#define CELLS WORDS(FIRST)
#define COUNT WORD(FIRST + 2)
#define PER_POINT FLOAT(FIRST + 3)

void main() {
    uint cell = invocation();
    if (cell < COUNT && !halted()) CELLS[cell] = floatBitsToUint(float(CELLS[cell]) * PER_POINT);
}
