package prelude

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestDivisionAndConversionAgreeWithGo(t *testing.T) {
	check := func(a, b uint32) {
		if got := FloatFromUnsigned(a); got != float32(float64(a)) {
			t.Fatalf("%d became %g", a, got)
		}
		if b == 0 {
			return
		}
		if q, r := DivideUnsigned(a, b); q != a/b || r != a%b {
			t.Fatalf("%d / %d gave %d and %d", a, b, q, r)
		}
		if q, r := DivideSigned(int32(a), int32(b)); q != int32(a)/int32(b) || r != int32(a)%int32(b) {
			t.Fatalf("%d / %d gave %d and %d", int32(a), int32(b), q, r)
		}
	}
	var edges []uint32
	for shift := range 33 {
		for near := range uint32(5) {
			edges = append(edges, 1<<shift+near-2, -(1<<shift + near - 2))
		}
	}
	for _, a := range edges {
		for _, b := range edges {
			check(a, b)
		}
	}
	rng := rand.New(rand.NewPCG(1, 1))
	for range 500_000 {
		a, b := rng.Uint32()>>rng.IntN(8), max(1, rng.Uint32()>>rng.IntN(32))
		check(a, b)
		check(a/b*b, b)
		check(a/b*b-1, b)
	}
}

func TestFloatsSaturateAndNaNGivesZero(t *testing.T) {
	for _, c := range []struct {
		x        float64
		signed   int32
		unsigned uint32
	}{
		{0, 0, 0}, {0.99, 0, 0}, {-0.99, 0, 0}, {-1.5, -1, 0}, {1<<31 - 128, 1<<31 - 128, 1<<31 - 128}, {1 << 31, math.MaxInt32, 1 << 31},
		{1<<32 - 256, math.MaxInt32, 1<<32 - 256}, {1 << 32, math.MaxInt32, math.MaxUint32}, {-1 << 31, math.MinInt32, 0}, {-3e9, math.MinInt32, 0},
		{math.Inf(1), math.MaxInt32, math.MaxUint32}, {math.Inf(-1), math.MinInt32, 0}, {math.NaN(), 0, 0},
	} {
		if signed, unsigned := SignedFromFloat(float32(c.x)), UnsignedFromFloat(float32(c.x)); signed != c.signed || unsigned != c.unsigned {
			t.Errorf("%g became %d and %d", c.x, signed, unsigned)
		}
	}
}
