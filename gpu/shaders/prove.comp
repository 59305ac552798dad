#version 460
#include "common.glsl"
#include <arguments>

// Counts the numbers whose short reciprocal or root differs from the long one. The invocations
// take every significand with an odd and an even exponent, and spread them over the range.

#include "arithmetic.glsl"

void main() {
    if (invocation() >= 2 * HIDDEN) return;
    // The short way may be taken for a divisor from 2^-126 to 2^70, and a square from 2^-70 to the largest.
    uint step = invocation() % 99, bits = ONE + invocation() + step * 2 * HIDDEN;
    float b = uintBitsToFloat(bits - 126 * HIDDEN), square = uintBitsToFloat(bits - 70 * HIDDEN);
    bvec3 right = bvec3(shortReciprocal(b) == longDivide(1.0, b), shortReciprocal(-b) == longDivide(1.0, -b), shortRoot(square) == longRoot(square));
    if (!all(right)) atomicAdd(WRONG[0], 1);
}
