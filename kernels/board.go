package kernels

import (
	"fmt"
	"math"
)

// Neighbourhood says which tiles of a board are one step apart.
type Neighbourhood int32

const (
	// Moore joins a square to the eight that share a side or a corner with it.
	Moore Neighbourhood = iota
	// VonNeumann joins a square to the four that share a side with it.
	VonNeumann
	// Hexagonal joins a tile to six. Odd rows lie half a tile east of even ones.
	Hexagonal
)

func (n Neighbourhood) String() string {
	switch n {
	case Moore:
		return "Moore"
	case VonNeumann:
		return "von Neumann"
	case Hexagonal:
		return "hexagonal"
	}
	return fmt.Sprintf("Neighbourhood(%d)", int32(n))
}

// Tile is a place on a board. Columns run east and rows north, from 0.
type Tile struct{ Column, Row int32 }

// Board is a grid of tiles, on which distance is a number of steps.
type Board struct {
	Neighbourhood Neighbourhood
	Columns, Rows int32
	// Wrapped joins opposite edges.
	Wrapped bool
}

// Check reports why there can be no such board. Rules cannot call it.
func (b Board) Check() error {
	const mostAcross = 1 << 24
	switch {
	case b.Neighbourhood < Moore || b.Neighbourhood > Hexagonal:
		return fmt.Errorf("%v is not Moore, VonNeumann or Hexagonal", b.Neighbourhood)
	case min(b.Columns, b.Rows) < 1 || max(b.Columns, b.Rows) > mostAcross:
		return fmt.Errorf("the grid has %d by %d tiles, but needs from 1 to %d a side", b.Columns, b.Rows, mostAcross)
	case b.Neighbourhood == Hexagonal && b.Wrapped && b.Rows%2 != 0:
		return fmt.Errorf("a wrapped hexagonal grid needs an even number of rows for its top to fit its bottom, not %d", b.Rows)
	}
	return nil
}

// Steps returns the fewest steps from one tile to another. Tiles beyond an edge
// wrap if the board does, and otherwise lie where a larger board would have them.
func (b Board) Steps(from, to Tile) int32 { return b.steps(b.wrap(from), b.wrap(to)) }

func (b Board) wrap(t Tile) Tile {
	if !b.Wrapped || uint32(t.Column) < uint32(b.Columns) && uint32(t.Row) < uint32(b.Rows) {
		return t
	}
	return Tile{Column: wrap(t.Column, b.Columns), Row: wrap(t.Row, b.Rows)}
}

// steps is run for every pair of a Near, so its branches depend on the board alone and are settled once.
func (b Board) steps(from, to Tile) int32 {
	halves := b.apart(b.halves(to)-b.halves(from), 2*b.Columns)
	rows := b.apart(to.Row-from.Row, b.Rows)
	// A step goes two half tiles sideways. One that changes row forgoes some of that.
	var forgone int32
	switch b.Neighbourhood {
	case Hexagonal:
		forgone = 1
	case VonNeumann:
		forgone = 2
	}
	return max((halves+forgone*rows)>>1, rows)
}

// stagger returns how many half tiles odd rows lie east of even ones.
func (b Board) stagger() int32 {
	if b.Neighbourhood == Hexagonal {
		return 1
	}
	return 0
}

// halves returns how many half tiles a tile lies east of the first.
func (b Board) halves(t Tile) int32 { return t.Column<<1 + t.Row&b.stagger() }

// apart returns the size of a difference along an axis, the shorter way round.
func (b Board) apart(difference, lap int32) int32 {
	if !b.Wrapped {
		lap = math.MaxInt32
	}
	difference = max(difference, -difference)
	return min(difference, lap-difference)
}
