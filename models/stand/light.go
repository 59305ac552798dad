package stand

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/kernels"
	"github.com/weald-sim/weald/kernels/sunlight"
)

// Lighting says how to light a stand.
type Lighting struct {
	Plot
	Sky       Sky
	Allometry Allometry
	// Transparency is the chance that a photon passes through a crown.
	Transparency float64
	// Ground asks for a raster of the light on the ground, in cells Cell metres wide (default 1).
	Ground bool
	Cell   float64
	// Spacing is the most metres between photons. By default it is as fine as is quick.
	Spacing float64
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
func Light(ctx context.Context, stems *Stems, options Lighting) (Illumination, error) {
	c, err := newCanopy(stems, options)
	if err != nil {
		return Illumination{}, err
	}
	raster, lattice, err := c.layOut()
	if err != nil {
		return Illumination{}, err
	}
	if err := c.open(boxOf(raster.Extent), len(c.beams)); err != nil {
		return Illumination{}, err
	}
	defer c.world.Close()
	return c.shine(ctx, raster, lattice)
}

// canopy is a Lighting under way.
type canopy struct {
	*site
	options Lighting
	beams   []sunlight.Beam
	sizes   crownSizes
}

func newCanopy(stems *Stems, options Lighting) (c *canopy, err error) {
	options.Cell = cmp.Or(options.Cell, 1)
	switch {
	case !(options.Transparency >= 0 && options.Transparency < 1):
		return nil, fmt.Errorf("--transparency is %g, but must be at least 0 and below 1", options.Transparency)
	case !(options.Cell >= 0.01 && options.Cell <= 1000):
		return nil, fmt.Errorf("--cell is %g, but must be from 0.01 to 1000 m", options.Cell)
	case options.Spacing != 0 && !(options.Spacing >= options.Cell/largestPool):
		return nil, fmt.Errorf("--spacing is %g, but must be at least 1/%d of --cell, which is %g m", options.Spacing, largestPool, options.Cell)
	}
	c = &canopy{options: options}
	if c.beams, err = options.Sky.beams(); err != nil {
		return nil, err
	}
	if c.site, err = newSite(stems, options.Plot); err != nil {
		return nil, err
	}
	if c.sizes, err = c.sizeCrowns(options.Allometry, true); err != nil {
		return nil, err
	}
	for _, i := range c.sizes.stems {
		if base := valueOf(c.CrownBase, i); base > c.sizes.height[i] {
			return nil, &StemError{Stem: int(i), Reason: fmt.Sprintf("its crown starts at %g m, above its height of %.4g m: correct it, or ignore all crown bases with --crown-base none", base, c.sizes.height[i])}
		}
	}
	return c, nil
}

// crown returns a sphere, unless the map gives its base or it would reach below the ground.
func (c *canopy) crown(i int32, at kernels.Row) sunlight.Crown {
	const thinnest = 0.001
	radius, height := c.sizes.radius[i], c.sizes.height[i]
	length := height - valueOf(c.CrownBase, i)
	if math.IsNaN(length) {
		length = min(2*radius, height)
	}
	half := float64(max(length, thinnest) / 2)
	return sunlight.Crown{Row: at, Radius: float32(max(radius, thinnest)), HalfLength: float32(half), Centre: float32(height - half)}
}

func (c *canopy) shine(ctx context.Context, raster engine.Raster, config engine.LatticeConfig) (lit Illumination, err error) {
	crowns, err := place(c.site, c.sizes.stems, c.crown)
	if err != nil {
		return lit, err
	}
	lattice, err := c.world.NewLattice(config)
	if err != nil {
		return lit, err
	}
	var ground *engine.Field
	if c.options.Ground {
		if ground, err = c.world.NewField(raster); err != nil {
			return lit, err
		}
	}

	opacity := float32(1 - c.options.Transparency)
	for _, beam := range c.beams {
		passes := []engine.Pass{sunlight.InterceptPass(crowns, beam, lattice), sunlight.CollectPass(crowns, beam, float32(lattice.PointArea()))}
		if opacity < 1 {
			passes[0] = sunlight.FilterPass(crowns, beam, opacity, lattice)
		}
		if ground != nil {
			passes = append(passes, sunlight.LightGroundPass(ground, lattice.Left(), beam))
		}
		if err := c.world.Step(ctx, passes...); err != nil {
			return lit, err
		}
	}

	share, area := c.blank("light"), c.blank("light_m2")
	lit.Report = Report{Results: []Result{share, area}, Notes: c.notes}
	lit.CrownRadius, lit.Height = c.sizes.radius, c.sizes.height
	err = gather(crowns, c.sizes.stems, func(i int32, crown sunlight.Crown) {
		share.Values[i], area.Values[i] = min(crown.Light/(crown.Unshaded*opacity), 1), crown.Light
	})
	if err != nil || ground == nil {
		return lit, err
	}
	lit.Raster = raster
	lit.Ground, err = ground.Cells()
	c.makeOpenGroundOne(lit.Ground)
	return lit, err
}

// makeOpenGroundOne divides by the beams' weights, whose sum is rounded.
func (c *canopy) makeOpenGroundOne(cells []float32) {
	var open float32
	for _, beam := range c.beams {
		open += beam.Weight
	}
	for i := range cells {
		cells[i] /= open
	}
}
