package engine

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"

	"github.com/weald-sim/weald/kernels/contract"
)

// Field is a raster of float32 values that rules can read and update.
type Field struct {
	*table
	// isLayer says that its column is one of a [Layers].
	isLayer bool
}

const fieldName = "field"

var fieldLayout = layoutOf(reflect.TypeFor[struct{ Value float32 }]())

// NewField adds a field of zeros to a world.
//
// Across ranks each holds its [Field.OwnLines], and those near them that rules read. It fetches all of a field that a rule
// may read anywhere, and on a GPU it always keeps room for all.
func (w *World) NewField(raster Raster) (*Field, error) {
	if _, err := w.Grid(raster); err != nil {
		return nil, cmp.Or(w.err, fmt.Errorf("field: %w", err))
	}
	return w.addField(raster)
}

func (w *World) addField(raster Raster) (*Field, error) {
	f, err := w.newField(raster)
	if err == nil {
		w.tables = append(w.tables, f.table)
	}
	return f, err
}

// ZeroField returns a field of one zero that is no part of the world's state, to give a rule
// in place of one that is not needed. [Field.Set], and passes that would change it, are refused.
func (w *World) ZeroField() (*Field, error) {
	if w.err != nil {
		return nil, w.err
	}
	if w.zero != nil {
		return w.zero, nil
	}
	var err error
	if w.zero, err = w.newField(Raster{Columns: 1, Rows: 1}); err == nil {
		w.scratchTables = append(w.scratchTables, w.zero.table)
	}
	return w.zero, err
}

var (
	errZeroField = errors.New("the world's ZeroField cannot be changed: make a field with NewField")
	errNilField  = errors.New("the field is nil, as a model's is when its settings do not call for it")
)

func (w *World) newField(raster Raster) (*Field, error) {
	f := &Field{table: w.newTable(fieldName, fieldLayout)}
	if err := f.lay(raster); err != nil {
		return nil, err
	}
	return f, nil
}

// lay gives the field a raster of zeros.
func (f *Field) lay(raster Raster) error {
	if f.isLayer {
		return errors.New("a layer cannot have another raster than the others")
	}
	if err := f.cover(raster); err != nil {
		return err
	}
	f.authors[0] = ""
	f.world.backend.Clear(f.columns[0])
	return f.world.finish()
}

// cover makes a table's rows the cells of a raster.
func (t *table) cover(raster Raster) error {
	w := t.world
	raster.Extent = w.orWhole(raster.Extent)
	if err := w.checkRaster(raster, contract.MostRows); err != nil {
		return fmt.Errorf("field: %w", err)
	}
	before := t.grid
	t.grid = new(w.gridOf(raster)) // a table with a grid needs no room for sorting
	if w.isSpread() {
		t.rows.Sharers = w.Ranks().Size()
	}
	if err := t.resizeTogether(raster.Columns*raster.Rows, raster.Columns*raster.Rows); err != nil {
		t.grid = before
		return err
	}
	if t.raster = raster; w.isSpread() {
		t.claimCells()
	}
	return nil
}

// checkCount returns why the cells cannot be set to so many values, if they cannot.
func (t *table) checkCount(values int) error {
	if t.world.err == nil && values != t.rows.Count {
		return fmt.Errorf("a field of %d by %d cells cannot take %d values", t.raster.Columns, t.raster.Rows, values)
	}
	return t.world.err
}

// HoldsCells lets the compiler check that a pass is given a field.
func (*Field) HoldsCells() {}

// Raster returns where the field's cells lie.
func (f *Field) Raster() Raster { return f.raster }

// Cells returns a copy of the values, row by row from the lower left.
func (f *Field) Cells() ([]float32, error) {
	if f == nil {
		return nil, errNilField
	}
	return f.Lines(0, f.raster.Rows)
}

// Set replaces the values, which come row by row from the lower left.
func (f *Field) Set(cells []float32) error {
	if err := f.checkChange(); err != nil {
		return err
	}
	if err := f.checkCount(len(cells)); err != nil {
		return err
	}
	return f.SetLines(0, cells)
}

func (f *Field) checkChange() error {
	switch {
	case f == nil:
		return errNilField
	case f.world.err == nil && f == f.world.zero:
		return errZeroField
	}
	return f.world.err
}
