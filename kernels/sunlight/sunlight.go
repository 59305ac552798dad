// Package sunlight holds crowns, skies, and ready rules that share light among crowns.
//
// A [Beam] of parallel photons is a lattice on level ground. A crown's bid for a
// photon is the height at which it would stop it, so the first stop wins.
// Each rule F has a function FPass that binds it to tables. Packages stand and woodland light their plants by this one.
package sunlight

import (
	"github.com/weald-sim/weald/kernels"
	"github.com/weald-sim/weald/kernels/fmath"
)

//go:generate go tool wealdgen

// Beam is light from one direction.
type Beam struct {
	// Slant leads towards the source, for each metre of height.
	Slant kernels.Offset
	// Weight is the beam's part of all the light on open ground.
	Weight float32
}

// Catch gives each photon to the first crown that stops it. d leads from the
// shadow's centre to where the photon would land.
//
//weald:cover
//weald:centre c.ShadowCentre(b)
//weald:reach c.ShadowReach(b)
//weald:taken c.Photons
func Catch(c Crown, d kernels.Offset, rng *kernels.Rand, b Beam) (height float32, stops bool) {
	return c.Stop(d, b, rng.Float())
}

// Intercept is [Catch] for spheroids that stop every photon that meets them, whatever their leaves.
//
//weald:cover
//weald:centre c.ShadowCentre(b)
//weald:reach c.ShadowReach(b)
//weald:taken c.Photons
func Intercept(c Crown, d kernels.Offset, b Beam) (height float32, hits bool) {
	along, discriminant, scale := c.quadratic(d, b)
	return c.Centre + float32((fmath.Sqrt(max(discriminant, 0))-along)*scale), discriminant >= 0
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
