// Float operations with the meanings of package scalar. Vulkan rounds sums and
// products exactly, but not quotients or roots, and leaves subnormal results to the device.

// CAREFUL is set for a device that does not flush results as x86 does, or that takes 0·x or x - x for 0.
layout(constant_id = 0) const bool CAREFUL = false;
// FUSED is set for a device on which the short ways to a quotient and a root have been proved.
layout(constant_id = 1) const bool FUSED = false;

const uint SIGN = 0x80000000u, EXPONENT = 0x7f800000u, FRACTION = 0x007fffffu, HIDDEN = 0x00800000u;
const uint ONE = 0x3f800000u, QUIET_NAN = 0x7fc00000u;

// These do not branch, since many short branches make software drivers compile for minutes.
#define pick(condition, yes, no) mix(no, yes, condition)
#define both(a, b) all(bvec2(a, b))
#define either(a, b) any(bvec2(a, b))

float lesser(const float a, const float b) { return pick(a < b, a, b); }
float greater(const float a, const float b) { return pick(a > b, a, b); }
uint shiftLeft(const uint word, const uint by) { return pick(by < 32, word << (by & 31), 0u); }
uint shiftRight(const uint word, const uint by) { return pick(by < 32, word >> (by & 31), 0u); }
uint mulHigh(const uint a, const uint b) {
    uint high, low;
    umulExtended(a, b, high, low);
    return high;
}
uint rotate(const uint word, const uint by) { return word << by | word >> 32 - by; }

float canonical(const float x) { return pick((floatBitsToUint(x) & EXPONENT) == 0, 0.0, x); }
bool isNumber(const float x) { return (floatBitsToUint(x) & ~SIGN) <= EXPONENT; }

// Hides a value from the driver's compiler, which cannot know that serial numbers are small.
float opaque(const float x) { return pick(CAREFUL, uintBitsToFloat(floatBitsToUint(x) ^ SERIAL >> 31), x); }

float add(const float a, const float b) {
    precise float sum = a + b;
    return pick(CAREFUL, canonical(sum), sum);
}

float subtract(const float a, const float b) {
    precise float difference = opaque(a) - b;
    return pick(CAREFUL, canonical(difference), difference);
}

float multiply(const float a, const float b) {
    // Whether a product is too small is decided after rounding it to 24 bits, which its double shows.
    precise float product = opaque(a) * opaque(b), doubled = (a + a) * b;
    const uint tiny = pick((floatBitsToUint(doubled) & ~SIGN) == 2 * HIDDEN, floatBitsToUint(doubled) - HIDDEN, 0u);
    return pick(both(CAREFUL, (floatBitsToUint(product) & ~SIGN) <= HIDDEN), uintBitsToFloat(tiny), product);
}

// The 24-bit significand of an estimate between 1 and 2, give or take a few units.
uint significand(const float estimate) { return floatBitsToUint(estimate) - ONE + HIDDEN; }

int nearest(const float x) {
    precise float shifted = x + 12582912.0;
    return floatBitsToInt(shifted) - 0x4b400000;
}

// The device's estimate is corrected by its remainder, which is small enough to survive wrapping in 32 bits.
float longDivide(const float a, const float b) {
    uint x = floatBitsToUint(a) & ~SIGN, y = floatBitsToUint(b) & ~SIGN;
    uint smaller = uint((x & FRACTION) < (y & FRACTION));
    uint divisor = y & FRACTION | HIDDEN, dividend = (x & FRACTION | HIDDEN) << smaller;
    float inverse = 1.0 / uintBitsToFloat(y & FRACTION | ONE);
    uint quotient = significand(uintBitsToFloat((x & FRACTION | ONE) + (smaller << 23)) * inverse);
    quotient += nearest(float(int((dividend << 23) - quotient * divisor)) * inverse * (1.0 / HIDDEN));
    int twiceRemainder = int((dividend << 23) - quotient * divisor) * 2;
    quotient += int(twiceRemainder > int(divisor)) - int(twiceRemainder < -int(divisor));

    int exponent = clamp(int(x >> 23) - int(y >> 23) + 126 - int(smaller), -2, 254);
    uint bits = uint(exponent << 23) + quotient;
    bits = pick(bits - HIDDEN > SIGN, 0u, min(bits, EXPONENT)) | (floatBitsToUint(a) ^ floatBitsToUint(b)) & SIGN;
    // With a zero, an infinity or a NaN, a product with the divisor's opposite extreme gives the quotient.
    uint opposite = pick(y > EXPONENT, y, pick(y < HIDDEN, EXPONENT, pick(y == EXPONENT, 0u, ONE))) | floatBitsToUint(b) & SIGN;
    precise float special = opaque(a) * opaque(uintBitsToFloat(opposite));
    return pick(max(x - HIDDEN, y - HIDDEN) >= EXPONENT - HIDDEN, special, uintBitsToFloat(bits));
}

float longRoot(const float a) {
    uint x = floatBitsToUint(a);
    uint odd = ~x >> 23 & 1;
    uint square = (x & FRACTION | HIDDEN) << 23 + odd;
    float reduced = uintBitsToFloat((x & FRACTION | ONE) + (odd << 23));
    float inverse = inversesqrt(reduced);
    uint result = significand(reduced * inverse);
    result += nearest(float(int(square - result * result)) * inverse * (0.5 / HIDDEN));
    int remainder = int(square - result * result);
    result += int(remainder > int(result)) - int(remainder <= -int(result));

    uint bits = ((x >> 23) + 125 >> 1 << 23) + result;
    uint special = pick((x & EXPONENT) == 0, 0u, pick(x == EXPONENT, x, QUIET_NAN));
    return uintBitsToFloat(pick(x - HIDDEN >= EXPONENT - HIDDEN, special, bits));
}

// shaders/prove.comp checks, for every significand, that these two round correctly. That holds for
// other shaders too, since the back end makes each fma one that the driver must treat alike wherever it stands.
float shortReciprocal(const float b) {
    float estimate = 1.0 / b;
    precise float reciprocal = fma(fma(-b, estimate, 1.0), estimate, estimate);
    return reciprocal;
}

float shortRoot(const float a) {
    float inverse = inversesqrt(a);
    precise float estimate = a * inverse, result = fma(fma(-estimate, estimate, a), 0.5 * inverse, estimate);
    return result;
}

// Above this size no remainder underflows.
const float SMALL = 1e-21;

// Markstein's correction, which rounds correctly if the reciprocal does.
float shortQuotient(const float a, const float b, const float reciprocal) {
    precise float estimate = a * reciprocal, quotient = fma(fma(-b, estimate, a), reciprocal, estimate);
    return quotient;
}

// Reports whether a quotient and two of the numbers on the way to it are above SMALL.
// Any overflow on that way makes it NaN, which min may ignore, and so it is a term too.
bool isSound(const float quotient, const float first, const float second) {
    return fma(abs(quotient), -1e-37, min(min(abs(first), abs(second)), abs(quotient))) > SMALL;
}

float divide(const float a, const float b) {
    if (!FUSED) return longDivide(a, b);
    float reciprocal = shortReciprocal(b), quotient = shortQuotient(a, b, reciprocal);
    if (!isSound(quotient, a, reciprocal)) quotient = longDivide(a, b);
    return quotient;
}

float root(const float a) {
    if (!FUSED) return longRoot(a);
    float result = shortRoot(a); // NaN for zero and infinity
    if (!(result > sqrt(SMALL))) result = longRoot(a);
    return result;
}

// A weight over a distance is so common that it has one test for both steps.
float divideByRoot(const float a, const float square) {
    if (!FUSED) return longDivide(a, longRoot(square));
    float b = shortRoot(square), quotient = shortQuotient(a, b, shortReciprocal(b));
    if (!isSound(quotient, a, square)) quotient = longDivide(a, longRoot(square));
    return quotient;
}
