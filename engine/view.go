package engine

import (
	"cmp"
	"iter"
	"math"
	"math/bits"
	"slices"
	"unsafe"

	"github.com/weald-sim/weald/kernels"
	"github.com/weald-sim/weald/kernels/contract"
)

// View reads a table's rows in the order of their IDs. On the CPU it copies no
// column. Several goroutines may read it at once, but once the world has changed, it panics.
type View[T any] struct {
	table   *table
	version int
	columns [][]uint32
	order   []uint32
}

// View returns a view of the rows as they are now.
func (t *Table[T]) View() (View[T], error) {
	columns, err := t.read()
	if err != nil {
		return View[T]{}, err
	}
	return View[T]{table: t.table, version: t.world.version, columns: columns, order: orderByID(columns)}, nil
}

// Rows returns a copy of the rows, in the order of their IDs.
func (t *Table[T]) Rows() ([]T, error) {
	view, err := t.View()
	if err != nil {
		return nil, err
	}
	return slices.AppendSeq(make([]T, 0, view.Len()), view.All()), nil
}

// Len returns the number of rows.
func (v View[T]) Len() int { return len(v.order) }

// At returns a row.
func (v View[T]) At(i int) (row T) {
	if v.version != v.table.world.version {
		panic("engine: a View of " + v.table.name + " was used after the world changed")
	}
	for word, column := range v.columns {
		v.table.layout.set(unsafe.Pointer(&row), word, column[v.order[i]])
	}
	return row
}

// All yields every row.
func (v View[T]) All() iter.Seq[T] {
	return func(yield func(T) bool) {
		for i := 0; i < v.Len() && yield(v.At(i)); i++ {
		}
	}
}

func idAt(columns [][]uint32, row uint32) uint64 {
	return kernels.ID{Low: columns[contract.IDLow][row], High: columns[contract.IDHigh][row]}.Uint64()
}

// orderByID lists the rows by ID. IDs are either small or evenly spread, so
// dealing them out by their leading bits leaves little to compare.
func orderByID(columns [][]uint32) []uint32 {
	order := make([]uint32, len(columns[0]))
	for i := range order {
		order[i] = uint32(i)
	}
	sortByID(columns, order, make([]uint32, len(order)))
	return order
}

func sortByID(columns [][]uint32, rows, scratch []uint32) {
	const fewRows = 12
	lowest, highest := uint64(math.MaxUint64), uint64(0)
	for _, row := range rows {
		lowest, highest = min(lowest, idAt(columns, row)), max(highest, idAt(columns, row))
	}
	if len(rows) <= fewRows || lowest == highest {
		slices.SortFunc(rows, func(a, b uint32) int { return cmp.Compare(idAt(columns, a), idAt(columns, b)) })
		return
	}
	shift := max(0, bits.Len64(highest-lowest)-min(bits.Len(uint(len(rows))), 16))
	ends := make([]uint32, (highest-lowest)>>shift+2)
	for _, row := range rows {
		ends[(idAt(columns, row)-lowest)>>shift+1]++
	}
	for i := 1; i < len(ends); i++ {
		ends[i] += ends[i-1]
	}
	copy(scratch, rows)
	for _, row := range scratch[:len(rows)] {
		end := &ends[(idAt(columns, row)-lowest)>>shift]
		rows[*end] = row
		*end++
	}
	start := uint32(0)
	for _, end := range ends {
		if end-start > 1 {
			sortByID(columns, rows[start:end], scratch)
		}
		start = end
	}
}
