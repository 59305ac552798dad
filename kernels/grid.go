package kernels

import (
	"math"
	"math/big"
)

// Grid lays a raster's cells over a space. Columns run east and rows north,
// from the lower left cell.
type Grid struct {
	Columns, Rows int32
	CellSize      Offset

	x, y axis
}

// Raster places a grid in metres from the world's lower left corner.
type Raster struct {
	Left, Bottom, Width, Height float64
	Columns, Rows               int
}

// NewGrid returns the grid of a raster, whose cells are at least two steps wide.
func NewGrid(space Space, r Raster) Grid {
	scale := math.Pow10(int(space.decimals))
	steps := func(metres float64) int64 { return int64(math.Round(metres * scale)) }
	return Grid{
		Columns:  int32(r.Columns),
		Rows:     int32(r.Rows),
		CellSize: Offset{X: float32(r.Width / float64(r.Columns)), Y: float32(r.Height / float64(r.Rows))},
		x:        newAxis(steps(r.Left), steps(r.Width), int64(r.Columns), space.size.X, space.torus),
		y:        newAxis(steps(r.Bottom), steps(r.Height), int64(r.Rows), space.size.Y, space.torus),
	}
}

// Locate returns the cell under a position, which may lie outside the grid, and
// how far across the cell the position is, from 0 to 1. A position on a border
// belongs to the cell above it or to its right.
func (g Grid) Locate(p Pos) (column, row int32, across Offset) {
	column, across.X = g.x.locate(p.X)
	row, across.Y = g.y.locate(p.Y)
	return column, row, across
}

// Index returns the number of the cell under a position, or of the nearest cell.
func (g Grid) Index(p Pos) int32 {
	column, row, _ := g.Locate(p)
	return g.Number(column, row)
}

// Number returns that of the cell in a column and row, or of the one that stands in for it beyond an edge.
func (g Grid) Number(column, row int32) int32 {
	return clamp(wrap(row, g.y.lap), g.Rows-1)*g.Columns + clamp(wrap(column, g.x.lap), g.Columns-1)
}

// Wraps reports whether the grid spans a torus along both sides.
func (g Grid) Wraps() bool { return g.x.lap != 0 && g.y.lap != 0 }

// Centre returns the position of a cell's centre. A cell beyond an edge wraps if the
// grid spans a torus, and otherwise lies where more cells of the same size would put it.
func (g Grid) Centre(column, row int32) Pos {
	return Pos{X: g.x.centre(column), Y: g.y.centre(row)}
}

// axis converts between steps and cells in fixed point. A float32 would put
// rows of a large world into the wrong cell.
type axis struct {
	cellsPerStep wide // with 64 bits after the point
	firstCell    wide // the cell at the lowest step that an int32 holds, with 32
	stepsPerCell wide // with 32
	lowestCentre wide // the step at the centre of the lowest cell, with 32
	// An int32 holds the centres of the cells from lowest to highest.
	lowest, highest int32
	// lap is the number of cells if they span a torus, and otherwise 0.
	lap int32
}

func newAxis(start, length, cells int64, worldSize int32, torus bool) axis {
	// Steps are lifted by 2³¹, since a rule may ask about a position outside a closed world.
	// The last unit makes up for what times drops.
	cellsPerStep := ratio(cells, 1, 64, length)
	lift := cellsPerStep.times(1 << 31)
	centredAt := func(step float64) float64 { return (step-float64(start))/(float64(length)/float64(cells)) - 0.5 }
	a := axis{
		cellsPerStep: cellsPerStep,
		firstCell:    ratio(-start, cells, 32, length).plus(lift.negated()).plus(wide{low: 1}),
		stepsPerCell: ratio(length, 1, 32, cells),
		lowest:       int32(math.Ceil(centredAt(-furthest))),
		highest:      int32(math.Floor(centredAt(furthest))),
	}
	toLowest := uint64(a.lowest) * (uint64(a.stepsPerCell.high)<<32 | uint64(a.stepsPerCell.low))
	a.lowestCentre = ratio(length, 1, 31, cells).plus(wide{high: uint32(start)}).plus(wideOf(toLowest))
	if torus && length == int64(worldSize) {
		a.lap = int32(cells)
	}
	return a
}

// ratio returns a·b·2^shift / divisor, rounded up so that borders fall in the upper cell.
func ratio(a, b int64, shift uint, divisor int64) wide {
	n := new(big.Int).Mul(big.NewInt(a), big.NewInt(b))
	n.Lsh(n, shift).Add(n, big.NewInt(divisor-1)).Div(n, big.NewInt(divisor))
	return wideOf(n.And(n, new(big.Int).SetUint64(math.MaxUint64)).Uint64())
}

func (a axis) locate(step int32) (cell int32, across float32) {
	at := a.cellsPerStep.times(uint32(step) ^ 1<<31).plus(a.firstCell)
	return int32(at.high), float32(float32(int32(at.low>>8)) * 0x1p-24)
}

func (a axis) centre(cell int32) int32 {
	switch cell = wrap(cell, a.lap); {
	case cell < a.lowest:
		return math.MinInt32
	case cell > a.highest:
		return math.MaxInt32
	}
	cells := uint32(cell - a.lowest)
	whole := wide{high: a.stepsPerCell.high * cells}
	return int32(wide{high: a.stepsPerCell.low}.times(cells).plus(whole).plus(a.lowestCentre).high)
}
