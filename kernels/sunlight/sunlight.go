// Package sunlight holds ready rules that share light among crowns.
//
// A [Beam] of parallel photons is a lattice on level ground. A crown's bid for a
// photon is the height at which it enters the crown, so the first hit wins.
// Each rule F has a function FPass that binds it to tables. Package stand runs these rules on a stem map.
package sunlight

import (
	"math"

	"github.com/weald-sim/weald/kernels"
	"github.com/weald-sim/weald/kernels/fmath"
)

//go:generate go tool wealdgen

// Crown is a spheroid over its stem. Lengths are in metres.
type Crown struct {
	kernels.Row
	// Radius is horizontal, HalfLength vertical, and Centre is the height of the middle.
	Radius, HalfLength, Centre float32

	// Photons counts what the crown stopped of the last beam.
	Photons int32
	// Light is what it has collected, and Unshaded what it would have if it stood
	// alone and stopped everything. Both are in m² of open ground.
	Light, Unshaded float32
}

// Beam is light from one direction.
type Beam struct {
	// Slant leads towards the source, for each metre of height.
	Slant kernels.Offset
	// Weight is the beam's part of all the light on open ground.
	Weight float32
}

// ShadowCentre returns the offset from the stem to the middle of the crown's shadow.
func (c Crown) ShadowCentre(b Beam) kernels.Offset { return b.Slant.Times(-c.Centre) }

// ShadowReach returns half the length of the shadow, an ellipse as wide as the crown.
func (c Crown) ShadowReach(b Beam) float32 {
	return fmath.Sqrt(float32(c.Radius*c.Radius) + float32(c.HalfLength*c.HalfLength*b.Slant.Squared()))
}

// ShadowArea returns the shadow's square metres.
func (c Crown) ShadowArea(b Beam) float32 { return math.Pi * c.Radius * c.ShadowReach(b) }

// Intercept gives each photon to the first crown in its way. d leads from the
// middle of the shadow to where the photon would land.
//
//weald:cover
//weald:centre c.ShadowCentre(b)
//weald:reach c.ShadowReach(b)
//weald:taken c.Photons
func Intercept(c Crown, d kernels.Offset, b Beam) (height float32, hits bool) {
	// At t above the centre the photon is at d + t·slant, so the surface is a quadratic in t.
	flatness := c.Radius / c.HalfLength
	squash := float32(flatness * flatness)
	leading := b.Slant.Squared() + squash
	along := float32(d.X*b.Slant.X) + float32(d.Y*b.Slant.Y)
	across := float32(d.X*b.Slant.Y) - float32(d.Y*b.Slant.X)
	discriminant := float32(leading*c.Radius*c.Radius) - float32(across*across) - float32(squash*d.Squared())
	return c.Centre + float32((fmath.Sqrt(max(discriminant, 0))-along)*(1/leading)), discriminant >= 0
}

// Filter is [Intercept] for crowns that stop a photon only with the chance given by opacity.
//
//weald:cover
//weald:centre c.ShadowCentre(b)
//weald:reach c.ShadowReach(b)
//weald:taken c.Photons
func Filter(c Crown, d kernels.Offset, rng *kernels.Rand, b Beam, opacity float32) (height float32, stops bool) {
	height, hits := Intercept(c, d, b)
	return height, rng.Float() < opacity && hits
}

// Collect adds a beam's photons, each of which stands for an area, to the crown's light.
//
//weald:each
func Collect(c *Crown, b Beam, photonArea float32) {
	c.Light += float32(b.Weight * photonArea * float32(c.Photons))
	c.Unshaded += float32(b.Weight * c.ShadowArea(b))
}

// LightGround adds what the crowns left of a beam to a cell of the ground.
//
//weald:each
func LightGround(ground *kernels.Cell, left kernels.Field, b Beam) {
	ground.Value += float32(b.Weight * left.At(ground.Pos))
}
