// A workgroup's list of the discs that may touch its tile. One search then serves all its points,
// and the invocations of a patch visit each disc together.

const int SIDE = int(TILE_SIDE);
// A patch is the points of 32 invocations in a row, which most GPUs run in step.
const ivec2 PATCH = ivec2(8, 4);
const uint PATCHES = 8, PATCH_POINTS = GROUP / PATCHES;
// MOST_STEPS bounds an invocation's part of the search.
const uint MOST_LISTED = 512, MOST_STEPS = 256;

struct Entry {
    uint row, patches;
    ivec2 shift;
};

shared Entry entries[MOST_LISTED];
// listed is over MOST_LISTED if the list is not complete.
shared uint listed;

ivec2 patchCorner(const uint number) { return ivec2(number & 1, number >> 1) * PATCH; }

void list(const uint row, const ivec2 image, const ivec2 corner) {
    vec2 centre = vec2(ivec2(OTHER_X[row], OTHER_Y[row]) + image - corner);
    float radius = uintBitsToFloat(OTHER_REACH[row]) * SPAN_MARGIN + 1.0;
    uint patches = 0;
    for (uint number = 0; number < PATCHES; number++) {
        vec2 low = vec2(patchCorner(number)), gap = centre - clamp(centre, low, low + vec2(PATCH - 1));
        patches |= uint(dot(gap, gap) <= radius * radius) << number;
    }
    if (patches == 0) return;
    uint place = atomicAdd(listed, 1);
    if (place < MOST_LISTED) entries[place] = Entry(row, patches, image);
}

// Does one of 32 parts of the search of a class, unless that would take too long.
bool listClass(const uint number, const uint part, const ivec2 corner) {
    const uint STRIPS_AT_ONCE = 8, PER_STRIP = 4;
    Class c = sizeClass(number);
    int distance = int(uintBitsToFloat(HEAD[LARGEST + number]) * SPAN_MARGIN + 1.0);
    ivec2 low = corner - distance, high = min(corner + SIDE, SIZE) - 1 + distance;
    ivec2 from = firstImage(low), to = TORUS ? high : ivec2(0);
    uint steps = 0;
    for (ivec2 image = from; image.y <= to.y; image.y += SIZE.y) {
        for (image.x = from.x; image.x <= to.x; image.x += SIZE.x) {
            ivec2 first = max(low - image, 0), last = min(high - image, SIZE);
            for (uint strip = stripAt(c, first.y) + part / PER_STRIP; strip <= stripAt(c, last.y); strip += STRIPS_AT_ONCE) {
                uvec2 rows = rowsBetween(c, strip, first.x, last.x);
                steps += 1 + (rows.y - rows.x) / PER_STRIP;
                if (steps > MOST_STEPS) return false;
                for (uint row = rows.x + part % PER_STRIP; row < rows.y; row += PER_STRIP) list(row, image, corner);
            }
        }
    }
    return true;
}

// Reports whether the list is complete. The whole workgroup calls it.
bool listDiscs(const ivec2 corner) {
    const uint PARTS = GROUP / MOST_CLASSES;
    uint lane = gl_LocalInvocationIndex;
    if (lane == 0) listed = 0;
    barrier();
    if (lane / PARTS < CLASS_COUNT && !listClass(lane / PARTS, lane % PARTS, corner)) atomicAdd(listed, MOST_LISTED + 1);
    barrier();
    return listed <= MOST_LISTED;
}

void visitListed(const uint patchNumber) {
    for (uint i = 0, count = listed; i < count; i++) {
        if (i == MOST_LISTED / 2) settle();
        if ((entries[i].patches >> patchNumber & 1) == 0) continue;
        other = entries[i].row;
        shift = entries[i].shift;
        beginRun();
        visit();
    }
}
