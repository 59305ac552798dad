package engine

import (
	"cmp"
	"fmt"
	"math"

	"github.com/weald-sim/weald/kernels/contract"
	"github.com/weald-sim/weald/kernels/scalar"
)

// OwnLines returns the rows of cells that this rank holds, from the first up to the end. They are all of them unless the world is spread over ranks.
// They may be none, and may change with each Step or Run.
func (f *Field) OwnLines() (first, end int) { return f.ownLines() }

func (t *table) ownLines() (first, end int) {
	own := t.rows.Own.Or(t.raster.Columns * t.raster.Rows)
	return own.First / t.raster.Columns, own.End / t.raster.Columns
}

// Lines returns a copy of the values in some rows of cells, from the first up to the end.
// All ranks must call it, but each may ask for other lines, or for none.
func (f *Field) Lines(first, end int) ([]float32, error) {
	if f == nil {
		return nil, errNilField
	}
	w := f.world
	if err := w.agree(f.checkLines(first, end)); err != nil {
		return nil, err
	}
	cells := make([]float32, (end-first)*f.raster.Columns)
	if f.isBlank(0) {
		return cells, nil
	}
	if !w.isSpread() {
		words, err := f.readOwn(0)
		if err != nil {
			return nil, err
		}
		copy(bytesOf(cells), bytesOf(words[first*f.raster.Columns:]))
		return cells, nil
	}
	wishes := forEachRank[wish](w)
	f.lines().split(span{First: first, End: end}, func(rank int, part span) { wishes[rank] = []wish{{span: scaled(part, f.raster.Columns)}} })
	w.grant([]*contract.Buffer{f.columns[0]}, wishes, func(one wish, words []uint32) {
		copy(bytesOf(cells[one.First-first*f.raster.Columns:]), bytesOf(words))
	})
	return cells, w.err
}

func (f *Field) checkLines(first, end int) error {
	if first < 0 || end < first || end > f.raster.Rows {
		return fmt.Errorf("a field of %d rows of cells has none from %d up to %d", f.raster.Rows, first, end)
	}
	return nil
}

// SetLines is like [Field.Set], but each rank need give only its [Field.OwnLines]. The values start with the given row of cells.
func (f *Field) SetLines(first int, cells []float32) error {
	if err := f.checkChange(); err != nil {
		return err
	}
	own, start := f.rows.Own.Or(f.rows.Count), first*f.raster.Columns
	refusal := f.checkLines(first, first+len(cells)/f.raster.Columns)
	if own.Len() > 0 && overlap(own, span{First: start, End: start + len(cells)}) != own {
		ownFirst, ownEnd := f.ownLines()
		refusal = cmp.Or(refusal, fmt.Errorf("the values must hold the rows of cells from %d up to %d", ownFirst, ownEnd))
	}
	words := make([]uint32, own.Len())
	for i := 0; i < len(words) && refusal == nil; i++ {
		cell := own.First + i
		if !finite(cells[cell-start]) {
			refusal = fmt.Errorf("the cell in column %d, row %d is NaN or infinite", cell%f.raster.Columns, cell/f.raster.Columns)
		}
		words[i] = math.Float32bits(scalar.Flush(cells[cell-start]))
	}
	if err := f.world.agree(refusal); err != nil {
		return err
	}
	f.authors[0] = ""
	f.write(0, own.First, words)
	f.agreeOnColumns()
	return f.world.finish()
}
