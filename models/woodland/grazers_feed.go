package woodland

import (
	"github.com/weald-sim/weald/kernels"
	"github.com/weald-sim/weald/kernels/fmath"
)

// Bite is a seedling or seed that was eaten this year, where it lay. Each
// takes the place of one row and goes to one grazer, so none is lost or eaten twice.
type Bite struct {
	kernels.Row
	Species int32
	IsSeed  bool
	Eater   kernels.ID
	// plant is filled in only where a morsel can be a stem.
	plant record
}

// dish is what a species is to grazers.
type dish struct {
	// Below is the diameter in centimetres at which a plant is too tall or too old to be eaten.
	Below        float32
	Palatability float32
	// SeedlingMissed and SeedMissed are the chances that one grazer overlooks what is in its reach.
	SeedlingMissed, SeedMissed float32
}

func (d dish) offers(p Plant) bool { return p.DBH < d.Below }

func (c Config) menu() []dish {
	g, menu := c.Grazers, make([]dish, len(c.Species))
	for i, palatability := range c.palatabilities() {
		menu[i] = dish{0, palatability, 1 - float32(palatability*g.SeedlingChance), 1 - float32(palatability*g.SeedChance)}
		if t := c.Species[i].Traits; palatability > 0 {
			if menu[i].Below = t.MatureDBH; g.BrowseHeight < t.MaxHeight {
				menu[i].Below = min(t.MatureDBH, t.DBHAt(g.BrowseHeight))
			}
		}
	}
	return menu
}

//weald:near
//weald:reach reach
func approachPlants(p *Plant, _ Grazer, reach float32) { p.Grazers++ }

//weald:near
//weald:reach reach
func approachSeeds(s *Seed, _ Grazer, reach float32) { s.Grazers++ }

// finds is 1 if any of some grazers, each on its own, finds a morsel.
func finds(grazers int32, missed float32, rng *kernels.Rand) int32 {
	if rng.Float() < fmath.Pow(missed, float32(grazers)) {
		return 0
	}
	return 1
}

//weald:spawn
func biteSeedlings(p Plant, bites *kernels.Brood[Bite], menu []dish, species []Traits, stems *counting, rng *kernels.Rand) (spared bool) {
	food, eaten := menu[p.Species], int32(0)
	if food.offers(p) {
		eaten = finds(p.Grazers, food.SeedlingMissed, rng)
	}
	for bite := range bites.Add(eaten) {
		bite.Species = p.Species
		if stems.Morsels {
			bite.plant = recordOf(p, species)
		}
	}
	return eaten == 0
}

//weald:spawn
func biteSeeds(s Seed, bites *kernels.Brood[Bite], menu []dish, rng *kernels.Rand) (spared bool) {
	eaten := finds(s.Grazers, menu[s.Species].SeedMissed, rng)
	for bite := range bites.Add(eaten) {
		bite.Species, bite.IsSeed = s.Species, true
	}
	return eaten == 0
}

// contend draws lots among the grazers that have a bite in reach.
//
//weald:near
//weald:reach reach
func contend(b *Bite, g Grazer, reach float32, rng *kernels.Rand) (lot float32) {
	b.Eater = g.ID
	return rng.Float()
}

//weald:link
//weald:owner b.Eater
//weald:replace g.SeedsEaten
//weald:replace g.SeedlingsEaten
func swallow(b *Bite, g *Grazer) {
	if b.IsSeed {
		g.SeedsEaten++
	} else {
		g.SeedlingsEaten++
	}
}

//weald:each
func forgetBites(*Bite) (kept bool) { return false }
