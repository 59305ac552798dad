package kernels

import (
	"fmt"
	"math"
)

// Tiling lays a board over a whole world, and is wrapped if that is a torus. A
// Near with a //weald:grid directive measures its reach in steps between tiles.
//
// Hexagons are laid as bricks, which have the same six neighbours: even rows a
// quarter of a tile west of the squares' places, and odd rows a quarter east.
type Tiling struct {
	board Board
	space Space
	// quarters counts quarters of a tile eastward, and rows counts tiles northward.
	quarters, rows divider
	centres        Grid
}

// NewTiling divides a world into tiles. Rules cannot call it.
func NewTiling(space Space, neighbourhood Neighbourhood, columns, rows int32) (Tiling, error) {
	const mostAcross, fewestSteps = 1 << 18, 8
	board := Board{Neighbourhood: neighbourhood, Columns: columns, Rows: rows, Wrapped: space.torus}
	if err := board.Check(); err != nil {
		return Tiling{}, err
	}
	mostColumns, mostRows := min(mostAcross, space.size.X/fewestSteps), min(mostAcross, space.size.Y/fewestSteps)
	if columns > mostColumns || rows > mostRows {
		return Tiling{}, fmt.Errorf("the grid has %d by %d tiles, but this world holds at most %d by %d", columns, rows, mostColumns, mostRows)
	}
	scale := math.Pow10(int(space.decimals))
	centres := Raster{Width: float64(space.size.X) / scale, Height: float64(space.size.Y) / scale, Columns: int(columns), Rows: int(rows)}
	if neighbourhood == Hexagonal {
		centres.Columns *= 2
	}
	return Tiling{
		board: board, space: space, centres: NewGrid(space, centres),
		quarters: newDivider(space.size.X, 4*columns), rows: newDivider(space.size.Y, rows),
	}, nil
}

// Board returns the tiles without the world.
func (t Tiling) Board() Board { return t.board }

// Space returns the space that the tiling was made for.
func (t Tiling) Space() Space { return t.space }

// At returns the tile under a position. A border belongs to the tile east or north of it.
// Beyond an edge it wraps on a torus, and in a closed world the nearest tile stands in.
func (t Tiling) At(p Pos) Tile { return t.at(t.space.nearestInside(p)) }

func (t Tiling) at(p Pos) Tile {
	row, stagger := min(t.rows.part(p.Y), t.board.Rows-1), t.board.stagger()
	column := (t.quarters.part(p.X) + stagger - (row&stagger)<<1) >> 2
	beforeFirst, afterLast := int32(0), t.board.Columns-1
	if t.board.Wrapped {
		beforeFirst, afterLast = afterLast, beforeFirst
	}
	if column < 0 {
		column = beforeFirst
	}
	if column >= t.board.Columns {
		column = afterLast
	}
	return Tile{Column: column, Row: row}
}

// Centre returns the position of a tile's centre. Beyond an edge, it is as [Grid.Centre].
func (t Tiling) Centre(tile Tile) Pos {
	if t.board.Neighbourhood == Hexagonal {
		tile.Column = t.board.halves(tile)
	}
	return t.centres.Centre(tile.Column, tile.Row)
}

// Steps returns the fewest steps between the tiles under two positions.
func (t Tiling) Steps(from, to Pos) int32 {
	return t.stepsInside(t.space.nearestInside(from), t.space.nearestInside(to))
}

// stepsInside is for positions in the world, such as those of a Near's pairs.
func (t Tiling) stepsInside(from, to Pos) int32 { return t.board.steps(t.at(from), t.at(to)) }

// Stride bounds a search: positions that are n steps apart lie within
// length·(n + spare) of each other, in the units of a [Pos]. Rules cannot call it.
func (t Tiling) Stride() (length, spare float32) {
	width, height := float64(t.space.size.X)/float64(t.board.Columns), float64(t.space.size.Y)/float64(t.board.Rows)
	step, across := math.Hypot(width, height), math.Hypot(width, height)
	switch t.board.Neighbourhood {
	case VonNeumann:
		step = max(width, height)
	case Hexagonal: // the tiles at a closed world's edges are a quarter wider
		step, across = max(width, math.Hypot(width/2, height)), math.Hypot(1.5*width, height)
	}
	return float32(step), float32(across / step)
}

// divider cuts a length into at most 2²⁰ equal parts. It is exact, and cheap enough to use for every pair.
type divider struct {
	length, parts int32
	partsPerStep  float32
}

func newDivider(length, parts int32) divider {
	return divider{length: length, parts: parts, partsPerStep: float32(float64(parts) / float64(length))}
}

// part returns at·parts/length, rounded down.
func (d divider) part(at int32) int32 {
	border := nearest(float32(float32(at) * d.partsPerStep))
	// Both products may overflow, but their difference is less than the length.
	return border + (at*d.parts-border*d.length)>>31
}
