package models

import (
	"fmt"
	"math"
	"slices"
	"sort"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/engine/ranks"
)

// NoData marks a cell that has no value. A field cannot hold NaN.
const NoData = -math.MaxFloat32

// Grid is a raster with its values, row by row from the lower left.
type Grid struct {
	engine.Raster
	Cells []float32
	// System is the coordinate system, as well-known text or a code such as EPSG:32632, if it is known.
	System string

	// A grid from [SpreadGrid] has a team, and its Cells begin with the line first.
	team  *ranks.Team
	first int
}

// Check says why the grid makes no sense, if so.
func (g *Grid) Check() error { return g.team.Agree(g.checkOwn()) }

func (g *Grid) checkOwn() error {
	if g.Columns < 1 || g.Rows < 1 || g.team == nil && len(g.Cells) != g.Columns*g.Rows || !(g.Width > 0 && g.Height > 0) {
		return fmt.Errorf("has %d values for %d by %d cells on %g by %g", len(g.Cells), g.Columns, g.Rows, g.Width, g.Height)
	}
	for i, value := range g.Cells {
		if value != NoData && !(value >= -1e9 && value <= 1e9) {
			return fmt.Errorf("has %g in column %d, row %d from the top, but values must be from -1e9 to 1e9", value, i%g.Columns+1, g.Rows-g.first-i/g.Columns)
		}
	}
	return nil
}

// slack is the part of a cell by which a grid may fall short of an edge, as the rounded numbers of a file make it.
const slack = 1e-3

// Covers reports whether all of an extent lies in the grid.
func (g *Grid) Covers(e engine.Extent) bool {
	left, right, bottom, top := g.locate(e)
	return left >= -slack && bottom >= -slack && right <= float64(g.Columns)+slack && top <= float64(g.Rows)+slack
}

// locate returns an extent's edges, in cells from the grid's corner.
func (g *Grid) locate(e engine.Extent) (left, right, bottom, top float64) {
	width, height := g.Width/float64(g.Columns), g.Height/float64(g.Rows)
	return (e.Left - g.Left) / width, (e.Left + e.Width - g.Left) / width, (e.Bottom - g.Bottom) / height, (e.Bottom + e.Height - g.Bottom) / height
}

// Cell returns the column and the line of the cell under a point, or of the nearest cell.
func (g *Grid) Cell(x, y float64) (column, line int) {
	east, _, north, _ := g.locate(engine.Extent{Left: x, Bottom: y})
	return min(max(int(east), 0), g.Columns-1), min(max(int(north), 0), g.Rows-1)
}

// At returns the value of the cell under a point, or of the nearest cell. It must be among the grid's own lines.
func (g *Grid) At(x, y float64) float32 {
	column, line := g.Cell(x, y)
	return g.Cells[(line-g.first)*g.Columns+column]
}

// Sample returns the cells that [Grid.Resample] gives.
func (g *Grid) Sample(r engine.Raster) []float32 { return g.Resample(r).Cells }

// Resample returns the values at the centres of another raster's cells. Each rank gets the lines that lie over its own.
func (g *Grid) Resample(r engine.Raster) *Grid {
	columns := make([]int, r.Columns)
	for i := range columns {
		columns[i], _ = g.Cell(r.Left+r.Width*(float64(i)+0.5)/float64(r.Columns), g.Bottom)
	}
	under := func(i int) int {
		_, line := g.Cell(g.Left, r.Bottom+r.Height*(float64(i)+0.5)/float64(r.Rows))
		return line
	}
	firstOver := func(line int) int { return sort.Search(r.Rows, func(i int) bool { return under(i) >= line }) }
	ownFirst, ownEnd := g.OwnLines()
	first, end := firstOver(ownFirst), firstOver(ownEnd)
	cells := make([]float32, 0, (end-first)*r.Columns)
	for i := first; i < end; i++ {
		line := g.Cells[(under(i)-ownFirst)*g.Columns:]
		for _, column := range columns {
			cells = append(cells, line[column])
		}
	}
	return &Grid{Raster: r, Cells: cells, System: g.System, team: g.team, first: first}
}

// Crop returns the whole cells that an extent touches, which the grid must cover.
func (g *Grid) Crop(e engine.Extent) *Grid {
	span := func(from, to float64, cells int) (first, count int) {
		first = min(max(int(from), 0), cells-1)
		return first, max(min(int(math.Ceil(to)), cells)-first, 1)
	}
	left, right, bottom, top := g.locate(e)
	column, columns := span(left, right, g.Columns)
	row, rows := span(bottom, top, g.Rows)
	if columns == g.Columns && rows == g.Rows {
		return g
	}
	width, height := g.Width/float64(g.Columns), g.Height/float64(g.Rows)
	first, lines := g.own(row, row+rows)
	part := &Grid{Raster: engine.Raster{Columns: columns, Rows: rows, Extent: engine.Extent{
		Left: g.Left + float64(float64(column)*width), Width: float64(columns) * width,
		Bottom: g.Bottom + float64(float64(row)*height), Height: float64(rows) * height,
	}}, Cells: make([]float32, 0, len(lines)/g.Columns*columns), System: g.System, team: g.team, first: first - row}
	for line := range slices.Chunk(lines, g.Columns) {
		part.Cells = append(part.Cells, line[column:][:columns]...)
	}
	return part
}

// NewField adds a field with the grid's values to a world.
func (g *Grid) NewField(world *engine.World) (*engine.Field, error) {
	field, err := world.NewField(g.Raster)
	if err != nil {
		return nil, err
	}
	return field, g.Fill(field)
}

// Fill gives its values to a field that has as many columns and lines.
func (g *Grid) Fill(field *engine.Field) error {
	if g.team == nil {
		return field.Set(g.Cells)
	}
	first, end := field.OwnLines()
	cells, err := g.Lines(first, end)
	if err != nil {
		return err
	}
	return field.SetLines(first, cells)
}

// ValuesOf returns the Values of a [Map] that is just what a field holds.
func ValuesOf(field *engine.Field) func() (*Grid, error) {
	return func() (*Grid, error) {
		cells, err := field.Cells()
		if err != nil {
			return nil, err
		}
		return &Grid{Raster: field.Raster(), Cells: cells}, nil
	}
}
