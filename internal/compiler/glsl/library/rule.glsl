// What all kernels of rules share. A kernel's own code uses these names.

// A buffer that the kernel may write, through this slot or another, is read as a RESULT too.
#define BUFFER(slot) INPUT(AFTER + 2 * (slot))
#define RESULT(slot) WORDS(AFTER + 2 * (slot))
#define COLUMN_ADDRESS(slot) ADDRESS(AFTER + 2 * (slot))
#define UNIFORM(slot) WORD(AFTER + 2 * BUFFERS + (slot))

uint index, other, visits;
// itself is the row that a search leaves out.
uint itself = NONE;
ivec2 shift, point;
uint vars[VARS + 1];

void fail(const uint row, const uint code) {
    FAULTS[row] = code;
    halt();
}

// Some drivers end all of an invocation's loops once they have taken 65,535 turns. They then cut this one short too.
bool wasCutShort() {
    uint turns = 0;
    for (uint i = 0; i <= min(SERIAL, 1); i++) turns += i + 1;
    return turns < 3;
}

void begin();
void beginRun();
void visit();
void settle();
void end();
