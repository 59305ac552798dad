// Package fmath is float32 mathematics that gives the same bits on every back
// end and as plain Go on every processor.
//
// All of it is built from operations that IEEE 754 rounds exactly. Each product
// is wrapped in float32(), which keeps Go from fusing it with a sum.
package fmath

import "math"

// Sqrt returns the square root, correctly rounded.
func Sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }

// Floor returns the greatest whole number that is not above x.
func Floor(x float32) float32 { return float32(math.Floor(float64(x))) }

// Ceil returns the least whole number that is not below x.
func Ceil(x float32) float32 { return -Floor(-x) }

// Round returns the nearest whole number, and the higher of two that are equally near.
func Round(x float32) float32 {
	whole := Floor(x)
	if float32(x)-whole >= 0.5 {
		return whole + 1
	}
	return whole
}

// Abs returns x without its sign.
func Abs(x float32) float32 { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }

// Clamp returns the number from low to high that is nearest to x.
func Clamp(x, low, high float32) float32 { return max(low, min(x, high)) }

// Inf returns positive infinity.
func Inf() float32 { return math.Float32frombits(0x7f800000) }

func nan() float32 { return math.Float32frombits(0x7fc00000) }

// InvSqrt returns 1/√x to a relative error of 6e-7 for a positive, finite x,
// and NaN for zero or less. It needs neither a division nor a root, which are
// slow on GPUs and on many CPUs.
func InvSqrt(x float32) float32 {
	// A guess from the bits, then two Newton steps whose constants centre the
	// error. The first step's factor is folded into the second.
	const factor, centring = 0.703952253, 1 + 3.2e-7
	y := math.Float32frombits(0x5f1ffff9 - math.Float32bits(x)>>1)
	y = float32(y * (2.38924456 - float32(float32(x*y)*y)))
	y = float32(y * (1.5*factor*centring - float32(float32(x*y)*float32(y*(0.5*factor*factor*factor*centring)))))
	if x > 0 {
		return y
	}
	return nan()
}

// roundingShift, added to a number below 2²², leaves its nearest whole number in the low bits.
const roundingShift = 3 << 22

func nearest(x float32) (whole float32, bits int32) {
	shifted := x + roundingShift
	return shifted - roundingShift, int32(math.Float32bits(shifted) - math.Float32bits(roundingShift))
}

// horner is one step of evaluating a polynomial: constant + x·rest. The conversions keep Go from fusing it, even if constant is a product.
func horner(constant, x, rest float32) float32 { return float32(constant) + float32(x*rest) }
