#version 460
#include "common.glsl"
#include <arguments>

// Copies columns in a given order, and perhaps sets the table's count to that of the order.

const uint TOGETHER = 4;

void main() {
    if (halted()) return;
    uint row = invocation();
    if (row == 0 && isGiven(NEW_COUNT_ADDRESS)) NEW_COUNT[0] = COUNT;
    if (row >= COUNT) return;
    uint from = ORDER[row];
    // Loads come before stores, so that several are under way at once.
    for (uint first = 0; first < COLUMN_COUNT; first += TOGETHER) {
        uint words[TOGETHER];
        for (uint i = 0; i < TOGETHER; i++) words[i] = first + i < COLUMN_COUNT ? SOURCE(first + i)[from] : 0;
        for (uint i = 0; i < TOGETHER; i++) {
            if (first + i < COLUMN_COUNT) TARGET(first + i)[row] = words[i];
        }
    }
}
