package kernels

import (
	"math"
	"math/rand/v2"
	"testing"
)

// These tests ask about places beyond the edges, and answer in 64 bits.

func modulo(value, lap int64) int64 { return (value%lap + lap) % lap }

// anywhere returns a step of either sign and any size that a move can reach.
func anywhere(rng *rand.Rand) int32 { return int32(rng.Int64N(2*furthest)-furthest) >> rng.IntN(8) }

func anySpace(rng *rand.Rand) (space Space, width, height float64) {
	width, height = float64(1+rng.IntN(1000)), float64(1+rng.IntN(1000))
	return NewSpace(width, height, rng.IntN(2) == 0), width, height
}

func TestWrapIsTheRemainder(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 1))
	for range 200_000 {
		lap := 1 + rng.Int64N(mostSteps>>rng.IntN(30))
		value := (rng.Int64N(2e6)-1e6)>>rng.IntN(21)*lap + [...]int64{-1, 0, lap / 2, rng.Int64N(lap)}[rng.IntN(4)]
		value = max(math.MinInt32, min(value, math.MaxInt32))
		if got := wrap(int32(value), int32(lap)); int64(got) != modulo(value, lap) || int64(wrap(int32(value), 0)) != value {
			t.Fatalf("%d in laps of %d is %d, and in none %d", value, lap, got, wrap(int32(value), 0))
		}
	}
}

func TestTheCellBeforeTheFirstIsBesideIt(t *testing.T) {
	for torus, want := range map[bool]float64{false: -1. / 6, true: 100 - 1./6} {
		space := NewSpace(100, 100, torus)
		centre := NewGrid(space, Raster{Width: 100, Height: 100, Columns: 300, Rows: 300}).Centre(-1, 0)
		if got := space.Metres(centre).X; math.Abs(float64(got)-want) > 1e-5 {
			t.Errorf("torus %t: it lies at %g, want %g", torus, got, want)
		}
	}
}

func TestCellsBeyondAnEdge(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	for range 5000 {
		space, width, height := anySpace(rng)
		columns := 1 + rng.Int64N(1<<rng.IntN(10))
		field := Field{NewGrid(space, Raster{Width: width, Height: height, Columns: int(columns), Rows: 1}), make([]float32, columns)}
		for i := range field.Cells {
			field.Cells[i] = float32(i)
		}
		standIn := func(column int64) float64 {
			if space.Torus() {
				column = modulo(column, columns)
			}
			return float64(max(0, min(column, columns-1)))
		}
		side := float64(space.Size().X) / float64(columns)

		column := (rng.Int64N(2e6) - 1e6) >> rng.IntN(21)
		centre, want := field.Centre(int32(column), -1), (float64(column)+0.5)*side
		switch {
		case space.Torus():
			want = (standIn(column) + 0.5) * side
		case math.Abs(want) > furthest:
			want = math.Copysign(1<<31, want)
		}
		if math.Abs(float64(centre.X)-want) > 1.25 || float64(field.At(centre)) != standIn(column) {
			t.Fatalf("%+v: of %d columns, %d lies at %d, want %f, and reads %g", space, columns, column, centre.X, want, field.At(centre))
		}

		p := Pos{anywhere(rng), anywhere(rng)}
		before := math.Floor(float64(p.X)/side - 0.5)
		first, second := standIn(int64(before)), standIn(int64(before)+1)
		smooth := first + (second-first)*(float64(p.X)/side-0.5-before)
		if at := standIn(int64(math.Floor(float64(p.X) / side))); float64(field.At(p)) != at || math.Abs(float64(field.Smooth(p))-smooth) > 1e-3 {
			t.Fatalf("%+v: of %d columns, %v reads %g and %g, want %g and %g", space, columns, p, field.At(p), field.Smooth(p), at, smooth)
		}
	}
}

func TestMovesAndOffsetsBeyondAnEdge(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 3))
	for range 50_000 {
		space, _, _ := anySpace(rng)
		size, scale := int64(space.Size().X), math.Pow10(int(space.Decimals()))
		from, to := Pos{X: anywhere(rng)}, Pos{X: anywhere(rng)}
		apart := int64(to.X) - int64(from.X)
		if space.Torus() {
			apart = modulo(apart+size/2, size) - size/2
		}
		d := space.Between(from, to)
		slack := 0.5 + 4e-7*math.Abs(float64(apart))
		if math.Abs(float64(d.X)*scale-float64(apart)) > slack {
			t.Fatalf("%+v: from %d to %d is %g m, want %d steps", space, from.X, to.X, d.X, apart)
		}

		moved := space.Move(from, d)
		miss := float64(moved.X) - float64(to.X)
		if space.Torus() {
			miss = math.Remainder(miss, float64(size))
		}
		tooFar := max(math.Abs(float64(apart)), math.Abs(float64(from.X)+float64(apart))) > furthest-1e3
		if !tooFar && (math.Abs(miss) > 2*slack || space.Torus() && !space.Contains(moved)) {
			t.Fatalf("%+v: %d moved by %g m is %d, want %d", space, from.X, d.X, moved.X, to.X)
		}
	}
}

func TestNoRunOfMovesComesRoundInAClosedWorld(t *testing.T) {
	space := NewSpace(100, 100, false)
	p := Pos{X: 1, Y: 1}
	for move := range 20 {
		if p = space.Move(p, Offset{X: 101, Y: -101}); p.X <= space.Size().X || p.Y >= 0 {
			t.Fatalf("move %d ends at %v", move, p)
		}
	}
	if back := space.Move(p, Offset{X: -150, Y: 150}); space.Contains(Pos{X: back.X}) || space.Contains(Pos{Y: back.Y}) {
		t.Errorf("150 m back from 2 km out is %v", back)
	}
}

func TestTilesBeyondAnEdge(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 4))
	for range 20_000 {
		space, _, _ := anySpace(rng)
		columns, rows := 1+rng.Int32N(40), 2+2*rng.Int32N(20)
		tiling, err := NewTiling(space, Neighbourhood(rng.IntN(3)), columns, rows)
		if err != nil {
			t.Fatal(err)
		}
		inside := func(value, size int32) int32 {
			if space.Torus() {
				return int32(modulo(int64(value), int64(size)))
			}
			return max(0, min(value, size))
		}
		p, q := Pos{anywhere(rng), anywhere(rng)}, Pos{anywhere(rng), anywhere(rng)}
		under := tiling.At(Pos{inside(p.X, space.Size().X), inside(p.Y, space.Size().Y)})
		if got := tiling.At(p); got != under || tiling.Steps(p, q) != tiling.Board().Steps(under, tiling.At(q)) {
			t.Fatalf("%+v: %v is on %v, want %v", tiling.Board(), p, got, under)
		}

		// On a board large enough to hold it, a tile is as far away as its nearest image.
		tile, large := Tile{rng.Int32N(200) - 100, rng.Int32N(200) - 100}, Board{Neighbourhood: tiling.Board().Neighbourhood, Columns: 4000, Rows: 4000}
		stepsTo := func(image Tile) int32 {
			return large.Steps(Tile{under.Column + 2000, under.Row + 2000}, Tile{image.Column + 2000, image.Row + 2000})
		}
		steps, standIn := stepsTo(tile), Tile{max(0, min(tile.Column, columns-1)), max(0, min(tile.Row, rows-1))}
		if space.Torus() {
			standIn = Tile{inside(tile.Column, columns), inside(tile.Row, rows)}
			for image := range int32(9) {
				steps = min(steps, stepsTo(Tile{standIn.Column + (image%3-1)*columns, standIn.Row + (image/3-1)*rows}))
			}
		}
		back := tiling.At(tiling.Centre(tile))
		if large.Neighbourhood == Hexagonal && (tile.Row-standIn.Row)%2 != 0 { // two tiles are then equally near
			back.Column = standIn.Column
		}
		if got := tiling.Board().Steps(under, tile); got != steps || back != standIn {
			t.Fatalf("%+v: %v is %d steps from %v, want %d, and its centre is on %v", tiling.Board(), tile, got, under, steps, back)
		}
	}
}
