package woodland

import (
	"github.com/weald-sim/weald/kernels"
	"github.com/weald-sim/weald/kernels/fmath"
	"github.com/weald-sim/weald/kernels/sunlight"
)

// crown is that of a plant that casts shade, or a copy of one in the forest beyond the plot. It lasts a year.
type crown struct {
	kernels.Row
	Owner   kernels.ID
	Species int32
	DBH     float32
	IsCopy  bool
	// Aside leads from the row to the stem, which for a copy may stand beyond the world's edge.
	Aside kernels.Offset

	Shape                              sunlight.Shape
	Radius, HalfLength, Centre, Leaves float32

	// Photons counts those of the last beam. Caught and Alone are in m² of open ground, times years.
	Photons, AllPhotons int32
	Caught, Alone       float32
	// Light is first how much more the plant had than the ground, and then its new light.
	Light float32
	// reach is how far its shadow falls from the row, for [GroundPoints].
	reach float32
}

func (c *crown) solid() sunlight.Crown {
	return sunlight.Crown{Radius: c.Radius, HalfLength: c.HalfLength, Centre: c.Centre, Shape: c.Shape, Leaves: c.Leaves}
}

func (c *crown) shadowCentre(b sunlight.Beam) kernels.Offset {
	centre := c.solid().ShadowCentre(b)
	return kernels.Offset{X: c.Aside.X + centre.X, Y: c.Aside.Y + centre.Y}
}

// raiseCrown lists the crowns that cast shade, each with its copies.
//
//weald:spawn
func raiseCrown(p Plant, crowns *kernels.Brood[crown], species []Traits, groundLight kernels.Field, s *sky, edge *plot, squares []square, offsets []kernels.Offset, space kernels.Space) {
	var here square
	if edge.Surrounded {
		here = squares[edge.Index(p.Pos)]
	}
	count := 1 + here.Copies
	if !s.isShadedBy(p) {
		count = 0
	}
	for c, birth := range crowns.Add(count) {
		solid := p.Solid(species[p.Species])
		c.Shape, c.Radius, c.HalfLength, c.Centre, c.Leaves = solid.Shape, solid.Radius, solid.HalfLength, solid.Centre, solid.Leaves
		c.Owner, c.Species, c.DBH = p.ID, p.Species, p.DBH
		if !p.isNew() {
			c.Light = p.Light - groundLight.Smooth(p.Pos)
		}
		if edge.Surrounded && birth.Rank > 0 {
			c.IsCopy = true
			c.moveBy(p.Pos, offsets[here.First+birth.Rank-1], space)
		}
	}
}

// moveBy puts the row at an offset from a place. No row can stand outside a closed world, so one that should stays at the edge, and Aside leads on.
func (c *crown) moveBy(from kernels.Pos, by kernels.Offset, space kernels.Space) {
	if space.Torus() {
		c.Pos, c.Aside = space.Move(from, by), kernels.Offset{}
		return
	}
	start, size := space.Metres(from), space.Metres(space.Size())
	wanted := kernels.Offset{X: start.X + by.X, Y: start.Y + by.Y}
	inside := kernels.Offset{X: fmath.Clamp(wanted.X, 0, size.X), Y: fmath.Clamp(wanted.Y, 0, size.Y)}
	at := space.Move(kernels.Pos{}, inside)
	c.Pos = kernels.Pos{X: min(at.X, space.Size().X), Y: min(at.Y, space.Size().Y)}
	c.Aside = kernels.Offset{X: wanted.X - inside.X, Y: wanted.Y - inside.Y}
}

// catchPhotons gives each photon to the first crown that stops it.
//
//weald:cover
//weald:reach min(c.Radius, b.LongestReach)
//weald:centre c.shadowCentre(b.Beam)
//weald:sweep b.sweep(c.solid())
//weald:taken c.Photons
func catchPhotons(c crown, d kernels.Offset, b *beam, rng *kernels.Rand) (height float32, stopped bool) {
	return c.solid().StopAmongLeaves(d, b.Beam, rng.Float())
}

// countPhotons passes over a beam whose photons do not fall on all of the shadow, as for a mapped tree far taller than its species.
//
//weald:each
func countPhotons(c *crown, b *beam, space kernels.Space) {
	c.AllPhotons += c.Photons
	if space.Torus() || b.lights(c.solid(), space.Metres(c.Pos)) {
		c.Caught += b.Weight * b.PhotonArea * float32(c.Photons)
		c.Alone += b.Weight * c.solid().Alone(b.Beam)
	}
}

// averageLight keeps a running mean of how much more light a crown has than the ground below it.
// A small crown catches too few photons for one year to tell much, so its mean is a longer one.
//
//weald:each
func averageLight(c *crown, groundLight kernels.Field, s *sky) {
	const telling = 25 // m² of open ground, times years
	ground := groundLight.Smooth(c.Pos)
	surplus := c.Caught/max(c.Alone, 1e-12) - ground
	c.Light = fmath.Clamp(ground+c.Light+min(s.CrownWeight, c.Alone/telling)*(surplus-c.Light), 0, brightest)
	if c.Radius < s.SmallestLit {
		c.Light = ground
	}
}

// brightest is above 1, since a bound at 1 would cut off only the lucky years of a crown in the open.
const brightest = 1.5
