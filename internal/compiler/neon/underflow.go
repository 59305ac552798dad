package neon

import (
	"math"

	"github.com/weald-sim/weald/internal/compiler/ir"
	"github.com/weald-sim/weald/internal/compiler/vector"
)

// multiply flushes as x86 does, after rounding. arm64 does so before, and so loses the products that lie just under
// the smallest normal number and round up to it. Twice the product shows those. No sum or quotient lies there.
func (t *neon) multiply(x, y value) value {
	product := t.do("fmul", x, y)
	// Nor does a square.
	if x == y || isSafeFactor(x) || isSafeFactor(y) {
		return product
	}
	halved := t.do("fmul", t.do("fmul", t.do("fadd", x, x), y), t.f.Float(0.5))
	return t.choose(t.do("facge", t.f.Float(0x1p-126), halved), halved, product)
}

// isSafeFactor reports whether no product with a value lies in that gap.
func isSafeFactor(v value) bool {
	if op, _ := vector.Fusable(v); op == ir.ToFloat {
		return true
	}
	bits, isConstant := vector.ConstantOf(v)
	factor := math.Abs(float64(math.Float32frombits(bits)))
	if !isConstant || factor >= 1 || factor == 0 {
		return isConstant
	}
	other := float32(0x1p-126 / factor)
	if float64(other)*factor >= 0x1p-126 {
		other = math.Nextafter32(other, 0)
	}
	return float64(other)*factor < 0x1p-126*(1-0x1p-25)
}

// addend drops the care from a product that is added to a constant which would swamp the difference.
func (t *neon) addend(v, other value) value {
	bits, isConstant := vector.ConstantOf(other)
	if op, factors := vector.Fusable(v); op == ir.FMul && isConstant && math.Abs(float64(math.Float32frombits(bits))) > 0x1p-100 {
		return t.do("fmul", factors...)
	}
	return v
}
