package x86

import (
	"math"

	"github.com/weald-sim/weald/internal/compiler/ir"
	"github.com/weald-sim/weald/internal/compiler/regalloc"
	"github.com/weald-sim/weald/internal/compiler/vector"
)

// avx2 keeps a condition in a vector, with all the bits of a lane alike.
type avx2 struct{ x86 }

func (avx2) ConditionClass() regalloc.Class { return regalloc.Vector }

func (t avx2) Compute(op ir.Op, imm uint32, args ...value) value {
	x, y := args[0], args[len(args)-1]
	switch op {
	case ir.FEqual, ir.FLess, ir.FLessEq:
		return t.f.Emit(binary(regalloc.Vector, op == ir.FEqual, x, y), "VCMPPS $%d, {1}, {0}, {out}", predicates[op])
	case ir.Equal:
		return t.f.Emit(binary(regalloc.Vector, true, x, y), "VPCMPEQD {1}, {0}, {out}")
	case ir.Less:
		return t.f.Emit(binary(regalloc.Vector, false, y, x), "VPCMPGTD {1}, {0}, {out}")
	case ir.LessUnsigned:
		return t.Compute(ir.Less, 0, t.flipSign(x), t.flipSign(y))
	case ir.Both:
		return t.compute(ir.And, x, y)
	case ir.Either:
		return t.compute(ir.Or, x, y)
	case ir.Unless:
		return t.f.Emit(binary(regalloc.Vector, false, y, x), "VANDNPS {1}, {0}, {out}")
	case ir.Not:
		return t.compute(ir.Xor, x, t.f.Constant(math.MaxUint32))
	case ir.Select:
		return t.choose(x, args[1], y)
	case ir.Floor:
		return t.f.Emit(vector.Make(regalloc.Vector, x), "VROUNDPS $%d, {0}, {out}", roundDown)
	case ir.Rotate:
		i := vector.Make(regalloc.Vector, x)
		i.Temporaries = []regalloc.Class{regalloc.Vector}
		return t.f.Emit(i, "ROTATE(%d, {0}, {t0}, {out})", imm)
	}
	return t.compute(op, args...)
}

func (t avx2) flipSign(v value) value {
	if bits, isConstant := vector.ConstantOf(v); isConstant {
		return t.f.Constant(bits ^ 1<<31)
	}
	return t.compute(ir.Xor, v, t.f.Constant(1<<31))
}

func (t avx2) choose(condition, yes, no value) value {
	switch {
	case vector.IsZero(no):
		return t.compute(ir.And, condition, yes)
	case vector.IsZero(yes):
		return t.Compute(ir.Unless, 0, no, condition)
	}
	return t.blend(condition, yes, no)
}

func (t avx2) blend(condition, yes, no value) value {
	i := vector.Make(regalloc.Vector, condition, yes, no)
	i.Memory = []int{1}
	return t.f.Emit(i, "VBLENDVPS {0}, {1}, {2}, {out}")
}

func (t avx2) Any(condition value) vector.Flags {
	t.f.Emit(vector.Do(condition), "VTESTPS {0}, {0}")
	return vector.Flags{Holds: "JNE", Fails: "JEQ"}
}

// StoreWhere blends, since masked stores are very slow on some processors.
func (t avx2) StoreWhere(to vector.Address, v, condition value) {
	t.Store(to, t.blend(condition, v, t.Load(to)))
}

func (t avx2) Gather(from vector.Address) value {
	i := vector.Make(regalloc.Vector)
	i.Apart, i.Temporaries = true, []regalloc.Class{regalloc.Vector}
	return t.emitAt(i, from, "GATHER8(%s, {t0}, {out})")
}

func (t avx2) Permute(page vector.Address, indices value) value {
	i := vector.Make(regalloc.Vector, indices, page.Base)
	i.Temporaries = []regalloc.Class{regalloc.Vector, regalloc.Vector}
	return t.f.Emit(i, "PERMUTE8(%d({1}), %d({1}), {0}, {t0}, {t1}, {out})", page.Offset, page.Offset+t.f.VectorBytes())
}

func (t avx2) Compress(condition value) (count value, pack func(value) value) {
	return t.pick(condition, 0)
}

func (t avx2) Expand(condition value) (count value, spread func(value) value) {
	return t.pick(condition, t.f.SpreadsAt())
}

// pick rearranges lanes by the entry for a condition in a table of the Picks.
func (t avx2) pick(condition value, table int) (count value, rearrange func(value) value) {
	bits := t.f.Emit(vector.Make(regalloc.General, condition), "VMOVMSKPS {0}, {out}")
	scaled := t.f.Emit(vector.Make(regalloc.General, bits), "RORXL $29, {0}, {out}")
	picks := t.Load(vector.Address{Base: t.f.Picks, Index: scaled, Offset: table})
	return t.countBits(scaled), func(v value) value {
		return t.f.Emit(binary(regalloc.Vector, false, picks, v), "VPERMD {1}, {0}, {out}")
	}
}
