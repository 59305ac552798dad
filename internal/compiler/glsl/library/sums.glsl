// Sums of whole quanta in 96 bits, built from 32-bit atomics.

// Adds a signed number of 96 bits to three words, carrying from each to the next.
#define ADD_WIDE(words, first, value) { \
    uint carry = 0; \
    for (uint limb = 0; limb < SUM_WORDS; limb++) { \
        uint part = uaddCarry((value)[limb], carry, carry); \
        if (part != 0 && atomicAdd(words[(first) + limb], part) > ~part) carry = 1; \
    } \
}
