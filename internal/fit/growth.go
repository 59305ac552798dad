package fit

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/weald-sim/weald/internal/census"
	"github.com/weald-sim/weald/models/woodland"
)

var (
	sizeParameters = []parameter{
		{key: "max_growth", high: 50, usual: 0.8, doubt: 1, spread: 0.5, blur: 0.05},
		{key: "growth_dbh", high: 5, usual: 0.5, doubt: 1, spread: 0.6, bySize: true, blur: 0.1},
		{key: "growth_breadth", low: 0.3, high: 20, usual: 2, doubt: 0.7, spread: 0.3, blur: 0.08},
	}
	growthParameters = append(slices.Clone(sizeParameters), []parameter{
		{key: "min_light", low: -1, high: 0.5, doubt: 0.3, spread: 0.15, blur: 0.04},
		{key: "light_response", low: 0.01, high: 100, usual: 5, doubt: 1, spread: 0.5, blur: 0.12},
		{key: "sensitivity", high: 100, usual: 0.2, doubt: 2, spread: 0.5, blur: 0.15},
		{key: "competition.alpha", high: 4, usual: 1.5, doubt: 1},
		{key: "competition.beta", high: 4, usual: 1, doubt: 1, blur: 0.15},
		{key: "competition.gamma", low: -2, high: 2, usual: -0.25, doubt: 1},
		{key: "competition.other_species", high: 10, usual: 0.7, doubt: 1},
	}...)
	// scatterParameters give the standard deviation of growth about its prediction.
	scatterParameters = []parameter{
		{key: "the least scatter", low: 0.005, high: 10, usual: 0.03, doubt: 2},
		{key: "scatter", high: 100, usual: 0.3, doubt: 2, spread: 0.3},
		{key: "the power of growth in scatter", high: 1.5, usual: 0.7, doubt: 1},
		{key: "the power of dbh in scatter", low: -1, high: 1, doubt: 1},
	}
	// radii are those of crowding that are tried, in metres.
	radii = []float32{3, 5, 8, 12, 18}
)

// fitGrowth first fits among the stems as they were mapped. That tells how they would stand
// at the end of each interval, and growth is then fitted again, with light and crowding that change from year to year.
func (f *fitting) fitGrowth(ctx context.Context) (err error) {
	if f.first, err = f.raiseStands(ctx, f.stemsAtStart); err != nil {
		return err
	}
	f.last = f.first
	f.growth = newEstimate(f.growthModel(growthParameters, func(r *rules) func(int) float64 { return f.grower(ctx, r) }))
	if err := cmp.Or(f.growth.optimise(ctx), f.fitScatter(ctx, f.growth)); err != nil {
		return err
	}
	if f.last, err = f.raiseStands(ctx, f.stemsAtEnd); err != nil {
		return err
	}
	if err := cmp.Or(f.growth.refine(ctx), f.chooseRadius(ctx), f.fitScatter(ctx, f.growth), f.growth.refine(ctx)); err != nil {
		return err
	}
	f.adopt(f.growth)
	for i, crowding := range f.first.crowding(ctx, f.config.Competition) {
		f.stems[i].plant = f.first.plants[i]
		f.stems[i].plant.Crowding = crowding
	}
	return cmp.Or(f.first.err, f.last.err)
}

// grower returns what grows a stem through its interval, and gives its mean centimetres a year.
// Its crowding moves evenly from the first stand's to the last's. Its light follows more slowly, as in a run.
func (f *fitting) grower(ctx context.Context, r *rules) func(stem int) float64 {
	const mostSteps = 10
	before, after := f.first.crowding(ctx, r.Competition), f.last.crowding(ctx, r.Competition)
	return func(i int) float64 {
		p, years := f.first.plants[i], f.stems[i].became.Years
		steps := float32(min(max(math.Round(years), 1), mostSteps))
		stride, start, light, change := float32(years)/steps, p.DBH, p.Light, f.last.plants[i].Light-p.Light
		var grown float32
		for step := float32(0); step < steps; step++ {
			p.DBH, p.Crowding = start+grown, before[i]+float32(step/steps*(after[i]-before[i]))
			p.Light += float32(min(stride/f.config.Light.Memory, 1) * (light + float32(step/steps*change) - p.Light))
			grown += float32(stride * r.Increment(p))
		}
		return float64(grown) / years
	}
}

func (f *fitting) stemsAtStart(p plot) (stems []woodland.Stem, members []int) {
	for i := p.first; i < p.end; i++ {
		stems, members = append(stems, f.stems[i].Stem), append(members, i)
	}
	return stems, members
}

// stemsAtEnd returns the survivors and the recruits. A survivor has grown as expected and not as
// measured, so that no error in its growth finds its way into its own light and crowding.
func (f *fitting) stemsAtEnd(p plot) (stems []woodland.Stem, members []int) {
	growers := make([]func(int) float64, len(f.Species))
	for s := range growers {
		growers[s] = f.growth.predictor(s, f.growth.valuesOf(s))
	}
	for i := p.first; i < p.end; i++ {
		s := f.stems[i]
		if s.became.Fate == census.Died || s.became.Fate == census.Felled {
			continue
		}
		t, before := &f.config.Species[s.Species].Traits, float32(s.DBH)
		if s.DBH += growers[s.Species](i) * s.became.Years; s.Height > 0 {
			s.Height += t.Height(float32(s.DBH)) - t.Height(before)
		}
		if s.CrownRadius > 0 {
			s.CrownRadius += t.CrownRadius(float32(s.DBH)) - t.CrownRadius(before)
		}
		stems, members = append(stems, s.Stem), append(members, i)
	}
	onPlot := woodland.Config{World: p.world, Species: f.config.Species}
	for species, rows := range f.recruitsOn(p) {
		for _, row := range rows {
			if recruit := (woodland.Stem{X: p.To.X[row], Y: p.To.Y[row], DBH: p.To.DBH[row], Species: species}); onPlot.CheckStem(recruit) == nil {
				stems = append(stems, recruit)
			}
		}
	}
	return stems, members
}

// growthModel begins with a scatter in proportion to each species' mean growth.
func (f *fitting) growthModel(parameters []parameter, predictor func(*rules) func(int) float64) model {
	const leastScatter = 0.05 // cm a year
	m := f.newModel(normal, parameters, predictor)
	sums := make([]float64, len(m.data))
	for _, s := range f.stems {
		if s.grown {
			sums[s.Species] += math.Abs(s.became.Growth)
		}
	}
	for i, s := range f.stems {
		if scatter := leastScatter + sums[s.Species]/float64(f.Species[s.Species].Grown); s.grown {
			m.data[s.Species] = append(m.data[s.Species], datum{subject: i, observed: s.became.Growth, variance: scatter * scatter, quadrat: s.quadrat})
		}
	}
	return m
}

// fitScatter gives each observation of growth the variance that the errors of its like show.
func (f *fitting) fitScatter(ctx context.Context, growth *estimate) error {
	const slowest, usualDBH = 1e-3, 10
	logGrowth, logSize := make([]float64, len(f.stems)), make([]float64, len(f.stems))
	m := model{parameters: scatterParameters, family: squaredNormal, data: make([][]datum, len(growth.data))}
	m.predictor = func(_ int, v []float64) func(int) float64 {
		return func(i int) float64 { return v[0]*v[0] + v[1]*v[1]*math.Exp(2*(v[2]*logGrowth[i]+v[3]*logSize[i])) }
	}
	growth.eachDatum(func(s int, d *datum, predicted float64) {
		logGrowth[d.subject], logSize[d.subject] = math.Log(max(predicted, slowest)), math.Log(f.stems[d.subject].DBH/usualDBH)
		m.data[s] = append(m.data[s], datum{subject: d.subject, observed: (d.observed - predicted) * (d.observed - predicted)})
	})
	e := newEstimate(m)
	for s := range e.species {
		e.species[s].weight = 0.25 // the errors' tails are longer than a normal's
	}
	if err := e.optimise(ctx); err != nil {
		return err
	}
	for s, data := range growth.data {
		for i, variance := range e.predict(s, e.species[s].values) {
			data[i].variance = variance / f.stems[data[i].subject].weight
		}
	}
	return nil
}

// chooseRadius tries wider radii for as long as each is clearly likelier, or else narrower ones.
// No search by slopes could find it, since crowding jumps as each neighbour comes within it.
func (f *fitting) chooseRadius(ctx context.Context) error {
	const clearly = 2 // in the logarithm of the likelihood
	if slices.Contains(f.Held, "competition.radius") {
		return nil
	}
	best := f.config.Competition.Radius
	wider := slices.DeleteFunc(slices.Clone(radii), func(r float32) bool { return r <= best })
	narrower := slices.DeleteFunc(slices.Clone(radii), func(r float32) bool { return r >= best })
	slices.Reverse(narrower)
	for _, way := range [][]float32{wider, narrower} {
		for _, radius := range way {
			f.config.Competition.Radius = radius
			trial := f.growth.without(func(int) bool { return false })
			if err := trial.optimise(ctx); err != nil {
				return err
			}
			if trial.least > f.growth.least-clearly {
				break
			}
			f.growth, best = trial, radius
		}
		if f.config.Competition.Radius = best; slices.Contains(wider, best) {
			break
		}
	}
	return nil
}
