#version 460
#include "common.glsl"

// Copies columns in a given order, and perhaps sets the table's count to that of the order.

#define COUNT INPUT(FIRST)[0]
const uint NEW_COUNT = FIRST + 2;
#define ORDER INPUT(FIRST + 4)
#define COLUMNS WORD(FIRST + 6)
#define SOURCE(column) INPUT(FIRST + 7 + 4 * (column))
#define TARGET(column) WORDS(FIRST + 9 + 4 * (column))
const uint TOGETHER = 4;

void main() {
    if (halted()) return;
    uint row = invocation();
    if (row == 0 && ADDRESS(NEW_COUNT) != uvec2(0)) WORDS(NEW_COUNT)[0] = COUNT;
    if (row >= COUNT) return;
    uint from = ORDER[row];
    // Loads come before stores, so that several are under way at once.
    for (uint first = 0; first < COLUMNS; first += TOGETHER) {
        uint words[TOGETHER];
        for (uint i = 0; i < TOGETHER; i++) words[i] = first + i < COLUMNS ? SOURCE(first + i)[from] : 0;
        for (uint i = 0; i < TOGETHER; i++) {
            if (first + i < COLUMNS) TARGET(first + i)[row] = words[i];
        }
    }
}
