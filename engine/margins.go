package engine

import (
	"math"
	"slices"

	"github.com/weald-sim/weald/kernels"
	"github.com/weald-sim/weald/kernels/contract"
)

// A field that is spread keeps its cells' numbers. A rank owns the lines whose centres lie in its band,
// and before a pass it fetches copies of the others that the rule may read. Those are its margins.

func (t *table) isSpreadField() bool { return t.rows.Sharers > 0 }

// lines returns which rank owns each line of a field.
func (t *table) lines() bands { return t.world.bands.linesOf(*t.grid) }

// claimCells makes those in its band this rank's own.
func (t *table) claimCells() {
	t.rows.Own = new(scaled(t.lines().of(t.world.Ranks().Rank()), t.raster.Columns))
	clear(t.margins)
}

// linesAt returns the lines under some steps of Y, as if the grid had no end.
func linesAt(grid *kernels.Grid, ys span) span {
	if ys.Len() <= 0 {
		return span{}
	}
	_, first, _ := grid.Locate(kernels.Pos{Y: int32(ys.First)})
	_, last, _ := grid.Locate(kernels.Pos{Y: int32(ys.End - 1)})
	return span{First: int(first), End: int(last) + 1}
}

// cellRead is a column of a field that a pass reads other than at the cells that it runs over.
type cellRead struct {
	*table
	contract.Binding
	contract.Param
}

func (c cellRead) isAfar() bool {
	return c.From != contract.FromBeside && (c.Afar || c.raster.Rows == 1)
}

func (r *run) cellReads() (reads []cellRead) {
	for i, k := range r.Rule.Kernels {
		for slot, binding := range k.Buffers {
			t, param := r.args[binding.Arg].table, r.Rule.Params[binding.Arg]
			if readsColumn(binding) && t.isSpreadField() && r.needs(i, slot) && !t.isBlank(binding.Word) && (!r.visitsCells(binding.Arg) || r.Rule.Kind == contract.Link) {
				reads = append(reads, cellRead{t, binding, param})
			}
		}
	}
	return reads
}

// visitsCells reports whether the rule is given an argument's cells one by one.
func (r *run) visitsCells(arg int) bool {
	return r.Rule.Params[arg].Cells || arg == 0 && r.args[0].table.grid != nil
}

// readsCellsAtHand reports whether what the pass reads of fields depends on where its rows are.
func (r *run) readsCellsAtHand() bool {
	return slices.ContainsFunc(r.cellReads(), func(c cellRead) bool { return !c.isAfar() })
}

// latitudes returns the steps of Y at which the pass is given rows, some of which lie a distance outside the band, and cells.
func (r *run) latitudes(distance int) (ys []span) {
	if r.args[0].table.grid == nil {
		if r.Rule.Kind == contract.Each && r.Reach != nil {
			distance = int(min(float64(r.env.Reach)*r.stepsPerMetre()*contract.SpanMargin, 1<<32)) + 2
		}
		around := widened(r.ownBand(), distance)
		first, second := r.bands.standIns(around)
		ys = append(ys, first, second, overlap(around, span{First: math.MinInt32, End: math.MaxInt32 + 1}))
	}
	if r.Rule.Kind == contract.Link && r.args[1].table.grid == nil { // an owner that is gone stands at the origin
		ys = append(ys, span{End: 1})
	}
	for arg := range r.args {
		if !r.visitsCells(arg) {
			continue
		}
		t := r.args[arg].table
		held := *t.rows.Own
		if r.Rule.Kind == contract.Link {
			held = r.cellsUnder(t, t.lines(), r.Ranks().Rank())
		}
		centre := func(cell int) int { return int(t.grid.Centre(0, int32(cell/t.raster.Columns)).Y) }
		if held.Len() > 0 {
			ys = append(ys, span{First: centre(held.First), End: centre(held.End-1) + 1})
		}
	}
	return ys
}

// linesRead returns those of a field that the pass may read, as if the field had no end.
func (r *run) linesRead(c cellRead, latitudes []span) (lines []span) {
	switch {
	case c.From == contract.FromBeside:
		first, end := r.args[0].table.ownLines()
		return []span{{First: first + c.North, End: end + c.North}}
	case c.isAfar():
		return []span{{End: c.raster.Rows}}
	}
	for _, ys := range latitudes {
		if ys.Len() > 0 {
			lines = append(lines, widened(linesAt(c.grid, ys), 1)) // Smooth reads the next line too
		}
	}
	return lines
}

// fetchCells brings the margins that the pass needs and this rank lacks, for rows up to a distance outside its band.
func (r *run) fetchCells(distance int) {
	reads := r.cellReads()
	if len(reads) == 0 {
		return
	}
	var columns []*contract.Buffer
	wishes, latitudes := forEachRank[wish](r.World), r.latitudes(distance)
	for i, c := range reads {
		columns = append(columns, c.columns[c.Word])
		lines, held := c.lines(), &c.margins[c.Word]
		for _, read := range r.linesRead(c, latitudes) {
			lines.split(read, func(rank int, part span) {
				if rank != r.Ranks().Rank() && !slices.ContainsFunc(*held, func(s span) bool { return overlap(s, part) == part }) {
					*held, wishes[rank] = append(*held, part), append(wishes[rank], wish{i, scaled(part, c.raster.Columns)})
				}
			})
		}
	}
	r.grant(columns, wishes, func(w wish, words []uint32) { r.backend.Write(columns[w.column], w.First, words) })
}

// forgetMargins follows a pass, for the fields that it has changed.
func (r *run) forgetMargins() {
	for i, arg := range r.args {
		if arg.table != nil && arg.table.isSpreadField() {
			for _, word := range r.changedIn(i) {
				arg.table.margins[word] = nil
			}
		}
	}
	if r.lattice != nil && r.lattice.left != nil {
		clear(r.lattice.left.margins)
	}
}

// wish is for some cells of one of a list of columns.
type wish struct {
	column int
	span
}

// grant asks each rank for cells, and answers the others' wishes. It gives all that comes to take, once nothing more is read of the columns.
func (w *World) grant(columns []*contract.Buffer, wishes [][]wish, take func(wish, []uint32)) {
	if w.wait() != nil {
		return
	}
	out := forEachRank[uint32](w)
	for rank, list := range exchange(w, wishes) {
		for _, one := range list {
			out[rank] = append(out[rank], w.fetch(columns[one.column], one.span)...)
		}
	}
	for rank, words := range exchange(w, out) {
		for _, one := range wishes[rank] {
			take(one, words[:one.Len()])
			words = words[one.Len():]
		}
	}
}

// followBands hands a field's cells to their owners after the bands have moved.
func (t *table) followBands(before bands) {
	w, owners := t.world, before.linesOf(*t.grid)
	if slices.Equal(owners.edges, t.lines().edges) {
		return
	}
	t.claimCells()
	for _, column := range t.writtenColumns() {
		wishes, isCleared := forEachRank[wish](w), false
		if w.err != nil {
			return
		}
		owners.split(t.lines().of(w.Ranks().Rank()), func(rank int, part span) { wishes[rank] = []wish{{span: scaled(part, t.raster.Columns)}} })
		w.grant([]*contract.Buffer{column}, wishes, func(one wish, words []uint32) {
			if !isCleared { // which gives back the memory of the cells that have gone
				w.backend.Clear(column)
				isCleared = true
			}
			if w.wait() == nil {
				w.backend.Write(column, one.First, words)
			}
		})
	}
	for _, field := range append([]*table{t}, t.layers...) {
		for _, spare := range field.spares {
			w.backend.Clear(spare)
		}
	}
}
