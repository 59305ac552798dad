// The index of a sorted table, as contract.Layout describes it. Its arguments start at INDEX.

#define HEAD INPUT(INDEX)
#define SEGMENT_STARTS INPUT(INDEX + 2)
#define SIZE ivec2(WORD(INDEX + 4), WORD(INDEX + 5))
#define TORUS (WORD(INDEX + 6) != 0)
#define SUBDIVIDED (WORD(INDEX + 7) != 0)
#define CLASSES WORD(INDEX + 8)
const uint MOST_CLASSES = 8, CLASS_WORDS = 5;
const uint AFTER_INDEX = INDEX + 9 + MOST_CLASSES * CLASS_WORDS;

// The head holds each class's largest reach, the number of rows that can be
// found, a census of rows and largest reach by octave, and where each block starts.
const uint LARGEST = 0, SEARCHABLE = MOST_CLASSES, CENSUS = 16, BLOCK_STARTS = CENSUS + 2 * 256;

struct Class {
    uint firstBlock, strips, blocksPerStrip;
    vec2 scale;
};

Class sizeClass(const uint number) {
    uint at = INDEX + 9 + number * CLASS_WORDS;
    return Class(WORD(at), WORD(at + 1), WORD(at + 2), vec2(FLOAT(at + 3), FLOAT(at + 4)));
}

uint stripAt(const Class c, const int y) { return min(uint(float(y) * c.scale.y), c.strips - 1); }
uint columnAt(const Class c, const int x) { return min(uint(float(x) * c.scale.x), c.blocksPerStrip - 1); }
uint blockAt(const Class c, const uint strip, const int x) { return c.firstBlock + strip * c.blocksPerStrip + columnAt(c, x); }

uint segmentAt(const Class c, const uint strip, const int x) {
    uint block = blockAt(c, strip, x);
    uint first = HEAD[BLOCK_STARTS + block] >> 1, last = (HEAD[BLOCK_STARTS + block + 1] >> 1) - first;
    precise float across = (float(x) * c.scale.x - float(columnAt(c, x))) * float(last + 1);
    return first + block + min(uint(across), last);
}

// The rows of a strip that may lie from left to right.
uvec2 rowsBetween(const Class c, const uint strip, const int left, const int right) {
    if (SUBDIVIDED) return uvec2(SEGMENT_STARTS[segmentAt(c, strip, left)], SEGMENT_STARTS[segmentAt(c, strip, right) + 1]);
    return uvec2(HEAD[BLOCK_STARTS + blockAt(c, strip, left)], HEAD[BLOCK_STARTS + blockAt(c, strip, right) + 1]);
}
