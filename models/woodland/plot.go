package woodland

import (
	"slices"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/kernels"
	"github.com/weald-sim/weald/models"
	"github.com/weald-sim/weald/models/stand"
)

// edge is where the plot ends, and what stands beyond it.
type edge struct {
	plot    plot
	squares []square
	// offsets lead from plants to their copies.
	offsets  []kernels.Offset
	hectares float64
}

// plot lays squares over the plot, and one more all round it.
type plot struct {
	kernels.Grid
	// Surrounded says that copies of the plants stand beyond the plot, and Outlined that it is not the whole world.
	Surrounded, Outlined bool
}

// square says which of the offsets lead to the copies of its plants.
type square struct {
	First, Copies int32
	IsOutside     bool
}

// outline returns the plot's edge.
func (c Config) outline() (stand.Outline, error) {
	if c.World.Outline == nil {
		return stand.Plot{Extent: c.extent()}.Edges(), nil
	}
	return stand.Polygon(c.World.Outline...)
}

func (c Config) checkOutline() error {
	const key, slack = "world.outline", 1e-6
	if c.World.Outline == nil {
		return nil
	}
	if _, err := c.outline(); err != nil {
		return models.Refuse(key, "cannot be used: %v", err)
	}
	world := stand.Plot{Extent: c.extent()}.Edges()
	for _, corner := range slices.Concat(c.World.Outline...) {
		if c.hasExtent() && !world.Holds(corner[0], corner[1], -slack) {
			return models.Refuse(key, "has a corner at (%.12g, %.12g), outside the world, which runs %s", corner[0], corner[1], corners(c.extent()))
		}
	}
	return nil
}

// addEdge plans the forest beyond the plot. On a torus, that fills only what an outline leaves of the world.
func (w *Woodland) addEdge() error {
	// From further off, shade matters only to beams that a forest so deep has put out anyway.
	const margin = 100 // m
	world, around, e := w.config.World, w.config.extent(), &w.edge
	outline, err := w.config.outline()
	if err != nil {
		return err
	}
	if e.hectares = around.Width * around.Height / 10_000; world.Outline != nil {
		e.hectares = outline.Area() / 10_000
	}
	e.plot.Outlined = world.Outline != nil
	e.plot.Surrounded = !world.OpenEdges && (e.plot.Outlined || !world.Torus)
	if !e.plot.Outlined && !e.plot.Surrounded {
		e.squares, e.offsets = make([]square, 1), make([]kernels.Offset, 1)
		return nil
	}
	if !world.Torus {
		around = engine.Extent{Left: around.Left - margin, Bottom: around.Bottom - margin, Width: around.Width + 2*margin, Height: around.Height + 2*margin}
	}
	surround := stand.NewSurround(outline, around)
	r := surround.Raster
	width, height := r.Width/float64(r.Columns), r.Height/float64(r.Rows)
	framed := engine.Raster{Columns: r.Columns + 2, Rows: r.Rows + 2, Extent: engine.Extent{
		Left: r.Left - width, Bottom: r.Bottom - height, Width: r.Width + 2*width, Height: r.Height + 2*height,
	}}
	e.squares, e.offsets = slices.Repeat([]square{{IsOutside: true}}, framed.Columns*framed.Rows), append(surround.Offsets, kernels.Offset{})
	for i, first := range surround.First[:r.Columns*r.Rows] {
		column, row := i%r.Columns, i/r.Columns
		x, y := r.Left+float64((float64(column)+0.5)*width), r.Bottom+float64((float64(row)+0.5)*height)
		e.squares[(row+1)*framed.Columns+column+1] = square{First: first, Copies: surround.First[i+1] - first, IsOutside: !outline.Holds(x, y, 0)}
	}
	e.plot.Grid, err = w.World.Grid(framed)
	return err
}
