#version 460
#include "common.glsl"
#include <arguments>

// Lists, for each place in a sorted table, the row that goes there, and copies some columns to those places.

void main() {
    uint row = invocation();
    if (isIdle(row, COUNT) || KEYS[row] == NONE) return;
    uint place = STARTS[KEYS[row]] + RANKS[row];
    if (isGiven(ORDER_ADDRESS)) ORDER[place] = row;
    for (uint column = 0; column < COLUMN_COUNT; column++) TARGET(column)[place] = SOURCE(column)[row];
}
