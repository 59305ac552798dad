package fit

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// model is one equation with the data that it is fitted to.
type model struct {
	parameters []parameter
	family     family
	// data has each species' observations.
	data [][]datum
	// sizes has the diameter that each species' thickest stems reach.
	sizes []float64
	// predictor returns what predicts a species' observations, given a value for each parameter.
	predictor func(species int, values []float64) func(subject int) float64
}

// datum is one observation.
type datum struct {
	// subject is what the predictor knows it by.
	subject int
	// variance is that of a measurement about its prediction.
	observed, variance float64
	// quadrat groups the observations that may share what the model leaves out.
	quadrat int
}

// estimate is a model's fit, on the scales of its parameters. Each species' values are taken to be
// drawn about the pooled ones, so that a species with few data stays near those.
type estimate struct {
	model
	pooled []float64
	// varying lists the parameters that differ between species, and spreads has the standard deviation of each.
	varying []int
	spreads []float64
	species []speciesEstimate
	// curvature is that of the objective in the pooled values, when each species follows them.
	curvature *mat.SymDense
	// least is the objective's value.
	least float64
}

type speciesEstimate struct {
	// values has one for each parameter.
	values []float64
	// weight is the part of an independent observation that each of its own counts for.
	weight float64
	// gradient and information are those of its data's loss, at its values.
	gradient    []float64
	information *mat.SymDense
}

func newEstimate(m model) *estimate {
	e := &estimate{model: m, species: make([]speciesEstimate, len(m.data))}
	for i, p := range m.parameters {
		if e.pooled = append(e.pooled, p.onScale(p.usual)); p.spread > 0 {
			e.varying, e.spreads = append(e.varying, i), append(e.spreads, p.spread)
		}
	}
	for s := range e.species {
		e.species[s] = speciesEstimate{values: slices.Clone(e.pooled), weight: 1}
	}
	return e
}

// without returns a copy that lacks some subjects' data. Its search begins where this one's ended.
func (e *estimate) without(lacks func(subject int) bool) *estimate {
	next := *e
	next.species, next.data = slices.Clone(e.species), nil
	for _, data := range e.data {
		next.data = append(next.data, slices.DeleteFunc(slices.Clone(data), func(d datum) bool { return lacks(d.subject) }))
	}
	return &next
}

// valuesOf returns a species' values in their own units.
func (e *estimate) valuesOf(species int) []float64 {
	return e.offScale(species, e.species[species].values)
}

func (e *estimate) offScale(species int, scaled []float64) []float64 {
	values := make([]float64, len(scaled))
	for i, p := range e.parameters {
		if values[i] = p.offScale(scaled[i]); p.bySize {
			values[i] *= e.sizes[species]
		}
	}
	return values
}

func (e *estimate) predict(species int, scaled []float64) []float64 {
	predict, predicted := e.predictor(species, e.offScale(species, scaled)), make([]float64, len(e.data[species]))
	for i, d := range e.data[species] {
		predicted[i] = predict(d.subject)
	}
	return predicted
}

// loss is minus the logarithm of the likelihood of a species' data.
func (e *estimate) loss(species int, predicted []float64) (sum float64) {
	for i, d := range e.data[species] {
		loss, _, _ := e.family(d, predicted[i])
		sum += loss
	}
	return e.species[species].weight * sum
}

// differentiate returns the gradient of a species' loss in some parameters, and Fisher's information.
func (e *estimate) differentiate(species int, scaled, predicted []float64, parameters []int) ([]float64, *mat.SymDense) {
	const step = 1. / 256 // wide, since rules round to 32 bits
	changes := make([][]float64, len(parameters))
	for i, p := range parameters {
		moved := slices.Clone(scaled)
		moved[p] += step
		changes[i] = e.predict(species, moved)
	}
	n := len(parameters)
	gradient, information, slopes := make([]float64, n), make([]float64, n*n), make([]float64, n)
	for j, d := range e.data[species] {
		_, score, precision := e.family(d, predicted[j])
		for i := range slopes {
			slopes[i] = (changes[i][j] - predicted[j]) / step
		}
		for i, slope := range slopes {
			gradient[i] += score * slope
			for k := i; k < n; k++ {
				information[i*n+k] += precision * slope * slopes[k]
			}
		}
	}
	floats.Scale(e.species[species].weight, gradient)
	floats.Scale(e.species[species].weight, information)
	return gradient, mat.NewSymDense(n, information)
}

// departure returns the loss that a species has for lying off the pooled values, and its gradient in the varying ones.
func (e *estimate) departure(values, pooled []float64) (loss float64, gradient []float64) {
	for i, p := range e.varying {
		away := (values[p] - pooled[p]) / e.spreads[i]
		loss, gradient = loss+away*away/2, append(gradient, away/e.spreads[i])
	}
	return loss, gradient
}

// withSpreads adds to the information on the varying parameters what their spreads tell.
func (e *estimate) withSpreads(information *mat.SymDense) *mat.SymDense {
	for i, spread := range e.spreads {
		information.SetSym(i, i, information.At(i, i)+1/(spread*spread))
	}
	return information
}

// fitSpecies returns a species' best values for given pooled ones, and its loss there.
func (e *estimate) fitSpecies(ctx context.Context, species int, pooled []float64) (values []float64, loss float64) {
	values = e.following(species, pooled)
	place := func(varying []float64) {
		for i, p := range e.varying {
			values[p] = varying[i]
		}
	}
	var predicted []float64
	best, loss := minimise(ctx, pick(values, e.varying), objective{
		value: func(varying []float64) float64 {
			place(varying)
			predicted = e.predict(species, values)
			departure, _ := e.departure(values, pooled)
			return e.loss(species, predicted) + departure
		},
		derivatives: func() ([]float64, *mat.SymDense) {
			gradient, information := e.differentiate(species, values, predicted, e.varying)
			_, pull := e.departure(values, pooled)
			floats.Add(gradient, pull)
			return gradient, e.withSpreads(information)
		},
	})
	place(best)
	return values, loss
}

func pick(values []float64, indices []int) []float64 {
	picked := make([]float64, len(indices))
	for i, index := range indices {
		picked[i] = values[index]
	}
	return picked
}

// response returns the covariance of a species' varying values if the pooled ones were known, and how all of its values follow a change in those.
func (e *estimate) response(species int) (covariance *mat.SymDense, follows *mat.Dense) {
	information, n := e.species[species].information, len(e.parameters)
	follows = mat.NewDense(n, n, nil)
	for i := range n {
		follows.Set(i, i, 1)
	}
	if e.varying == nil || information == nil {
		return nil, follows
	}
	var own mat.SymDense
	own.SubsetSym(information, e.varying)
	covariance = inverse(e.withSpreads(&own))
	for i, p := range e.varying {
		for k, q := range e.varying {
			for column := range n {
				follows.Set(p, column, follows.At(p, column)-covariance.At(i, k)*information.At(q, column))
			}
		}
	}
	return covariance, follows
}

// following returns where a species' values are expected to go with the pooled ones.
func (e *estimate) following(species int, pooled []float64) []float64 {
	n := len(pooled)
	_, follows := e.response(species)
	values := mat.NewVecDense(n, nil)
	values.MulVec(follows, mat.NewVecDense(n, floats.SubTo(make([]float64, n), pooled, e.pooled)))
	floats.Add(values.RawVector().Data, e.species[species].values)
	return values.RawVector().Data
}

// optimise finds the pooled values, and for each trial of them, every species' own.
func (e *estimate) optimise(ctx context.Context) error {
	var pooled []float64
	values, losses := make([][]float64, len(e.species)), make([]float64, len(e.species))
	_, e.least = minimise(ctx, e.pooled, objective{
		value: func(trial []float64) float64 {
			pooled = slices.Clone(trial)
			e.eachSpecies(func(s int) { values[s], losses[s] = e.fitSpecies(ctx, s, pooled) })
			sum := 0.
			for i, p := range e.parameters {
				sum += p.surprise(pooled[i])
			}
			for _, loss := range losses {
				sum += loss
			}
			return sum
		},
		derivatives: func() ([]float64, *mat.SymDense) { return e.moveTo(pooled, values) },
	})
	if ctx.Err() == nil && (math.IsNaN(e.least) || math.IsInf(e.least, 0)) {
		return fmt.Errorf("the data leave %s without a likelihood", e.parameters[0].key)
	}
	return ctx.Err()
}

// moveTo takes new values, and returns the derivatives in the pooled ones when each species follows them.
func (e *estimate) moveTo(pooled []float64, values [][]float64) ([]float64, *mat.SymDense) {
	n := len(pooled)
	all := make([]int, n)
	gradient, curvature := make([]float64, n), mat.NewSymDense(n, nil)
	for i, p := range e.parameters {
		all[i], gradient[i] = i, (pooled[i]-p.onScale(p.usual))/(p.doubt*p.doubt)
		curvature.SetSym(i, i, 1/(p.doubt*p.doubt))
	}
	e.pooled, e.curvature = pooled, curvature
	e.eachSpecies(func(s int) {
		species := &e.species[s]
		species.values = values[s]
		species.gradient, species.information = e.differentiate(s, values[s], e.predict(s, values[s]), all)
	})
	for s, species := range e.species {
		_, follows := e.response(s)
		_, pull := e.departure(species.values, pooled)
		for i := range n {
			for k := range n {
				gradient[i] += follows.At(k, i) * species.gradient[k]
			}
			for k, p := range e.varying {
				if gradient[i] += follows.At(p, i) * pull[k]; p == i {
					gradient[i] -= pull[k]
				}
			}
		}
		var share mat.Dense
		share.Mul(species.information, follows)
		for i := range n {
			for k := i; k < n; k++ {
				curvature.SetSym(i, k, curvature.At(i, k)+share.At(i, k))
			}
		}
	}
	return gradient, curvature
}

// eachDatum visits the data in turn, with what the estimate predicts.
func (e *estimate) eachDatum(visit func(species int, d *datum, predicted float64)) {
	for s, data := range e.data {
		for i, predicted := range e.predict(s, e.species[s].values) {
			visit(s, &data[i], predicted)
		}
	}
}
