package engine

import (
	"slices"
	"sync"
	"unsafe"

	"github.com/weald-sim/weald/engine/bulk"
	"github.com/weald-sim/weald/kernels"
	"github.com/weald-sim/weald/kernels/contract"
)

// Columns reads a table in the order in which its rows are stored. That order
// differs between back ends and from step to step: a row is known by its ID.
// The CPU copies nothing, and a GPU sends only the columns that are asked for.
//
//	c := trees.Columns()
//	height := engine.Read(c, &c.Of.Height)
//	for i := range c.Len() {
//		fmt.Println(c.ID(i), c.Pos(i), height.At(i))
//	}
//	return c.Err()
//
// Once [Read] has returned, several goroutines may call the methods at once.
// They panic if the world has changed since Columns was called.
type Columns[T any] struct {
	// Of is a blank row, whose fields name columns for [Read].
	Of T

	table  *table
	reader columnReader
	lease  lease
	// words holds the columns that have been read.
	words  [][]uint32
	err    error
	whole  sync.Once
	finder finder
}

// lease is the right to read a table's memory, which ends when the world changes.
type lease struct {
	world   *World
	version int
}

func (w *World) lease() lease { return lease{w, w.version} }

const expired = "engine: rows or columns were used after the world changed; ask the table for them again"

func (l lease) check() {
	if l.version != l.world.version {
		panic(expired)
	}
}

// Columns gives access to the table's columns as they are now.
//
// In a world that is spread over ranks, every rank gets all rows. All must then call it, and [Read] and the first [Columns.Row] too. [Table.Own] spares that.
func (t *Table[T]) Columns() *Columns[T] {
	c := &Columns[T]{table: t.table, reader: t.reader(), lease: t.world.lease(), words: make([][]uint32, len(t.layout.words)), err: t.world.err}
	for word := range contract.RowColumns {
		c.read(word)
	}
	return c
}

func (c *Columns[T]) read(word int) []uint32 {
	if c.lease.check(); c.words[word] == nil && c.err == nil {
		var err error
		if c.words[word], err = c.reader(word); err != nil {
			c.err = err
		}
	}
	return c.words[word]
}

// Err says why columns could not be read, as from a closed world.
func (c *Columns[T]) Err() error { return c.err }

// Len returns the number of rows, or 0 after an error.
func (c *Columns[T]) Len() int {
	if c.lease.check(); c.err != nil {
		return 0
	}
	return len(c.words[contract.IDLow])
}

// Order lists the rows in the order of their IDs, and of their positions where IDs are equal.
func (c *Columns[T]) Order() []uint32 {
	if c.Len() == 0 {
		return nil
	}
	ids := bulk.Keys{Low: c.words[contract.IDLow], High: c.words[contract.IDHigh], Tie: byWords(c.words[:contract.RowColumns])}
	return c.table.world.Threads().Order(ids)
}

// ID returns a row's ID.
func (c *Columns[T]) ID(i int) kernels.ID {
	c.lease.check()
	return kernels.ID{Low: c.words[contract.IDLow][i], High: c.words[contract.IDHigh][i]}
}

// Pos returns a row's position.
func (c *Columns[T]) Pos(i int) kernels.Pos {
	c.lease.check()
	return kernels.Pos{X: int32(c.words[contract.PosX][i]), Y: int32(c.words[contract.PosY][i])}
}

// Row returns a whole row, or after an error a blank one. Its first call reads every column.
func (c *Columns[T]) Row(i int) (row T) {
	c.whole.Do(func() {
		for word := range c.words {
			c.read(word)
		}
	})
	if c.lease.check(); c.err != nil {
		return row
	}
	for word, column := range c.words {
		c.table.layout.set(unsafe.Pointer(&row), word, column[i])
	}
	return row
}

// Word is what a column can hold.
type Word interface {
	~float32 | ~int32 | ~uint32 | ~bool
}

// Column is one column of a table, in the order of its [Columns].
type Column[V Word] struct {
	words []uint32
	lease lease
}

// Read returns the column of a field of c.Of, such as &c.Of.Height or &c.Of.Lean.X. It panics if the pointer leads elsewhere.
func Read[T any, V Word](c *Columns[T], field *V) Column[V] {
	word := slices.Index(c.table.layout.offsets, uintptr(unsafe.Pointer(field))-uintptr(unsafe.Pointer(&c.Of)))
	if word < 0 {
		panic("engine: Read takes the address of a field of its own Columns' Of")
	}
	return Column[V]{words: c.read(word), lease: c.lease}
}

// At returns a row's value.
func (c Column[V]) At(i int) V {
	c.lease.check()
	word := c.words[i]
	if unsafe.Sizeof(*new(V)) == 1 {
		truth := word != 0
		return *(*V)(unsafe.Pointer(&truth))
	}
	return *(*V)(unsafe.Pointer(&word))
}
