package fmath

import "math"

// π/2 in three parts, the first two so short that their products with a count of quarter turns are exact.
const (
	quarterHigh   = 201.0 / 128
	quarterMiddle = 2029.0 / (1 << 22)
	quarterLow    = math.Pi/2 - quarterHigh - quarterMiddle
)

// Sincos returns the sine and cosine of x radians, to an absolute error of 2e-7.
// Beyond ±10,000 both are NaN.
func Sincos(x float32) (sin, cos float32) {
	turns, quarter := nearest(float32(x * (2 / math.Pi)))
	r := x - float32(turns*quarterHigh) - float32(turns*quarterMiddle) - float32(turns*quarterLow)
	if !(Abs(x) <= 1e4) {
		r = nan()
	}
	z := float32(r * r)
	sin = horner(r, float32(r*z), horner(-1./6, z, horner(1./120, z, horner(-1./5040, z, 1./362880))))
	cos = horner(1, z, horner(-1./2, z, horner(1./24, z, horner(-1./720, z, 1./40320))))
	if quarter&1 != 0 {
		sin, cos = cos, -sin
	}
	if quarter&2 != 0 {
		sin, cos = -sin, -cos
	}
	return sin, cos
}

// Sin returns the sine, as [Sincos] does.
func Sin(x float32) float32 {
	sin, _ := Sincos(x)
	return sin
}

// Cos returns the cosine, as [Sincos] does.
func Cos(x float32) float32 {
	_, cos := Sincos(x)
	return cos
}

// Tan returns the tangent, to a relative error of 4e-7 within a full turn of 0, and beyond that as [Sincos] allows.
func Tan(x float32) float32 {
	sin, cos := Sincos(x)
	return sin / cos
}

// Atan returns the arctangent, to a relative error of 4e-7.
func Atan(x float32) float32 { return Atan2(x, 1) }

// Atan2 returns the angle of the point (x, y), in (-π, π], to a relative error
// of 4e-7. The angle of the origin is 0.
func Atan2(y, x float32) float32 {
	// Turn the point by eighths of a circle until it is within π/8 of the x axis.
	const tanEighth = math.Sqrt2 - 1
	// Sums and differences of the sides must neither overflow nor be flushed to zero.
	scale := float32(0.5)
	if max(Abs(x), Abs(y)) < 1e30 {
		scale = 1 << 24
	}
	rise, run := float32(Abs(y)*scale), float32(Abs(x)*scale)
	var angle float32
	switch {
	case rise == 0 && run == 0:
		run = 1
	case float32(rise*tanEighth) > run:
		angle, rise, run = math.Pi/2, -run, rise
	case rise > float32(run*tanEighth):
		angle, rise, run = math.Pi/4, rise-run, rise+run
	}
	t := rise / run
	z := float32(t * t)
	// The polynomial is fitted at Chebyshev's nodes.
	tail := horner(-0.142639464, z, horner(0.107436316, z, -0.0645159723))
	angle += horner(t, float32(t*z), horner(-0.333333318, z, horner(0.199995402, z, tail)))
	if x < 0 {
		angle = math.Pi - angle
	}
	if y < 0 {
		return -angle
	}
	return angle
}

// Asin returns the arcsine, to a relative error of 5e-7.
func Asin(x float32) float32 { return Atan2(x, Sqrt((1-x)*(1+x))) }

// Acos returns the arccosine, to a relative error of 5e-7.
func Acos(x float32) float32 {
	// acos(a) / sqrt(1-a) is smooth on [0, 1]. The polynomial is fitted to it at Chebyshev's nodes.
	a := Abs(x)
	tail := horner(0.0307221224, a, horner(-0.0168410524, a, horner(0.00649152143, a, -0.00121173777)))
	angle := float32(Sqrt(1-a) * horner(math.Pi/2, a, horner(-0.214598156, a, horner(0.0889688532, a, horner(-0.0501143031, a, tail)))))
	if x < 0 {
		return math.Pi - angle
	}
	return angle
}
