#version 460
#include "common.glsl"

// Counts rows into their blocks, or on the second round into their segments, and gives each its rank there.

const uint INDEX = FIRST;
#include "index.glsl"
#define COUNT INPUT(AFTER_INDEX)[0]
#define POSITION(row) ivec2(INPUT(AFTER_INDEX + 2)[row], INPUT(AFTER_INDEX + 4)[row])
const uint REACH = AFTER_INDEX + 6;
#define KEYS WORDS(AFTER_INDEX + 8)
#define RANKS WORDS(AFTER_INDEX + 10)
#define COUNTERS WORDS(AFTER_INDEX + 12)
#define SECOND_ROUND (WORD(AFTER_INDEX + 14) != 0)
#define DISCS (WORD(AFTER_INDEX + 15) != 0)
#define CLASS_OF(octave) (WORD(AFTER_INDEX + 16 + (octave) / 8) >> (octave) % 8 * 4 & 15)

shared uint rows[GROUP], largest[GROUP];

void main() {
    if (halted()) return;
    uint row = invocation(), lane = gl_LocalInvocationIndex;
    bool sized = ADDRESS(REACH) != uvec2(0), counting = sized && !SECOND_ROUND;
    if (counting) {
        rows[lane] = largest[lane] = 0;
        barrier();
    }
    if (row < COUNT) {
        int reach = sized ? int(INPUT(REACH)[row]) : 0;
        uint octave = max(reach, 0) >> 23, key = NONE;
        if (reach >= 0 || !DISCS) {
            Class c = sizeClass(sized ? CLASS_OF(octave) : 0);
            ivec2 at = POSITION(row);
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
            atomicAdd(WORDS(INDEX)[CENSUS + 2 * lane], rows[lane]);
            atomicMax(WORDS(INDEX)[CENSUS + 2 * lane + 1], largest[lane]);
        }
    }
}
