// The loop of a Near: an invocation for each row. Rows are sorted, so
// neighbouring invocations read nearly the same candidates.

#include "slices.glsl"
#define COUNT INPUT(AFTER_INDEX)[0]
#define POSITION(row) ivec2(INPUT(AFTER_INDEX + 2)[row], INPUT(AFTER_INDEX + 4)[row])
#define OTHER_POSITION(row) ivec2(INPUT(AFTER_INDEX + 6)[row], INPUT(AFTER_INDEX + 8)[row])
const uint OWN = AFTER_INDEX + 10, PAIRS = AFTER_INDEX + 12, PAIR_COUNTERS = 1024;
#define SHARED FLOAT(AFTER_INDEX + 14)
#define THEIRS (WORD(AFTER_INDEX + 15) != 0)
#define SCALE FLOAT(AFTER_INDEX + 16)
const uint BINDINGS = AFTER_INDEX + 17;
#include "rule.glsl"

// WIDE is set where the reach may be half the torus or more, so that a row could be met twice.
layout(constant_id = 2) const bool WIDE = false;
ivec2 here;

bool isNearest() {
    return !WIDE || all(lessThan(uvec2(OTHER_POSITION(other) + shift - here + (SIZE >> 1)), uvec2(SIZE)));
}

#include "search.glsl"

void main() {
    index = invocation();
    if (index >= COUNT || halted()) return;
    here = POSITION(index);
    float reach = SHARED + (ADDRESS(OWN) != uvec2(0) ? max(uintBitsToFloat(INPUT(OWN)[index]), 0.0) : 0.0);
    if (TORUS && !WIDE) {
        float furthest = reach + (THEIRS ? uintBitsToFloat(HEAD[LARGEST]) : 0.0);
        if (2.0 * (furthest * SCALE * SPAN_MARGIN + 2.0) >= float(min(SIZE.x, SIZE.y))) {
            need(1);
            return;
        }
    }
    begin();
    resume(index, SLICE > 0);
    search(here, reach, THEIRS, SCALE, TORUS ? SIZE / 2 + 1 : SIZE);
    bool complete = suspend(index, false);
    if (ADDRESS(PAIRS) != uvec2(0)) {
        if (complete) atomicAdd(WORDS(PAIRS)[index % PAIR_COUNTERS], candidates);
        atomicAdd(WORDS(PAIRS)[index % PAIR_COUNTERS + PAIR_COUNTERS], found);
    }
    if (complete) end();
}
