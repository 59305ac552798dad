package engine

import (
	"fmt"
	"math"
	"math/bits"

	"github.com/weald-sim/weald/kernels"
	"github.com/weald-sim/weald/kernels/contract"
)

// mostPoints bounds a lattice, whose points cost time but no memory.
const mostPoints = 1 << 40

// LatticeConfig describes the points that a Cover's rows bid for.
type LatticeConfig struct {
	// Spacing is the distance between points in metres. It is stretched or shrunk
	// a little along each axis, so that whole cells fill the extent.
	Spacing float64
	// Extent may be set in a closed world. By default it is the whole world.
	Extent Extent
	// Jitter shifts all points by up to half a spacing, afresh for each pass,
	// so that on average a row gets what its area is due. Without it, points
	// lie at the centres of their cells.
	Jitter bool
	// Pool, if not 0, asks for a field of what is left, in cells of Pool by Pool
	// points. It is a power of two, up to 64.
	Pool int
	// Scratch leaves that field out of digests and checkpoints. It counts only when the lattice is made.
	Scratch bool
}

// Lattice is a grid of points, such as photons, that exists only while a Cover runs.
type Lattice struct {
	world  *World
	config LatticeConfig
	raster Raster
	left   *Field
}

// NewLattice returns a lattice in the world.
func (w *World) NewLattice(config LatticeConfig) (*Lattice, error) {
	l := &Lattice{world: w}
	if err := l.Lay(config); err != nil {
		return nil, err
	}
	return l, nil
}

// Lay lays the points out afresh, as when their spacing follows the size of
// the rows. With a Pool, [Lattice.Left] takes the new shape and is cleared, so
// a checkpoint loads only into a lattice that is laid as the saved one was.
func (l *Lattice) Lay(config LatticeConfig) error {
	w := l.world
	extent, pool := w.orWhole(config.Extent), max(config.Pool, 1)
	switch {
	case w.err != nil:
		return w.err
	case !(config.Spacing > 0):
		return fmt.Errorf("a lattice's spacing must be positive, not %g", config.Spacing)
	case config.Pool < 0 || pool > contract.TileSide || bits.OnesCount(uint(pool)) != 1:
		return fmt.Errorf("a lattice's pool must be 0 or a power of two up to %d, not %d", contract.TileSide, config.Pool)
	case w.config.Torus && extent != w.orWhole(Extent{}):
		return fmt.Errorf("a lattice on a torus covers all of it, so it takes no extent")
	}
	cells := func(length float64) int {
		return int(min(max(1, math.Round(length/config.Spacing/float64(pool))), math.MaxInt32))
	}
	pooled := Raster{Extent: extent, Columns: cells(extent.Width), Rows: cells(extent.Height)}
	raster := Raster{Extent: extent, Columns: pooled.Columns * pool, Rows: pooled.Rows * pool}
	err := w.checkRaster(raster, mostPoints)
	switch {
	case err != nil:
		err = fmt.Errorf("lattice of spacing %g m: %w", config.Spacing, err)
	case l.left != nil && config.Pool == 0:
		err = fmt.Errorf("a lattice that has a pool cannot be laid without one")
	case l.left != nil:
		err = l.left.lay(pooled)
	case config.Pool > 0 && config.Scratch:
		if l.left, err = w.newField(pooled); err == nil {
			w.scratchTables = append(w.scratchTables, l.left.table)
		}
	case config.Pool > 0:
		l.left, err = w.addField(pooled)
	}
	if err == nil {
		l.config, l.raster = config, raster
	}
	return err
}

// HoldsPoints lets the compiler check that a pass is given a lattice.
func (*Lattice) HoldsPoints() {}

// Raster returns the cells that have one point each.
func (l *Lattice) Raster() Raster { return l.raster }

// Points returns the number of points.
func (l *Lattice) Points() int { return l.raster.Columns * l.raster.Rows }

// PointArea returns the square metres that each point stands for.
func (l *Lattice) PointArea() float64 { return l.raster.Width * l.raster.Height / float64(l.Points()) }

// Left returns the field with the fraction of each cell's points that no row took
// in the last Cover. It is nil unless the lattice has a Pool.
func (l *Lattice) Left() *Field { return l.left }

// gridFor returns the lattice as the pass with a key sees it.
func (l *Lattice) gridFor(key kernels.ID) kernels.Grid {
	raster := l.raster
	if l.config.Jitter {
		rng := kernels.NewRand(key, kernels.ID{})
		raster.Left += float64(float64(rng.Float()-0.5) * (raster.Width / float64(raster.Columns)))
		raster.Bottom += float64(float64(rng.Float()-0.5) * (raster.Height / float64(raster.Rows)))
	}
	return l.world.gridOf(raster)
}
