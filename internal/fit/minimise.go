package fit

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/optimize"
)

// objective is a function to minimise. Its derivatives are those at the place whose value was asked for last.
type objective struct {
	value       func(x []float64) float64
	derivatives func() (gradient []float64, curvature *mat.SymDense)
}

// minimise is Fisher's scoring: Newton's method with the expected curvature. It stops when a further step promises a negligible gain.
func minimise(ctx context.Context, start []float64, f objective) (best []float64, least float64) {
	const negligible, mostSteps, mostTrials, longestStep = 0.01, 40, 120, 1.5
	if len(start) == 0 {
		return nil, f.value(nil)
	}
	var (
		gradient  []float64
		curvature *mat.SymDense
		last      float64
		settled   bool
		failures  int
	)
	best, least = slices.Clone(start), math.NaN()
	problem := optimize.Problem{
		Func: func(x []float64) float64 {
			last, gradient = f.value(x), nil
			failures++
			return last
		},
		Grad: func(into, x []float64) {
			gradient, curvature = f.derivatives()
			best, least, failures = slices.Clone(x), last, 0
			step := mat.NewVecDense(len(x), nil)
			step.MulVec(inverse(curvature), mat.NewVecDense(len(x), gradient))
			settled = floats.Dot(step.RawVector().Data, gradient)/2 < negligible
			curvature = scaled(curvature, max(1, mat.Norm(step, math.Inf(1))/longestStep))
			copy(into, gradient)
		},
		Hess: func(into *mat.SymDense, _ []float64) { into.CopySym(curvature) },
		Status: func() (optimize.Status, error) {
			if gradient != nil && settled || failures > 6 {
				return optimize.MethodConverge, nil
			}
			return optimize.NotTerminated, ctx.Err()
		},
	}
	settings := &optimize.Settings{
		MajorIterations: mostSteps, FuncEvaluations: mostTrials, Converger: &optimize.FunctionConverge{Absolute: negligible, Iterations: 2},
	}
	// A search that rounding stops short of its goal has still found the best place.
	_, _ = optimize.Minimize(problem, start, settings, &optimize.Newton{Linesearcher: &optimize.Backtracking{ContractionFactor: 0.3}})
	return best, least
}

func scaled(a *mat.SymDense, factor float64) *mat.SymDense {
	var result mat.SymDense
	result.ScaleSym(factor, a)
	return &result
}

// inverse adds to the diagonal what it takes, if rounding has left a matrix short of positive.
func inverse(a *mat.SymDense) *mat.SymDense {
	var factors mat.Cholesky
	n, result := a.SymmetricDim(), new(mat.SymDense)
	for extra := 1e-12; !factors.Factorize(a); extra *= 100 {
		if extra > 1 {
			return mat.NewSymDense(n, slices.Repeat([]float64{math.NaN()}, n*n))
		}
		for i := range n {
			a.SetSym(i, i, a.At(i, i)+extra*mat.Trace(a))
		}
	}
	_ = factors.InverseTo(result) // it only warns of a poor condition
	return result
}
