// Package scalar defines the float32 operations whose meaning Go leaves to the
// processor or that vector units do otherwise. Portable kernels call it, and
// the generator folds constants with it.
//
// Results too small to be normal numbers are zero, as they are on GPUs.
package scalar

import (
	"math"
	"math/bits"
)

// roundsToNormal is the least magnitude that rounds, in 24 bits, to the smallest normal float32.
const roundsToNormal = 0x1p-126 * (1 - 0x1p-25)

// Flush returns x, or +0 if it is -0 or subnormal.
func Flush(x float32) float32 {
	if math.Float32bits(x)&0x7f800000 == 0 {
		return 0
	}
	return x
}

// Narrow rounds a product or quotient of float32s that was formed in float64.
func Narrow(x float64) float32 {
	if math.Abs(x) < roundsToNormal {
		return 0
	}
	return float32(x)
}

// Pick returns yes or no, by a condition.
func Pick[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}

// Lesser returns b, unless a is less.
func Lesser(a, b float32) float32 { return Pick(a < b, a, b) }

// Greater returns b, unless a is greater.
func Greater(a, b float32) float32 { return Pick(a > b, a, b) }

// Precedes reports whether row a has a lower ID than row b. Only code from the first
// release's generator calls it, which must build for the engine to say that it is stale.
func Precedes(low, high []uint32, a, b uint32) bool {
	return high[a] < high[b] || high[a] == high[b] && low[a] < low[b]
}

// Sqrt returns the square root.
func Sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }

// Floor rounds down.
func Floor(x float32) float32 { return float32(math.Floor(float64(x))) }

// IsNumber reports whether x is not NaN.
func IsNumber(x float32) bool { return !math.IsNaN(float64(x)) }

// Bits returns those of a float.
func Bits(x float32) uint32 { return math.Float32bits(x) }

// Float returns the float that has the given bits.
func Float(bits uint32) float32 { return math.Float32frombits(bits) }

// Mask returns a word with all its bits set if a condition holds, and none otherwise.
func Mask(condition bool) uint32 { return Pick[uint32](condition, math.MaxUint32, 0) }

// Rotate turns a word to the left.
func Rotate(word uint32, by int) uint32 { return bits.RotateLeft32(word, by) }

// Multiply returns a*b. Only a product at the edge of underflow needs more than float32.
func Multiply(a, b float32) float32 {
	if product := float32(a * b); math.Float32bits(product)<<1 > 1<<24 {
		return product
	}
	return Narrow(float64(a) * float64(b))
}

// Divide returns a/b.
func Divide(a, b float32) float32 {
	if quotient := a / b; math.Float32bits(quotient)<<1 > 1<<24 {
		return quotient
	}
	return Narrow(float64(a) / float64(b))
}

// MulHigh returns the upper word of a product.
func MulHigh(a, b uint32) uint32 { return uint32(uint64(a) * uint64(b) >> 32) }
