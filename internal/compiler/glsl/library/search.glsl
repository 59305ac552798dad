// Visits the rows around a place. The including file defines isNearest and MOST_CHUNKS.
//
// Invocations run in step, so a visit costs them all the same whether it finds a neighbour for one or for each.
// They therefore first sift their candidates by distance alone, and then visit what is left, each its own.
//
// Some drivers end a long loop silently, and most end a long dispatch. So a dispatch
// takes one slice of each invocation's candidates, and the host runs as many as are needed.

const float SPAN_MARGIN = 1.0 + 1.0 / 131072;
const uint CHUNK_ROWS = 32;

// A chunk is a row, and a bit for each of the rows from there on that is to be visited.
shared uvec2 chunks[(MOST_CHUNKS + 1) * GROUP];
uint candidates = 0, found = 0;

// The rows of a strip that may lie from left to right.
uvec2 rowsBetween(const Class c, const uint strip, const int left, const int right) {
    if (SUBDIVIDED) return uvec2(SEGMENT_STARTS[segmentAt(c, strip, left)], SEGMENT_STARTS[segmentAt(c, strip, right) + 1]);
    return uvec2(HEAD[BLOCK_STARTS + blockAt(c, strip, left)], HEAD[BLOCK_STARTS + blockAt(c, strip, right) + 1]);
}

// The rows of a strip that may be within a circle, and that belong to this slice.
uvec2 candidatesIn(const Class c, const uint strip, const ivec2 at, const int distance, const float radius) {
    // A strip that is further above or below needs less of its width.
    float stripHeight = 1.0 / c.scale.y, slack = 2.0 + float(SIZE.y) / 524288;
    float gap = max(abs((float(strip) + 0.5) * stripHeight - float(at.y)) - 0.5 * stripHeight - slack, 0.0);
    int sideways = min(int(min(sqrt(max(radius * radius - gap * gap, 1.0)) * SPAN_MARGIN + 1.0, 1.1e9)), distance);
    int left = max(at.x - sideways, 0), right = min(at.x + sideways, SIZE.x);
    if (left > right) return uvec2(0);

    uvec2 rows = rowsBetween(c, strip, left, right);
    uint before = candidates, length = rows.y - rows.x;
    candidates += length;
    return rows.x + min(max(uvec2(SLICE, SLICE + 1) * SLICE_LENGTH, before) - before, length);
}

// Returns a bit for each row from first to end that may be in reach. It goes by fours, so first is a multiple of that.
uint sift(const uint first, const uint end, const ivec2 at, const float reach) {
    float stretch = SCALE * SPAN_MARGIN, least = min(reach * stretch + 1.0, 2e9);
    InputInFours xs = InputInFours(OTHER_X_ADDRESS), ys = InputInFours(OTHER_Y_ADDRESS), reaches = InputInFours(OTHER_REACH_ADDRESS);
    uint misses = 0;
    for (uint four = end + 3 >> 2; four != first >> 2;) {
        four--;
        vec4 x = vec4(ivec4(xs.at[four]) - at.x), y = vec4(ivec4(ys.at[four]) - at.y);
        vec4 radius = vec4(least);
        if (THEIRS) radius += max(uintBitsToFloat(reaches.at[four]), 0.0) * stretch;
        uvec4 signs = floatBitsToUint(radius * radius - x * x - y * y) >> 31;
        misses = (((misses << 1 | signs.w) << 1 | signs.z) << 1 | signs.y) << 1 | signs.x;
    }
    return ~misses;
}

// The list ends with a chunk that has no bits.
void visitChunks() {
    uint place = gl_LocalInvocationIndex;
    visits = 0;
    for (uvec2 chunk = chunks[place]; chunk.y != 0;) {
        other = chunk.x + findLSB(chunk.y);
        chunk.y &= chunk.y - 1;
        if (chunk.y == 0) chunk = chunks[place += GROUP];
        if (isNearest()) visit();
    }
    settle();
    found += visits;
}

void searchImage(const Class c, const ivec2 at, const ivec2 distance, const float radius, const float reach) {
    uint strip = stripAt(c, max(at.y - distance.y, 0)), top = stripAt(c, min(at.y + distance.y, SIZE.y));
    uvec2 rows = uvec2(0);
    beginRun();
    while (strip <= top || rows.x < rows.y) {
        uint end = gl_LocalInvocationIndex;
        while (both(end < MOST_CHUNKS * GROUP, either(strip <= top, rows.x < rows.y))) {
            if (rows.x == rows.y) rows = candidatesIn(c, strip++, at, distance.x, radius);
            if (rows.x == rows.y) continue;
            uint first = rows.x & ~3u, last = min(rows.y, first + CHUNK_ROWS);
            uint bits = sift(first, last, at, reach) & NONE << rows.x - first & NONE >> first + CHUNK_ROWS - last;
            chunks[end] = uvec2(first, bits);
            end += pick(bits != 0, GROUP, 0u);
            rows.x = last;
        }
        chunks[end].y = 0;
        visitChunks();
    }
}

// The shift of the lowest and leftmost image of the area that a search from a corner meets.
ivec2 firstImage(const ivec2 corner) {
    ivec2 image = ivec2(0);
    if (TORUS) {
        while (corner.x < image.x) image.x -= SIZE.x;
        while (corner.y < image.y) image.y -= SIZE.y;
    }
    return image;
}

// Searches as far as reach, plus each class's own if THEIRS, but no further than `most` along an axis.
void search(const ivec2 at, const float reach, const ivec2 most) {
    for (uint number = 0; number < CLASS_COUNT; number++) {
        float largest = THEIRS ? uintBitsToFloat(HEAD[LARGEST + number]) : 0.0;
        float radius = min((reach + largest) * SCALE * SPAN_MARGIN + 1.0, 2e9);
        ivec2 distance = min(ivec2(min(radius, 1.1e9)), most);
        ivec2 from = firstImage(at - distance), to = TORUS ? at + distance : ivec2(0);
        Class c = sizeClass(number);
        for (shift.y = from.y; shift.y <= to.y; shift.y += SIZE.y) {
            for (shift.x = from.x; shift.x <= to.x; shift.x += SIZE.x) searchImage(c, at - shift, distance, radius, reach);
        }
    }
}

void resume(const uint slot, const bool started) {
    for (uint v = 0; v < VARS; v++) vars[v] = started ? STATE[v * STATE_STRIDE + slot] : 0;
}

// Reports whether the search is complete, and keeps the variables if they are needed again.
bool suspend(const uint slot, const bool keep) {
    bool cutShort = wasCutShort();
    if (cutShort || candidates > SLICES * SLICE_LENGTH) {
        need(cutShort ? SHORTER_LOOPS : candidates);
        return false;
    }
    if (keep || SLICE + 1 < SLICES) {
        for (uint v = 0; v < VARS; v++) STATE[v * STATE_STRIDE + slot] = vars[v];
    }
    return SLICE + 1 == SLICES;
}
