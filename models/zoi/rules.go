package zoi

import (
	"math"

	"github.com/weald-sim/weald/kernels"
	"github.com/weald-sim/weald/kernels/fmath"
)

//go:generate go tool wealdgen

// Plant draws on a circle around itself, its zone of influence.
type Plant struct {
	kernels.Row
	// Mass, Rate and MaxMass are B, r and Bmax.
	Mass, Rate, MaxMass float32
	// Points is how many the zone covers, and Taken is the sum of the plant's shares of them.
	Points int32
	Taken  float32
}

// Radius returns that of the plant's zone.
func (p Plant) Radius() float32 { return zoneRadius(p.Mass) }

// Share returns the plant's mean share of its points. A zone that covers none has no rival.
func (p Plant) Share() float32 {
	if p.Points == 0 {
		return 1
	}
	return p.Taken / float32(p.Points)
}

func zoneArea(mass float32) float32 { return fmath.Pow(mass, 2./3) }

func zoneRadius(mass float32) float32 { return fmath.Sqrt(zoneArea(mass) / math.Pi) }

//weald:cover
//weald:reach p.Radius()
//weald:sharing asymmetry
//weald:taken p.Taken
//weald:covered p.Points
func compete(p Plant, asymmetry float32) (bid float32) { return p.Mass }

//weald:each
func grow(p *Plant) {
	upkeep := p.Mass * p.Mass / fmath.Pow(p.MaxMass, 4./3)
	p.Mass += p.Rate * max(zoneArea(p.Mass)*p.Share()-upkeep, 0)
}

//weald:each
func sow(p *Plant, mass, rate, maxMass *Normal, rng *kernels.Rand) {
	p.Mass, p.Rate, p.MaxMass = mass.draw(rng), rate.draw(rng), maxMass.draw(rng)
}

//weald:each
func scatter(p *Plant, space kernels.Space, rng *kernels.Rand) { p.Pos = space.Anywhere(rng) }

// draw returns a positive value, however wide the distribution is.
func (n Normal) draw(rng *kernels.Rand) float32 {
	return fmath.Clamp(n.Mean+n.SD*rng.Normal(), n.Mean/100, n.highest())
}

func (n Normal) highest() float32 { return n.Mean + float32(6*n.SD) }
