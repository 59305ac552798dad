#version 460
#include "common.glsl"

// Puts owners into a hash table by ID or, on the second round, looks names up in it.

#define COUNT INPUT(FIRST)[0]
#define NAME(row) uvec2(INPUT(FIRST + 2)[row], INPUT(FIRST + 4)[row])
#define ID(row) uvec2(INPUT(FIRST + 6)[row], INPUT(FIRST + 8)[row])
#define SLOTS WORDS(FIRST + 10)
#define SLOT_BITS WORD(FIRST + 12)
const uint OWNER = FIRST + 13;

void main() {
    uint row = invocation();
    if (row >= COUNT || halted()) return;
    uvec2 name = NAME(row);
    uint slot = (name.x ^ name.y) * 0x9e3779b1u >> 32 - SLOT_BITS, mask = (1u << SLOT_BITS) - 1;
    if (ADDRESS(OWNER) == uvec2(0)) {
        while (atomicCompSwap(SLOTS[slot], 0, row + 1) != 0) slot = slot + 1 & mask;
        return;
    }
    while (SLOTS[slot] != 0 && ID(SLOTS[slot] - 1) != name) slot = slot + 1 & mask;
    WORDS(OWNER)[row] = SLOTS[slot] - 1;
}
