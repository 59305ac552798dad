// The loop of a Cover: an invocation owns a point and visits the discs around it, so bids need no atomics.

#include "index.glsl"
#include "sums.glsl"
#include "rule.glsl"

// IS_WIDE is set once a tile has had too many discs to list. Until then the shader is spared the code, and the registers, for that.
layout(constant_id = 2) const bool IS_WIDE = false;

bool isNearest() { return true; }

void tally(const uint result, const uint low, const uint middle) {
    uint carry, first = SUM_WORDS * (result * TALLY_STRIDE + ORDER[other]);
    uvec3 term;
    term.x = uaddCarry(low, middle << LIMB_BITS, carry);
    term.y = uint((int(low) >> 31) + (int(middle) >> 32 - LIMB_BITS)) + carry;
    term.z = uint(int(term.y) >> 31);
    ADD_WIDE(TALLIES, first, term);
}

void tallyMax(const uint result, const uint rank) {
    if (rank != 0) atomicMax(TALLIES[SUM_WORDS * (result * TALLY_STRIDE + ORDER[other])], rank);
}

// The list of discs has most of the shared memory.
const uint MOST_CHUNKS = 2;
const bool ONE_LAP = false;
#include "search.glsl"
#include "tile.glsl"

void main() {
    uint tile = FIRST_TILE + group(), across = (WIDTH + TILE_SIDE - 1) / TILE_SIDE;
    if (isIdle(tile, END_TILE)) return;
    ivec2 corner = ivec2(tile % across * TILE_SIDE, FIRST_LINE + tile / across * TILE_SIDE);
    bool isListed = listDiscs(corner) && SLICE_LENGTH >= MOST_LISTED;
    if (!isListed && !IS_WIDE) {
        need(WIDE);
        return;
    }

    uint patchNumber = gl_LocalInvocationIndex / PATCH_POINTS, place = gl_LocalInvocationIndex % PATCH_POINTS;
    point = corner + patchCorner(patchNumber) + ivec2(place % PATCH.x, place / PATCH.x);
    if (any(greaterThanEqual(point, ivec2(WIDTH, END_LINE)))) return;
    index = point.y * SIZE.x + point.x;
    begin();
    resume(invocation(), WALK > 0 || SLICE > 0);
    // The unit that both searches add to each radius covers the offset of a disc from its own point.
    if (IS_WIDE && !isListed) search(point, 0.0, ivec2(1 << 26));
    else if (SLICE == 0) visitListed(patchNumber);
    if (!suspend(invocation(), WALK + 1 < WALKS) || WALK + 1 < WALKS) return;

    end();
    uint holder = vars[0];
    if (holder != 0 && isGiven(TAKEN_ADDRESS)) atomicAdd(TAKEN[ORDER[holder - 1]], 1);
    if (holder == 0 && POOL != 0) atomicAdd(LEFT[point.y / POOL * (SIZE.x / POOL) + point.x / POOL], 1);
}
