package neon

import (
	"fmt"
	"math"
	"unsafe"

	"github.com/weald-sim/weald/internal/compiler/ir"
	"github.com/weald-sim/weald/internal/compiler/regalloc"
	"github.com/weald-sim/weald/internal/compiler/vector"
	"github.com/weald-sim/weald/kernels/contract"
)

// multiply flushes as x86 does, after rounding. arm64 does so before, and so loses the products that lie just under
// the smallest normal number and round up to it. Twice the product shows those. No sum or quotient lies there.
func (t *neon) multiply(x, y value) value {
	product := t.do("fmul", x, y)
	// Nor does a square.
	if x == y || isSafeFactor(x) || isSafeFactor(y) {
		return product
	}
	if t.f.MayRunAgain {
		return t.multiplyHastily(x, y)
	}
	halved := t.do("fmul", t.do("fmul", t.do("fadd", x, x), y), t.f.Float(0.5))
	return t.choose(t.do("facge", t.f.Float(0x1p-126), halved), halved, product)
}

// multiplyHastily jumps over that care, unless the call asks for it. The processor notes each product that it flushes, and the
// back end then starts again with care. The registers of a page serve as temporaries.
func (t *neon) multiplyHastily(x, y value) value {
	i := vector.Make(regalloc.Vector, x, y)
	i.Apart = true
	return t.f.Emit(i, "fmul {out} {0} {1}\nCBZ R%d, 8(PC)\nfadd 28 {0} {0}\nfmul 28 28 {1}\nhalves 29\nfmul 28 28 29\nleast 29\nfacge 29 29 28\nbit {out} 28 29", careful)
}

// careful is the register that holds contract.Call.Careful.
const careful = 26

// notingUnderflow runs code, and records in the call whether it flushed a result.
func (t *neon) notingUnderflow(code func()) {
	const underflowFlag = 8
	var call contract.Call
	t.emitAt(vector.Do(), vector.Address{Base: t.f.Call, Offset: int(unsafe.Offsetof(call.Careful))}, fmt.Sprintf("MSR ZR, FPSR\nMOVWU %%s, R%d", careful))
	code()
	flag := t.f.Emit(vector.Make(regalloc.General), "MRS FPSR, {out}\nAND $%d, {out}", underflowFlag)
	noted := vector.Address{Base: t.f.Call, Offset: int(unsafe.Offsetof(call.Underflowed))}
	t.Write(noted, 4, t.Arithmetic(ir.MaxUnsigned, flag, t.Read(noted, 4)))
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
