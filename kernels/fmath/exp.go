package fmath

import "math"

// ln 2 in two parts, the first so short that its product with an exponent is exact.
const (
	ln2High = 355.0 / 512
	ln2Low  = math.Ln2 - ln2High
)

// The polynomials here have the least degree that keeps within the stated error, and are fitted for the least worst error.

// Exp returns e to the power x, to a relative error of 2e-7. Below -87.3 it returns 0.
func Exp(x float32) float32 {
	shifted := float32(x*math.Log2E) + roundingShift
	twos := shifted - roundingShift
	r := x - float32(twos*ln2High) - float32(twos*ln2Low)
	return scaled(series(r, 1), shifted, x, -87.3, 88.72283)
}

// Exp2 returns 2 to the power x, to a relative error of 2e-7. Below -126 it returns 0. It is cheaper than [Exp].
func Exp2(x float32) float32 {
	shifted := x + roundingShift
	return scaled(series(x-(shifted-roundingShift), math.Ln2), shifted, x, -126, 127.99999)
}

// series returns e to the power r·unit, which is at most half of ln 2.
func series(r, unit float32) float32 {
	square := float32(unit * unit)
	return horner(1, r, horner(0.999999707*unit, r, horner(0.499991493*square, r,
		horner(0.166676363*square*unit, r, horner(0.0418979601*square*square, r, 0.00829031983*square*square*unit)))))
}

// scaled multiplies by the power of two that lies in the low bits of shifted, unless x is out of range.
func scaled(series, shifted, x, lowest, highest float32) float32 {
	power := math.Float32frombits(math.Float32bits(series) + math.Float32bits(shifted)<<23)
	if x < lowest {
		power = 0
	}
	if !(x <= highest) {
		power = x + Inf()
	}
	return power
}

// Log returns the natural logarithm, to a relative error of 3e-7. It returns
// minus infinity for 0, and NaN below.
func Log(x float32) float32 {
	twos, s := reduced(x)
	z := float32(s * s)
	return horner(horner(s+s, float32(s*z), horner(0.666667761, z, horner(0.399775684, z, 0.298711025))), twos, math.Ln2)
}

// Log2 returns the logarithm to base two, to a relative error of 3e-7. It is cheaper than [Log].
func Log2(x float32) float32 {
	twos, s := reduced(x)
	z := float32(s * s)
	return horner(twos, s, horner(2*math.Log2E, z, horner(0.666667761*math.Log2E, z, horner(0.399775684*math.Log2E, z, 0.298711025*math.Log2E))))
}

// RoughLog2 is within 0.001 of [Log2] for a positive, finite number, and exact at powers of two. It takes a third of the work.
func RoughLog2(x float32) float32 {
	const one = 0x3f800000
	above := math.Float32bits(x) - one
	part := math.Float32frombits(above&(1<<23-1)+one) - 1
	bulge := float32(float32(part*(1-part)) * (0.4228 - float32(0.1591*part)))
	return float32(float32(int32(above))*(1./(1<<23))) + bulge
}

// reduced splits x into 2^twos · m, with m between √½ and √2. Then ln m = 2 atanh s, where s = (m-1)/(m+1).
// If x has no finite logarithm, twos stands for it.
func reduced(x float32) (twos, s float32) {
	lowest := math.Float32bits(math.Sqrt2 / 2)
	above := math.Float32bits(x) - lowest
	m := math.Float32frombits(above&(1<<23-1) + lowest)
	if twos = float32(int32(above) >> 23); !(x <= math.MaxFloat32) {
		twos = x
	}
	if x == 0 {
		twos = -Inf()
	}
	if x < 0 {
		twos = nan()
	}
	return twos, (m - 1) / (m + 1)
}

// Log10 returns the logarithm to base ten, to a relative error of 4e-7.
func Log10(x float32) float32 { return float32(Log(x) * (1 / math.Ln10)) }

// Pow returns x to the power y, for x ≥ 0, to a relative error of
// 3e-7·(1 + |y ln x|). Any x to the power 0, and 1 to any power, is 1.
func Pow(x, y float32) float32 {
	power := Exp2(float32(y * Log2(x)))
	if y == 0 || x == 1 {
		power = 1
	}
	return power
}

// Cbrt returns the cube root, to a relative error of 2e-7.
func Cbrt(x float32) float32 {
	size := Abs(x)
	if size == 0 || size > math.MaxFloat32 {
		return x
	}
	root := Exp(float32(Log(size) * (1. / 3)))
	root += float32((size/float32(root*root) - root) * (1. / 3)) // a step of Newton's method
	if x < 0 {
		return -root
	}
	return root
}

// Tanh returns the hyperbolic tangent, to a relative error of 3e-7.
func Tanh(x float32) float32 {
	if Abs(x) < 0.625 {
		z := float32(x * x)
		return horner(x, float32(x*z), horner(-0.333332819, z, horner(0.133314424, z, horner(-0.0537397304, z, horner(0.0206391365, z, -0.00570503975)))))
	}
	size := 1 - 2/(Exp(float32(2*Abs(x)))+1)
	if x < 0 {
		return -size
	}
	return size
}
