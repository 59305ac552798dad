package files

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/bits"
	"strconv"
)

// Tables write a real number with a point even if it is whole, as 5.0. polars and DuckDB take a column's
// type from its first rows, and those of a plantation, or of a species that has yet to arrive, may all be whole.
//
// The digits are always those that strconv gives. Millions of rows have four or more numbers each, so the
// usual ones are worked out here, eight digits at a time.

// AppendMeasure appends a real number as summaries and the results for stems show it: to 7 digits unless it is whole, and NaN as nothing.
func AppendMeasure(text []byte, value float64) []byte { return appendMeasure(text, value, false) }

// appendMeasure gives a count no point.
func appendMeasure(text []byte, value float64, isCount bool) []byte {
	switch {
	case math.IsNaN(value):
		return text
	case isCount:
		return appendInt(text, int64(value))
	}
	return appendReal(text, value, 'g', 7, 64)
}

// appendReal takes the arguments of [strconv.AppendFloat].
func appendReal(text []byte, value float64, format byte, precision, size int) []byte {
	if value == math.Trunc(value) && math.Abs(value) < 1e15 {
		return append(strconv.AppendFloat(text, value, 'f', 0, 64), ".0"...)
	}
	start := len(text)
	text = strconv.AppendFloat(text, value, format, precision, size)
	if !bytes.ContainsAny(text[start:], ".eIN") {
		text = append(text, ".0"...)
	}
	return text
}

// appendFloat32 appends the fewest digits that are read back as the same value.
func appendFloat32(text []byte, value float32) []byte {
	const fractionBits, bias = 23, 127
	word := math.Float32bits(value)
	fraction := uint64(word & (1<<fractionBits - 1))
	size := math.Float32frombits(word &^ (1 << 31))
	switch {
	case word == 0:
		return append(text, "0.0"...)
	case !(size > 1e-4 && size < 1e6), fraction == 0 && size < 1.0/256:
		// These need an exponent, or have a nearer neighbour below than above.
		return appendReal(text, float64(value), 'g', -1, 32)
	case value < 0:
		text = append(text, '-')
	}
	// The value is significand / 2^shift. With this many decimals, from 1 to 10 units lie between it and its neighbour.
	significand, shift := fraction|1<<fractionBits, uint(bias+fractionBits-word>>fractionBits&0xff)&63
	decimals := shift*1233>>12 + 1
	scale := powersOfTen[decimals]
	exact := significand * scale
	units := (exact + (1<<shift/2 - 1) + exact>>shift&1) >> shift // a tie goes to the even one
	// So at most one multiple of ten is read back as the value. If there is one, it is shorter.
	if tens := (exact + scale/2) >> shift / 10 * 10; tens<<shift >= exact-scale/2 {
		units = tens
	}
	whole := significand >> shift
	return appendDecimals(appendWhole(text, whole), units-whole*scale, decimals)
}

// appendCoordinate appends a value that has no more than so many decimals.
func appendCoordinate(text []byte, value float64, decimals int) []byte {
	const mostUnits = 1e15 // a float64 keeps that many apart
	if decimals < 0 || decimals > 15 || !(math.Abs(value)*float64(powersOfTen[decimals]) < mostUnits) {
		return appendReal(text, value, 'f', -1, 64)
	}
	if math.Signbit(value) {
		text, value = append(text, '-'), -value
	}
	scale, whole := powersOfTen[decimals], uint64(int64(value))
	units := uint64(int64(float64(value*float64(int64(scale))) + 0.5))
	return appendDecimals(appendWhole(text, whole), units-whole*scale, uint(decimals))
}

func appendInt(text []byte, value int64) []byte {
	if value < 0 {
		return appendWhole(append(text, '-'), -uint64(value))
	}
	return appendWhole(text, uint64(value))
}

func appendWhole(text []byte, value uint64) []byte {
	if value >= 1e8 {
		return appendDigits(appendWhole(text, value/1e8), eightDigits(value%1e8), 8)
	}
	digits := eightDigits(value)
	zeros := bits.TrailingZeros64(digits|1<<56) / 8
	return appendDigits(text, digits>>(8*zeros&63), 8-zeros)
}

// appendDecimals appends a point and a number of decimals, up to 16, less the zeros that end them. One decimal always stays.
func appendDecimals(text []byte, units uint64, decimals uint) []byte {
	text = append(text, '.')
	if decimals <= 8 {
		units *= powersOfTen[8-decimals]
	} else {
		units *= powersOfTen[16-decimals]
		first, rest := units/1e8, units%1e8
		if units = first; rest != 0 {
			text, units = appendDigits(text, eightDigits(first), 8), rest
		}
	}
	digits := eightDigits(units)
	return appendDigits(text, digits, 8-bits.LeadingZeros64(digits|1)/8)
}

// appendDigits appends the first of what eightDigits gave.
func appendDigits(text []byte, digits uint64, count int) []byte {
	return binary.LittleEndian.AppendUint64(text, digits|'0'*0x0101010101010101)[:len(text)+count]
}

// eightDigits gives each digit of a number below 1e8 a byte, the first the lowest.
func eightDigits(value uint64) uint64 {
	high := uint32(value) / 1e4
	return uint64(fourDigits[high]) | uint64(fourDigits[uint32(value)-high*1e4])<<32
}

var fourDigits = func() (all [1e4]uint32) {
	for i := range uint32(len(all)) {
		all[i] = i/1000 | i/100%10<<8 | i/10%10<<16 | i%10<<24
	}
	return all
}()

var powersOfTen = [...]uint64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15}
