package fmath

import "math"

// ln 2 in two parts, the first so short that its product with an exponent is exact.
const (
	ln2High = 355.0 / 512
	ln2Low  = math.Ln2 - ln2High
)

// Exp returns e to the power x, to a relative error of 2e-7. Below -87.3 it returns 0.
func Exp(x float32) float32 {
	bounded := Clamp(x, -88, 89)
	twos, exponent := nearest(float32(bounded * math.Log2E))
	r := bounded - float32(twos*ln2High) - float32(twos*ln2Low)

	square := float32(r * r)
	tail := horner(horner(1./24, r, 1./120), square, horner(1./720, r, 1./5040))
	series := 1 + horner(r, square, horner(horner(1./2, r, 1./6), square, tail))

	if x < -87.3 {
		return 0
	}
	// 2¹²⁸ is no float32, so the power is applied in halves.
	half := exponent >> 1
	return float32(float32(series*twoTo(half)) * twoTo(exponent-half))
}

func twoTo(exponent int32) float32 { return math.Float32frombits(uint32(exponent+127) << 23) }

// Log returns the natural logarithm, to a relative error of 3e-7. It returns
// minus infinity for 0, and NaN below.
func Log(x float32) float32 {
	// x = 2^exponent · m, with m between √½ and √2; then ln m = 2 atanh((m-1)/(m+1)).
	exponent := int32(math.Float32bits(x)-math.Float32bits(math.Sqrt2/2)) >> 23
	m := math.Float32frombits(math.Float32bits(x) - uint32(exponent)<<23)
	s := (m - 1) / (m + 1)
	z := float32(s * s)
	series := horner(2./3, z, horner(2./5, z, horner(2./7, z, 2./9)))
	twos := float32(exponent)

	switch {
	case x > 0 && x <= math.MaxFloat32:
		return horner(horner(horner(s+s, float32(s*z), series), twos, ln2Low), twos, ln2High)
	case x == 0:
		return -Inf()
	case x > 0:
		return x
	}
	return nan()
}

// Pow returns x to the power y, for x ≥ 0, to a relative error of
// 3e-7·(1 + |y ln x|). Any x to the power 0, and 1 to any power, is 1.
func Pow(x, y float32) float32 {
	if y == 0 || x == 1 {
		return 1
	}
	return Exp(float32(y * Log(x)))
}
