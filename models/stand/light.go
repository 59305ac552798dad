package stand

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/kernels/sunlight"
)

// DefaultTolerance is the error in light that 99% of crowns stay within. Sensors have half of it, and cells of the ground twice as much.
const DefaultTolerance = 0.02

// Lighting says how to light a stand.
type Lighting struct {
	Plot
	// OpenEdges leaves the ground beyond the plot open. By default the forest goes on there.
	OpenEdges bool
	Sky       Sky
	Allometry Allometry

	// Shape and LeafDensity, in m² a m³, are for the crowns whose own are not known. The default is [sunlight.UsualLeaves].
	Shape       sunlight.Shape
	LeafDensity float64
	// A Transparency above 0 takes the place of leaves: each crown passes that part of the light. Opaque crowns pass none.
	Transparency float64
	Opaque       bool

	// Ground asks for a raster of the light on the ground, in cells Cell metres wide (default 1).
	Ground bool
	Cell   float64
	// Tolerance is by default [DefaultTolerance].
	Tolerance float64

	// Deprecated: Spacing has no effect. Tolerance says how exact the results are.
	Spacing float64
}

// Check refuses options that no stand can be lit by.
func (l Lighting) Check() error {
	const finest, coarsest = 0.002, 0.05
	switch {
	case l.OpenEdges && l.Torus:
		return errors.New("a torus has no edges, so --torus cannot go with --open-edges")
	case l.Shape < 0 || int(l.Shape) >= len(sunlight.ShapeNames):
		return fmt.Errorf("--shape must be one of %q", sunlight.ShapeNames)
	case !(l.LeafDensity >= 0 && l.LeafDensity <= largestLAD):
		return fmt.Errorf("--leaf-density is %g, but must be above 0 and at most %d m² a m³", l.LeafDensity, largestLAD)
	case !(l.Transparency >= 0 && l.Transparency < 1):
		return fmt.Errorf("--transparency is %g, but must be at least 0 and below 1", l.Transparency)
	case l.Opaque && l.Transparency > 0:
		return fmt.Errorf("crowns cannot be opaque and have a transparency of %g", l.Transparency)
	case l.Cell != 0 && !(l.Cell >= 0.01 && l.Cell <= 1000):
		return fmt.Errorf("--cell is %g, but must be from 0.01 to 1000 m", l.Cell)
	case l.Tolerance != 0 && !(l.Tolerance >= finest && l.Tolerance <= coarsest):
		return fmt.Errorf("--tolerance is %g, but must be from %g to %g", l.Tolerance, finest, coarsest)
	}
	return l.Sky.Check()
}

// Illumination is where the light went. Its results are light, the part that a
// crown gets of what it would if it stood alone, and light_m2, what it gets in m² of open ground.
type Illumination struct {
	Report
	// Ground holds the part of the light that reaches each cell of Raster, row by row from the lower left.
	Raster engine.Raster
	Ground []float32
	// CrownRadius and Height are each stem's, in metres, with what the allometry filled in. They are 0 where it has no crown.
	CrownRadius, Height []float64
}

// Light shares the light of a sky among the crowns and the ground.
func Light(ctx context.Context, stems *Stems, options Lighting) (lit Illumination, err error) {
	c, err := newCanopy(stems, options)
	if err != nil {
		return lit, err
	}
	area, count := c.bounds, len(c.crowns)
	if options.Ground {
		if lit.Raster, err = c.groundRaster(cmp.Or(options.Cell, 1)); err != nil {
			return lit, err
		}
		area, count = area.with(boxOf(lit.Raster.Extent)), count+lit.Raster.Columns*lit.Raster.Rows
	}
	t, err := c.newTracer(area, count)
	if err != nil {
		return lit, err
	}
	defer t.world.Close()

	share, caught := c.blank("light"), c.blank("light_m2")
	lit.Report, lit.CrownRadius, lit.Height = Report{Results: []Result{share, caught}, Notes: c.notes}, c.sizes.radius, c.sizes.height
	err = t.trace(ctx, c.crowns, toCrowns, func(stem int32, part, squareMetres float32) {
		if share.Values[stem], caught.Values[stem] = part, squareMetres; c.isLeafless(stem) {
			caught.Values[stem] = 0
		}
	})
	if err == nil && options.Ground {
		t.tolerance *= 2 // cells are many, and are read together
		lit.Ground, err = t.lightGround(ctx, lit.Raster)
	}
	return lit, err
}

// groundRaster covers the plot, or else the crowns, and on open ground a single sun's shadows.
func (c *canopy) groundRaster(cell float64) (r engine.Raster, err error) {
	const mostCells = 4e8
	switch {
	case c.Torus:
		cells := func(metres float64) int { return int(max(1, math.Round(metres/cell))) }
		r = engine.Raster{Extent: c.edges.extent(), Columns: cells(c.edges.width()), Rows: cells(c.edges.height())}
	case c.Outline != nil:
		r = tile(c.edges, 0, 0, cell)
	case c.hasExtent():
		r = tile(c.edges, c.edges.left, c.edges.bottom, cell)
	case c.mapped == nil && c.heavens.spread == 0:
		r = tile(c.bounds.with(c.shadows()), 0, 0, cell)
	default:
		r = tile(c.bounds, 0, 0, cell)
	}
	if float64(r.Columns)*float64(r.Rows) > mostCells {
		return r, cmp.Or(c.farStem(), fmt.Errorf("the ground is %.0f m by %.0f m, which is over the limit for cells of %g m: raise --cell", r.Width, r.Height, cell))
	}
	return r, nil
}

// shadows returns the box around those that the sun casts.
func (c *canopy) shadows() box {
	shadows, sun := noBox, sunlight.Sun(float32(c.heavens.sun.Elevation), float32(c.heavens.sun.Azimuth))
	for _, b := range c.crowns {
		crown := sunlight.Crown{Radius: b.Radius, HalfLength: b.HalfLength, Centre: b.Centre, Shape: b.Shape}
		centre := crown.ShadowCentre(sun)
		shadows = shadows.with(around(b.x+float64(centre.X), b.y+float64(centre.Y), float64(crown.ShadowReach(sun))))
	}
	return shadows
}

// tile returns the square cells that cover a box, of a grid with a corner at x, y.
func tile(b box, x, y, cell float64) engine.Raster {
	span := func(from, to, corner float64) (start float64, cells int) {
		first := math.Floor((from - corner + hair) / cell)
		return corner + float64(first*cell), int(max(1, math.Ceil((to-corner-hair)/cell)-first))
	}
	var r engine.Raster
	r.Left, r.Columns = span(b.left, b.right, x)
	r.Bottom, r.Rows = span(b.bottom, b.top, y)
	r.Width, r.Height = float64(r.Columns)*cell, float64(r.Rows)*cell
	return r
}

// lightGround returns the mean light in each cell. It works block by block, so that only the results need memory by the area.
func (t *tracer) lightGround(ctx context.Context, r engine.Raster) ([]float32, error) {
	const side = 256
	light := make([]float32, r.Columns*r.Rows)
	width, height := r.Width/float64(r.Columns), r.Height/float64(r.Rows)
	var cells []body
	for bottom := 0; bottom < r.Rows; bottom += side {
		for left := 0; left < r.Columns; left += side {
			cells = cells[:0]
			for row := bottom; row < min(bottom+side, r.Rows); row++ {
				for column := left; column < min(left+side, r.Columns); column++ {
					x, y := r.Left+float64((float64(column)+0.5)*width), r.Bottom+float64((float64(row)+0.5)*height)
					cells = append(cells, patch(row*r.Columns+column, x, y, 0, width, height))
				}
			}
			if err := t.trace(ctx, cells, toPatches, func(cell int32, part, _ float32) { light[cell] = part }); err != nil {
				return nil, err
			}
		}
	}
	return light, nil
}
