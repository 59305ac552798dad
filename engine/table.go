package engine

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"unsafe"

	"github.com/weald-sim/weald/engine/bulk"
	"github.com/weald-sim/weald/kernels"
	"github.com/weald-sim/weald/kernels/contract"
)

// table is what tables and fields have in common: columns on a back end.
type table struct {
	world    *World
	name     string
	layout   *layout
	rows     *contract.Rows
	columns  []*contract.Buffer
	contents []content
	authors  []author
	// lastID is one of the world's two counts.
	lastID *uint64
	// zeros is what the host reads of any blank column.
	zeros []uint32
	blank blankColumn
	// spares are scratch columns that no pass is using.
	spares []*contract.Buffer
	// grid is set for a field, whose rows are cells and have no ID.
	grid   *kernels.Grid
	raster Raster

	index, discIndex contract.Index
	// discExtent is the ground that discIndex divides.
	discExtent Extent
	// sorted is how index orders the rows, or nil if it is out of date.
	sorted *ordering
	// watch is nil unless the host has asked for births and deaths.
	watch *watch

	// parts has the number of rows on each rank, if the world is spread.
	parts []int
	// isAstray says that rows may lie outside their rank's band. isBanded says that the bands are laid to suit the rows, as they
	// are once a pass needs them at home. Until then, as after the host has added many, their positions may mean nothing.
	isAstray, isBanded bool
	// margins lists, for each column of a field, the lines of other ranks that it has current copies of.
	margins [][]span
	// layers are the plain fields that stand for some of its columns.
	layers []*table
}

func (w *World) newTable(name string, l *layout) *table {
	t := &table{world: w, name: name, layout: l, rows: &contract.Rows{}, contents: make([]content, len(l.words)), authors: make([]author, len(l.words))}
	t.margins = make([][]span, len(l.words))
	for range l.words {
		t.columns = append(t.columns, &contract.Buffer{Rows: t.rows})
	}
	return t
}

// Table holds one kind of entity, a column for each word of T. It grows by itself.
type Table[T any] struct {
	*table
	// isOwn says that it reads only this rank's rows.
	isOwn bool
}

// NewTable adds an empty table to a world. T is a struct that embeds
// [kernels.Row] first; its other fields are float32, int32, uint32 and bool, or
// structs and arrays of them. NewTable panics if it is not.
func NewTable[T any](w *World) *Table[T] {
	t := reflect.TypeFor[T]()
	if t.Kind() != reflect.Struct || t.NumField() == 0 || t.Field(0).Type != reflect.TypeFor[kernels.Row]() {
		panic(fmt.Sprintf("engine: %s is not a struct that embeds kernels.Row first", t))
	}
	l := layoutOf(t)
	if l.err != nil {
		panic(fmt.Sprintf("engine: %s: %v", t, l.err))
	}
	table := w.newTable(t.Name(), l)
	for word := range table.contents {
		if table.mayBeBlank(word) {
			table.contents[word] = unset
		}
	}
	w.tables, table.lastID = append(w.tables, table), &w.lastID
	return &Table[T]{table: table}
}

// HoldsRows lets the compiler check that a pass is given a table of the right rows.
func (*Table[T]) HoldsRows(T) {}

func (t *table) storage() *table { return t }

// World returns the world that the table is in.
func (t *Table[T]) World() *World { return t.world }

// Len returns the number of rows, on all ranks together.
func (t *Table[T]) Len() int {
	if t.isOwn {
		return t.rows.Count
	}
	return t.total()
}

// Add appends rows, all or none. It numbers them upward from the world's last,
// whatever IDs they came with, and writes the new IDs into the given rows.
// In a world that is spread over ranks, each gives the same rows, and stores its share.
func (t *Table[T]) Add(rows ...T) error {
	first := unsafe.Pointer(unsafe.SliceData(rows))
	if err := t.checkRows(first, len(rows)); err != nil {
		return err
	}
	before := *t.lastID
	number := func(from, to int) {
		for i := from; i < to; i++ {
			t.Common(&rows[i]).ID = kernels.NewID(before + 1 + uint64(i))
		}
	}
	err := t.appendNumbered(len(rows), func(word, from int, words []uint32) {
		if word == contract.IDLow {
			number(from, from+len(words))
		}
		t.layout.getAll(t.layout.element(first, from), word, words)
	})
	if err == nil && t.world.isSpread() { // this rank has stored only its share
		number(0, len(rows))
	}
	return err
}

func (t *table) checkRows(first unsafe.Pointer, count int) error {
	return cmp.Or(bulk.Gather(t.world.Threads(), count, taskRows, func(from, to int) error {
		for i := from; i < to; i++ {
			row := t.layout.element(first, i)
			if word := t.layout.firstNotFinite(row); word >= 0 {
				return fmt.Errorf("%s %d: %s is NaN or infinite", t.name, i, t.layout.words[word].Name)
			}
			if !t.world.space.Contains((*kernels.Row)(row).Pos) {
				return fmt.Errorf("%s %d: its position is outside the world, or not a number", t.name, i)
			}
		}
		return nil
	})...)
}

// AddBlank appends rows that have an ID and are otherwise zero, for a rule to
// fill in. That is faster than Add, and gives the same bits on every machine.
func (t *Table[T]) AddBlank(count int) error {
	return t.appendNumbered(count, func(word, from int, words []uint32) {
		if clear(words); word <= contract.IDHigh {
			for i := range words {
				words[i] = uint32(t.nextID(from+i).Uint64() >> (32 * word))
			}
		}
	})
}

// AddKeyed appends copies of a row, for a rule to fill in. Their IDs are not counted but follow from the key, as
// a child's does from its parent's, so they change no other row's ID or random numbers. Use each key once.
func (t *Table[T]) AddKeyed(key kernels.ID, count int, row T) error {
	if err := t.checkRows(unsafe.Pointer(&row), 1); err != nil {
		return err
	}
	return t.append(count, func(word, from int, words []uint32) {
		for i := range words {
			if word <= contract.IDHigh {
				words[i] = uint32(kernels.Hash(key, kernels.NewID(uint64(from+i))).Uint64() >> (32 * word))
			} else {
				words[i] = t.layout.get(unsafe.Pointer(&row), word)
			}
		}
	})
}

func (t *table) nextID(ahead int) kernels.ID { return kernels.NewID(*t.lastID + 1 + uint64(ahead)) }

// appendNumbered is append for rows that take the next IDs.
func (t *table) appendNumbered(count int, fill func(word, from int, words []uint32)) error {
	err := t.append(count, fill)
	if err == nil {
		*t.lastID += uint64(count)
	}
	return err
}

// append adds rows whose words fill supplies, a block of one column at a time, on several goroutines at once.
func (t *table) append(count int, fill func(word, from int, words []uint32)) error {
	if count < 0 {
		return fmt.Errorf("cannot add %d rows of %s", count, t.name)
	}
	w, before := t.world, t.rows.Count
	t.isAstray, t.isBanded = true, t.isBanded && count <= w.work()/8
	start, end := w.Ranks().Share(min(count, (math.MaxInt-before)/w.Ranks().Size()))
	if err := t.resizeTogether(before+end-start, count); err != nil {
		return err
	}
	count = end - start
	const mostWords = 1 << 20 // in all columns together
	piece := min(count, max(mostWords/len(t.columns)/blockRows, 1)*blockRows)
	words := make([]uint32, piece*len(t.columns))
	for first := 0; first < count; first += piece {
		rows := min(piece, count-first)
		w.Threads().Split(rows, 64*blockRows, func(from, to int) {
			for ; from < to; from += blockRows {
				for word := range t.columns {
					fill(word, start+first+from, words[word*piece:][from:min(from+blockRows, to)])
				}
			}
		})
		for word := range t.columns {
			t.write(word, before+first, words[word*piece:][:rows])
		}
	}
	t.agreeOnColumns()
	return w.finish()
}

// resize refuses, before anything changes, a size that passes could not run at. It needs no other rank.
func (t *table) resize(count int) error {
	if err := t.checkRoom(count); err != nil {
		return err
	}
	t.world.backend.Resize(t.rows, count)
	t.sorted = nil
	t.grew()
	t.world.version++
	return t.world.wait()
}

// resizeTogether is refused on all ranks if one lacks room for its count. All have been asked for the same number of rows.
func (t *table) resizeTogether(count, asked int) error {
	if err := t.world.agreeOn(uint64(asked), t.checkRoom(count)); err != nil {
		return err
	}
	return t.resize(count)
}

func (t *table) checkRoom(count int) error {
	w := t.world
	if w.err != nil {
		return w.err
	}
	words := len(t.columns) + max(len(t.writtenColumns()), len(t.spares))
	if t.grid == nil {
		words += 8 // for sorting
	}
	used, limit := w.Memory()
	free := limit - used
	if w.choice.Backend == CPU { // a GPU has room for the cells of all ranks
		free = t.rows.Room(free)
	}
	if count > t.rows.Count {
		if _, err := contract.Enlarge(t.rows.Count, count, 4*words, free); err != nil {
			return fmt.Errorf("%s: %w", t.name, err)
		}
	}
	return nil
}

// Clear removes all rows.
func (t *Table[T]) Clear() error {
	t.noteDeaths(nil)
	if err := t.resize(0); err != nil {
		return err
	}
	clear(t.authors)
	return t.world.finish()
}
