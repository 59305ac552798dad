#version 460
#include "common.glsl"
#include <arguments>

// Counts the numbers whose short reciprocal or root differs from the long one. The invocations
// take every significand with an odd and an even exponent, and spread them over the range.

#include "arithmetic.glsl"

void main() {
    if (invocation() >= 2 * HIDDEN) return;
    float x = uintBitsToFloat(ONE + invocation() + (invocation() % 69 - 34) * 2 * HIDDEN);
    bvec3 right = bvec3(shortReciprocal(x) == longDivide(1.0, x), shortReciprocal(-x) == longDivide(1.0, -x), shortRoot(x) == longRoot(x));
    if (!all(right)) atomicAdd(WRONG[0], 1);
}
