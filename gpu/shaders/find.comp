#version 460
#include "common.glsl"
#include <arguments>

// Puts owners into a hash table by ID or, on the second round, looks names up in it.
// A slot has a row's number plus one, and a mark if another row has the same ID.

const uint HAS_TWIN = 1u << 31;

bool isOther(const uint held, const uvec2 name) {
    uint row = (held & ~HAS_TWIN) - 1;
    return held != 0 && uvec2(ID(0)[row], ID(1)[row]) != name;
}

void main() {
    uint row = invocation();
    if (isIdle(row, COUNT)) return;
    uvec2 name = uvec2(NAME(0)[row], NAME(1)[row]);
    uint slot = (name.x ^ name.y) * 0x9e3779b1u >> 32 - SLOT_BITS, mask = (1u << SLOT_BITS) - 1;
    if (!isGiven(OWNER_ADDRESS)) {
        uint held = atomicCompSwap(SLOTS[slot], 0, row + 1);
        while (isOther(held, name)) {
            slot = slot + 1 & mask;
            held = atomicCompSwap(SLOTS[slot], 0, row + 1);
        }
        if (held != 0) atomicOr(SLOTS[slot], HAS_TWIN);
        return;
    }
    while (isOther(SLOTS[slot], name)) slot = slot + 1 & mask;
    OWNER[row] = max(int(SLOTS[slot]), 0) - 1; // an empty or marked slot gives NONE
}
