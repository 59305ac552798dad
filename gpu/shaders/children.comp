#version 460
#include "common.glsl"

// Gives each new row its parent and its rank, by bisecting the parents' offsets.

#define FIRST_NEW INPUT(FIRST)[0]
#define CHILDREN INPUT(FIRST + 2)[0]
#define PARENTS INPUT(FIRST + 4)[0]
#define OFFSETS INPUT(FIRST + 6)
#define PARENT WORDS(FIRST + 8)
#define RANK WORDS(FIRST + 10)

void main() {
    uint child = invocation();
    if (halted() || child >= CHILDREN) return;
    uint parent = 0;
    for (uint span = PARENTS; span > 1; span -= span / 2) {
        if (OFFSETS[parent + span / 2] <= child) parent += span / 2;
    }
    PARENT[FIRST_NEW + child] = parent;
    RANK[FIRST_NEW + child] = child - OFFSETS[parent];
}
