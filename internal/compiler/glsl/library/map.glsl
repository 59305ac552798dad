// The loop of a Map: an invocation for each row.

#define FROM INPUT(FIRST + 2)[0]
#define TO INPUT(FIRST + 4)[0]
const uint BINDINGS = FIRST + 6;
#include "rule.glsl"

void main() {
    index = FROM + invocation();
    if (index >= TO || halted()) return;
    begin();
    end();
    if (LOOPS && wasCutShort()) need(NONE);
}
