#version 460
#include "common.glsl"
#include <arguments>

#include "scan.glsl"

const uint EACH = 4;

void main() {
    if (halted()) return;
    uint before = 0, count = valueCount();
    for (uint i = gl_LocalInvocationIndex; i < group(); i += GROUP) before = plus(before, SHARES[i]);
    before = scanGroup(before).y;

    for (uint tile = 0; tile < SHARE; tile += EACH * GROUP) {
        uint first = group() * SHARE + tile + EACH * gl_LocalInvocationIndex, values[EACH], sum = 0;
        for (uint i = 0; i < EACH; i++) {
            values[i] = valueAt(first + i, count);
            sum = plus(sum, values[i]);
        }
        uvec2 sums = scanGroup(sum);
        uint offset = plus(before, sums.x);
        for (uint i = 0; i < EACH; i++) {
            if (LISTS_ZEROS && values[i] != 0) OFFSETS[offset] = first + i;
            if (!LISTS_ZEROS && first + i <= count) OFFSETS[first + i] = offset;
            if (first + i == count) TOTAL[0] = offset;
            offset = plus(offset, values[i]);
        }
        before = plus(before, sums.y);
    }
}
