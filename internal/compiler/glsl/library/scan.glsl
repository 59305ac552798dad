// An exclusive prefix sum in two dispatches, since workgroups cannot wait for
// each other: each sums its share, and then scans it from the sum of those before.

uint valueCount() { return isGiven(COUNT_ADDRESS) ? COUNT : MOST; }

// Sums stop growing well past any table's size, so they cannot wrap.
uint plus(const uint a, const uint b) { return min(a + b, 1u << 30); }

uint valueAt(const uint i, const uint count) {
    if (i >= count) return 0;
    return LISTS_ZEROS ? uint(VALUES[i] == 0) : VALUES[i];
}

const uint SIDE = 16;
shared uint lanes[SIDE][SIDE + 1], lines[SIDE];

// Returns the sum of the values of the invocations before this one, and of all.
uvec2 scanGroup(const uint value) {
    uint line = gl_LocalInvocationIndex / SIDE, place = gl_LocalInvocationIndex % SIDE;
    barrier();
    lanes[line][place] = value;
    barrier();
    if (line == 0) {
        uint sum = 0;
        for (uint i = 0; i < SIDE; i++) {
            uint next = plus(sum, lanes[place][i]);
            lanes[place][i] = sum;
            sum = next;
        }
        lines[place] = sum;
    }
    barrier();
    uvec2 sums = uvec2(lanes[line][place], 0);
    for (uint i = 0; i < SIDE; i++) sums = uvec2(plus(sums.x, i < line ? lines[i] : 0), plus(sums.y, lines[i]));
    return sums;
}
