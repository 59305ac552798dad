package bulk

import (
	"math"
	"testing"
)

func TestASumLosesNoSmallTerm(t *testing.T) {
	var large, small Sum
	for _, value := range []float32{1e30, 0, 0.25, -1e30} {
		large.Add(value)
	}
	small.Add(-3)
	if got := large.Plus(small).Value(); got != -2.75 {
		t.Errorf("got %g, want -2.75", got)
	}
	var tiny Sum
	if tiny.Add(math.SmallestNonzeroFloat32); tiny.Value() != math.SmallestNonzeroFloat32 {
		t.Errorf("the smallest number became %g", tiny.Value())
	}
}
