package kernels

import "math"

// wrap brings a value that is up to a million laps out into [0, lap). A lap of 0 leaves it as it is.
func wrap(value, lap int32) int32 {
	left := uint32(value - nearest(float32(float32(value)*(1/float32(lap))))*lap)
	return int32(min(left, left+uint32(lap))) // as a uint32, what is negative is large
}

func clamp(value, highest int32) int32 { return max(0, min(value, highest)) }

// nearest returns the whole number nearest to an x within ±2²², for far less than a conversion costs.
func nearest(x float32) int32 {
	const rounding = 3 << 22 // leaves it in a sum's low bits
	return int32(math.Float32bits(x+rounding) - math.Float32bits(rounding))
}

// wide is a 64-bit number for targets that have none.
type wide struct{ low, high uint32 }

func wideOf(bits uint64) wide { return wide{low: uint32(bits), high: uint32(bits >> 32)} }

func (w wide) plus(other wide) wide {
	sum := wide{low: w.low + other.low, high: w.high + other.high}
	if sum.low < other.low {
		sum.high++
	}
	return sum
}

func (w wide) negated() wide { return wide{low: ^w.low, high: ^w.high}.plus(wide{low: 1}) }

// times returns w·n / 2³², rounded down.
func (w wide) times(n uint32) wide {
	return wide{low: w.high * n, high: mulHigh(w.high, n)}.plus(wide{low: mulHigh(w.low, n)})
}
