// The loop of a Near: an invocation for each row. Rows are sorted, so
// neighbouring invocations read nearly the same candidates.

#include "index.glsl"
#include "rule.glsl"

// IS_WIDE is set where the reach may be half the torus or more, so that a row could be met twice.
// Such a shader reads no records, and so also serves a table that has too many rows for them.
layout(constant_id = 2) const bool IS_WIDE = false;
ivec2 here;
InputInFours records;

bool isNearest() {
    return !IS_WIDE || !TORUS || all(lessThan(uvec2(ivec2(OTHER_X[other], OTHER_Y[other]) + shift - here + (SIZE >> 1)), uvec2(SIZE)));
}

const uint MOST_CHUNKS = 5;
const bool ONE_LAP = true;
#include "search.glsl"

void main() {
    index = invocation();
    if (isIdle(index, COUNT)) return;
    here = ivec2(OWN_X[index], OWN_Y[index]);
    float reach = SHARED_REACH + (isGiven(OWN_REACH_ADDRESS) ? max(uintBitsToFloat(OWN_REACH[index]), 0.0) : 0.0);
    if (TORUS && !IS_WIDE) {
        float furthest = reach + (THEIRS ? uintBitsToFloat(HEAD[LARGEST]) : 0.0);
        if (2.0 * (furthest * SCALE * SPAN_MARGIN + 2.0) >= float(min(SIZE.x, SIZE.y))) {
            need(WIDE);
            return;
        }
    }
    records = InputInFours(RECORDS_ADDRESS);
    begin();
    resume(index, SLICE > 0);
    search(here, reach, TORUS ? (SIZE >> 1) + 1 : SIZE);
    bool complete = suspend(index, false);
    if (isGiven(PAIRS_ADDRESS)) {
        if (complete) atomicAdd(PAIRS[index % PAIR_COUNTERS], candidates);
        atomicAdd(PAIRS[index % PAIR_COUNTERS + PAIR_COUNTERS], found);
    }
    if (complete) end();
}
