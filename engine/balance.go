package engine

import (
	"slices"

	"github.com/weald-sim/weald/kernels/contract"
)

// cellsPerRow is how many cells are about as much work as a row.
const cellsPerRow = 8

// isLopsided reports whether one rank has enough more work than the others to repay moving the bands.
func (w *World) isLopsided() bool {
	const tolerated, fewestSteps = 1.05, 3
	loads := make([]int, w.Ranks().Size())
	for _, t := range w.allTables() {
		for rank, count := range t.parts {
			loads[rank] += count / t.perRow()
		}
	}
	return w.step >= w.balancedAt+fewestSteps && float64(slices.Max(loads)*len(loads)) > tolerated*float64(w.work())
}

// work counts the rows of all ranks, and their cells as rows.
func (w *World) work() (rows int) {
	for _, t := range w.allTables() {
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

// balance moves the bands so that each has as much work. Cells change hands at once, and rows when a pass needs them at home.
func (w *World) balance() {
	if w.wait() != nil {
		return
	}
	samples := slices.Concat(gather(w, w.sampleWork())...)
	if len(samples) == 0 {
		return
	}
	slices.Sort(samples)
	before := bands{edges: slices.Clone(w.bands.edges)}
	for rank := 1; rank < w.Ranks().Size(); rank++ {
		w.bands.edges[rank] = min(max(int(samples[len(samples)*rank/w.Ranks().Size()]), 0), w.bands.places())
	}
	w.balancedAt = w.step
	for _, t := range w.allTables() {
		if t.isAstray, t.isNew = true, false; t.grid != nil {
			t.followBands(before)
		}
	}
}

// sampleWork returns the Y of evenly spaced rows and cells. All ranks space theirs alike.
func (w *World) sampleWork() (samples []int32) {
	spacing := 1 + w.work()/max(1<<16, 1<<10*w.Ranks().Size())
	for _, t := range w.allTables() {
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
