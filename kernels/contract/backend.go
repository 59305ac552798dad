package contract

import (
	"time"

	"github.com/weald-sim/weald/kernels"
)

// Backend does the work that passes are made of. It knows no pass and no model.
//
// Operations take effect in order, but may be queued until Finish. After one
// fails the rest do nothing, and Finish reports it.
type Backend interface {
	// Resize sets the number of rows. Buffers keep their words. It is called only when nothing is queued.
	Resize(rows *Rows, count int)
	// Write copies words from the host. It is called only when nothing is queued.
	Write(to *Buffer, at int, words []uint32)
	// Read returns a buffer's words, which are valid until the next operation. It is called only when nothing is queued.
	Read(from *Buffer) ([]uint32, error)
	// Fetch queues a copy of some of a buffer's words to the host.
	Fetch(from *Buffer, at int, to []uint32)
	// Clear sets a buffer to zero.
	Clear(buffer *Buffer)

	Map(launch Launch, part Part)
	Sort(sort Sort)
	Near(search Search)
	Cover(walk Walk)
	// Remove takes out the rows that are marked dead. The others keep their order.
	Remove(dead *Buffer, columns []*Buffer)
	// Expand appends counts[i] rows for each row i of another table or the same
	// one, and gives each its parent's row and its rank.
	Expand(counts, parent, rank *Buffer)
	// Find gives each row the index of the row whose ID it names, or NoOwner. An ID that several rows have names none of them.
	Find(names, ids [2]*Buffer, owner *Buffer)
	Reduce(reduce Reduce)
	Borders

	// Blocks returns the layout of an index that has been sorted, and a copy of the row at which each
	// block starts, with the end of the last. It is called only when nothing is queued.
	Blocks(index *Index) (Layout, []uint32, error)

	// Measure charges the operations that follow to an account, or to none.
	Measure(account *Account)
	// Finish waits for all that is queued. Counts of rows are right only after it.
	Finish() error
	// Memory returns the bytes in use, and the most that can be.
	Memory() (used, limit int64)
	// Close frees all that the back end holds.
	Close()
}

// Rows counts the rows that a group of buffers has a word for.
type Rows struct {
	Count int
	// Own, if not nil, is the only rows that a Map of AllRows runs over, and whose terms a Reduce takes.
	Own *Span
	// Sharers, if not 0, is the number of ranks that share a field. Each uses little more than its Own cells, so the back end
	// need give the others no memory. Their buffers need not keep their words in a Resize.
	Sharers int
	// State belongs to the back end.
	State any
}

// Buffer is a column of words. It gets its memory, and grows, as it is used.
type Buffer struct {
	Rows *Rows
	// State belongs to the back end.
	State any
}

// Index finds a sorted table's rows by place.
type Index struct {
	// State belongs to the back end.
	State any
}

// Launch is a kernel with its arguments.
type Launch struct {
	Kernel  *Kernel
	Rows    *Rows
	Buffers []*Buffer
	// Uniforms are the words that Kernel.Share has worked out.
	Uniforms []uint32
	Blame    Blame
	// Shifts has an entry for each buffer that is FromBeside.
	Shifts []Shift
}

// Shift is a field that the cells of a Map read, each at the same distance from itself.
type Shift struct {
	Slot, East, North int
	// Field is the grid of the one that is read, and Columns the width of the one that the Map runs over.
	Field   *kernels.Grid
	Columns int
}

// Blame makes the error for an operation that failed, from a fault code for
// each row, zero where there was none. It may Read buffers. That of a Near, which is then
// the last operation queued, may return nil: the rows that failed do not matter, and the results of the others stand.
type Blame func(codes []uint32) error

// Part selects rows by the last Expand that added to them.
type Part int

// The parts of a table.
const (
	AllRows Part = iota
	OldRows
	NewRows
)

// Sort orders rows by size class and segment, and builds their index.
type Sort struct {
	Index *Index
	X, Y  *Buffer
	// Reach is each row's float32 part of the reach, or nil.
	Reach *Buffer
	Area  Area
	// Move are sorted in place. X is the first of them, or if there are none, of Copy.
	Move []*Buffer
	// Copy are left as they are, and sorted into Copies.
	Copy, Copies []*Buffer
}

// Area is the rectangle that a sort divides, and how it will be searched.
type Area struct {
	// Size is in the units of the positions.
	Size  kernels.Pos
	Torus bool
	// Scale is the number of those units in one of reach.
	Scale float32
	// Shared is the part of the reach that all rows have, and Sides says how
	// many times a row's own part counts between two that are alike.
	Shared, Sides float32
	// Segments, if not 0, forces that many segments a side and one size class.
	Segments int
	// Sharers, if not 0, is the number of ranks that share the area. The rows lie in about that part of its height.
	Sharers int
	// Discs says that the rows are a Cover's, and that those of negative reach are left out.
	Discs bool
}

// Search runs a NearShape kernel over sorted tables.
type Search struct {
	Launch
	Self, Other *Index
	// X, Y and Own are the searching rows' positions and their part of the reach, or nil.
	X, Y, Own      *Buffer
	OtherX, OtherY *Buffer
	// Shared is the part of the reach that belongs to neither row.
	Shared float32
	// Others is the searched rows' part of the reach, by which Other is sorted, or nil.
	Others *Buffer
}

// Walk runs a Cover's kernels over a lattice, one after another at each point.
// It comes straight after the Sort of its discs.
// Unless the points are cells, Var 0 of each is its holder's ir.OtherIndex plus one, or 0.
type Walk struct {
	// Launches read sorted columns. Faults and results are in the table's own order.
	Launches []Launch
	Index    *Index
	// Disc has the words of a Disc, and if the rule is Swept, those of a Sweep.
	Disc []*Buffer
	// Taken, if not nil, gets the int32 number of points that each row holds.
	Taken *Buffer
	// Results say how the last launch's tallies are combined, and Into has their columns.
	Results []Result
	Into    []*Buffer
	// Left, if not nil, gets the float32 fraction without a holder of each
	// square of Pool by Pool points. Pool is a power of two up to TileSide.
	Left *Buffer
	Pool int
	// Lines, if not nil, is the only lines of points that are visited, and whose cells are written. It holds whole pools, and may be empty.
	Lines *Span
	// Merge may be nil.
	Merge Merge
}

// Reduce combines the terms of rows into the columns of their owners.
type Reduce struct {
	Owner   *Buffer
	Results []Result
	// Terms are float32 or int32 for sums. For extremes they are ranks, whose largest wins.
	Terms, Into []*Buffer
	// Blame gets codes for the owners.
	Blame Blame
	// Owners, if not nil, holds all the owners that get terms. The others are left alone, and Merge is not given them.
	Owners *Span
	// Merge may be nil.
	Merge Merge
}

// Account gathers what some operations cost.
type Account struct {
	// Time is on the device's own clock for a GPU.
	Time time.Duration
	// Tested counts the candidates of a Near, and Found those in reach.
	Tested, Found int64
	// Uploaded and Downloaded are bytes that crossed to and from a device.
	Uploaded, Downloaded int64
}

// StateIn returns the back end's part of a Rows, Buffer or Index, which it makes on first use.
func StateIn[T any](state *any) *T {
	if *state == nil {
		*state = new(T)
	}
	return (*state).(*T)
}
