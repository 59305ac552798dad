#version 460
#include "common.glsl"
#include <arguments>

// Finds each class's largest reach. The host laid the index out for an earlier
// census; if the rows have since changed so much that searches would crawl, it is asked for a new layout.

#include "classes.glsl"
const uint FEW_ROWS = 256;

shared uint rows[MOST_CLASSES], largest[MOST_CLASSES];

void main() {
    if (halted()) return;
    uint lane = gl_LocalInvocationIndex;
    if (lane < MOST_CLASSES) rows[lane] = largest[lane] = 0;
    barrier();
    atomicAdd(rows[classOf(lane)], HEAD[CENSUS + 2 * lane]);
    atomicMax(largest[classOf(lane)], HEAD[CENSUS + 2 * lane + 1]);
    barrier();
    if (lane >= CLASS_COUNT) return;

    // The first class stands for all in the test for a reach of half the torus.
    uint reach = largest[lane];
    for (uint later = 1; lane == 0 && later < MOST_CLASSES; later++) reach = max(reach, largest[later]);
    HEAD[LARGEST + lane] = reach;
    if (rows[lane] > FEW_ROWS && (rows[lane] > MOST_ROWS(lane) || reach < LEAST_REACH(lane) || reach > MOST_REACH(lane))) need(1);
}
