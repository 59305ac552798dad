package woodland

import (
	"github.com/weald-sim/weald/kernels"
	"github.com/weald-sim/weald/kernels/sunlight"
)

// Plant is an established tree, shrub, fern or clump of herbs.
type Plant struct {
	kernels.Row
	// Species indexes [Config].Species. Age is in years.
	Species, Age int32
	// DBH is the stem's diameter in centimetres: at breast height for a tree, and at the base for the rest.
	DBH float32
	// Crown is the crown's radius in metres.
	Crown float32
	// Photons is how many the crown caught this year.
	Photons int32
	// Light is the fraction of full light that reaches the plant, averaged over recent years.
	Light float32
	// Crowding is Canham's index, or in the ground layer, how many times over its neighbours claim its room and soil.
	Crowding float32
	// Grazers is how many had it within reach this year.
	Grazers int32
	// Hardship is the part of its vigour that its site costs it.
	Hardship float32
	Genes    Genes
	// Shadow has no effect. The first release's checkpoints hold it.
	Shadow float32
	// Shade is the optical depth along the last ray that [GroundPoints] sent to it.
	Shade float32
	// arrived numbers the introduction that has just set the plant out, and struck says which event takes it. Both are 0 once a year's events are over.
	arrived, struck int32
	Own             Form
	// news says what has to be entered in the accounts at the end of the year.
	news int32
}

// Form is how a mapped plant differs from its species. The zero Form does not.
type Form struct {
	// Taller and Wider are the metres by which its height and its crown's radius lie above its species' curves.
	Taller, Wider float32
	// CrownRatio and CrownLAD take the place of the species', and Shape is one more than a [sunlight.Shape].
	CrownRatio, CrownLAD float32
	Shape                int32
}

// Seed lies dormant in the soil, where it neither shades nor crowds.
type Seed struct {
	kernels.Row
	Species int32
	// Grazers is how many had it within reach this year.
	Grazers int32
	Genes   Genes
	// Light is its own, with [GroundPoints].
	Light float32
	shade float32
}

// smallest is the least height and crown radius in metres, which only a mapped plant that a host has shrunk comes to.
const smallest = 1e-3

// Height returns the plant's height in metres, given its species' traits.
func (p *Plant) Height(t Traits) float32 { return max(t.Height(p.DBH)+p.Own.Taller, smallest) }

// Volume returns the cubic metres of its stem.
func (p *Plant) Volume(t Traits) float32 { return volume(p.DBH, p.Height(t)) }

// Resize gives a plant a diameter in centimetres, and the crown that goes with it. A host's rule can call it.
func (p *Plant) Resize(dbh float32, t Traits) {
	p.DBH, p.Crown = dbh, max(t.CrownRadius(dbh)+p.Own.Wider, smallest)
}

// Solid returns the plant's crown as the light meets it.
func (p *Plant) Solid(t Traits) sunlight.Crown {
	height, shape := p.Height(t), t.Shape
	if p.Own.Shape > 0 {
		shape = sunlight.Shape(p.Own.Shape - 1)
	}
	half := height * orUsual(p.Own.CrownRatio, t.CrownRatio) / 2
	return sunlight.Crown{Radius: p.Crown, HalfLength: half, Centre: height - half, Shape: shape, Leaves: orUsual(p.Own.CrownLAD, t.CrownLAD)}
}

func orUsual(own, usual float32) float32 {
	if own > 0 {
		return own
	}
	return usual
}

// isNew says that the plant has yet to see light.
func (p *Plant) isNew() bool { return p.Age <= 0 && p.Light == 0 }
