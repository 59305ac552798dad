package woodland

import (
	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/models"
)

// Stand is what a census finds. Stems and their basal area, in square metres,
// are those of plants that have at least [Config].MinDBH. Biomass is that of all plants, in tonnes.
type Stand struct {
	Plants                                                  int
	StemsPerHectare, BasalAreaPerHectare, BiomassPerHectare float64
}

// Census returns the stand as of the end of the last year: of all species together, and of each.
func (w *Woodland) Census() (all Stand, bySpecies []Stand) {
	bySpecies = make([]Stand, len(w.tallies))
	for i, t := range w.tallies {
		s := Stand{int(t.Plants), float64(t.Stems) / w.Hectares(), float64(t.BasalArea) / w.Hectares(), float64(t.Mass) / 1000 / w.Hectares()}
		all.Plants += s.Plants
		all.StemsPerHectare += s.StemsPerHectare
		all.BasalAreaPerHectare += s.BasalAreaPerHectare
		all.BiomassPerHectare += s.BiomassPerHectare
		bySpecies[i] = s
	}
	return all, bySpecies
}

// Summary implements [models.Model].
func (w *Woodland) Summary() []models.Measure {
	all, bySpecies := w.Census()
	summary := all.measures([]models.Measure{{Name: "seeds", Value: float64(w.Seeds.Len()), Count: true}}, "")
	summary = w.geneMeasures(summary, -1)
	for i, stand := range bySpecies {
		name := w.config.Species[i].Name
		summary = w.geneMeasures(stand.measures(summary, name), i)
		if w.Elevation != nil {
			summary = append(summary, models.Measure{Name: "mean_elevation_m", Species: name, Value: w.meanElevation(i)})
		}
	}
	return append(summary, w.Herd.measures(w.config.Species)...)
}

func (s Stand) measures(summary []models.Measure, species string) []models.Measure {
	return append(summary,
		models.Measure{Name: "plants", Species: species, Value: float64(s.Plants), Count: true},
		models.Measure{Name: "stems_ha", Species: species, Value: s.StemsPerHectare},
		models.Measure{Name: "basal_area_m2_ha", Species: species, Value: s.BasalAreaPerHectare},
		models.Measure{Name: "biomass_t_ha", Species: species, Value: s.BiomassPerHectare})
}

// census has the totals of each species.
type census struct {
	tallies   []tally
	altitudes []altitude
	pools     []genePool
}

func newCensus(species int) census {
	return census{make([]tally, species), make([]altitude, species), make([]genePool, species)}
}

type tally struct {
	Plants, Stems int32
	BasalArea     float32
	Mass          float32 `weald:"quantum=-20"`
}

type censusRules struct{ MinDBH float32 }

//weald:total
func count(p Plant, t *tally, species []Traits, rules *censusRules) (key int32) {
	t.Plants++
	t.Mass += species[p.Species].WoodDensity * p.Volume(species[p.Species])
	if p.DBH >= rules.MinDBH {
		t.Stems++
		t.BasalArea += basalArea(p.DBH)
	}
	return p.Species
}

func (w *Woodland) takeCensus() []engine.Pass {
	passes := []engine.Pass{countPass(w.Plants, w.tallies, w.species, &censusRules{MinDBH: w.config.MinDBH})}
	if w.Elevation != nil {
		passes = append(passes, surveyPass(w.Plants, w.altitudes, w.Elevation))
	}
	if w.heredity.Evolving {
		passes = append(passes, poolGenesPass(w.Plants, w.pools))
	}
	return passes
}
