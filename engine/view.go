package engine

import (
	"cmp"
	"iter"
	"runtime"
	"slices"
	"unsafe"

	"github.com/weald-sim/weald/engine/bulk"
	"github.com/weald-sim/weald/kernels/contract"
)

// View reads a table's rows in the order of their IDs. On the CPU it copies no
// column. Several goroutines may read it at once, but once the world has changed, it panics.
type View[T any] struct {
	layout *layout
	lease  lease
	// columns leaves out those that are blank.
	columns []viewColumn
	order   []uint32
}

type viewColumn struct {
	word  int
	words []uint32
}

// View returns a view of the rows as they are now. [Table.Columns] is faster, where order does not matter.
func (t *Table[T]) View() (View[T], error) {
	columns, err := t.readAll(t.reader())
	if err != nil {
		return View[T]{}, err
	}
	ids := bulk.Keys{Low: columns[contract.IDLow], High: columns[contract.IDHigh], Tie: byWords(columns)}
	view := View[T]{layout: t.layout, lease: t.world.lease(), order: t.world.Threads().Order(ids)}
	for word, words := range columns {
		if !t.isBlank(word) {
			view.columns = append(view.columns, viewColumn{word, words})
		}
	}
	return view, nil
}

// byWords orders rows by the bits of one column after another.
func byWords(columns [][]uint32) func(a, b uint32) int {
	return func(a, b uint32) (order int) {
		for i := 0; i < len(columns) && order == 0; i++ {
			order = cmp.Compare(columns[i][a], columns[i][b])
		}
		return order
	}
}

// Compare orders two rows as a [View] does: by ID, and if those are equal, by the bits of one column after another.
func (t *Table[T]) Compare(a, b *T) int {
	order := cmp.Compare(t.Common(a).ID.Uint64(), t.Common(b).ID.Uint64())
	for word := contract.PosX; word < len(t.layout.words) && order == 0; word++ {
		order = cmp.Compare(t.layout.get(unsafe.Pointer(a), word), t.layout.get(unsafe.Pointer(b), word))
	}
	return order
}

// Threads returns how many goroutines host code should use for the world's rows.
func (w *World) Threads() bulk.Threads { return bulk.Threads(w.config.Threads) }

// Rows returns a copy of the rows, in the order of their IDs.
func (t *Table[T]) Rows() ([]T, error) {
	view, err := t.View()
	if err != nil {
		return nil, err
	}
	return Collect(view, func(row, copied *T) { *copied = *row }), nil
}

// Collect copies what is wanted of each row, in the view's order. That is the fastest way to read them all.
// Several goroutines call keep at once, in no particular order. It must not change the row, or hold on to it.
func Collect[T, Kept any](v View[T], keep func(row *T, kept *Kept)) []Kept {
	kept, places := bulk.Make[Kept](v.Len()), bulk.Make[uint32](v.Len())
	if len(kept) == 0 {
		return kept
	}
	threads := v.lease.world.Threads()
	threads.Split(len(places), taskRows, func(from, to int) {
		for i, stored := range v.order[from:to] {
			places[stored] = uint32(from + i)
		}
	})
	// Reading in the order of storage misses the cache once a row, and not once a word.
	threads.Split(len(places), taskRows, func(from, to int) {
		block := make([]T, min(blockRows, to-from))
		for first := from; first < to; first += blockRows {
			end := min(first+blockRows, to)
			for _, column := range v.columns {
				v.layout.setAll(unsafe.Pointer(&block[0]), column.word, column.words[first:end])
			}
			touchValues(kept, places[first:end])
			for i, place := range places[first:end] {
				keep(&block[i], &kept[place])
			}
		}
	})
	return kept
}

// touchValues brings values into the cache together, since a processor overlaps loads that miss it far better than stores.
func touchValues[T any](values []T, places []uint32) {
	const cacheLine = 64
	size := unsafe.Sizeof(values[0])
	var sum byte
	for offset := uintptr(0); size > 0 && offset < size+cacheLine-1; offset += cacheLine {
		for _, place := range places {
			sum += *(*byte)(unsafe.Add(unsafe.Pointer(&values[place]), min(offset, size-1)))
		}
	}
	runtime.KeepAlive(sum)
}

// taskRows is how many rows a goroutine takes at a time.
const taskRows = 1 << 13

// blockRows is how many rows are turned between structs and columns at a time, so that they stay in the cache.
const blockRows = 32

// Len returns the number of rows.
func (v View[T]) Len() int {
	if v.lease.world != nil { // a view that came with an error is empty
		v.lease.check()
	}
	return len(v.order)
}

// At returns a row.
func (v View[T]) At(i int) (row T) {
	if v.lease.check(); i%blockRows == 0 {
		touch(v.columns, v.order[i:min(i+blockRows, len(v.order))])
	}
	for _, column := range v.columns {
		v.layout.set(unsafe.Pointer(&row), column.word, column.words[v.order[i]])
	}
	return row
}

// touch brings rows into the cache together. Callers mostly read them in turn, and would otherwise wait for each.
func touch(columns []viewColumn, rows []uint32) {
	var sum uint32
	for _, column := range columns {
		for _, row := range rows {
			sum += column.words[row]
		}
	}
	runtime.KeepAlive(sum)
}

// All yields every row. It fetches a few thousand at a time, on all the world's threads.
func (v View[T]) All() iter.Seq[T] {
	return func(yield func(T) bool) {
		if v.Len() == 0 {
			return
		}
		const fetchRows = 1024
		threads := v.lease.world.Threads()
		rows := make([]T, min(v.Len(), 4*fetchRows*threads.Count()))
		for order := range slices.Chunk(v.order, len(rows)) {
			v.lease.check()
			threads.Split(len(order), fetchRows, func(from, to int) {
				var words [fetchRows]uint32
				for _, column := range v.columns {
					for i, stored := range order[from:to] {
						words[i] = column.words[stored]
					}
					v.layout.setAll(unsafe.Pointer(&rows[from]), column.word, words[:to-from])
				}
			})
			for i := range order {
				if v.lease.check(); !yield(rows[i]) {
					return
				}
			}
		}
	}
}
