package bulk

import (
	"math"
	"slices"
)

// Sum adds finite numbers exactly, so that their order makes no difference. It holds a sum of mantissas for each exponent.
type Sum [256]int64

// Add adds a number.
func (s *Sum) Add(value float32) {
	bits := math.Float32bits(value)
	exponent, mantissa := uint8(bits>>23), int64(bits&(1<<23-1)|1<<23)
	if exponent == 0 { // zero and the subnormal numbers have no leading 1
		exponent, mantissa = 1, mantissa-1<<23
	}
	s[exponent] += mantissa * (1 - 2*int64(bits>>31))
}

// Plus returns the sum of the numbers in both.
func (s Sum) Plus(other Sum) Sum {
	for exponent, mantissas := range &other {
		s[exponent] += mantissas
	}
	return s
}

// Value returns the sum, rounded.
func (s Sum) Value() (sum float64) {
	const bias = 127 + 23
	for exponent, mantissas := range slices.Backward(s[:]) { // so that large terms cancel before small ones are added
		sum += math.Ldexp(float64(mantissas), exponent-bias)
	}
	return sum
}
