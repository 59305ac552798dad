package woodland

import (
	"github.com/weald-sim/weald/kernels"
	"github.com/weald-sim/weald/kernels/fmath"
)

//go:generate go tool wealdgen

//weald:spawn
func germinate(seed Seed, seedlings *kernels.Brood[Plant], species []Traits, groundLight kernels.Field, s *sky, h *heredity, stems *counting, rng *kernels.Rand) (dormant bool) {
	t := h.express(species[seed.Species], &seed.Genes)
	light := seed.Light
	if !s.AtPoints {
		light = groundLight.Smooth(seed.Pos)
	}
	sprouts, dormant := t.sprout(light, rng)
	for seedling := range seedlings.Add(sprouts) {
		seedling.Species = seed.Species
		seedling.DBH, seedling.Crown = t.SeedlingDBH, t.CrownRadius(t.SeedlingDBH)
		if s.AtPoints {
			seedling.Light = light
		}
		if h.Evolving {
			seedling.Genes = seed.Genes
		}
		if stems.Seedlings {
			seedling.arrived = 1
		}
	}
	return dormant
}

func (t Traits) sprout(light float32, rng *kernels.Rand) (sprouts int32, dormant bool) {
	t.MinLight = max(t.MinLight, 0)
	if rng.Float() < t.Germination*t.LightFactor(light) {
		sprouts = 1
	}
	survives := rng.Float() < t.SeedSurvival
	return sprouts, sprouts == 0 && survives
}

// variation is how far plants differ in their growth.
type variation struct {
	Spread float32
	Key    kernels.ID
}

// factor is a plant's own for life, and is 1 on average.
func (v *variation) factor(id kernels.ID) float32 {
	if v.Spread == 0 {
		return 1
	}
	rng := kernels.NewRand(v.Key, id)
	return fmath.Exp(v.Spread * (rng.Normal() - v.Spread/2))
}

//weald:each
func grow(p *Plant, species []Traits, v *variation, h *heredity, stems *counting) {
	wasSmall := p.DBH < stems.MinDBH
	t := h.express(species[p.Species], &p.Genes)
	t.Growth *= v.factor(p.ID)
	p.Resize(p.DBH+t.Increment(*p), t)
	p.Age++
	p.news = stems.entries(*p, wasSmall)
}

//weald:spawn
func scatter(p Plant, seeds *kernels.Brood[Seed], species []Traits, h *heredity, space kernels.Space, rng *kernels.Rand) {
	t := h.express(species[p.Species], &p.Genes)
	for seed, birth := range seeds.Add(rng.Round(t.Crop(p))) {
		seed.disperse(p, t, space, birth)
		if h.Evolving {
			seed.Genes = h.inherit(p.Genes, seed.ID)
		}
	}
}

// keepSeedsInside loses the seed that has fallen outside the plot's outline.
//
//weald:each
func keepSeedsInside(s *Seed, edge *plot, squares []square) (kept bool) {
	return !squares[edge.Index(s.Pos)].IsOutside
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
func die(p *Plant, species []Traits, c *Competition, h *heredity, rng *kernels.Rand) {
	if rng.Float() >= h.express(species[p.Species], &p.Genes).Survival(*p, c) {
		p.news |= hasDied
	}
}
