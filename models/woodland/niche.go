package woodland

import (
	"cmp"
	"math"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/kernels"
	"github.com/weald-sim/weald/models"
)

// Tolerance is a lower limit, an optimum and an upper limit. If it is empty, any value will do.
type Tolerance []float32

// Niche is what a species needs of each layer of the [Environment].
type Niche struct {
	Elevation   Tolerance `toml:"elevation,omitempty" parts:"lower optimum upper"`
	Temperature Tolerance `toml:"temperature,omitempty" parts:"lower optimum upper" comment:"[lower limit, optimum, upper limit]; so too for moisture, soil and elevation. Without one, any value will do"`
	Moisture    Tolerance `toml:"moisture,omitempty" parts:"lower optimum upper"`
	Soil        Tolerance `toml:"soil,omitempty" parts:"lower optimum upper"`
}

func (n Niche) tolerances() [layerCount]Tolerance {
	return [...]Tolerance{n.Elevation, n.Temperature, n.Moisture, n.Soil}
}

func (n Niche) checkTolerances(prefix string) error {
	for i, t := range n.tolerances() {
		if len(t) > 0 && (len(t) != 3 || !(-1e9 <= t[0] && t[0] <= t[1] && t[1] <= t[2] && t[0] < t[2] && t[2] <= 1e9)) {
			return models.Refuse(prefix+new(Environment).Layers()[i].Name,
				"is %g, but must be a lower limit, an optimum and an upper limit in rising order, from -1e9 to 1e9", []float32(t))
		}
	}
	return nil
}

// curve is a tolerance as rules use it. Below and Above are one over the distances from the optimum to the limits.
type curve struct{ Optimum, Below, Above float32 }

// hardship rises as a parabola from 0 at the optimum to 1 at a limit.
func (c curve) hardship(value float32) float32 {
	departure := min(max((c.Optimum-value)*c.Below, (value-c.Optimum)*c.Above), 1)
	return departure * departure
}

type curves struct{ Elevation, Temperature, Moisture, Soil curve }

func (e *Environment) curvesOf(n Niche) curves {
	var c [layerCount]curve
	for i, t := range n.tolerances() {
		if len(t) > 0 {
			c[i] = curve{Below: 1 / max(t[1]-t[0], 1e-12), Above: 1 / max(t[2]-t[1], 1e-12)}
			if e.Layers()[i].HasValues() {
				c[i].Optimum = t[1]
			}
		}
	}
	return curves{c[elevation], c[temperature], c[moisture], c[soil]}
}

// weather is how a year differs from the terrain's patterns.
type weather struct {
	Change [layerCount]float32
	// Lapse is the cooling for each metre above Station.
	Lapse, Station float32
	// Sifts says that plants which have yet to see light must take root.
	Sifts bool
	Key   kernels.ID
}

// site is the terrain under a plant.
type site struct{ elevation, temperature, moisture, soil, barrier float32 }

func (s site) isBarred() bool {
	return s.barrier != 0 || min(s.elevation, s.temperature, s.moisture, s.soil) == models.NoData
}

// suit gives a plant the hardship of the layer that is worst for it, by Liebig's
// law of the minimum. That is also the chance that a seedling fails to take root.
//
//weald:spawn
func suit(p *Plant, entries *kernels.Brood[entry], species []Traits, stems *counting, niches []curves, elevation, temperature, moisture, soil, barrier kernels.Field, year *weather, h *heredity) (alive bool) {
	here, niche := site{elevation.At(p.Pos), temperature.At(p.Pos), moisture.At(p.Pos), soil.At(p.Pos), barrier.At(p.Pos)}, niches[p.Species]
	if h.Evolving {
		niche.Temperature.Optimum += h.Temperature.of(p.Genes)
	}
	alive = p.endure(here, niche, year)
	for e := range entries.Add(stems.entries(*p, here.isBarred() || stems.Seedlings && !alive)) {
		e.Stem, e.Fate = recordOf(*p, species), diedOfSite
	}
	return alive
}

func (p *Plant) endure(here site, niche curves, year *weather) (alive bool) {
	if here.isBarred() {
		return false
	}
	height := here.elevation + year.Change[elevation]
	p.Hardship = max(
		niche.Elevation.hardship(height),
		niche.Temperature.hardship(here.temperature+year.Change[temperature]-year.Lapse*(height-year.Station)),
		niche.Moisture.hardship(here.moisture+year.Change[moisture]),
		niche.Soil.hardship(here.soil+year.Change[soil]))
	rng := kernels.NewRand(year.Key, p.ID)
	return !year.Sifts || !p.isNew() || rng.Float() >= p.Hardship
}

// hasEnvironment says that sites can be a hardship in a year.
func (w *Woodland) hasEnvironment(year int) bool {
	// A shifted optimum is a hardship even in a climate that has yet to change.
	on := w.config.warmingBy(year) != 0 || w.Barrier != nil || w.heredity.Temperature != effect{}
	for _, layer := range w.config.Environment.Layers() {
		on = on || layer.limits()
	}
	return on
}

// suitToSites returns the pass that applies a year's environment, unless there is none.
func (w *Woodland) suitToSites(year int, sifts bool) []engine.Pass {
	if !w.hasEnvironment(year) {
		return nil
	}
	return []engine.Pass{w.suit(year, sifts)}
}

func (w *Woodland) suit(year int, sifts bool) engine.Pass {
	e := &w.config.Environment
	conditions := &weather{Lapse: e.lapse(), Station: w.station, Sifts: sifts, Key: w.config.keyFor("taking root", year)}
	for i, layer := range e.Layers() {
		conditions.Change[i] = layer.change(year)
	}
	conditions.Change[temperature] += w.config.warmingBy(year)
	or0 := func(field *engine.Field) *engine.Field { return cmp.Or(field, w.zero) }
	return suitPass(w.Plants, w.entries, w.species, &w.stems, w.niches, or0(w.Elevation), or0(w.Temperature), or0(w.Moisture), or0(w.Soil), or0(w.Barrier), conditions, &w.heredity)
}

// altitude sums elevations, in quanta of about a millimetre.
type altitude struct {
	Sum float32 `weald:"quantum=-10"`
}

//weald:total
func survey(p Plant, a *altitude, elevation kernels.Field) (key int32) {
	if height := elevation.At(p.Pos); height != models.NoData {
		a.Sum += height
	}
	return p.Species
}

func (w *Woodland) meanElevation(species int) float64 {
	if w.plantsOf(species) == 0 {
		return math.NaN()
	}
	return float64(w.altitudes[species].Sum)/float64(w.plantsOf(species)) + float64(w.config.Environment.Elevation.change(w.World.Steps()))
}
