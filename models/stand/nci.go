package stand

import (
	"context"
	"math"
	"slices"
	"sync/atomic"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/kernels/compete"
	"github.com/weald-sim/weald/kernels/fmath"
)

// Rivals works out Canham's index for the rows of a table.
type Rivals struct {
	compete.Circle
	// Exponents has those of each species, and Lambda a row for each with the effect on it of every other. If Lambda is nil, all are of species 0.
	Exponents []Exponents
	Lambda    []float32
	// LeastDBH is at most that of any row.
	LeastDBH float32
}

// Run makes the passes, and returns what reads a row's index. That has no meaning for a row that is OnSpot.
func (r Rivals) Run(ctx context.Context, world *engine.World, table *engine.Table[compete.Rival]) (index func(compete.Rival) float32, err error) {
	targets, unitsServe := r.targets()
	if unitsServe {
		if err := world.Run(ctx, compete.NCIInUnitsPass(table, table, r.Circle, targets, r.Lambda)); err != nil {
			return nil, err
		}
		if !anyOverflowed(world, table) {
			return func(row compete.Rival) float32 { return row.Units * targets[row.Species].Unit }, nil
		}
	}
	p, lambda := compete.Rivalry{Circle: r.Circle, Species: int32(len(targets))}, r.Lambda
	if lambda == nil {
		lambda = []float32{1}
	}
	return compete.Rival.Index, world.Run(ctx,
		compete.TakeExponentsPass(table, targets), compete.StrongestRivalPass(table, table, p, lambda), compete.NCIPass(table, table, p, lambda))
}

func anyOverflowed(world *engine.World, table *engine.Table[compete.Rival]) bool {
	const rowsPerTask = 1 << 15
	columns := table.Columns()
	units := engine.Read(columns, &columns.Of.Units)
	var overflowed atomic.Bool
	world.Threads().Split(columns.Len(), rowsPerTask, func(from, to int) {
		for i := from; i < to; i++ {
			if units.At(i) >= compete.MostUnits {
				overflowed.Store(true)
			}
		}
	})
	return overflowed.Load()
}

// targets gives each species the least term that it can meet as its unit. Those do not serve
// if one is far out of the ordinary, or if terms of opposite signs could hide one that is too large.
func (r Rivals) targets() (targets []compete.Target, unitsServe bool) {
	unitsServe = !slices.ContainsFunc(r.Lambda, func(lambda float32) bool { return lambda < 0 })
	for species, e := range r.Exponents {
		t, leastLambda := compete.Target{Alpha: float32(e.Alpha), Beta: float32(e.Beta)}, float32(1)
		if r.Lambda != nil {
			for _, lambda := range r.Lambda[species*len(r.Exponents):][:len(r.Exponents)] {
				if lambda > 0 {
					leastLambda = min(leastLambda, lambda)
				}
			}
		}
		least := leastLambda * fmath.Pow(r.LeastDBH, t.Alpha) / fmath.Pow(max(r.Radius, r.MinDistance), t.Beta)
		unitsServe = unitsServe && least > 1e-25 && least < 1e25
		// A power of two changes no digit of a term.
		_, exponent := math.Frexp(float64(least))
		t.Unit = float32(math.Ldexp(0.5, exponent))
		targets = append(targets, t)
	}
	return targets, unitsServe
}
