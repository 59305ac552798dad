package stand

import (
	"fmt"
	"math"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/kernels"
)

const (
	// A cell of the ground has up to this many photons a side.
	largestPool = 64
	// By default photons are made denser until the mean crown has leastPhotons,
	// and then for as long as the work stays quick. Work is in tests of a photon against a crown.
	leastPhotons, quickWork = 1000, 3e8
	// emptyWork is the cost of a photon that no crown is near.
	emptyWork = 0.02

	mostWork, mostCells = 1e13, 4e8
	// mostAcross is the most photons in a row that a lattice can have.
	mostAcross = 1 << 24
)

// shade is how the crowns' shadows fall, over all beams.
type shade struct {
	crowns, shadows box
	// area sums the shadows, and searched the discs around them, in m².
	area, searched float64
}

func (c *canopy) shade() shade {
	s := shade{crowns: c.stems, shadows: c.stems}
	for _, i := range c.sizes.stems {
		crown := c.crown(i, kernels.Row{})
		s.crowns = s.crowns.with(around(c.X[i], c.Y[i], c.sizes.radius[i]))
		for _, beam := range c.beams {
			centre, reach := crown.ShadowCentre(beam), float64(crown.ShadowReach(beam))
			s.shadows = s.shadows.with(around(c.X[i]+float64(centre.X), c.Y[i]+float64(centre.Y), reach))
			s.area += float64(math.Pi * float64(crown.Radius) * reach)
			s.searched += float64(math.Pi * reach * reach)
		}
	}
	return s
}

// layOut returns the raster of the ground, and a lattice whose cells line up with it and catch every shadow.
func (c *canopy) layOut() (engine.Raster, engine.LatticeConfig, error) {
	cell, shade := c.options.Cell, c.shade()
	var ground, lit engine.Raster
	switch {
	case c.Torus:
		cells := func(metres float64) int { return int(max(1, math.Round(metres/cell))) }
		ground = engine.Raster{Columns: cells(c.edges.width()), Rows: cells(c.edges.height())}
		ground.Extent = engine.Extent{Left: c.edges.left, Bottom: c.edges.bottom, Width: c.edges.width(), Height: c.edges.height()}
	case c.hasExtent():
		ground = tile(c.edges, c.edges.left, c.edges.bottom, cell)
	case len(c.beams) == 1:
		ground = tile(shade.crowns.with(shade.shadows), 0, 0, cell)
	default:
		ground = tile(shade.crowns, 0, 0, cell)
	}
	var config engine.LatticeConfig
	if lit = ground; !c.Torus {
		lit = tile(boxOf(ground.Extent).with(shade.shadows), ground.Left, ground.Bottom, cell)
		config.Extent = lit.Extent
	}

	cells := float64(lit.Columns) * float64(lit.Rows)
	work := func(pool int) float64 {
		return float64(pool*pool) * (shade.searched/(cell*cell) + float64(emptyWork*cells*float64(len(c.beams))))
	}
	fits := func(pool int) bool { return pool*max(lit.Columns, lit.Rows) <= mostAcross }
	coarse := func(pool int) bool {
		return shade.area*float64(pool*pool)/(cell*cell) < leastPhotons*float64(len(c.sizes.stems))
	}
	wantsFiner := func(pool int) bool {
		switch {
		case c.options.Spacing > 0:
			return cell/float64(pool) > c.options.Spacing
		case !fits(2 * pool):
			return false
		case coarse(pool):
			return work(2*pool) <= 100*quickWork
		}
		return work(2*pool) <= quickWork
	}
	pool := 1
	for pool < largestPool && wantsFiner(pool) {
		pool *= 2
	}
	tooLarge := work(pool) > mostWork || cells > mostCells || !fits(pool)
	if tooLarge || c.options.Spacing == 0 && coarse(pool) {
		// Coarser photons are no cure for a mistyped position: they would miss whole crowns.
		if err := c.farStem(); err != nil {
			return ground, config, err
		}
	}
	if tooLarge {
		return ground, config, fmt.Errorf("the shadows cover %.0f m by %.0f m, which is over the limit for cells of %g m: raise --cell or --spacing", lit.Width, lit.Height, cell)
	}
	if config.Spacing = cell / float64(pool); c.options.Ground {
		config.Pool = pool
	}
	c.note("photons are %.3g m apart", config.Spacing)
	return ground, config, nil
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
