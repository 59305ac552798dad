package lsystem

import (
	"fmt"
	"math"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/kernels"
)

// Photons is where a day's photons land: at the centres of a raster's cells, shifted by Jitter.
type Photons struct {
	engine.Raster
	Jitter kernels.Offset

	lattice engine.LatticeConfig
}

// Photons returns those of the next day, or why the plants have outgrown them.
func (f *Forest) Photons() (Photons, error) {
	p, err := f.config.layPhotons(f.stand.extremes)
	if err != nil {
		return Photons{}, fmt.Errorf("on day %d %w; a species' max_size or lifespan would prevent that", f.World.Steps(), err)
	}
	rng := f.today(jitterStream)
	p.Jitter.X = float32((rng.Float() - 0.5) * float32(p.Width/float64(p.Columns)))
	if !f.config.Flat {
		p.Jitter.Y = float32((rng.Float() - 0.5) * float32(p.Height/float64(p.Rows)))
	}
	return p, nil
}

// layPhotons spaces photons by the smallest leaf, over all the ground that shadows can fall on.
func (c *Config) layPhotons(e extremes) (Photons, error) {
	const mostPhotons, mostAcross, widestShadow, largestSize = 2e9, 1 << 24, 1 << 13, 1e7
	width, height := c.Size()
	spacing, lowest := float64(float32(e.SmallestLeaf*c.Sun.PhotonSpacing)), c.Sun.Elevation
	if e.SmallestLeaf == 0 {
		spacing = width
	}
	if c.Wind.canStrike() {
		lowest = min(lowest, windElevation)
	}
	stretch := 1 / float64(rotationBy(lowest).Sin)
	p := Photons{lattice: engine.LatticeConfig{Pool: 1}}
	p.Extent = engine.Extent{Left: c.World.Left, Bottom: c.World.Bottom, Width: width, Height: height}
	if !c.torus() {
		margin := float64(float64(e.LargestSize+e.LargestLeaf)*stretch) + spacing
		p.Extent = engine.Extent{Left: p.Left - margin, Bottom: p.Bottom - margin, Width: width + margin + margin, Height: height + margin + margin}
	}
	if c.Flat {
		p.Bottom, p.Height = c.World.Bottom+float64((height-spacing)/2), spacing
	}
	for !c.Flat && p.lattice.Pool < 64 && spacing*float64(2*p.lattice.Pool) <= c.groundCell() {
		p.lattice.Pool *= 2
	}
	pool := float64(p.lattice.Pool)
	columns, rows := max(math.Round(p.Width/spacing/pool), 1)*pool, max(math.Round(p.Height/spacing/pool), 1)*pool
	switch shadow := float64(e.LargestLeaf) * stretch; {
	case columns*rows > mostPhotons || max(columns, rows) > mostAcross:
		return p, fmt.Errorf("leaves of radius %g need %.0f by %.0f photons, but the limits are %d a side and %g in all", e.SmallestLeaf, columns, rows, mostAcross, mostPhotons)
	case e.LargestSize > largestSize:
		return p, fmt.Errorf("a plant has outgrown the limit of size, %g", largestSize)
	case shadow > widestShadow*spacing:
		return p, fmt.Errorf("leaves of radius %g and %g differ too much to share photons", e.SmallestLeaf, e.LargestLeaf)
	case c.torus() && shadow > 2*min(width, height):
		return p, fmt.Errorf("a leaf of radius %g has outgrown the world", e.LargestLeaf)
	}
	p.Columns, p.Rows, p.lattice.Extent, p.lattice.Spacing = int(columns), int(rows), p.Extent, spacing
	return p, nil
}

// groundCell is the side of a cell of ground light: a unit, or more in a large world.
func (c *Config) groundCell() float64 {
	const mostCells = 1 << 18
	width, height := c.Size()
	if c.Flat {
		return height
	}
	return math.Ceil(math.Sqrt(width * height / mostCells))
}

// night is the lattice between days: one point, so that what the leaves left of a day's photons is no part of the state.
func (c *Config) night() engine.LatticeConfig {
	width, height := c.Size()
	return engine.LatticeConfig{Spacing: max(width, height), Pool: 1}
}

func (f *Forest) addLight() (err error) {
	world, cell := f.World.Config(), f.config.groundCell()
	columns, rows := math.Ceil(world.Width/cell), math.Ceil(world.Height/cell)
	extent := engine.Extent{Left: world.OriginX, Bottom: world.OriginY, Width: columns * cell, Height: rows * cell}
	if f.GroundLight, err = f.World.NewField(engine.Raster{Extent: extent, Columns: int(columns), Rows: int(rows)}); err != nil {
		return err
	}
	f.photons, err = f.World.NewLattice(f.config.night())
	return err
}
