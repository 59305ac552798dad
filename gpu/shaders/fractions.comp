#version 460
#include "common.glsl"
#include <arguments>

// Turns counts of points into fractions of their cells.

void main() {
    uint cell = invocation();
    if (!isIdle(cell, COUNT)) CELLS[cell] = floatBitsToUint(float(CELLS[cell]) * PER_POINT);
}
