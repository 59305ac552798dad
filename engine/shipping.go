package engine

import (
	"runtime/debug"
	"slices"

	"github.com/weald-sim/weald/kernels/contract"
)

// goHome brings rows to the rank whose band they are in, where the pass needs them there.
func (r *run) goHome() {
	var tables []*table
	switch kind := r.Rule.Kind; {
	case kind == contract.Near || kind == contract.Link:
		tables = []*table{r.args[0].table, r.args[1].table}
	case kind == contract.Cover || r.readsCellsAtHand():
		tables = []*table{r.args[0].table}
	}
	tables = slices.DeleteFunc(tables, func(t *table) bool { return t.grid != nil })
	// Rows that the bands have not heeded may all lie in one.
	if slices.ContainsFunc(tables, func(t *table) bool { return !t.isBanded }) {
		for _, t := range tables {
			t.isBanded = true
		}
		r.moveBands()
	}
	for _, t := range tables {
		if t.isAstray {
			t.goHome()
		}
	}
}

func (t *table) goHome() {
	w := t.world
	if t.isAstray = false; w.wait() != nil {
		return
	}
	leaving, bound := t.strangers(), forEachRank[uint32](w)
	for i, y := range w.pick(leaving, t.columns[contract.PosY]) {
		home := w.bands.owner(int(y))
		bound[home] = append(bound[home], leaving[i])
	}
	t.handOver(leaving, bound)
}

// handOver sends rows away for good. They are listed both in order, and by the rank that they are bound for.
func (t *table) handOver(leaving []uint32, bound [][]uint32) {
	arriving := t.ship(bound)
	if len(leaving) > 0 {
		t.world.backend.Drop(t.writtenColumns(), leaving)
		t.sorted = nil
	}
	// Little else is allocated in a step, so the collector would leave a large shipment in memory.
	const many = 1 << 18
	if t.unload(arriving); len(leaving) > many {
		debug.FreeOSMemory()
	}
}

// strangers lists the rows that lie outside this rank's band.
func (t *table) strangers() []uint32 {
	w, own := t.world, t.world.ownBand()
	rows := w.backend.Beyond(bandOf(own, 0), t.columns[contract.PosY], nil)
	ys, kept := w.pick(rows, t.columns[contract.PosY]), rows[:0]
	for i, y := range ys {
		if int(y) < own.First || int(y) >= own.End {
			kept = append(kept, rows[i])
		}
	}
	return kept
}

func bandOf(s span, scale float32) contract.Band {
	return contract.Band{Low: int32(s.First), High: int32(max(s.End, s.First) - 1), Scale: scale}
}

// pick returns the words of some rows, column after column.
func (w *World) pick(rows []uint32, columns ...*contract.Buffer) []uint32 {
	words := make([]uint32, len(rows)*len(columns))
	if len(words) > 0 {
		w.backend.Pick(columns, rows, words)
	}
	return words
}

// ship sends copies of rows to each rank, and returns the words of those that came from each.
func (t *table) ship(rows [][]uint32) [][]uint32 {
	out := forEachRank[uint32](t.world)
	for rank := range out {
		out[rank] = t.world.pick(rows[rank], t.writtenColumns()...)
	}
	return exchange(t.world, out)
}

// unload appends the rows that were shipped, and returns where those of each rank lie.
func (t *table) unload(shipments [][]uint32) []span {
	w, columns, end := t.world, t.writtenColumns(), t.rows.Count
	places := make([]span, w.Ranks().Size())
	for rank, words := range shipments {
		places[rank] = span{First: end, End: end + len(words)/len(columns)}
		end = places[rank].End
	}
	if w.wait() != nil || end == t.rows.Count {
		return places
	}
	w.backend.Resize(t.rows, end)
	t.sorted = nil
	if t.grew(); w.wait() != nil {
		return places
	}
	for rank, words := range shipments {
		for i := 0; i < len(columns) && len(words) > 0; i++ {
			w.backend.Write(columns[i], places[rank].First, words[i*places[rank].Len():][:places[rank].Len()])
		}
	}
	return places
}
