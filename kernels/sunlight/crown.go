package sunlight

import (
	"math"

	"github.com/weald-sim/weald/kernels"
	"github.com/weald-sim/weald/kernels/fmath"
)

// Shape is the solid that a crown fills. A paraboloid and a cone are widest at their base.
type Shape int32

// The shapes of crowns.
const (
	Spheroid Shape = iota
	Paraboloid
	Cone
)

// ShapeNames has the word for each [Shape].
var ShapeNames = [...]string{Spheroid: "spheroid", Paraboloid: "paraboloid", Cone: "cone"}

const (
	// UsualLeaves is a leaf area density for crowns that were not measured, in m² a m³.
	UsualLeaves = 0.5
	// Extinction is the shadow that a square metre of leaf casts across a beam, if leaves lie at all angles.
	Extinction = 0.5
	// opaque is an optical depth that lets no light through.
	opaque = 30
)

// Crown is a solid over its stem. Lengths are in metres.
type Crown struct {
	kernels.Row
	// Radius is horizontal, HalfLength vertical, and Centre is the height of the middle.
	Radius, HalfLength, Centre float32

	// Photons counts what the crown stopped of the last beam.
	Photons int32
	// Light is what it has collected, and Unshaded what it would have if it stood
	// alone and stopped everything. Both are in m² of open ground.
	Light, Unshaded float32

	Shape Shape
	// Leaves is the leaf area density in m² a m³, by which light fades along its path through the crown.
	// A crown without it passes the part Transparency of the light, however long the path is.
	Leaves, Transparency float32
}

// Volume returns the crown's cubic metres.
func (c Crown) Volume() float32 {
	partOfCylinder := float32(2. / 3)
	switch c.Shape {
	case Paraboloid:
		partOfCylinder = 1. / 2
	case Cone:
		partOfCylinder = 1. / 3
	default:
	}
	return 2 * math.Pi * partOfCylinder * c.Radius * c.Radius * c.HalfLength
}

// ShadowCentre returns the offset from the stem to the shadow of the crown's middle.
func (c Crown) ShadowCentre(b Beam) kernels.Offset { return b.Slant.Times(-c.Centre) }

// ShadowReach returns how far the shadow reaches from its centre. It is as wide as the crown.
func (c Crown) ShadowReach(b Beam) float32 {
	drift := float32(c.HalfLength * c.HalfLength * b.Slant.Squared())
	if c.Shape != Spheroid {
		return c.Radius + fmath.Sqrt(drift)
	}
	return fmath.Sqrt(float32(c.Radius*c.Radius) + drift)
}

// ShadowArea returns the shadow's square metres.
func (c Crown) ShadowArea(b Beam) float32 {
	if c.Shape == Spheroid {
		return math.Pi * c.Radius * c.ShadowReach(b)
	}
	// The shadow is the base's disc, with a pointed or a parabolic cap in place of a segment. Lengths are in radii.
	tip, fullness := 2*c.HalfLength*b.Slant.Length()/c.Radius, float32(1)
	toChord := 1 / max(tip, 1)
	if c.Shape == Paraboloid {
		toChord, fullness = 1/max(2*tip, 1), 4./3
	}
	halfChord := fmath.Sqrt(1 - float32(toChord*toChord))
	segment := fmath.Acos(toChord) - float32(halfChord*toChord)
	return c.Radius * c.Radius * (math.Pi - segment + float32(fullness*tip*halfChord*halfChord*halfChord))
}

// Span returns the heights between which a photon is inside the crown. If it misses, top is not above bottom.
// d leads from the shadow's centre to where the photon would land.
func (c Crown) Span(d kernels.Offset, b Beam) (bottom, top float32) {
	if c.Shape != Spheroid {
		return c.spanOfTaper(d, b)
	}
	along, discriminant, scale := c.quadratic(d, b)
	middle, half := c.Centre-float32(along*scale), float32(fmath.Sqrt(max(discriminant, 0))*scale)
	return middle - half, middle + half
}

// quadratic says where a photon meets a spheroid: at (-along ± √discriminant)·scale above its centre.
// At t above the centre the photon is at d + t·slant.
func (c Crown) quadratic(d kernels.Offset, b Beam) (along, discriminant, scale float32) {
	flatness := c.Radius / c.HalfLength
	squash := float32(flatness * flatness)
	leading := b.Slant.Squared() + squash
	along = float32(d.X*b.Slant.X) + float32(d.Y*b.Slant.Y)
	across := float32(d.X*b.Slant.Y) - float32(d.Y*b.Slant.X)
	return along, float32(leading*c.Radius*c.Radius) - float32(across*across) - float32(squash*d.Squared()), 1 / leading
}

// spanOfTaper measures down from the tip: at a depth of u, the squared radius is widening·u for a paraboloid and flare·u² for a cone.
func (c Crown) spanOfTaper(d kernels.Offset, b Beam) (bottom, top float32) {
	const nearlyParallel = 1e-6
	length, tip := 2*c.HalfLength, c.Centre+c.HalfLength
	widening, flare := c.Radius*c.Radius/length, float32(0)
	if c.Shape == Cone {
		widening, flare = 0, widening/length
	}
	atTip := kernels.Offset{X: d.X + float32(b.Slant.X*c.HalfLength), Y: d.Y + float32(b.Slant.Y*c.HalfLength)}
	leading := b.Slant.Squared() - flare
	if fmath.Abs(leading) < nearlyParallel {
		leading = nearlyParallel
	}
	closing := float32(atTip.X*b.Slant.X) + float32(atTip.Y*b.Slant.Y) + float32(widening/2)
	discriminant := float32(closing*closing) - float32(leading*atTip.Squared())
	// This form of the roots loses no digits where the photon runs along the surface.
	sum := max(closing+fmath.Sqrt(max(discriminant, 0)), 1e-20)
	enters, leaves := atTip.Squared()/sum, length
	if leading > 0 {
		leaves = min(sum*(1/leading), length)
	}
	if discriminant < 0 {
		leaves = 0
	}
	return tip - leaves, tip - min(enters, length)
}

// Fading returns the optical depth that the crown's leaves add for each metre that a photon falls.
func (c Crown) Fading(b Beam) float32 {
	return Extinction * c.Leaves * fmath.Sqrt(1+b.Slant.Squared())
}

// Depth returns the optical depth that the crown puts in a photon's way, down to a height.
// Depths add up over crowns, and exp(-depth) of the light gets through.
func (c Crown) Depth(d kernels.Offset, b Beam, height float32) float32 {
	bottom, top := c.Span(d, b)
	fall := top - max(bottom, height)
	switch {
	case fall <= 0:
		return 0
	case c.Leaves > 0:
		return c.Fading(b) * fall
	}
	return min(-fmath.Log(c.Transparency), opaque)
}

// Stop draws whether the crown would stop a photon, and at what height, given an even draw from [0, 1).
// Where crowns overlap, the highest such stop is where the photon ends.
func (c Crown) Stop(d kernels.Offset, b Beam, draw float32) (height float32, stops bool) {
	if c.Leaves == 0 {
		bottom, top := c.Span(d, b)
		return top, top > bottom && draw >= c.Transparency
	}
	return c.StopAmongLeaves(d, b, draw)
}

// StopAmongLeaves is [Crown.Stop] for a crown that has Leaves.
func (c Crown) StopAmongLeaves(d kernels.Offset, b Beam, draw float32) (height float32, stops bool) {
	bottom, top := c.Span(d, b)
	height = top + float32(fmath.RoughLog2(1-draw)*(math.Ln2/c.Fading(b)))
	return height, height > bottom
}

// Alone returns what the crown would stop of a beam if it stood alone, in m² of open ground.
// Three paths stand for all those through its leaves, which is right within 1% for a spheroid and 6% for the other shapes.
func (c Crown) Alone(b Beam) float32 {
	area := c.ShadowArea(b)
	if c.Leaves == 0 {
		return area * (1 - c.Transparency)
	}
	// Each is a path's length over the mean one's, and its part of the shadow.
	paths := [3][2]float32{{0.318, 0.14}, {0.886, 0.458}, {1.367, 0.402}}
	switch c.Shape {
	case Paraboloid:
		paths = [3][2]float32{{0.24, 0.24}, {0.98, 0.47}, {1.661, 0.29}}
	case Cone:
		paths = [3][2]float32{{0.255, 0.28}, {1, 0.49}, {1.907, 0.23}}
	default:
	}
	mean, stopped := c.Fading(b)*c.Volume()/area, float32(0)
	for _, path := range paths {
		stopped += float32(path[1] * (1 - fmath.Exp(-mean*path[0])))
	}
	return area * stopped
}
