// Package prelude is the part of every kernel that the rule's author does not
// write. It is in the rule subset, and the generator inlines it, so each of
// these definitions serves all back ends.
package prelude

import "math"

// DivideUnsigned returns a/b and a%b for a positive b. Vector units have no
// integer division, so two float estimates, both a little low, close in on it.
func DivideUnsigned(a, b uint32) (quotient, remainder uint32) {
	inverse := (1 - 0x1p-20) / float32(b)
	remainder = a
	for range 2 {
		estimate := uint32(float32(remainder) * inverse)
		quotient += estimate
		remainder -= estimate * b
	}
	if remainder >= b {
		return quotient + 1, remainder - b
	}
	return quotient, remainder
}

// DivideSigned returns a/b and a%b as Go defines them, for a b other than 0.
func DivideSigned(a, b int32) (quotient, remainder int32) {
	whole, _ := DivideUnsigned(uint32(max(a, -a)), uint32(max(b, -b)))
	quotient = int32(whole)
	if a^b < 0 {
		quotient = -quotient
	}
	return quotient, a - quotient*b
}

// FloatFromUnsigned converts with a single rounding.
func FloatFromUnsigned(n uint32) float32 {
	return float32(float32(int32(n>>16))*0x1p16) + float32(int32(n&0xffff))
}

// truncate is the processor's own conversion, which agrees on all targets only where the result fits.
func truncate(x float32) int32 { return int32(x) }

// SignedFromFloat converts toward zero. Numbers out of range give the nearest
// that is in it, and NaN gives 0.
func SignedFromFloat(x float32) int32 {
	switch {
	case x >= 0x1p31:
		return math.MaxInt32
	case x >= -0x1p31:
		return truncate(x)
	case x < 0:
		return math.MinInt32
	}
	return 0
}

// UnsignedFromFloat converts as SignedFromFloat does.
func UnsignedFromFloat(x float32) uint32 {
	switch {
	case x >= 0x1p32:
		return math.MaxUint32
	case x >= 0x1p31:
		return uint32(truncate(x-0x1p31)) | 1<<31
	case x > 0:
		return uint32(truncate(x))
	}
	return 0
}

// Finite reports whether x is neither infinite nor NaN.
func Finite(x float32) bool { return math.Float32bits(x)&0x7f800000 != 0x7f800000 }

// SumFits and the functions like it report whether an operation on ints has a result that an int32 holds.
func SumFits(a, b int32) bool {
	if b >= 0 {
		return a <= math.MaxInt32-b
	}
	return a >= math.MinInt32-b
}

// DifferenceFits is as [SumFits].
func DifferenceFits(a, b int32) bool {
	if b >= 0 {
		return a >= math.MinInt32+b
	}
	return a <= math.MaxInt32+b
}

// ProductFits is as [SumFits]. A product that has wrapped round lies far from its estimate.
func ProductFits(a, b int32) bool {
	gap := float32(float32(a)*float32(b)) - float32(a*b)
	return -0x1p30 < gap && gap < 0x1p30
}

// QuotientFits is as [SumFits].
func QuotientFits(a, b int32) bool { return a != math.MinInt32 || b != -1 }

// ShiftFits is as [SumFits].
func ShiftFits(a int32, by uint32) bool { return a<<by>>by == a }

// WholeFits reports whether an int32 holds the whole part of x.
func WholeFits(x float32) bool { return x >= -0x1p31 && x < 0x1p31 }
