package woodland

import (
	"github.com/weald-sim/weald/kernels"
	"github.com/weald-sim/weald/kernels/compete"
	"github.com/weald-sim/weald/kernels/fmath"
)

// Competition says how neighbours affect each other.
type Competition struct {
	Radius float32 `toml:"radius" range:"0 100" comment:"Plants that cast shade crowd each other within this distance, m, by Canham's index:\n(dbh/30)^gamma x the sum of (the neighbour's dbh/30)^alpha / distance^beta"`
	Alpha  float32 `toml:"alpha" range:"0 4"`
	Beta   float32 `toml:"beta" range:"0 4"`
	Gamma  float32 `toml:"gamma" range:"-2 2"`

	RootGap float32 `toml:"root_gap" range:"0 20" comment:"Smaller plants crowd each other where their zones overlap.\nThis is the widest gap between two crowns across which their roots meet, m"`
	Soil    float32 `toml:"soil" range:"0 100" comment:"Crowding from a small neighbour that overlaps a small plant wholly"`
	Room    float32 `toml:"room" range:"0 100" comment:"Further crowding, if that neighbour is of the same size"`

	OtherSpecies float32 `toml:"other_species" range:"0 100" comment:"Crowding from another species, relative to a plant's own. Below 1, species coexist more easily"`
	StressVigour float32 `toml:"stress_vigour" range:"0.001 1" comment:"Vigour at which death from stress is 1/e as likely as with no growth"`
}

// term returns what a neighbour of the plant's own species adds to Canham's index, given their diameters in centimetres.
// A neighbour nearer than a metre counts as that far, since the stems of one tree are often mapped at one spot.
func (c *Competition) term(dbh, neighbour, squaredDistance float32) float32 {
	const usualDBH = 30
	own, size, squared := fmath.Pow(dbh*(1./usualDBH), c.Gamma), neighbour*(1./usualDBH), max(squaredDistance, 1)
	if c.Beta == 1 { // which needs no power for each pair
		return own * fmath.Pow(size, c.Alpha) * fmath.InvSqrt(squared)
	}
	return own * compete.Term(fmath.Log(size), squared, c.Alpha, c.Beta)
}

// crowd adds the part of a small plant's zone of influence that a small neighbour's overlaps.
// Every neighbour takes soil, but only those of a like size stand in its layer and take room.
//
//weald:near
//weald:reach c.zone(*self) + c.zone(other)
//weald:only !s.isShadedBy(*self) && !s.isShadedBy(other)
func crowd(self *Plant, other Plant, d kernels.Offset, c *Competition, s *sky) {
	own, others := c.zone(*self), c.zone(other)
	smaller := min(own, others)
	depth := fmath.Clamp(own+others-d.Length(), 0, 2*smaller)
	overlap := depth * smaller * (0.5 / max(own*own, 1e-12))
	likeness := smaller / max(own, others, 1e-6)
	if other.Species != self.Species {
		overlap *= c.OtherSpecies
	}
	self.Crowding += overlap * (c.Soil + c.Room*likeness*likeness)
}

// zone is the radius in metres of a small plant's zone of influence.
func (c *Competition) zone(p Plant) float32 { return p.Crown + c.RootGap/2 }

// meetCrowns gives a plant that casts shade the light of its own crown, and its crowding by the others.
//
//weald:near
//weald:reach c.Radius
//weald:only s.isShadedBy(*p)
//weald:keep p.Crowding
//weald:keep p.Light
func meetCrowns(p *Plant, other crown, d kernels.Offset, c *Competition, s *sky) {
	if other.Owner == p.ID && !other.IsCopy {
		p.Light += other.Light - p.Light
		p.Photons += other.AllPhotons
		return
	}
	squared := kernels.Offset{X: d.X + other.Aside.X, Y: d.Y + other.Aside.Y}.Squared()
	term := c.term(p.DBH, other.DBH, squared)
	if other.Species != p.Species {
		term *= c.OtherSpecies
	}
	if squared <= c.Radius*c.Radius {
		p.Crowding += term
	}
}
