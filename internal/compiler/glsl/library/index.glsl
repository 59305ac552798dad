// The index of a sorted table, as contract.Layout describes it.

#define SIZE ivec2(WIDTH, HEIGHT)

struct Class {
    uint firstBlock, strips, blocksPerStrip;
    vec2 scale;
};

Class sizeClass(const uint number) {
    return Class(FIRST_BLOCK(number), STRIPS(number), BLOCKS_PER_STRIP(number), vec2(SCALE_X(number), SCALE_Y(number)));
}

// These take a coordinate as a float, and never fall as it rises.
uint stripAt(const Class c, const float y) { return min(uint(y * c.scale.y), c.strips - 1); }
uint columnAt(const Class c, const float x) { return min(uint(x * c.scale.x), c.blocksPerStrip - 1); }
uint blockAt(const Class c, const uint strip, const float x) { return c.firstBlock + strip * c.blocksPerStrip + columnAt(c, x); }

uint segmentAt(const Class c, const uint strip, const float x) {
    uint block = blockAt(c, strip, x);
    uint first = BLOCKS[block] >> 1, last = (BLOCKS[block + 1] >> 1) - first;
    precise float across = (x * c.scale.x - float(columnAt(c, x))) * float(last + 1);
    return first + block + min(uint(across), last);
}
