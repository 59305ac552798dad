#version 460
#include "common.glsl"
#include <arguments>

// Puts owners into a hash table by ID or, on the second round, looks names up in it.

#define NAME_OF(row) uvec2(NAME(0)[row], NAME(1)[row])
#define ID_OF(row) uvec2(ID(0)[row], ID(1)[row])

void main() {
    uint row = invocation();
    if (isIdle(row, COUNT)) return;
    uvec2 name = NAME_OF(row);
    uint slot = (name.x ^ name.y) * 0x9e3779b1u >> 32 - SLOT_BITS, mask = (1u << SLOT_BITS) - 1;
    if (!isGiven(OWNER_ADDRESS)) {
        while (atomicCompSwap(SLOTS[slot], 0, row + 1) != 0) slot = slot + 1 & mask;
        return;
    }
    while (SLOTS[slot] != 0 && ID_OF(SLOTS[slot] - 1) != name) slot = slot + 1 & mask;
    OWNER[row] = SLOTS[slot] - 1;
}
