package woodland

import (
	"math"

	"github.com/weald-sim/weald/engine"
)

// Stand is what a census finds. Stems and their basal area, in square metres,
// are those of plants that have at least [Config].MinDBH.
type Stand struct {
	Plants                               int
	StemsPerHectare, BasalAreaPerHectare float64
}

// Census returns the stand as of the end of the last year: of all species together, and of each.
func (w *Woodland) Census() (all Stand, bySpecies []Stand) {
	bySpecies = make([]Stand, len(w.tallies))
	for i, t := range w.tallies {
		s := Stand{int(t.Plants), float64(t.Stems) / w.Hectares(), float64(t.BasalArea) / w.Hectares()}
		all = Stand{all.Plants + s.Plants, all.StemsPerHectare + s.StemsPerHectare, all.BasalAreaPerHectare + s.BasalAreaPerHectare}
		bySpecies[i] = s
	}
	return all, bySpecies
}

type tally struct {
	Plants, Stems int32
	BasalArea     float32
}

type censusRules struct{ MinDBH float32 }

//weald:total
func count(p Plant, t *tally, rules *censusRules) (species int32) {
	t.Plants++
	if p.DBH >= rules.MinDBH {
		t.Stems++
		t.BasalArea += math.Pi / 40_000 * p.DBH * p.DBH
	}
	return p.Species
}

func (w *Woodland) takeCensus() engine.Pass {
	return countPass(w.Plants, w.tallies, &censusRules{MinDBH: w.config.MinDBH})
}
