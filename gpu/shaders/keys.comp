#version 460
#include "common.glsl"
#include <arguments>

// Counts rows into their blocks, or on the second round into their segments, and gives each its rank there.

#include "classes.glsl"

shared uint rows[GROUP], largest[GROUP];

void main() {
    if (halted()) return;
    uint row = invocation(), lane = gl_LocalInvocationIndex;
    bool sized = isGiven(REACH_ADDRESS), counting = sized && !SECOND_ROUND;
    if (counting) {
        rows[lane] = largest[lane] = 0;
        barrier();
    }
    if (row < COUNT) {
        int reach = sized ? int(REACH[row]) : 0;
        uint octave = max(reach, 0) >> 23, key = NONE;
        if (reach >= 0 || !DISCS) {
            Class c = sizeClass(sized ? classOf(octave) : 0);
            ivec2 at = ivec2(X[row], Y[row]);
            key = SECOND_ROUND ? segmentAt(c, stripAt(c, at.y), at.x) : blockAt(c, stripAt(c, at.y), at.x);
            RANKS[row] = atomicAdd(COUNTERS[key], 1);
            if (counting) {
                atomicAdd(rows[octave], 1);
                atomicMax(largest[octave], max(reach, 0));
            }
        }
        KEYS[row] = key;
    }
    if (counting) {
        barrier();
        if (rows[lane] != 0) {
            atomicAdd(HEAD[CENSUS + 2 * lane], rows[lane]);
            atomicMax(HEAD[CENSUS + 2 * lane + 1], largest[lane]);
        }
    }
}
