package pitfalls

import (
	"slices"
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

func TestLongLoopsInASearchRunToTheirEnds(t *testing.T) {
	const rows, turns = 9, 20_000
	enginetest.OnEachDevice(t, func(t *testing.T, hardware engine.Hardware) {
		w := enginetest.NewWorld(t, engine.Config{Width: 9, Height: 9, Hardware: hardware})
		table := engine.NewTable[row](w)
		if err := table.Add(slices.Repeat([]row{{Row: w.At(4, 4), B: turns}}, rows)...); err != nil {
			t.Fatal(err)
		}
		if err := w.Step(t.Context(), toilPass(table, table, []int32{1, 3})); err != nil {
			t.Fatal(err)
		}
		all, err := table.Rows()
		const want = (rows - 1) * turns * 2
		if err != nil || slices.ContainsFunc(all, func(r row) bool { return r.A != want }) {
			t.Errorf("got %+v, want %d in each; %v", all, want, err)
		}
	})
}
