// The loop of a Map: an invocation for each row.

#include "rule.glsl"

void main() {
    index = FROM + invocation();
    if (isIdle(index, TO)) return;
    begin();
    end();
    if (LOOPS && wasCutShort()) need(SHORTER_LOOPS);
}
