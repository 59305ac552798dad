package fit

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/weald-sim/weald/internal/chart"
	"github.com/weald-sim/weald/models/woodland"
)

var (
	dispersalParameters = []parameter{{key: "dispersal", low: 1, high: 500, usual: 12, doubt: 1, spread: 0.7}}
	fecundityParameters = []parameter{{key: "fecundity", high: 1e4, usual: 0.1, doubt: 3, spread: 1.5, blur: 0.15}}
)

// parent is a stem that bears seed, in proportion to its crop.
type parent struct{ x, y, crop float64 }

// parentsOn returns those of each species, with their crops at a fecundity of 1.
func (f *fitting) parentsOn(p plot) [][]parent {
	parents := make([][]parent, len(f.Species))
	for _, s := range f.stems[p.first:p.end] {
		t := f.config.Species[s.Species].Traits
		t.Fecundity = 1
		if crop := t.Crop(s.plant); crop > 0 {
			parents[s.Species] = append(parents[s.Species], parent{s.X, s.Y, float64(crop)})
		}
	}
	return parents
}

// recruitsOn returns each species' rows of the later census.
func (f *fitting) recruitsOn(p plot) [][]int {
	recruits, indices := make([][]int, len(f.Species)), map[string]int{}
	for _, row := range p.Recruits {
		code := p.To.SpeciesOf(row)
		if _, known := indices[code]; !known {
			indices[code] = f.speciesOf(code)
		}
		if f.scope.Edges.Holds(p.To.X[row], p.To.Y[row], 0) {
			recruits[indices[code]] = append(recruits[indices[code]], row)
		}
	}
	return recruits
}

// fitDispersal asks where the recruits stand, however many they are. A few hundred of a species tell that well enough.
func (f *fitting) fitDispersal(ctx context.Context) error {
	const enough = 300
	var rains []seedRain
	m := f.newModel(density, dispersalParameters, func(r *rules) func(int) float64 {
		return func(i int) float64 { return rains[i].density(&r.Traits, f.scope.Edges.Area()) }
	})
	for _, p := range f.plots {
		parents := f.parentsOn(p)
		for s, rows := range f.recruitsOn(p) {
			for i := 0; i < len(rows) && parents[s] != nil; i += 1 + len(rows)*len(f.plots)/enough {
				x, y := p.To.X[rows[i]], p.To.Y[rows[i]]
				m.data[s] = append(m.data[s], datum{subject: len(rains), quadrat: f.quadratAt(x, y)})
				rains = append(rains, rainAt(x, y, parents[s], p.world))
			}
		}
	}
	return f.fitAndAdopt(ctx, m)
}

// seedRain is the crop that is borne at each distance from a spot, as a part of all. The plot's opposite edges are taken as joined.
type seedRain struct {
	// rings has the crop in each ring around the spot, out to the farthest distance that the plot holds on every side.
	rings    [ringCount]float64
	farthest float64
}

// Rings widen with the square of their number, so the nearest are narrowest.
const ringCount = 64

func rainAt(x, y float64, parents []parent, world woodland.World) seedRain {
	rain, all := seedRain{farthest: min(world.Width, world.Height) / 2}, 0.
	for _, p := range parents {
		dx, dy := math.Abs(p.x-x), math.Abs(p.y-y)
		dx, dy = min(dx, math.Abs(world.Width-dx)), min(dy, math.Abs(world.Height-dy))
		if ring := int(ringCount * math.Sqrt(math.Sqrt(dx*dx+dy*dy)/rain.farthest)); ring < ringCount {
			rain.rings[ring] += p.crop
		}
		all += p.crop
	}
	for i := range rain.rings {
		rain.rings[i] /= all
	}
	return rain
}

// density returns the chance that a seed lands on the spot's square metre. Those that fly beyond the rings land anywhere.
func (r *seedRain) density(t *woodland.Traits, area float64) (sum float64) {
	inner, within := 0., 0.
	for i, crop := range r.rings {
		outer := r.farthest * float64((i+1)*(i+1)) / (ringCount * ringCount)
		next := t.SeedsWithin(outer)
		sum += crop * (next - within) / (math.Pi * (outer*outer - inner*inner))
		inner, within = outer, next
	}
	return sum + (1-within)/area
}

// fitFecundity has a run count the recruits that a trial fecundity gives, after all that befalls seeds and seedlings.
func (f *fitting) fitFecundity(ctx context.Context) error {
	const fewestSeeds, mostSpare = 10, 100
	crops := make([]float64, len(f.Species))
	for _, p := range f.plots {
		recruits := f.recruitsOn(p)
		for s, parents := range f.parentsOn(p) {
			f.Species[s].Recruits += len(recruits[s])
			for _, parent := range parents {
				crops[s] += parent.crop * p.Years
			}
		}
	}
	trial, seeds := f.config, make([]float64, len(crops))
	trial.Species = slices.Clone(trial.Species)
	for s, crop := range crops {
		if recruits := f.Species[s].Recruits; crop > 0 {
			trial.Species[s].Fecundity = float32(min(float64(fewestSeeds+recruits+min(2*recruits, mostSpare))/crop, fecundityParameters[0].high))
			seeds[s] = float64(trial.Species[s].Fecundity) * crop
		}
	}
	forecasts, err := f.forecast(ctx, trial)
	if err != nil {
		return err
	}
	entered, allEntered, allSeeds := make([]float64, len(crops)), 1., 1.
	for i, forecast := range forecasts {
		for _, plant := range forecast.Standing {
			if plant.IsRecruit && plant.DBH >= f.plots[i].Threshold {
				entered[plant.Species] += f.plots[i].Years / forecast.Years
			}
		}
	}
	for s := range crops {
		allEntered, allSeeds = allEntered+entered[s], allSeeds+seeds[s]
	}
	m := f.newModel(poisson, fecundityParameters, func(r *rules) func(int) float64 {
		return func(s int) float64 {
			success := (entered[s] + 1) / (seeds[s] + allSeeds/allEntered) // which is that of all species, where the run had few
			return float64(r.Fecundity) * crops[s] * success
		}
	})
	for s, crop := range crops {
		if recruits := float64(f.Species[s].Recruits); crop > 0 {
			m.data[s] = []datum{{subject: s, observed: recruits, variance: 1 + recruits/(entered[s]+1)}} // the run's count has its own luck
		}
	}
	return f.fitAndAdopt(ctx, m)
}

// noteSurges names the species that would double in under 15 years, since the censuses cannot show what will stop them.
func (f *fitting) noteSurges() {
	const rate, fewest = 0.05, 20
	var names []string
	years := float64(f.Run.Years.Observed) / float64(len(f.plots))
	for _, s := range f.Species {
		if s.Recruits >= fewest && float64(s.Recruits-s.Deaths) > rate*years*float64(s.Stems) {
			names = append(names, s.Name)
		}
	}
	if names != nil {
		f.Notes = append(f.Notes, fmt.Sprintf("the stems of %s rose by over %g%% a year, and a long run goes on with that until shade and crowding stop it", chart.List(names), 100*rate))
	}
}
