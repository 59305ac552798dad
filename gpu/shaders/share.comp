#version 460
#include "common.glsl"
#include <arguments>

#include "scan.glsl"

void main() {
    if (halted()) return;
    uint sum = 0, count = valueCount();
    for (uint i = gl_LocalInvocationIndex; i < SHARE; i += GROUP) sum = plus(sum, valueAt(group() * SHARE + i, count));
    sum = scanGroup(sum).y;
    if (gl_LocalInvocationIndex == 0) SHARES[group()] = sum;
}
