package engine

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"github.com/weald-sim/weald/kernels"
	"github.com/weald-sim/weald/kernels/contract"
)

// Layers is a field whose cells hold several values, one for each word of T after its [kernels.Site].
type Layers[T any] struct {
	// Of is a blank cell, whose fields name layers for [Layers.Layer].
	Of T

	*table
	fields map[int]*Field
}

// NewLayers adds a field with layers to a world, all zero. T is a struct that embeds [kernels.Site] first, and
// whose other fields are as those of a table's row. A layer takes no memory until it is used.
func NewLayers[T any](w *World, raster Raster) (*Layers[T], error) {
	t := reflect.TypeFor[T]()
	if t.Kind() != reflect.Struct || t.NumField() < 2 || t.Field(0).Type != reflect.TypeFor[kernels.Site]() {
		return nil, fmt.Errorf("%s is not a struct that embeds kernels.Site first, and then has layers", t)
	}
	l := &Layers[T]{table: w.newTable(t.Name()+" layers", layoutOf(t)), fields: map[int]*Field{}}
	for word := range l.contents {
		l.contents[word] = unset
	}
	_, misplaced := w.Grid(raster)
	err := cmp.Or(l.layout.err, misplaced)
	if err == nil {
		err = l.cover(raster)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", t, err)
	}
	w.tables = append(w.tables, l.table)
	return l, nil
}

// hasLayers tells such a field from a table, and from a field of one value.
func (t *table) hasLayers() bool { return t.raster.Columns > 0 && len(t.columns) > 1 }

// HoldsLayers lets the compiler check that a pass is given a field of the right cells.
func (*Layers[T]) HoldsLayers(T) {}

// Raster returns where the cells lie.
func (l *Layers[T]) Raster() Raster { return l.raster }

// Layer returns one layer, such as &l.Of.Water or &l.Of.Leaves[3], as a field. It is no copy: what changes the one changes the other.
// It panics if the pointer leads elsewhere.
func (l *Layers[T]) Layer(layer *float32) *Field {
	word := slices.Index(l.layout.offsets, uintptr(unsafe.Pointer(layer))-uintptr(unsafe.Pointer(&l.Of)))
	if word < contract.RowColumns {
		panic("engine: Layer takes the address of a field of its own Layers' Of")
	}
	if l.fields[word] == nil {
		part := &table{world: l.world, name: fieldName, layout: fieldLayout, rows: l.rows, grid: l.grid, raster: l.raster}
		if l.world.err != ErrClosed { //nolint:errorlint // Close sets just this
			part.columns, part.contents, part.authors = l.columns[word:][:1], l.contents[word:][:1], l.authors[word:][:1]
			part.margins = l.margins[word:][:1]
		}
		l.layers = append(l.layers, part)
		l.fields[word] = &Field{table: part, isLayer: true}
	}
	return l.fields[word]
}

// Cells returns a copy of the cells, row by row from the lower left.
func (l *Layers[T]) Cells() ([]T, error) {
	columns, err := l.readAll(l.readWhole)
	if err != nil {
		return nil, err
	}
	cells := make([]T, l.rows.Count)
	l.world.Threads().Split(len(cells), blockRows, func(from, to int) {
		for i := from; i < to; i++ {
			column, row := int32(i)%l.grid.Columns, int32(i)/l.grid.Columns
			*(*kernels.Site)(unsafe.Pointer(&cells[i])) = kernels.Site{Column: column, Row: row, Pos: l.grid.Centre(column, row)}
		}
		for word := contract.RowColumns; word < len(columns); word++ {
			l.layout.setAll(unsafe.Pointer(&cells[from]), word, columns[word][from:to])
		}
	})
	return cells, nil
}

// Set replaces all the layers. The cells come row by row from the lower left, whatever their Sites say.
func (l *Layers[T]) Set(cells []T) error {
	if err := l.checkCount(len(cells)); err != nil {
		return err
	}
	for i := range cells {
		if word := l.layout.firstNotFinite(unsafe.Pointer(&cells[i])); word >= 0 {
			return fmt.Errorf("%s of the cell in column %d, row %d is NaN or infinite", l.layout.words[word].Name, i%l.raster.Columns, i/l.raster.Columns)
		}
	}
	own := l.rows.Own.Or(len(cells))
	words := make([]uint32, own.Len())
	for word := contract.RowColumns; word < len(l.columns); word++ {
		l.layout.getAll(unsafe.Pointer(&cells[min(own.First, len(cells)-1)]), word, words)
		l.authors[word] = ""
		l.write(word, own.First, words)
	}
	l.agreeOnColumns()
	return l.world.finish()
}
