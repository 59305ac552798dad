#version 460
#include "common.glsl"
#include <arguments>

// Gives each new row its parent and its rank, by bisecting the parents' offsets.

void main() {
    uint child = invocation();
    if (isIdle(child, CHILDREN)) return;
    uint parent = 0;
    for (uint span = PARENTS; span > 1; span -= span / 2) {
        if (OFFSETS[parent + span / 2] <= child) parent += span / 2;
    }
    PARENT[FIRST_NEW + child] = parent;
    RANK[FIRST_NEW + child] = child - OFFSETS[parent];
}
