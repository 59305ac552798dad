package engine

import (
	"slices"

	"github.com/weald-sim/weald/kernels/contract"
)

// cellsPerRow is how many cells are about as much work as a row.
const cellsPerRow = 8

// isLopsided reports whether one rank has enough more work than the others to repay moving the bands.
func (w *World) isLopsided() bool {
	const fewestSteps = 3
	loads := make([]int, w.Ranks().Size())
	for _, t := range w.allTables() {
		for rank, count := range t.parts {
			loads[rank] += count / t.perRow()
		}
	}
	isDue := w.step >= w.balancedAt+fewestSteps || w.work() > 2*w.balancedWork
	return isDue && isUneven(loads)
}

func isUneven(loads []int) bool {
	const tolerated = 1.05
	return len(loads) > 0 && float64(slices.Max(loads)*len(loads)) > tolerated*float64(sum(loads))
}

func sum(counts []int) (total int) {
	for _, count := range counts {
		total += count
	}
	return total
}

// work counts the rows of all ranks, and their cells as rows.
func (w *World) work() int { return workIn(w.allTables()) }

func workIn(tables []*table) (rows int) {
	for _, t := range tables {
		rows += t.total() / t.perRow()
	}
	return rows
}

func (t *table) perRow() int {
	if t.grid != nil {
		return cellsPerRow
	}
	return 1
}

// balance gives each rank as much work, even if no pass needs rows at home. It comes between two calls.
func (w *World) balance() {
	w.moveBands()
	for _, t := range w.allTables() {
		if t.isBanded {
			t.goHome()
		} else if t.grid == nil && isUneven(t.parts) {
			t.evenOut()
		}
	}
}

// evenOut gives each rank as many of the rows, wherever they stand.
func (t *table) evenOut() {
	w, here := t.world, t.world.Ranks().Rank()
	if t.isAstray = true; w.wait() != nil {
		return
	}
	first, bound := sum(t.parts[:here]), forEachRank[uint32](w)
	evenly(t.total(), len(t.parts)).split(span{First: first, End: first + t.rows.Count}, func(rank int, part span) {
		for row := part.First; row < part.End && rank != here; row++ {
			bound[rank] = append(bound[rank], uint32(row-first))
		}
	})
	t.handOver(slices.Concat(bound...), bound)
}

// moveBands lays them so that each has as much work. Cells change hands at once, but rows only when they go home.
func (w *World) moveBands() {
	if w.wait() != nil {
		return
	}
	w.balancedAt, w.balancedWork = w.step, w.work()
	samples := slices.Concat(gather(w, w.sampleWork())...)
	if len(samples) == 0 {
		return
	}
	slices.Sort(samples)
	before := bands{edges: slices.Clone(w.bands.edges)}
	for rank := 1; rank < w.Ranks().Size(); rank++ {
		w.bands.edges[rank] = min(max(int(samples[len(samples)*rank/w.Ranks().Size()]), 0), w.bands.places())
	}
	for _, t := range w.allTables() {
		if t.isAstray = true; t.grid != nil {
			t.followBands(before)
		}
	}
}

// sampleWork returns the Y of evenly spaced rows and cells. All ranks space theirs alike.
func (w *World) sampleWork() (samples []int32) {
	tables := slices.DeleteFunc(w.allTables(), func(t *table) bool { return t.grid == nil && !t.isBanded })
	spacing := 1 + workIn(tables)/max(1<<16, 1<<10*w.Ranks().Size())
	for _, t := range tables {
		var rows []uint32
		own := t.rows.Own.Or(t.rows.Count)
		for row := own.First + spacing*t.perRow()/2; row < own.End; row += spacing * t.perRow() {
			rows = append(rows, uint32(row))
		}
		if t.grid != nil {
			for _, cell := range rows {
				samples = append(samples, t.grid.Centre(0, int32(cell)/t.grid.Columns).Y)
			}
			continue
		}
		for _, y := range w.pick(rows, t.columns[contract.PosY]) {
			samples = append(samples, int32(y))
		}
	}
	return samples
}
