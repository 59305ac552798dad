// Package fixed sums in fixed point, so that the order of the terms cannot matter.
//
// A term is rounded to a whole number of quanta, ties to even, and must be
// below 2⁴⁴ quanta. The sum has 76 bits, which two billion terms cannot overflow.
package fixed

import "math"

const (
	// DefaultQuantum is the exponent of two of the quantum of a float32 sum without a tag.
	DefaultQuantum = -24
	// LimbBits is the width of a Sum's two lower limbs.
	LimbBits = 22
	// SettleEvery is how many terms a Sum takes before it has to be settled.
	SettleEvery = 510

	limbMask = 1<<LimbBits - 1
	// Adding lowShift quanta to a number leaves its whole quanta in the low bits
	// of the result; highShift does the same for its multiples of 2²² quanta.
	lowShift  = 3 << 22
	highShift = lowShift << LimbBits
)

// Sum is a sum in progress, held in 32-bit words so that rules can keep one in each lane.
type Sum struct {
	low, middle, high int32
	stray             uint32
}

// Add adds a term.
func (s *Sum) Add(term, quantum float32) {
	coarse := term + float32(highShift*quantum)
	fine := term + (float32((highShift+lowShift)*quantum) - coarse) // the difference is exact
	s.middle += int32(math.Float32bits(coarse))
	s.low += int32(math.Float32bits(fine))
	s.stray |= math.Float32bits(coarse) ^ math.Float32bits(highShift*quantum)
}

// Settle takes out the shifts of the terms added since it was last called, and carries.
func (s *Sum) Settle(terms int32, quantum float32) {
	s.Unshift(terms, quantum)
	s.Carry()
}

// Unshift is Settle without the carry.
func (s *Sum) Unshift(terms int32, quantum float32) {
	s.middle -= terms * int32(math.Float32bits(highShift*quantum))
	s.low -= terms * int32(math.Float32bits(lowShift*quantum))
}

// AddInt adds a term to a sum of whole numbers.
func (s *Sum) AddInt(term int32) {
	s.middle += term >> LimbBits
	s.low += term & limbMask
}

// Carry settles a sum of whole numbers.
func (s *Sum) Carry() {
	s.middle += s.low >> LimbBits
	s.high += s.middle >> LimbBits
	s.low &= limbMask
	s.middle &= limbMask
}

// Float returns a settled sum, and whether all of its terms were in range.
func (s Sum) Float(quantum float32) (sum float32, ok bool) {
	upper := float32(float32(s.high)*(1<<LimbBits)) + float32(s.middle)
	return (float32(upper*(1<<LimbBits)) + float32(s.low)) * quantum, s.stray>>23 == 0
}

// Int returns a settled sum of whole numbers, and whether it fits.
func (s Sum) Int() (sum int32, ok bool) {
	sum = s.middle<<LimbBits | s.low
	return sum, s.high == sum>>31 && s.middle == sum>>LimbBits&limbMask
}

// InRange reports whether a term can be added.
func InRange(term, quantum float32) bool {
	var s Sum
	s.Add(term, quantum)
	_, ok := s.Float(quantum)
	return ok
}

// Wide is a sum in progress on the host: Upper·2²² + Lower quanta.
type Wide struct{ Upper, Lower int64 }

// Split returns a whole number of quanta as a Wide.
func Split(quanta int64) Wide { return Wide{Upper: quanta >> LimbBits, Lower: quanta & limbMask} }

// Quanta rounds a term that is in range, given the number of quanta in 1.
func Quanta(term float32, perUnit float64) int64 {
	const shift = 3 << 51
	return int64(math.Float64bits(float64(term)*perUnit+shift) - math.Float64bits(shift))
}

// Settled returns the same sum in limbs.
func (w Wide) Settled() Sum {
	upper := w.Upper + w.Lower>>LimbBits
	return Sum{low: int32(w.Lower & limbMask), middle: int32(upper & limbMask), high: int32(upper >> LimbBits)}
}

// Rank maps a float32's or int32's bits to a positive word, such that the
// highest or lowest term has the largest rank. That leaves 0 for no term at
// all, at the price of the one int32 at the far end.
func Rank(bits uint32, float, lowest bool) (rank uint32, ok bool) {
	rank = bits ^ 1<<31
	if float {
		rank = bits ^ (uint32(int32(bits)>>31) | 1<<31)
	}
	if lowest {
		rank = ^rank
	}
	return rank, float && bits&0x7f800000 != 0x7f800000 || !float && rank != 0
}

// Unrank undoes Rank. No term at all gives 0.
func Unrank(rank uint32, float, lowest bool) (bits uint32) {
	if rank == 0 {
		return 0
	}
	if lowest {
		rank = ^rank
	}
	if float {
		return rank ^ (uint32(int32(^rank)>>31) | 1<<31)
	}
	return rank ^ 1<<31
}
