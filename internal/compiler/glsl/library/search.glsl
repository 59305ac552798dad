// Visits the rows around a place. The including file defines isNearest.
//
// Some drivers end a long loop silently, and Windows ends a long dispatch. So a
// dispatch visits one slice of each invocation's candidates, and the host runs as many as are needed.

const uint SETTLE_EVERY = 256;
const float SPAN_MARGIN = 1.0 + 1.0 / 131072;

uint candidates = 0, found = 0;

void visitRun(const uvec2 rows) {
    uint from = SLICE * SLICE_LENGTH, length = rows.y - rows.x;
    uint first = rows.x + min(max(from, candidates) - candidates, length);
    uint last = rows.x + min(max(from + SLICE_LENGTH, candidates) - candidates, length);
    candidates += length;
    for (other = first; other < last;) {
        visits = 0;
        for (uint stop = min(other + SETTLE_EVERY, last); other < stop; other++) {
            if (isNearest() && visit()) visits++;
        }
        settle();
        found += visits;
    }
}

void searchImage(const Class c, const ivec2 at, const ivec2 distance, const float radius) {
    ivec2 low = max(at - distance, 0), high = min(at + distance, SIZE);
    float stripHeight = 1.0 / c.scale.y, slack = 2.0 + float(SIZE.y) / 524288;
    beginRun();
    for (uint strip = stripAt(c, low.y), top = stripAt(c, high.y); strip <= top; strip++) {
        // A strip that is further above or below needs less of its width.
        float gap = max(abs((float(strip) + 0.5) * stripHeight - float(at.y)) - 0.5 * stripHeight - slack, 0.0);
        int sideways = int(min(sqrt(max(radius * radius - gap * gap, 1.0)) * SPAN_MARGIN + 1.0, 1.1e9));
        int left = max(at.x - min(sideways, distance.x), 0), right = min(at.x + min(sideways, distance.x), SIZE.x);
        if (left <= right) visitRun(rowsBetween(c, strip, left, right));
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

// Searches as far as reach, plus each class's own if `theirs`, but no further than `most` along an axis.
void search(const ivec2 at, const float reach, const bool theirs, const float scale, const ivec2 most) {
    for (uint number = 0; number < CLASSES; number++) {
        float largest = theirs ? uintBitsToFloat(HEAD[LARGEST + number]) : 0.0;
        float radius = min((reach + largest) * scale * SPAN_MARGIN + 1.0, 2e9);
        ivec2 distance = min(ivec2(min(radius, 1.1e9)), most);
        ivec2 from = firstImage(at - distance), to = TORUS ? at + distance : ivec2(0);
        Class c = sizeClass(number);
        for (shift.y = from.y; shift.y <= to.y; shift.y += SIZE.y) {
            for (shift.x = from.x; shift.x <= to.x; shift.x += SIZE.x) searchImage(c, at - shift, distance, radius);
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
        need(cutShort ? NONE : (candidates - 1) / SLICE_LENGTH + 1);
        return false;
    }
    if (keep || SLICE + 1 < SLICES) {
        for (uint v = 0; v < VARS; v++) STATE[v * STATE_STRIDE + slot] = vars[v];
    }
    return SLICE + 1 == SLICES;
}
