#version 460
#include "common.glsl"
#include <arguments>

// Adds the children to their table's count, or asks for room.

const uint COUNT = 0, FIRST_NEW = 1;

void main() {
    if (invocation() != 0 || halted()) return;
    uint count = ROWS[COUNT] + CHILDREN;
    if (count > CAPACITY) {
        need(count);
        return;
    }
    ROWS[FIRST_NEW] = ROWS[COUNT];
    ROWS[COUNT] = count;
}
