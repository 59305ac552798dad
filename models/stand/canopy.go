package stand

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/weald-sim/weald/kernels/sunlight"
	"github.com/weald-sim/weald/models/stand/internal/rays"
)

const (
	// Copies of the stems stand up to this many metres from the plot.
	farthestCopy = 1000
	mostCopies   = 5e7
	// These stand in for the stem of a body that is not a mapped crown.
	ofCopy, onPatch = -1, -2
)

// body is a crown or a level patch, on the map.
type body struct {
	x, y float64
	rays.Solid
	// result is where its light is kept.
	result int32
}

func patch(result int, x, y, aboveGround, width, depth float64) body {
	return body{x, y, rays.Solid{Radius: float32(width / 2), HalfLength: float32(depth / 2), Centre: float32(aboveGround), Stem: onPatch}, int32(result)}
}

func (b *body) top() float64 { return float64(b.Centre + b.HalfLength) }

func boundsOf(bodies []body) box {
	bounds := noBox
	for _, b := range bodies {
		if b.Stem == onPatch {
			b.Radius = max(b.Radius, b.HalfLength)
		}
		bounds = bounds.with(around(b.x, b.y, float64(b.Radius)))
	}
	return bounds
}

// canopy is a stand's crowns under a sky.
type canopy struct {
	*site
	options Lighting
	heavens *heavens
	sizes   crownSizes
	crowns  []body
	bounds  box
	tallest float64
	// mapped is the ground beyond which a [Surround] stands, or nil.
	mapped Outline
}

func newCanopy(stems *Stems, options Lighting) (c *canopy, err error) {
	if err := options.Check(); err != nil {
		return nil, err
	}
	c = &canopy{options: options}
	if c.heavens, err = newHeavens(options.Sky); err != nil {
		return nil, err
	}
	if c.site, err = newSite(stems, options.Plot); err != nil {
		return nil, err
	}
	if c.sizes, err = c.sizeCrowns(options.Allometry, true); err != nil {
		return nil, err
	}
	return c, cmp.Or(c.raiseCrowns(), c.findEdges())
}

func (c *canopy) hasLeaves() bool { return !c.options.Opaque && c.options.Transparency == 0 }

func (c *canopy) isLeafless(stem int32) bool { return c.hasLeaves() && valueOf(c.CrownLAD, stem) == 0 }

// raiseCrowns makes each crown as long as it is wide, unless the map gives its base or it would reach below the ground.
func (c *canopy) raiseCrowns() error {
	const thinnest, fewestLeaves = 0.001, 1e-6
	usual, assumed := cmp.Or(c.options.LeafDensity, sunlight.UsualLeaves), 0
	c.crowns = make([]body, 0, len(c.sizes.stems))
	for _, i := range c.sizes.stems {
		radius, height, base := c.sizes.radius[i], c.sizes.height[i], valueOf(c.CrownBase, i)
		if base > height {
			return &StemError{Stem: int(i), Reason: fmt.Sprintf("its crown starts at %g m, above its height of %.4g m: correct it, or ignore all crown bases with --crown-base none", base, height)}
		}
		if math.IsNaN(base) {
			base = max(height-float64(2*radius), 0)
		}
		half := float64(max(height-base, thinnest) / 2)
		crown := rays.Solid{Radius: float32(max(radius, thinnest)), HalfLength: float32(half), Centre: float32(height - half), Shape: c.options.Shape, Stem: i}
		if c.CrownShape != nil && c.CrownShape[i] != NoShape {
			crown.Shape = c.CrownShape[i]
		}
		if leaves := valueOf(c.CrownLAD, i); c.hasLeaves() {
			if math.IsNaN(leaves) {
				leaves, assumed = usual, assumed+1
			}
			crown.Leaves = float32(max(leaves, fewestLeaves))
		}
		c.crowns, c.tallest = append(c.crowns, body{c.X[i], c.Y[i], crown, i}), max(c.tallest, height)
	}
	if assumed > 0 {
		c.note("leaf area density is taken as %g m² a m³ for %s; --leaf-density changes that", usual, stemCount(assumed))
	}
	c.bounds = c.stems.with(boundsOf(c.crowns))
	return nil
}

// findEdges decides whether the forest goes on, and from where.
func (c *canopy) findEdges() error {
	if c.Torus || c.options.OpenEdges {
		return nil
	}
	// A mistyped position would move the edge, and leave the true one open.
	if !c.hasExtent() && len(c.standing) >= fewestWithoutEdges {
		if err := c.farStem(); err != nil {
			return err
		}
	}
	var note string
	if c.mapped, note = MappedGround(c.Stems, c.Edges()); c.mapped != nil {
		note += "; --open-edges leaves that ground open"
	}
	c.note("%s", note)
	return nil
}

// shading returns the crowns that cast shade, and those of their copies that may shade an area.
func (c *canopy) shading(area box) ([]body, error) {
	crowns := slices.DeleteFunc(slices.Clone(c.crowns), func(b body) bool { return c.isLeafless(b.Stem) })
	copies := c.copier()
	for _, crown := range crowns { // this does not reach the copies that are appended
		within := c.heavens.sources(area, crown.top(), float64(crown.Radius)).within(area.grown(farthestCopy))
		crown.Stem = ofCopy
		copies(crown.x, crown.y, within, func(x, y float64) bool {
			crowns = append(crowns, body{x: x, y: y, Solid: crown.Solid})
			return len(crowns) <= len(c.crowns)+mostCopies
		})
		if len(crowns) > len(c.crowns)+mostCopies {
			return nil, fmt.Errorf("the forest beyond the plot would have over %.0f million stems: are the plot's edges right? --open-edges does without it", mostCopies/1e6)
		}
	}
	return crowns, nil
}

// copier returns what visits the copies of a stem within a box, until a visit returns false.
func (c *canopy) copier() func(x, y float64, within box, visit func(x, y float64) bool) {
	if c.Torus {
		return c.visitImages
	}
	var surround Surround
	if c.mapped != nil {
		plot := c.mapped.bounds()
		surround = NewSurround(c.mapped, c.heavens.sources(plot, c.tallest, 2*c.sizes.widest).within(plot.grown(farthestCopy)).extent())
	}
	return func(x, y float64, within box, visit func(x, y float64) bool) {
		if c.mapped == nil {
			return
		}
		for _, d := range surround.At(x, y) {
			if x, y := x+float64(d.X), y+float64(d.Y); within.contains(x, y) && !visit(x, y) {
				return
			}
		}
	}
}

// visitImages repeats a stem over the plane, as a torus does.
func (c *canopy) visitImages(x, y float64, within box, visit func(x, y float64) bool) {
	width, height := c.edges.width(), c.edges.height()
	for row := math.Ceil((within.bottom - y) / height); row <= (within.top-y)/height; row++ {
		for column := math.Ceil((within.left - x) / width); column <= (within.right-x)/width; column++ {
			if (row != 0 || column != 0) && !visit(x+float64(column*width), y+float64(row*height)) {
				return
			}
		}
	}
}
