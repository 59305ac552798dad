// The arguments that Near and Cover both start with, after the faults.

#define STATE WORDS(FIRST + 2)
#define STATE_STRIDE WORD(FIRST + 4)
#define SLICE WORD(FIRST + 5)
#define SLICES WORD(FIRST + 6)
#define SLICE_LENGTH WORD(FIRST + 7)
const uint INDEX = FIRST + 8;
#include "index.glsl"
