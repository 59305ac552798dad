// The loop of a Cover: an invocation owns a point and visits the discs around it, so bids need no atomics.

#include "slices.glsl"
#include "sums.glsl"
#define ORDER INPUT(AFTER_INDEX)
const uint TAKEN = AFTER_INDEX + 2, SHARES = AFTER_INDEX + 4, COVERED = AFTER_INDEX + 6, LEFT = AFTER_INDEX + 8;
#define POOL WORD(AFTER_INDEX + 10)
#define FIRST_TILE WORD(AFTER_INDEX + 11)
#define END_TILE WORD(AFTER_INDEX + 12)
#define WALK WORD(AFTER_INDEX + 13)
#define WALKS WORD(AFTER_INDEX + 14)
#define DISC_POINT(row) ivec2(INPUT(AFTER_INDEX + 15)[row], INPUT(AFTER_INDEX + 17)[row])
#define DISC_SPAN(row) uintBitsToFloat(INPUT(AFTER_INDEX + 19)[row])
const uint BINDINGS = AFTER_INDEX + 21;
#include "rule.glsl"

bool isNearest() { return true; }

void tally0(const uint share) {
    uint row = ORDER[other];
    uvec3 term = uvec3(share, 0, 0);
    ADD_WIDE(WORDS(SHARES), SUM_WORDS * row, term);
}

void tally1(const uint covered) {
    if (covered != 0 && ADDRESS(COVERED) != uvec2(0)) atomicAdd(WORDS(COVERED)[ORDER[other]], 1);
}

#include "search.glsl"
#include "tile.glsl"

void main() {
    uint tile = FIRST_TILE + group(), across = (SIZE.x + TILE_SIDE - 1) / TILE_SIDE;
    if (tile >= END_TILE || halted()) return;
    ivec2 corner = ivec2(tile % across, tile / across) * TILE_SIDE;
    bool isListed = listDiscs(corner) && SLICE_LENGTH >= MOST_LISTED;

    uint patchNumber = gl_LocalInvocationIndex / PATCH_POINTS, place = gl_LocalInvocationIndex % PATCH_POINTS;
    point = corner + patchCorner(patchNumber) + ivec2(place % PATCH.x, place / PATCH.x);
    if (any(greaterThanEqual(point, SIZE))) return;
    begin();
    resume(invocation(), WALK > 0 || SLICE > 0);
    // The unit that both searches add to each radius covers the offset of a disc from its own point.
    if (!isListed) search(point, 0.0, true, 1.0, ivec2(1 << 26));
    else if (SLICE == 0) visitListed(patchNumber);
    if (!suspend(invocation(), WALK + 1 < WALKS) || WALK + 1 < WALKS) return;

    uint holder = vars[0];
    if (holder != 0 && WALKS == 1) atomicAdd(WORDS(TAKEN)[ORDER[holder - 1]], 1);
    if (holder == 0 && POOL != 0) atomicAdd(WORDS(LEFT)[point.y / POOL * (SIZE.x / POOL) + point.x / POOL], 1);
}
