package frontend_test

import (
	"testing"

	"github.com/weald-sim/weald/internal/compiler/frontend"
	"github.com/weald-sim/weald/internal/compiler/ir"
)

func TestNestedLoopsOfUnknownLengthAreKept(t *testing.T) {
	pkg, err := frontend.Compile("testdata/nested")
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range []int{2, 6} {
		loops := 0
		for _, n := range ir.All(pkg.Rules[i].Code[0].Roots(), nil) {
			if n.Op == ir.Loop {
				loops++
			}
		}
		if loops != want {
			t.Errorf("%s has %d loops, want %d", pkg.Rules[i].Function, loops, want)
		}
	}
}
