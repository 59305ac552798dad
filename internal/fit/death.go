package fit

import (
	"context"
	"math"
	"slices"

	"github.com/weald-sim/weald/internal/census"
	"github.com/weald-sim/weald/models/woodland"
)

var deathParameters = []parameter{
	{key: "mortality", high: 2, usual: 0.005, doubt: 1, spread: 0.7},
	{key: "small_mortality", high: 2, usual: 0.03, doubt: 1.5, spread: 0.7},
	{key: "small_dbh", high: 1, usual: 0.1, doubt: 1, spread: 0.5, bySize: true},
	{key: "stress_mortality", high: 1, usual: 0.1, doubt: 1.5, spread: 0.7},
	{key: "competition.stress_vigour", low: 0.001, high: 1, usual: 0.1, doubt: 1, blur: 0.2},
}

// lifespanParameter is fitted only to stems of known ages. Otherwise a few years' deaths among the young would make a species immortal.
var lifespanParameter = parameter{key: "lifespan", low: 1, high: 5000, usual: 300, doubt: 0.5, spread: 0.5}

// fitDeath takes each stem's light and crowding from the start of its interval, and its size and age from the middle.
func (f *fitting) fitDeath(ctx context.Context) error {
	parameters, plants := deathParameters, make([]woodland.Plant, len(f.stems))
	if f.Intervals[0].From.Ages != nil {
		parameters = append(slices.Clone(parameters), lifespanParameter)
	}
	m := f.newModel(bernoulli, parameters, func(r *rules) func(int) float64 {
		return func(i int) float64 {
			return 1 - math.Exp(f.stems[i].became.Years*math.Log(float64(r.Survival(plants[i], &r.Competition))))
		}
	})
	for i, s := range f.stems {
		p, t := s.plant, &f.config.Species[s.Species].Traits
		if s.Age == nil {
			p.Age = t.UsualAge(p.DBH)
		}
		passed := (s.became.Years + 1) / 2 // a year's deaths follow its growth
		p.DBH, p.Age = p.DBH+t.Increment(p)*float32(passed), p.Age+int32(math.Round(passed))
		plants[i] = p
		d := datum{subject: i, quadrat: s.quadrat, variance: 1 / s.weight}
		if s.became.Fate == census.Died {
			d.observed = 1
		}
		if s.became.Fate.IsNatural() {
			m.data[s.Species] = append(m.data[s.Species], d)
		}
	}
	return f.fitAndAdopt(ctx, m)
}
