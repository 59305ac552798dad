// What the shaders of a sort know of its size classes.

#include "index.glsl"

uint classOf(const uint octave) { return CLASS_WORDS(octave / 8) >> octave % 8 * 4 & 15; }
