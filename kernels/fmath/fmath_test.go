package fmath_test

import (
	"flag"
	"math"
	"math/rand/v2"
	"testing"

	. "github.com/weald-sim/weald/kernels/fmath"
)

var stride = flag.Uint64("stride", 4099, "test every so-manieth float32; 1 tests them all")

// floats yields normal numbers of both signs, evenly by their bits.
func floats(yield func(float32) bool) {
	for bits := uint64(1 << 23); bits < 0x7f800000; bits += *stride {
		if x := math.Float32frombits(uint32(bits)); !yield(x) || !yield(-x) {
			return
		}
	}
}

func relative(got float32, want float64) float64 {
	if float64(got) == want {
		return 0
	}
	return math.Abs(float64(got)/want - 1)
}

func absolute(got float32, want float64) float64 { return math.Abs(float64(got) - want) }

func TestStatedErrorBounds(t *testing.T) {
	const most = math.MaxFloat32
	for _, c := range []struct {
		name      string
		f         func(float32) float32
		exact     func(float64) float64
		low, high float32
		err       func(float32, float64) float64
		bound     float64
	}{
		{"Exp", Exp, math.Exp, -87.3, 88.72, relative, 2e-7},
		{"Log", Log, math.Log, 0, most, relative, 3e-7},
		{"Exp2", Exp2, math.Exp2, -126, 127.99999, relative, 2e-7},
		{"RoughLog2", RoughLog2, math.Log2, 0x1p-126, most, absolute, 1e-3},
		{"Log2", Log2, func(x float64) float64 { return math.Log(x) / math.Ln2 }, 0, most, relative, 3e-7},
		{"Log10", Log10, func(x float64) float64 { return math.Log(x) / math.Ln10 }, 0, most, relative, 4e-7},
		{"Cbrt", Cbrt, math.Cbrt, -most, most, relative, 2e-7},
		{"Tanh", Tanh, math.Tanh, -most, most, relative, 3e-7},
		{"Tan", Tan, math.Tan, -2 * math.Pi, 2 * math.Pi, relative, 4e-7},
		{"InvSqrt", InvSqrt, func(x float64) float64 { return 1 / math.Sqrt(x) }, 0, most, relative, 6e-7},
		{"Sin", Sin, math.Sin, -1e4, 1e4, absolute, 2e-7},
		{"Cos", Cos, math.Cos, -1e4, 1e4, absolute, 2e-7},
		{"Atan", Atan, math.Atan, -most, most, relative, 4e-7},
		{"Asin", Asin, math.Asin, -1, 1, relative, 5e-7},
		{"Acos", Acos, math.Acos, -1, 1, relative, 5e-7},
		{"Ceil", Ceil, math.Ceil, -most, most, absolute, 0},
		{"Round", Round, func(x float64) float64 { return math.Floor(x + 0.5) }, -most, most, absolute, 0},
		{"Abs", Abs, math.Abs, -most, most, absolute, 0},
	} {
		t.Run(c.name, func(t *testing.T) {
			worst, at := 0.0, float32(0)
			for x := range floats {
				if x < c.low || x > c.high {
					continue
				}
				if err := c.err(c.f(x), c.exact(float64(x))); err > worst || math.IsNaN(err) {
					worst, at = err, x
				}
			}
			if t.Logf("worst error %.3g, at %g", worst, at); !(worst <= c.bound) {
				t.Errorf("the stated bound is %g", c.bound)
			}
		})
	}
}

func TestStatedErrorBoundsOfTwoArguments(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	var worstPow, worstAtan2 float64
	for x := range floats {
		y := float32(max(-math.MaxFloat32, min(float64(x)*math.Tan(math.Pi*rng.Float64()), math.MaxFloat32)))
		if Abs(y) >= 0x1p-126 {
			worstAtan2 = max(worstAtan2, relative(Atan2(y, x), math.Atan2(float64(y), float64(x))))
		}
		if x > 0 && x != 1 {
			power := float32(87 * math.Pow(2*rng.Float64()-1, 5) / math.Log(float64(x)))
			exponent := float64(power) * math.Log(float64(x))
			worstPow = max(worstPow, relative(Pow(x, power), math.Exp(exponent))/(1+math.Abs(exponent)))
		}
	}
	if t.Logf("worst errors: Pow %.3g, Atan2 %.3g", worstPow, worstAtan2); !(worstPow <= 3e-7 && worstAtan2 <= 4e-7) {
		t.Error("the stated bounds are 3e-7 and 4e-7")
	}
}

func TestSpecialValues(t *testing.T) {
	inf, nan := Inf(), float32(math.NaN())
	for i, c := range [][2]float32{
		{Exp(0), 1}, {Exp(-87.4), 0}, {Exp(-inf), 0}, {Exp(88.73), inf}, {Exp(inf), inf}, {Exp(nan), nan},
		{Log(1), 0}, {Log(0), -inf}, {Log(-1), nan}, {Log(inf), inf}, {Log(nan), nan},
		{Pow(0, 0), 1}, {Pow(1, nan), 1}, {Pow(0, 2), 0}, {Pow(0, -2), inf}, {Pow(-1, 2), nan}, {Pow(2, inf), inf}, {Pow(0.5, inf), 0},
		{Exp2(10), 1024}, {Exp2(-126), 0x1p-126}, {Exp2(-126.01), 0}, {Exp2(128), inf}, {Log2(1024), 10}, {Log2(0), -inf}, {Pow(2, 10), 1024},
		{Log10(1), 0}, {Log10(0), -inf}, {Cbrt(0), 0}, {Cbrt(-27), -3}, {Cbrt(-inf), -inf}, {Cbrt(nan), nan},
		{Tanh(0), 0}, {Tanh(-inf), -1}, {Tanh(50), 1}, {Tanh(nan), nan}, {Tan(0), 0}, {Tan(inf), nan},
		{InvSqrt(0), nan}, {InvSqrt(-1), nan}, {InvSqrt(nan), nan}, {Sqrt(-1), nan},
		{Sin(0), 0}, {Cos(0), 1}, {Sin(10_001), nan}, {Cos(-inf), nan}, {Sin(nan), nan},
		{Atan(inf), math.Pi / 2}, {Atan(nan), nan}, {Atan2(0, 0), 0}, {Atan2(0, -1), math.Pi}, {Atan2(-1, 0), -math.Pi / 2}, {Atan2(0, nan), nan},
		{Asin(1), math.Pi / 2}, {Asin(1.1), nan}, {Acos(1), 0}, {Acos(-1), math.Pi}, {Acos(-1.1), nan},
		{Round(-0.5), 0}, {Round(2.5), 3}, {Round(0.49999997), 0}, {Round(inf), inf},
		{Clamp(5, 1, 2), 2}, {Clamp(-inf, 1, 2), 1}, {Clamp(nan, 1, 2), nan},
	} {
		if got, want := float64(c[0]), float64(c[1]); got != want && !(math.IsNaN(got) && math.IsNaN(want)) {
			t.Errorf("case %d: got %g, want %g", i, got, want)
		}
	}
}
