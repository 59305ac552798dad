// What all kernels of rules share. A kernel's own code uses these names.

#define FAULTS WORDS(FIRST)
#define BUFFER(slot) INPUT(BINDINGS + 2 * (slot))
#define RESULT(slot) WORDS(BINDINGS + 2 * (slot))
#define UNIFORM(slot) WORD(BINDINGS + 2 * BUFFERS + (slot))

uint index, other, visits;
ivec2 shift, point;
uint vars[VARS + 1];

void fail(const uint row, const uint code) {
    if (code != 0) {
        FAULTS[row] = code;
        halt();
    }
}

void begin();
void beginRun();
bool visit();
void settle();
void end();
