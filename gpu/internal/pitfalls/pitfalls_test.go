package pitfalls

import (
	"testing"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/engine/enginetest"
)

func TestNoDriverFallsIn(t *testing.T) {
	enginetest.OnEachDevice(t, func(t *testing.T, hardware engine.Hardware) {
		w := enginetest.NewWorld(t, engine.Config{Width: 1, Height: 1, Hardware: hardware})
		table, terms := engine.NewTable[row](w), make([]int32, 40)
		for i := range int32(len(terms)) {
			terms[i] = 2*i + 1
			if err := table.Add(row{Row: w.At(0, 0), A: i, B: -i}); err != nil {
				t.Fatal(err)
			}
		}
		if err := w.Step(t.Context(), rotatePass(table), addUpPass(table, terms)); err != nil {
			t.Fatal(err)
		}
		view, err := table.View()
		if err != nil {
			t.Fatal(err)
		}
		var i int32
		for got := range view.All() {
			if got.A != i*i || got.B != i || got.C != -i {
				t.Errorf("row %d is %+v", i, got)
			}
			i++
		}
	})
}
