package stand

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/kernels"
	"github.com/weald-sim/weald/models/stand/internal/rays"
)

const (
	// A piece of the map is lit at a time. It is small enough for the cache, and for float32 to keep its millimetres.
	mostInPiece, widestPiece = 1 << 16, 16_000

	fewestRays, usualRays, mostRays = 64, 1024, 1 << 16
)

// tracer follows rays to crowns and patches, until the light of each is known well enough.
type tracer struct {
	*heavens
	shading   []body
	tolerance float64
	// thrifty says that a coarse tolerance was asked for.
	thrifty      bool
	transparency float32

	world   *engine.World
	trees   *engine.Table[rays.Tree]
	shadows *engine.Table[rays.Shadow]
	probes  *engine.Table[rays.Probe]
}

// aim says how rays end: in crowns or on patches.
type aim func(probes *engine.Table[rays.Probe], v rays.View) engine.Pass

func toCrowns(probes *engine.Table[rays.Probe], v rays.View) engine.Pass {
	return rays.AimAtCrownPass(probes, v)
}

func toPatches(probes *engine.Table[rays.Probe], v rays.View) engine.Pass {
	return rays.AimAtPatchPass(probes, v)
}

// found takes a body's result: its part of the light that it would get alone, and for a crown its m² of open ground.
type found func(result int32, part, squareMetres float32)

// newTracer prepares to light so many bodies within an area. The caller closes its world.
func (c *canopy) newTracer(area box, count int) (t *tracer, err error) {
	t = &tracer{heavens: c.heavens, tolerance: cmp.Or(c.options.Tolerance, DefaultTolerance), transparency: float32(c.options.Transparency)}
	t.thrifty = t.tolerance > DefaultTolerance
	if t.shading, err = c.shading(area); err != nil {
		return nil, err
	}
	// The world is the plane across a beam, and holds a piece and its shadows whichever way that points.
	half := math.Ceil(min(area.width()+area.height(), 2*widestPiece) + 2*largestHeight + 4*largestCrown)
	hardware := c.Hardware
	hardware.Work = engine.Work{Rows: min(count, mostInPiece), Steps: usualRays * (1 + count/mostInPiece)}
	if t.world, err = engine.NewWorld(engine.Config{OriginX: -half, OriginY: -half, Width: 2 * half, Height: 2 * half, Hardware: hardware}); err != nil {
		return nil, err
	}
	t.trees, t.shadows, t.probes = engine.NewTable[rays.Tree](t.world), engine.NewTable[rays.Shadow](t.world), engine.NewTable[rays.Probe](t.world)
	return t, nil
}

// trace finds the light of some bodies, whose order it changes.
func (t *tracer) trace(ctx context.Context, bodies []body, aim aim, found found) error {
	var halve func(bodies, shading []body) error
	halve = func(bodies, shading []body) error {
		if len(bodies) == 0 {
			return nil
		}
		b := boundsOf(bodies)
		shading = shading[:partition(shading, func(s *body) bool { return t.sources(b, s.top(), float64(s.Radius)).contains(s.x, s.y) })]
		if len(bodies) > mostInPiece || max(b.width(), b.height()) > widestPiece {
			lower := partition(bodies, func(s *body) bool {
				if b.width() > b.height() {
					return 2*s.x < b.left+b.right
				}
				return 2*s.y < b.bottom+b.top
			})
			if lower > 0 && lower < len(bodies) {
				if err := halve(bodies[:lower], shading); err != nil {
					return err
				}
				return halve(bodies[lower:], shading)
			}
		}
		return t.tracePiece(ctx, b, bodies, shading, aim, found)
	}
	return halve(bodies, t.shading)
}

// partition moves the wanted bodies to the front, and counts them.
func partition(bodies []body, wanted func(*body) bool) (count int) {
	for i := range bodies {
		if wanted(&bodies[i]) {
			bodies[i], bodies[count] = bodies[count], bodies[i]
			count++
		}
	}
	return count
}

// tracePiece doubles the rays of the bodies that are still in doubt, until none is left.
func (t *tracer) tracePiece(ctx context.Context, piece box, bodies, shading []body, aim aim, found found) error {
	middle := t.world.At(0, 0)
	home := func(b body) kernels.Offset {
		return kernels.Offset{X: float32(b.x - (piece.left+piece.right)/2), Y: float32(b.y - (piece.bottom+piece.top)/2)}
	}
	trees, probes, results := make([]rays.Tree, len(shading)), make([]rays.Probe, len(bodies)), make([]int32, len(bodies))
	for i, b := range shading {
		trees[i] = rays.Tree{Row: middle, Solid: b.Solid, Home: home(b)}
	}
	for i, b := range bodies {
		probes[i], results[i] = rays.Probe{Row: middle, Solid: b.Solid, Home: home(b)}, b.result
	}
	if err := cmp.Or(t.trees.Clear(), t.trees.Add(trees...)); err != nil {
		return err
	}
	for sent, count := 0, t.firstRays(len(bodies)+len(shading)); len(probes) > 0; sent, count = count, 2*count {
		if err := cmp.Or(t.probes.Clear(), t.probes.Add(probes...), t.shine(ctx, piece, sent, count, aim)); err != nil {
			return err
		}
		lit, err := t.probes.Rows()
		if err != nil {
			return err
		}
		enough := count == mostRays || t.leavesFewMisses(lit, count, len(bodies))
		probes = probes[:0]
		for i, p := range lit {
			if !enough && t.doubt(p, count) > 1 {
				p.Row, results[len(probes)] = middle, results[i]
				probes = append(probes, p)
			} else {
				found(results[i], p.Light/p.Alone, p.Light/float32(count))
			}
		}
	}
	return nil
}

// firstRays gives a small piece more rays than it may need, since they take no time to speak of.
func (t *tracer) firstRays(rows int) int {
	const quick = 1 << 21
	count := fewestRays
	for !t.thrifty && count < usualRays && 2*count*rows <= quick {
		count *= 2
	}
	return count
}

// shine sends the beams that bring the probes' rays from one count up to another.
func (t *tracer) shine(ctx context.Context, piece box, sent, count int, aim aim) error {
	var last rays.View
	for nth := range count {
		if sent > 0 && nth%2 == 0 {
			continue
		}
		v := t.beam(nth, count)
		v.Middle, v.Transparency = t.world.At(0, 0).Pos, t.transparency
		v.Half = kernels.Offset{X: float32(piece.width() / 2), Y: float32(piece.height() / 2)}
		passes := []engine.Pass{aim(t.probes, v), rays.ShadePass(t.probes, t.shadows, v), rays.CollectPass(t.probes)}
		if v.Sun != last.Sun || v.Sin != last.Sin {
			if err := t.shadows.Clear(); err != nil {
				return err
			}
			passes, last = slices.Insert(passes, 0, rays.CastPass(t.trees, t.shadows, v)), v
		}
		if err := t.world.Step(ctx, passes...); err != nil {
			return err
		}
	}
	return nil
}

// leavesFewMisses reports whether the probes that are still in doubt can be taken as they are.
// Each beam costs a sort of all the shadows, which a few stragglers do not repay.
func (t *tracer) leavesFewMisses(probes []rays.Probe, count, ofAll int) bool {
	var misses float64
	for _, p := range probes {
		if doubt := t.doubt(p, count); doubt > 1 {
			misses += min(doubt/10, 1) // more than its chance of being beyond the tolerance
		}
	}
	return misses < 0.005*float64(ofAll)
}

// doubt returns how many times its rays a probe needs, judged by how much they differ.
// It is stricter in the shade, where a little light counts for much.
func (t *tracer) doubt(p rays.Probe, count int) float64 {
	// With random rays, 99% of squared errors would be within 6.6 variances of the mean. These factors
	// were measured for the lattice, which does better as it fills, and best where all rays are parallel.
	mean, n := float64(p.Light/p.Alone), float64(count)
	factor := max(2, 64/math.Sqrt(n))
	if t.spread == 0 {
		factor /= 4
	}
	variance := max(float64(p.Squares/p.Alone)-float64(mean*mean), 0) + 1/n // the next ray may be unlike all so far
	return factor * variance / (n * t.tolerance * t.tolerance * min(1, 0.25+float64(3*mean)))
}
