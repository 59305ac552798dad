// Visits the rows around a place. The including file defines isNearest and MOST_CHUNKS, and sets ONE_LAP if no search goes further than that round a torus.
//
// Invocations run in step, so a visit costs them all the same whether it finds a neighbour for one or for each.
// They therefore first sift their candidates by distance alone, and then visit what is left, each its own.
//
// Some drivers end a long loop silently, and most end a long dispatch. So a dispatch
// takes one slice of each invocation's candidates, and the host runs as many as are needed.

const uint CHUNK_ROWS = 32;
// ROUNDING outweighs that of a coordinate which is worked out in floats.
#define ROUNDING (2.0 + float(max(WIDTH, HEIGHT)) / 2097152)

// A chunk is a row, and a bit for each of the rows from there on that is to be visited.
shared uvec2 chunks[(MOST_CHUNKS + 1) * GROUP];
uint candidates = 0, found = 0;
// slice has the numbers of this dispatch's first candidate, and of the next one's.
uvec2 slice;
InputInFours siftX, siftY, siftReach;

// The rows of a strip that may lie from left to right.
uvec2 rowsBetween(const Class c, const uint strip, const float left, const float right) {
    if (SUBDIVIDED) return uvec2(SEGMENT_STARTS[segmentAt(c, strip, left)], SEGMENT_STARTS[segmentAt(c, strip, right) + 1]);
    return uvec2(BLOCKS[blockAt(c, strip, left)], BLOCKS[blockAt(c, strip, right) + 1]);
}

// Circle is where a search looks in one image of the area. Its numbers allow for all their roundings.
struct Circle {
    vec2 centre;
    float squaredRadius, rounding;
    // The middle of strip 0 is so far above the centre. A row may lie up to overhang from the middle of its strip.
    float firstMiddle, stripHeight, overhang;
};

// The rows of a strip that may be within a circle, and that belong to this slice.
uvec2 candidatesIn(const Class c, const uint strip, const Circle circle) {
    // A strip that is further above or below needs less of its width.
    float gap = max(abs(float(strip) * circle.stripHeight + circle.firstMiddle) - circle.overhang, 0.0);
    float sideways = sqrt(max(circle.squaredRadius - gap * gap, 1.0)) * SPAN_MARGIN + circle.rounding;
    uvec2 rows = rowsBetween(c, strip, max(circle.centre.x - sideways, 0.0), clamp(circle.centre.x + sideways, 0.0, float(SIZE.x)));
    uint before = candidates, length = rows.y - rows.x;
    candidates += length;
    return rows.x + min(max(slice, before) - before, length);
}

// Returns a bit for each of some rows that may be in reach. It goes by fours, from the multiple of that at or below the first row.
uint sift(const uint first, const uint end, const vec2 centre, const float reach) {
    uint bits = 0;
    vec4 squared = vec4(reach * reach);
    for (uint four = end + 3 >> 2; four != first >> 2;) {
        four--;
        vec4 x = uintBitsToFloat(siftX.at[four]) - centre.x, y = uintBitsToFloat(siftY.at[four]) - centre.y;
        if (THEIRS) {
            vec4 radius = uintBitsToFloat(siftReach.at[four]) + reach;
            squared = radius * radius;
        }
        // These are all whole numbers, so each hit is 0 or 1.
        vec4 hits = clamp(squared - x * x - y * y, 0.0, 1.0);
        bits = bits << 4 | uint(((hits.w * 2.0 + hits.z) * 2.0 + hits.y) * 2.0 + hits.x);
    }
    return bits << ((first & ~3u) - end & 31) >> (first - end & 31);
}

// The list ends with a chunk that has no bits.
void visitChunks() {
    uint place = gl_LocalInvocationIndex;
    visits = 0;
    for (uvec2 chunk = chunks[place]; chunk.y != 0;) {
        uint bit = findLSB(chunk.y);
        other = chunk.x + bit;
        if (isNearest()) visit();
        chunk.y += NONE << bit;
        if (chunk.y == 0) chunk = chunks[place += GROUP];
    }
    settle();
    found += visits;
}

void searchImage(const Class c, const ivec2 at, const int distance, const float radius, const float reach) {
    uint strip = stripAt(c, max(at.y - distance, 0)), top = stripAt(c, min(at.y + distance, SIZE.y));
    float height = 1.0 / c.scale.y, wholeReach = ceil(min(reach * SCALE * SPAN_MARGIN + ROUNDING, 2e9));
    Circle circle = Circle(vec2(at), radius * radius, ROUNDING, 0.5 * height - float(at.y), height, 0.5 * height + 4.0 * ROUNDING);
    uvec2 rows = uvec2(0);
    beginRun();
    while (either(strip <= top, rows.x < rows.y)) {
        uint end = gl_LocalInvocationIndex;
        while (both(end < MOST_CHUNKS * GROUP, either(strip <= top, rows.x < rows.y))) {
            if (rows.x == rows.y) rows = candidatesIn(c, strip++, circle);
            while (both(end < MOST_CHUNKS * GROUP, rows.x < rows.y)) {
                uint last = min(rows.y, (rows.x & ~3u) + CHUNK_ROWS);
                uint bits = sift(rows.x, last, circle.centre, wholeReach) & ~shiftLeft(1, itself - rows.x);
                chunks[end] = uvec2(rows.x, bits);
                end += pick(bits != 0, GROUP, 0u);
                rows.x = last;
            }
        }
        chunks[end].y = 0;
        visitChunks();
    }
}

// The shift of the lowest and leftmost image of the area that a search from a corner meets.
ivec2 firstImage(const ivec2 corner) {
    ivec2 image = ivec2(0);
    if (TORUS && ONE_LAP) {
        image = pick(lessThan(corner, image), -SIZE, image);
    } else if (TORUS) {
        while (corner.x < image.x) image.x -= SIZE.x;
        while (corner.y < image.y) image.y -= SIZE.y;
    }
    return image;
}

// Searches as far as reach, plus each class's own if THEIRS, but no further than `most` along an axis.
void search(const ivec2 at, const float reach, const ivec2 most) {
    slice = uvec2(SLICE, SLICE + 1) * SLICE_LENGTH;
    siftX = InputInFours(SIFT_X_ADDRESS);
    siftY = InputInFours(SIFT_Y_ADDRESS);
    siftReach = InputInFours(SIFT_REACH_ADDRESS);
    for (uint number = 0; number < CLASS_COUNT; number++) {
        float largest = THEIRS ? uintBitsToFloat(HEAD[LARGEST + number]) : 0.0;
        float radius = min((reach + largest) * SCALE * SPAN_MARGIN + 1.0, 2e9);
        ivec2 distance = min(ivec2(min(radius, 1.1e9)), most);
        ivec2 from = firstImage(at - distance), to = TORUS ? at + distance : ivec2(0);
        Class c = sizeClass(number);
        for (shift.y = from.y; shift.y <= to.y; shift.y += SIZE.y) {
            for (shift.x = from.x; shift.x <= to.x; shift.x += SIZE.x) searchImage(c, at - shift, distance.y, radius, reach);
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
