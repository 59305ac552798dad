package kernels

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestTheStepIsThePowerOfTenThatFits(t *testing.T) {
	for _, c := range []struct {
		width float64
		steps int32
	}{{0.001, 1e6}, {1, 1e9}, {1.5, 1.5e8}, {1000, 1e9}, {1000.1, 1.0001e8}, {1e8, 1e9}} {
		if got := NewSpace(c.width, c.width/2, false).Size(); got != (Pos{c.steps, c.steps / 2}) {
			t.Errorf("%g m is %v steps", c.width, got)
		}
	}
}

func TestEdges(t *testing.T) {
	closed, torus := NewSpace(100, 50, false), NewSpace(100, 50, true)
	const metre = 1e7
	corner, nan := closed.Size(), float32(math.NaN())
	for i, ok := range []bool{
		closed.Contains(Pos{}), closed.Contains(corner), !closed.Contains(Pos{X: -1}), !closed.Contains(Pos{Y: corner.Y + 1}),
		!torus.Contains(Pos{X: corner.X}), torus.Contains(Pos{corner.X - 1, corner.Y - 1}),
		torus.Move(Pos{}, Offset{-1, 50}) == Pos{99 * metre, 0},
		torus.Move(Pos{X: corner.X - 1}, Offset{X: 1e-7}) == Pos{},
		closed.Move(Pos{}, Offset{-1, 50}) == Pos{-metre, corner.Y},
		closed.Move(Pos{}, Offset{X: 1e9}).X > corner.X, closed.Move(corner, Offset{X: -1e9}).X < 0,
		!torus.Contains(torus.Move(Pos{}, Offset{X: nan})),
		!closed.Contains(closed.Move(closed.Move(Pos{}, Offset{X: nan}), Offset{X: 1})),
		torus.Between(Pos{X: metre}, Pos{99 * metre, 25 * metre}) == Offset{-2, -25},
		closed.Between(Pos{X: metre}, Pos{99 * metre, 25 * metre}) == Offset{98, 25},
	} {
		if !ok {
			t.Errorf("case %d is false", i)
		}
	}
}

func TestMovesWrapAnyNumberOfLaps(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 20_000 {
		width := math.Pow(10, 7*rng.Float64()-2)
		space := NewSpace(width, width, true)
		size, scale := float64(space.Size().X), math.Pow10(int(space.Decimals()))
		from, by := rng.Int32N(space.Size().X), float32(width*rng.NormFloat64()*math.Pow(10, 9*rng.Float64()-6))
		to := space.Move(Pos{X: from}, Offset{X: by})
		miss := math.Remainder(float64(to.X)-float64(from)-float64(by)*scale, size)
		if !space.Contains(to) || math.Abs(miss) > 0.5+4e-7*math.Abs(float64(by))*scale {
			t.Fatalf("on a torus of %g m, %d moved by %g m is %d", width, from, by, to.X)
		}
	}
}

func TestPositionsAtBordersFallInTheRightCell(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	space := NewSpace(1000, 1000, false)
	for range 5000 {
		// Whole numbers of steps, so that the oracle is exact.
		columns, cell := 1+rng.Int64N(1<<rng.IntN(24)), 2+rng.Int64N(1<<rng.IntN(27))
		length, start := columns*cell+rng.Int64N(2)*rng.Int64N(columns), rng.Int64N(1e9)-5e8
		grid := NewGrid(space, Raster{Left: float64(start) / 1e6, Width: float64(length) / 1e6, Height: 1, Columns: int(columns), Rows: 1})
		column := rng.Int64N(3e9/(cell+1)) - 1e9/(cell+1)
		if length != columns*cell && columns > 1<<32/length {
			continue // a border may then lie nearer to a step than fixed point resolves
		}
		border := start + column*cell + int64(math.Ceil(float64(column*(length-columns*cell))/float64(columns)))
		if border <= math.MinInt32 || border > math.MaxInt32-cell {
			continue
		}
		at, _, _ := grid.Locate(Pos{X: int32(border)})
		before, _, _ := grid.Locate(Pos{X: int32(border - 1)})
		if int64(at) != column || int64(before) != column-1 {
			t.Fatalf("%d cells in %d steps from %d: step %d begins cell %d, but got %d after %d", columns, length, start, border, column, at, before)
		}
		centre := float64(start) + (float64(column)+0.5)*float64(length)/float64(columns)
		if got := grid.Centre(int32(column), 0).X; math.Abs(centre) < furthest && math.Abs(float64(got)-centre) > 1.25 {
			t.Fatalf("%d cells in %d steps from %d: the centre of %d is %d, want %f", columns, length, start, column, got, centre)
		}
	}
}

func TestFieldsWrapOnlyWhereTheySpanATorus(t *testing.T) {
	const metre = 1e8
	for _, c := range []struct {
		torus      bool
		width      float64
		x          int32
		at, smooth float32
	}{
		{false, 4, 0, 1, 1}, {false, 4, 2 * metre, 3, 2}, {false, 4, 4 * metre, 3, 3}, {false, 4, -metre, 1, 1}, {false, 4, math.MaxInt32, 3, 3},
		{true, 4, 0, 1, 2}, {true, 4, 3.5 * metre, 3, 2.5}, {true, 2, 0, 1, 1}, {true, 2, 3 * metre, 3, 3},
	} {
		field := Field{NewGrid(NewSpace(4, 4, c.torus), Raster{Width: c.width, Height: 4, Columns: 2, Rows: 1}), []float32{1, 3}}
		if at, smooth := field.At(Pos{X: c.x}), field.Smooth(Pos{X: c.x}); at != c.at || smooth != c.smooth {
			t.Errorf("%+v: got %g and %g", c, at, smooth)
		}
	}
}
