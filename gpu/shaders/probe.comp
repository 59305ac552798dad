#version 460
#include "common.glsl"
#include <arguments>

// Applies each float operation to pairs of numbers, for the host to compare with its own results.

#include "arithmetic.glsl"
const uint OPERATIONS = 16;

void main() {
    uint i = invocation();
    if (i >= COUNT) return;
    float a = uintBitsToFloat(PAIRS[2 * i]), b = uintBitsToFloat(PAIRS[2 * i + 1]);
    float results[OPERATIONS] = {
        add(a, b), subtract(a, b), multiply(a, b), divide(a, canonical(b)), root(a), floor(a),
        add(multiply(a, b), a), a < b ? a : b, float(int(PAIRS[2 * i])), float(!(a <= b)),
        multiply(a, 0.0), subtract(a, a), divide(1.0, canonical(b)), divide(a, 0.1), divide(a, 1.9999999),
        divideByRoot(a, canonical(b)),
    };
    for (uint op = 0; op < OPERATIONS; op++) RESULTS[OPERATIONS * i + op] = floatBitsToUint(results[op]);
}
