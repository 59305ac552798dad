#version 460
#include "common.glsl"
#include <arguments>

// Marks rows that contract.Band.Holds. It leaves out those that come close, since a device may round otherwise.

void main() {
    uint row = invocation();
    if (isIdle(row, COUNT)) return;
    int place = int(PLACES[row]);
    bool holds = place >= int(LOW) && place <= int(HIGH);
    if (holds && isGiven(REACHES_ADDRESS)) {
        uint room = min(uint(place) - LOW, HIGH - uint(place));
        holds = uintBitsToFloat(REACHES[row]) * SCALE * SPAN_MARGIN < float(room);
    }
    MARKS[row] = uint(holds);
}
