package woodland

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/kernels"
	"github.com/weald-sim/weald/kernels/contract"
	"github.com/weald-sim/weald/kernels/fmath"
	"github.com/weald-sim/weald/kernels/sunlight"
)

// Canopy is the vegetation on a host's grid. Each slice has a value for each cell, row by row from the lower left:
// the cell in a column from the west and a row from the south is at row*Columns + column.
type Canopy struct {
	engine.Raster
	// LeafArea is the leaf area index: m² of leaf, one side, for each m² of the cell.
	LeafArea []float32
	// Height is that of the highest crown over any part of the cell, in metres, or 0.
	Height []float32
	// WaterUptake is the mm that the plants draw from the cell's soil for each mm of potential evapotranspiration.
	WaterUptake []float32
}

// Canopy lays the plants on a raster, in map coordinates. Cells share a crown by the part of its disc that each
// has, and what lies beyond the raster is left out. On a torus, the raster covers the world.
// It changes neither the digest nor any draw, and a woodland that is never asked pays nothing.
func (w *Woodland) Canopy(ctx context.Context, raster engine.Raster) (*Canopy, error) {
	if raster.Extent == (engine.Extent{}) {
		raster.Extent = w.config.extent()
	}
	grid, err := w.hostGridOf(raster)
	if err != nil {
		return nil, fmt.Errorf("the canopy's raster: %w", err)
	}
	if w.crownParts == nil {
		w.crownParts = engine.NewScratchTable[crownPart](w.World)
	}
	sums := make([]foliage, raster.Columns*raster.Rows)
	if err := w.crownParts.Clear(); err != nil {
		return nil, err
	}
	if err := w.World.Run(ctx, divideCrownPass(w.Plants, w.crownParts, w.species, grid), sumFoliagePass(w.crownParts, sums)); err != nil {
		return nil, err
	}

	c := &Canopy{Raster: raster, LeafArea: make([]float32, len(sums)), Height: make([]float32, len(sums)), WaterUptake: make([]float32, len(sums))}
	cellArea := float32(raster.Width * raster.Height / float64(len(sums)))
	for i, sum := range sums {
		c.LeafArea[i], c.Height[i], c.WaterUptake[i] = sum.Leaves/cellArea, sum.Height, sum.Transpiring/cellArea
	}
	return c, nil
}

type hostGrid struct {
	kernels.Grid
	Wraps bool
	// Usual is a beam of the sky's mean slant, which a plant's light is roughly a part of.
	Usual sunlight.Beam
}

func (w *Woodland) hostGridOf(raster engine.Raster) (*hostGrid, error) {
	// In finer cells, rounding would show in their shares of a large crown.
	const finestCell = 0.1
	// A generous guess of the parts of crowns, with the passes' scratch.
	const bytesPerPlant, bytesPerCell = 100, 500
	grid, err := w.World.Grid(raster)
	torus, needed := w.config.World.Torus, bytesPerPlant*int64(w.Plants.Len())+bytesPerCell*int64(raster.Columns)*int64(raster.Rows)
	switch _, limit := w.World.Memory(); {
	case err != nil:
		return nil, err
	case min(grid.CellSize.X, grid.CellSize.Y) < finestCell:
		return nil, fmt.Errorf("its cells are %g m by %g m, but must be at least %g m", grid.CellSize.X, grid.CellSize.Y, finestCell)
	case torus && raster.Extent != w.config.extent():
		return nil, errors.New("on a torus it covers the whole world, so leave its Extent out")
	case needed > limit:
		return nil, fmt.Errorf("%w: %d by %d cells need about %s", engine.ErrNoRoom, raster.Columns, raster.Rows, contract.Bytes(needed))
	}
	usual := sunlight.Beam{Slant: kernels.Offset{X: fmath.Sqrt(float32(w.usualPath*w.usualPath) - 1)}}
	return &hostGrid{Grid: grid, Wraps: torus, Usual: usual}, nil
}

// foliage has a height in metres. Leaves and Transpiring are in m²: of leaf, and of open water that would evaporate as much.
type foliage struct{ Leaves, Transpiring, Height float32 }

// crownPart is what one cell has of one crown.
type crownPart struct {
	kernels.Row
	Cell int32
	foliage
}

// foliage has a crown's leaves transpire in proportion to the light that they stop, less what the site costs the plant.
func (t Traits) foliage(p Plant, usual sunlight.Beam) foliage {
	solid := p.Solid(t)
	return foliage{
		Leaves:      solid.Leaves * solid.Volume(),
		Transpiring: solid.Alone(usual) * p.Light * (1 - p.Hardship),
		Height:      p.Height(t),
	}
}

//weald:spawn
func divideCrown(p Plant, parts *kernels.Brood[crownPart], species []Traits, g *hostGrid) {
	whole := species[p.Species].foliage(p, g.Usual)
	column, row, across := g.Locate(p.Pos)
	x := g.span(column, across.X, p.Crown/g.CellSize.X, g.Columns)
	y := g.span(row, across.Y, p.Crown/g.CellSize.Y, g.Rows)
	for part, birth := range parts.Add(x.count * y.count) {
		north := birth.Rank / x.count
		column, left, right := x.cell(birth.Rank - north*x.count)
		row, bottom, top := y.cell(north)
		if nearest := (kernels.Offset{X: max(left, -right, 0), Y: max(bottom, -top, 0)}); nearest.Squared() >= 1 {
			birth.Drop()
		}
		share := max(cornerOfDisc(right, top)-cornerOfDisc(left, top)-cornerOfDisc(right, bottom)+cornerOfDisc(left, bottom), 0) / math.Pi
		part.Cell = row*g.Columns + column
		part.foliage = foliage{Leaves: share * whole.Leaves, Transpiring: share * whole.Transpiring, Height: whole.Height}
	}
}

//weald:total
func sumFoliage(part crownPart, sum *foliage) (cell int32) {
	sum.Leaves += part.Leaves
	sum.Transpiring += part.Transpiring
	sum.Height = max(sum.Height, part.Height)
	return part.Cell
}

// crownSpan is the cells that a crown reaches along an axis. Its lengths are in cells.
type crownSpan struct {
	first, count, cells int32
	// stem is measured from the first cell's edge.
	stem, radius float32
}

func (g *hostGrid) span(cell int32, across, radius float32, cells int32) crownSpan {
	first, last := cell+int32(fmath.Floor(across-radius)), cell+int32(fmath.Floor(across+radius))
	if !g.Wraps {
		first, last = max(first, 0), min(last, cells-1)
	}
	return crownSpan{first: first, count: max(last-first+1, 0), cells: cells, stem: float32(cell-first) + across, radius: max(radius, 1e-20)}
}

// cell returns one of the cells, and its edges in crown radii from the stem.
func (s crownSpan) cell(nth int32) (cell int32, from, to float32) {
	cell = s.first + nth
	cell -= s.cells * int32(fmath.Floor(float32(cell)/float32(s.cells)))
	return cell, fmath.Clamp((float32(nth)-s.stem)/s.radius, -1, 1), fmath.Clamp((float32(nth+1)-s.stem)/s.radius, -1, 1)
}

// cornerOfDisc returns the signed area of the unit disc within the rectangle from its centre to (x, y).
func cornerOfDisc(x, y float32) float32 {
	if x*x+y*y <= 1 {
		return x * y
	}
	covered := underArc(fmath.Abs(x)) + underArc(fmath.Abs(y)) - math.Pi/4
	if x < 0 != (y < 0) {
		return -covered
	}
	return covered
}

// underArc integrates the unit circle from 0 to x.
func underArc(x float32) float32 { return (x*fmath.Sqrt((1-x)*(1+x)) + fmath.Asin(x)) / 2 }
