package fit

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/weald-sim/weald/engine/bulk"
)

// eachSpecies visits the species on all cores. A visit touches only its own, so their number changes no result.
func (e *estimate) eachSpecies(visit func(species int)) {
	bulk.AllCores.Split(len(e.species), 1, func(species, _ int) { visit(species) })
}

// settle fits a model from its start.
func (e *estimate) settle(ctx context.Context) error {
	return cmp.Or(e.optimise(ctx), e.refine(ctx), e.refine(ctx))
}

// refine fits again, with what the last fit has shown of the species.
func (e *estimate) refine(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	e.weighSpecies()
	e.fitSpreads()
	return e.optimise(ctx)
}

// weighSpecies counts a species' observations for less, as far as those in a quadrat err in the same direction.
func (e *estimate) weighSpecies() {
	const benefitOfDoubt = 10 // independent observations
	e.eachSpecies(func(s int) {
		alone, together := 0., map[int]float64{}
		for i, predicted := range e.predict(s, e.species[s].values) {
			_, score, precision := e.family(e.data[s][i], predicted)
			residual := score / math.Sqrt(precision)
			alone += residual * residual
			together[e.data[s][i].quadrat] += residual
		}
		clumped := 0.
		for _, quadrat := range slices.Sorted(maps.Keys(together)) {
			clumped += together[quadrat] * together[quadrat]
		}
		e.species[s].reweigh(min((alone+benefitOfDoubt)/(clumped+benefitOfDoubt), 1))
	})
}

func (s *speciesEstimate) reweigh(weight float64) {
	if s.information != nil {
		floats.Scale(weight/s.weight, s.gradient)
		s.information = scaled(s.information, weight/s.weight)
	}
	s.weight = weight
}

// fitSpreads estimates how much the species differ, by expectation and maximisation on each one's quadratic loss.
func (e *estimate) fitSpreads() {
	const rounds, trust = 25, 3 // the expected spread counts for that many species
	n := len(e.varying)
	for range rounds * min(n, 1) {
		sums, count := make([]float64, n), 0.
		for s, species := range e.species {
			if len(e.data[s]) == 0 {
				continue
			}
			covariance, _ := e.response(s)
			_, gradient := e.departure(species.values, e.pooled)
			floats.Add(gradient, pick(species.gradient, e.varying))
			var step mat.VecDense
			step.MulVec(covariance, mat.NewVecDense(n, gradient))
			for i, p := range e.varying {
				away := species.values[p] - step.AtVec(i) - e.pooled[p]
				sums[i] += away*away + covariance.At(i, i)
			}
			count++
		}
		for i, p := range e.varying {
			expected := e.parameters[p].spread
			e.spreads[i] = math.Sqrt((sums[i] + trust*expected*expected) / (count + trust))
		}
	}
}

// Value is a fitted value with its 95% interval.
type Value struct {
	Key      string  `json:"key"`
	Estimate float64 `json:"estimate"`
	Low      float64 `json:"low"`
	High     float64 `json:"high"`
}

// intervalsOf returns a species' values. Their doubt is its own, and that which the pooled values pass on to it.
func (e *estimate) intervalsOf(species int) []Value {
	const deviations = 1.96
	own, follows := e.response(species)
	var passedOn mat.Dense
	passedOn.Product(follows, inverse(e.curvature), follows.T())
	low, high := slices.Clone(e.species[species].values), slices.Clone(e.species[species].values)
	for i, p := range e.parameters {
		variance := passedOn.At(i, i) + p.blur*p.blur
		if k := slices.Index(e.varying, i); k >= 0 {
			variance += own.At(k, k)
		}
		low[i] -= deviations * math.Sqrt(variance)
		high[i] += deviations * math.Sqrt(variance)
	}
	low, high = e.offScale(species, low), e.offScale(species, high)
	values := make([]Value, len(e.parameters))
	for i, estimate := range e.valuesOf(species) {
		values[i] = Value{e.parameters[i].key, rounded(estimate), rounded(low[i]), rounded(high[i])}
	}
	return values
}

// rounded keeps four figures, which are more than any census tells.
func rounded(value float64) float64 {
	value, _ = strconv.ParseFloat(strconv.FormatFloat(value, 'g', 4, 64), 64) // it reads all that it writes
	return value
}
