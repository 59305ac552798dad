#version 460
#include "common.glsl"
#include <arguments>

// Copies what a search reads of each sorted row into the forms that it reads fastest. See search.glsl.

void main() {
    // Rows are sifted by fours, so the last few need numbers too.
    uint row = invocation(), from = min(row, COUNT - 1);
    if (isIdle(row & ~3u, COUNT)) return;
    SIFT_X[row] = floatBitsToUint(float(X[from]));
    SIFT_Y[row] = floatBitsToUint(float(Y[from]));
    if (isGiven(REACH_ADDRESS)) SIFT_REACH[row] = floatBitsToUint(ceil(clamp(uintBitsToFloat(REACH[from]) * SCALE * SPAN_MARGIN, 0.0, 2e9)));
    if (isGiven(RECORDS_ADDRESS)) WordsInFours(RECORDS_ADDRESS).at[row] = uvec4(COLUMNS(0)[from], COLUMNS(1)[from], COLUMNS(2)[from], COLUMNS(3)[from]);
}
