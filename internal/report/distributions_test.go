package report

import (
	"math"
	"testing"

	"github.com/weald-sim/weald/internal/picture"
)

func TestLookingAClassUpGivesWhatWorkingItOutDoes(t *testing.T) {
	for _, ramp := range []picture.Ramp{{Low: 3e-5, High: 8123, Log: true}, {High: 1}, {Low: 2, High: 2}} {
		h := newHistogram(ramp, 48)
		lookUp := h.classifier(1e7)
		for word := uint64(0); word < 1<<32; word += 16_381 {
			value := math.Float32frombits(uint32(word))
			if got, want := lookUp(value), h.classOf(float64(value)); got != want {
				t.Fatalf("on %+v, %g is in class %d, want %d", ramp, value, got, want)
			}
		}
	}
}
