package woodland

import (
	"slices"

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
	bySpecies = make([]Stand, len(w.species))
	for i, stems := range w.stock() {
		tonnes := (float64(stems.Volume) + float64(w.tallies[2*i].Volume)) * float64(w.species[i].WoodDensity) / 1000
		s := Stand{w.plantsOf(i), float64(stems.Count) / w.Hectares(), float64(stems.BasalArea) / w.Hectares(), tonnes / w.Hectares()}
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
	return slices.Concat(summary, w.Herd.measures(w.config.Species), w.accountMeasures())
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
	// tallies has two for each: of the plants that are not stems, and of those that are.
	tallies   []amount
	altitudes []altitude
	pools     []genePool
}

func newCensus(species int) census {
	return census{make([]amount, 2*species), make([]altitude, species), make([]genePool, species)}
}

func (c *census) plantsOf(species int) int {
	return int(c.tallies[2*species].Count) + int(c.tallies[2*species+1].Count)
}

// stock returns each species' stems.
func (c *census) stock() (stock []amount) {
	for i := 1; i < len(c.tallies); i += 2 {
		stock = append(stock, c.tallies[i])
	}
	return stock
}

//weald:total
func count(p Plant, a *amount, species []Traits, stems *counting) (key int32) {
	a.Count++
	a.BasalArea += basalArea(p.DBH)
	a.Volume += p.Volume(species[p.Species])
	return 2*p.Species + stems.entries(p, true)
}

func (w *Woodland) takeCensus() []engine.Pass {
	passes := []engine.Pass{countPass(w.Plants, w.tallies, w.species, &w.stems), sumEntriesPass(w.entries, w.flows)}
	if w.Elevation != nil {
		passes = append(passes, surveyPass(w.Plants, w.altitudes, w.Elevation))
	}
	if w.heredity.Evolving {
		passes = append(passes, poolGenesPass(w.Plants, w.pools))
	}
	return passes
}
