// Package rays holds the rules that measure light along single rays, one beam at a time.
//
// The world is the plane across the beam, in which a ray is a point and no shadow is longer than its crown,
// however low the sun. Its x runs across the sun's bearing, and its y towards the sun.
package rays

import (
	"math"

	"github.com/weald-sim/weald/kernels"
	"github.com/weald-sim/weald/kernels/fmath"
	"github.com/weald-sim/weald/kernels/sunlight"
)

//go:generate go tool wealdgen

// Solid is a [sunlight.Crown] of some stem.
type Solid struct {
	Radius, HalfLength, Centre, Leaves float32
	Shape                              sunlight.Shape
	// Stem tells a ray which crown is its own.
	Stem int32
}

// Tree is a crown on the map. Home leads to it from the middle of what is being lit.
type Tree struct {
	kernels.Row
	Solid
	Home kernels.Offset
}

// Shadow is a crown in the plane across the beam.
type Shadow struct {
	kernels.Row
	Solid
	Reach float32
}

// Probe takes one ray from each beam to a crown, or to a level patch that reaches Radius east and west and HalfLength north and south.
type Probe struct {
	kernels.Row
	Solid
	Home kernels.Offset

	// The present ray stands for so many m² of open ground, ends at a height, and has come through an optical depth.
	Weight, Height, Depth float32
	// These sum the weights, times the part of the light that arrived to the powers 0, 1 and 2.
	Alone, Light, Squares float32
}

// View is a beam, and how the map lies across it.
type View struct {
	// Sun leads one metre over the ground towards the source, and Sin and Cos are those of its elevation.
	Sun      kernels.Offset
	Sin, Cos float32
	Weight   float32
	// Out, Round and Deep are from [0, 1), and say where in its crown or patch each of this beam's rays ends.
	Out, Round, Deep float32

	// Middle is the middle of the world, and Half leads from the middle of what is being lit to its upper right corner.
	Middle kernels.Pos
	Half   kernels.Offset
	// Transparency is that of crowns without leaves.
	Transparency float32
}

// beam is the beam on a map that is turned to have the sun up its y axis.
func (v View) beam() sunlight.Beam { return sunlight.Beam{Slant: kernels.Offset{Y: v.Cos / v.Sin}} }

func (v View) crown(s Solid) sunlight.Crown {
	return sunlight.Crown{Radius: s.Radius, HalfLength: s.HalfLength, Centre: s.Centre, Shape: s.Shape, Leaves: s.Leaves, Transparency: v.Transparency}
}

// project returns where a point lies in the plane.
func (v View) project(home kernels.Offset, height float32) kernels.Offset {
	along := float32(home.X*v.Sun.X) + float32(home.Y*v.Sun.Y)
	return kernels.Offset{X: float32(home.X*v.Sun.Y) - float32(home.Y*v.Sun.X), Y: float32(along*v.Sin) - float32(height*v.Cos)}
}

// mayShade reports whether a tree's shadow may touch what is being lit. They are apart if they are so along x, along y or across the beam.
func (v View) mayShade(t Tree) bool {
	half := v.Sun.Times((t.Centre + t.HalfLength) * (v.Cos / v.Sin / 2))
	x, y := v.Half.X+t.Radius, v.Half.Y+t.Radius
	return fmath.Abs(t.Home.X-half.X) <= x+fmath.Abs(half.X) && fmath.Abs(t.Home.Y-half.Y) <= y+fmath.Abs(half.Y) &&
		fmath.Abs(v.project(t.Home, 0).X) <= float32(x*fmath.Abs(v.Sun.Y))+float32(y*fmath.Abs(v.Sun.X))
}

// Cast puts a tree's shadow in the plane, if it matters.
//
//weald:spawn
func Cast(t *Tree, shadows *kernels.Brood[Shadow], space kernels.Space, v View) {
	count := int32(0)
	if v.mayShade(*t) {
		count = 1
	}
	for shadow := range shadows.Add(count) {
		shadow.Pos, shadow.Solid = space.Move(v.Middle, v.project(t.Home, t.Centre)), t.Solid
		wide, long := float32(t.Radius*v.Sin), float32(t.HalfLength*v.Cos)
		squared := max(float32(t.Radius*t.Radius), float32(wide*wide)+float32(long*long))
		if t.Shape != sunlight.Spheroid {
			squared = float32(t.Radius*t.Radius) + float32(long*(long+float32(2*wide)))
		}
		shadow.Reach = fmath.Sqrt(squared)
	}
}

// AimAtCrown sends a ray through a point of the crown's shadow. It ends where the crown would stop it, and
// counts for as much as the crown would stop.
//
//weald:each
func AimAtCrown(p *Probe, space kernels.Space, v View) {
	crown, beam := v.crown(p.Solid), v.beam()
	sin, cos := fmath.Sincos(v.Round * (2 * math.Pi))
	inDisc := kernels.Offset{X: cos, Y: sin}.Times(fmath.Sqrt(v.Out))
	// Each chord of the disc is stretched over the same chord of the shadow.
	chord := fmath.Sqrt(1 - float32(inDisc.X*inDisc.X))
	far, near := chordOfShadow(crown, inDisc.X, chord, beam.Slant.Y)
	stretch := (near - far) / (2 * chord)
	d := kernels.Offset{X: inDisc.X * p.Radius, Y: far + float32(stretch*(inDisc.Y+chord))}

	bottom, top := crown.Span(d, beam)
	stopped, fall := 1-v.Transparency, float32(0)
	if p.Leaves > 0 {
		stopped, fall = stopInLeaves(crown.Fading(beam), max(top-bottom, 0), v.Deep)
	}
	p.Weight, p.Height = v.Weight*math.Pi*p.Radius*stretch*stopped, top-fall
	centre := v.project(p.Home, p.Centre)
	p.Pos = space.Move(v.Middle, kernels.Offset{X: centre.X + d.X, Y: centre.Y + float32(d.Y*v.Sin)})
}

// chordOfShadow returns where a shadow begins and ends, from its centre towards the sun. The line lies so many radii aside
// of the stem, where half the chord of the crown's widest circle is so many radii long.
func chordOfShadow(c sunlight.Crown, aside, chord, slant float32) (far, near float32) {
	drift := float32(c.HalfLength * slant)
	if c.Shape == sunlight.Spheroid {
		near = float32(chord * fmath.Sqrt(float32(c.Radius*c.Radius)+float32(drift*drift)))
		return -near, near
	}
	// The furthest shade comes from where the beam grazes the surface, so many radii behind the stem.
	steepness := c.Radius / max(2*drift, 1e-9)
	behind := min(steepness/2, chord)
	belowTip := float32(aside*aside) + float32(behind*behind)
	if c.Shape == sunlight.Cone {
		behind = min(fmath.Abs(aside)*steepness/fmath.Sqrt(max(1-float32(steepness*steepness), 1e-20)), chord)
		if steepness >= 1 {
			behind = chord
		}
		belowTip = fmath.Sqrt(float32(aside*aside) + float32(behind*behind))
	}
	return float32(drift*(float32(2*belowTip)-1)) - float32(behind*c.Radius), drift + float32(chord*c.Radius)
}

// stopInLeaves returns the part of the light that leaves stop along a fall of so many metres, and how far down the part deep of that is stopped.
func stopInLeaves(fading, metres, deep float32) (stopped, fall float32) {
	const thin = 0.003 // below this, 1 - exp(-depth) would lose its digits
	depth := float32(fading * metres)
	if depth < thin {
		return depth, deep * metres
	}
	stopped = 1 - fmath.Exp(-depth)
	return stopped, -fmath.Log(1-float32(deep*stopped)) / fading
}

// AimAtPatch sends a ray to a point of a level patch.
//
//weald:each
func AimAtPatch(p *Probe, space kernels.Space, v View) {
	at := kernels.Offset{X: p.Home.X + float32(p.Radius*(float32(2*v.Out)-1)), Y: p.Home.Y + float32(p.HalfLength*(float32(2*v.Round)-1))}
	p.Pos, p.Weight, p.Height = space.Move(v.Middle, v.project(at, p.Centre)), v.Weight, p.Centre
}

// Shade sums the optical depth of the other crowns in a ray's way.
//
//weald:near
//weald:reach s.Reach
func Shade(p *Probe, s Shadow, d kernels.Offset, v View) {
	if s.Stem != p.Stem {
		p.Depth += v.crown(s.Solid).Depth(kernels.Offset{X: d.X, Y: d.Y * (-1 / v.Sin)}, v.beam(), p.Height)
	}
}

// Collect adds the ray to the probe's sums.
//
//weald:each
func Collect(p *Probe) {
	const dark = 25 // less than the depth of an opaque crown
	arrived := fmath.Exp(-p.Depth)
	if p.Depth > dark {
		arrived = 0
	}
	light := float32(p.Weight * arrived)
	p.Alone, p.Light, p.Squares = p.Alone+p.Weight, p.Light+light, p.Squares+float32(light*arrived)
}
