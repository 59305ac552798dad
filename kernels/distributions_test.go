package kernels

import (
	"fmt"
	"math"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/weald-sim/weald/kernels/fmath"
)

// fits compares draws from many rows with a distribution by chi-square, in bins of up to a standard deviation's quarter.
func fits(t *testing.T, name string, mean, variance float64, cumulative func(float64) float64, draw func(*Rand) float64) {
	t.Helper()
	const draws, fewest = 40_000, 8
	var edges, chances []float64
	below := 0.0
	for quarter := -60; quarter <= 60; quarter++ {
		edge := mean + float64(quarter)/4*math.Sqrt(variance)
		if edge <= 0 { // the rest go down towards zero, where a gamma of a small shape has most of its draws
			edge = mean * math.Pow(2, float64(quarter))
		}
		if upTo := cumulative(edge); min(upTo-below, 1-upTo)*draws >= fewest {
			edges, chances, below = append(edges, edge), append(chances, upTo-below), upTo
		}
	}
	edges, chances = append(edges, math.Inf(1)), append(chances, 1-below)
	counts := make([]float64, len(edges))
	for row := range uint64(draws) {
		x, bin := draw(new(NewRand(ID{7, 8}, NewID(row)))), 0
		for x > edges[bin] {
			bin++
		}
		counts[bin]++
	}
	statistic := 0.0
	for bin, count := range counts {
		expected := draws * chances[bin]
		statistic += (count - expected) * (count - expected) / expected
	}
	if len(counts) < 2 || !(distuv.ChiSquared{K: float64(len(counts) - 1)}.Survival(statistic) > 1e-4) {
		t.Errorf("%s: chi-square is %.1f in %d bins", name, statistic, len(counts))
	}
}

// orNormal lets the normal distribution stand in for a count's where they differ by far less than the draws can show, and gonum's sums are slow.
func orNormal(mean, variance float64, cumulative func(float64) float64) func(float64) float64 {
	if variance < 5e5 {
		return cumulative
	}
	return func(x float64) float64 {
		return distuv.Normal{Mu: mean, Sigma: math.Sqrt(variance)}.CDF(math.Floor(x) + 0.5)
	}
}

func TestGammaFollowsItsDistribution(t *testing.T) {
	for _, shape := range []float32{0.001, 0.05, 0.5, 0.999, 1, 1.001, 2.5, 7, 30, 1e3, 1e5, 1e7, 1e9} {
		mean := float64(shape)
		cumulative := distuv.Gamma{Alpha: mean, Beta: 1}.CDF
		if shape > 1e6 {
			cumulative = distuv.Normal{Mu: mean, Sigma: math.Sqrt(mean)}.CDF
		}
		fits(t, fmt.Sprint("shape ", shape), mean, mean, cumulative, func(r *Rand) float64 { return float64(r.Gamma(shape)) })
	}
}

func TestPoissonFollowsItsDistribution(t *testing.T) {
	for _, given := range []float32{0.001, 0.3, 1, 5, 23.9, 24, 24.1, 25, 40.5, 300, 1e4, 1e6, 3e7, 1e9} {
		mean := float64(given)
		fits(t, fmt.Sprint("mean ", mean), mean, mean, orNormal(mean, mean, distuv.Poisson{Lambda: mean}.CDF),
			func(r *Rand) float64 { return float64(r.Poisson(given)) })
	}
}

func TestBinomialFollowsItsDistribution(t *testing.T) {
	for _, c := range []struct {
		trials int32
		chance float32
	}{
		{1, 0.3}, {2, 0.5}, {10, 0.001}, {10, 0.999}, {48, 0.5}, {49, 0.5}, {100, 0.25}, {100, 0.75}, {1000, 0.03}, {1e5, 0.6},
		{1e7, 1e-8}, {1e7, 0.9999999}, {1e9, 2e-8}, {1e9, 1e-6}, {1e9, 0.3}, {math.MaxInt32, 0.5}, {math.MaxInt32, 0.99999},
	} {
		oracle := distuv.Binomial{N: float64(c.trials), P: float64(c.chance)}
		fits(t, fmt.Sprint(c), oracle.Mean(), oracle.Variance(), orNormal(oracle.Mean(), oracle.Variance(), oracle.CDF),
			func(r *Rand) float64 { return float64(r.Binomial(c.trials, c.chance)) })
	}
}

// Rounding a large count to a float32 would leave it a multiple of some power of two.
func TestLargeCountsAreAsOftenOddAsEven(t *testing.T) {
	const draws = 10_000
	r, poisson, binomial := NewRand(ID{9, 10}, ID{}), 0.0, 0.0
	for range draws {
		poisson, binomial = poisson+float64(r.Poisson(1e9)&1), binomial+float64(r.Binomial(2e9, 0.4)&1)
	}
	if max(math.Abs(poisson-draws/2), math.Abs(binomial-draws/2)) > 4*math.Sqrt(draws)/2 {
		t.Errorf("%g and %g of %d are odd", poisson, binomial, draws)
	}
}

func TestDistributionsAtTheirLimits(t *testing.T) {
	r, nan, inf := NewRand(ID{11, 12}, ID{}), float32(math.NaN()), fmath.Inf()
	for range 1000 {
		for i, c := range [][2]int32{
			{r.Poisson(0), 0}, {r.Poisson(1e-30), 0}, {r.Poisson(-1e-9), -1}, {r.Poisson(1.1e9), -1}, {r.Poisson(nan), -1}, {r.Poisson(inf), -1},
			{r.Binomial(0, 0.5), 0}, {r.Binomial(0, 1), 0}, {r.Binomial(7, 0), 0}, {r.Binomial(7, 1), 7}, {r.Binomial(math.MaxInt32, 1), math.MaxInt32},
			{r.Binomial(math.MaxInt32, 1e-30), 0}, {r.Binomial(-1, 0.5), -1}, {r.Binomial(7, 1.01), -1}, {r.Binomial(7, -0.01), -1}, {r.Binomial(7, nan), -1},
		} {
			if c[0] != c[1] {
				t.Fatalf("case %d gave %d, want %d", i, c[0], c[1])
			}
		}
		for _, shape := range []float32{0, -1, nan, inf} {
			if got := r.Gamma(shape); !math.IsNaN(float64(got)) {
				t.Fatalf("a shape of %g gave %g", shape, got)
			}
		}
		for _, shape := range []float32{1e-30, 1e20, 1e38, math.MaxFloat32} {
			if got := r.Gamma(shape); !(fmath.Abs(got-shape) <= max(1e-6*shape, 1e-30)) {
				t.Fatalf("a shape of %g gave %g", shape, got)
			}
		}
	}
}
