package woodland

import (
	"github.com/weald-sim/weald/kernels"
	"github.com/weald-sim/weald/kernels/fmath"
)

//go:generate go tool wealdgen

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
	// Crowding is how many times over its neighbours claim its room and soil.
	Crowding float32
	// Grazers is how many had it within reach this year.
	Grazers int32
	// Hardship is the part of its vigour that its site costs it.
	Hardship float32
	Genes    Genes
	// Shadow is how far its shade reaches, and Shade is minus the logarithm of the light at its foot. Only [GroundPoints] needs them.
	Shadow, Shade float32
	// arrived numbers the introduction that has just set the plant out, and struck counts the events that take it. Both are 0 once a year's events are over.
	arrived, struck int32
}

// Seed lies dormant in the soil, where it neither shades nor crowds.
type Seed struct {
	kernels.Row
	Species int32
	// Grazers is how many had it within reach this year.
	Grazers int32
	Genes   Genes
	// Light is its own, with [GroundPoints]; the field that it then germinates by is zero.
	Light float32
}

func (p *Plant) setDBH(dbh float32, t Traits) { p.DBH, p.Crown = dbh, t.crownRadius(dbh) }

// isNew says that the plant has yet to see light.
func (p *Plant) isNew() bool { return p.Age <= 0 && p.Light == 0 }

//weald:spawn
func germinate(seed Seed, seedlings *kernels.Brood[Plant], species []Traits, groundLight kernels.Field, h *heredity, rng *kernels.Rand) (dormant bool) {
	t := h.express(species[seed.Species], &seed.Genes)
	sprouts, dormant := t.sprout(groundLight.At(seed.Pos)+seed.Light, rng)
	for seedling := range seedlings.Add(sprouts) {
		seedling.Species = seed.Species
		seedling.setDBH(t.SeedlingDBH, t)
		if h.Evolving {
			seedling.Genes = seed.Genes
		}
	}
	return dormant
}

func (t Traits) sprout(light float32, rng *kernels.Rand) (sprouts int32, dormant bool) {
	if rng.Float() < t.Germination*t.lightFactor(light) {
		sprouts = 1
	}
	survives := rng.Float() < t.SeedSurvival
	return sprouts, sprouts == 0 && survives
}

// crowd adds the part of a plant's zone of influence that a neighbour's overlaps.
// Every neighbour takes soil, but only those of a like size stand in its layer and take room.
//
//weald:near
//weald:reach self.Crown + other.Crown + c.RootGap
func crowd(self *Plant, other Plant, d kernels.Offset, c *Competition) {
	own, others := self.Crown+c.RootGap/2, other.Crown+c.RootGap/2
	smaller := min(own, others)
	depth := fmath.Clamp(own+others-d.Length(), 0, 2*smaller)
	overlap := depth * smaller * (0.5 / (own * own))
	likeness := smaller / max(own, others)
	if other.Species != self.Species {
		overlap *= c.OtherSpecies
	}
	self.Crowding += overlap * (c.Soil + c.Room*likeness*likeness)
}

//weald:each
func grow(p *Plant, species []Traits, h *heredity) {
	t := h.express(species[p.Species], &p.Genes)
	grown := min(p.DBH+t.increment(p.DBH)*t.vigour(*p), t.MaxDBH)
	p.setDBH(max(p.DBH, grown), t)
	p.Age++
}

//weald:spawn
func scatter(p Plant, seeds *kernels.Brood[Seed], species []Traits, h *heredity, space kernels.Space, rng *kernels.Rand) {
	t := h.express(species[p.Species], &p.Genes)
	for seed, birth := range seeds.Add(rng.Round(t.crop(p))) {
		seed.disperse(p, t, space, birth)
		if h.Evolving {
			seed.Genes = h.inherit(p.Genes, seed.ID)
		}
	}
}

// crop is the mean number of seeds, which goes with basal area.
func (t Traits) crop(p Plant) float32 {
	if p.DBH < t.MatureDBH {
		return 0
	}
	size := t.size(p.DBH)
	return t.Fecundity * size * size * t.vigour(p)
}

// disperse follows the 2Dt kernel of Clark and others (1999) with a shape of 1, whose scale is then its median.
// A greatest distance cuts the tail off.
func (s *Seed) disperse(parent Plant, t Traits, space kernels.Space, birth *kernels.Birth) {
	nearer := birth.Float()
	if t.MaxDispersal > 0 {
		nearer /= 1 + t.Dispersal/t.MaxDispersal*(t.Dispersal/t.MaxDispersal)
	}
	distance := t.Dispersal * fmath.Sqrt(nearer/(1-nearer))
	s.Species, s.Pos = parent.Species, space.Move(parent.Pos, birth.Direction().Times(distance))
	if !space.Contains(s.Pos) {
		birth.Drop()
	}
}

//weald:each
func die(p *Plant, species []Traits, c *Competition, h *heredity, rng *kernels.Rand) (alive bool) {
	return rng.Float() < h.express(species[p.Species], &p.Genes).survival(*p, c)
}

// survival has a Weibull hazard of age, and a risk that falls exponentially with growth, as in SORTIE.
func (t Traits) survival(p Plant, c *Competition) float32 {
	ofAge := 4 * float32(2*p.Age-1) / (t.Lifespan * t.Lifespan) // this year's part of 4·(age/lifespan)²
	ofStress := t.StressMortality * fmath.Exp(-t.vigour(p)/c.StressVigour)
	return fmath.Exp(-ofAge) * (1 - ofStress)
}
