// A fused multiply-add in integers, for drivers that have none. It takes subnormal numbers for zero, and gives none.

int exponentOf(const float x) { return floatBitsToInt(x) >> 23 & 255; }
int64_t digitsOf(const float x) { return exponentOf(x) == 0 ? 0 : floatBitsToInt(x) & 0x7fffff | 0x800000; }

// The last bit says whether any were lost, which is all that rounding needs to know of them.
int64_t shorten(const int64_t digits, const int by) {
    int64_t kept = digits >> min(by, 63);
    return kept | int64_t(kept << min(by, 63) != digits);
}

float exactFma(const float a, const float b, const float c) {
    if (exponentOf(a) % 255 == 0 || exponentOf(b) % 255 == 0) return a * b + c;
    if (exponentOf(c) == 255) return c;
    int ofProduct = exponentOf(a) + exponentOf(b) - 313, ofTerm = exponentOf(c) == 0 ? ofProduct : exponentOf(c) - 187;
    int exponent = max(ofProduct, ofTerm);
    int64_t product = shorten(digitsOf(a) * digitsOf(b) << 13, exponent - ofProduct), term = shorten(digitsOf(c) << 37, exponent - ofTerm);
    int64_t sum = ((a < 0.0) != (b < 0.0) ? -product : product) + (c < 0.0 ? -term : term);

    int excess = findMSB(int(abs(sum) >> 31)) + 1;
    float rounded = float(int(shorten(abs(sum), excess)));
    exponent += excess + exponentOf(rounded);
    int bits = sum == 0 || exponent < 1 ? 0 : exponent > 254 ? 255 << 23 : exponent << 23 | floatBitsToInt(rounded) & 0x7fffff;
    return intBitsToFloat(bits | int(sum < 0) << 31);
}

#define fma exactFma
