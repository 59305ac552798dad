package x86

import (
	"github.com/weald-sim/weald/internal/compiler/ir"
	"github.com/weald-sim/weald/internal/compiler/regalloc"
	"github.com/weald-sim/weald/internal/compiler/vector"
)

// avx512 keeps conditions in mask registers, which most of its instructions can obey at no cost.
type avx512 struct{ x86 }

func (avx512) ConditionClass() regalloc.Class { return regalloc.Mask }

func isComparison(op ir.Op) bool { _, ok := predicates[op]; return ok }

func (t avx512) Compute(op ir.Op, imm uint32, args ...value) value {
	switch {
	case isComparison(op):
		return t.compare(op, args, false, nil)
	case op == ir.Both || op == ir.Either || op == ir.Unless || op == ir.Not:
		return t.logic(op, args[0], args[len(args)-1])
	case op == ir.And || op == ir.Or || op == ir.Xor:
		return t.bitwise(op, args[0], args[1])
	case op == ir.Select:
		return t.choose(args[0], args[1], args[2])
	case op == ir.Add || op == ir.MaxUnsigned:
		return t.accumulate(op, args[0], args[1])
	case op == ir.Floor:
		return t.f.Emit(vector.Make(regalloc.Vector, args[0]), "VRNDSCALEPS $%d, {0}, {out}", roundDown)
	case op == ir.Rotate:
		return t.f.Emit(vector.Make(regalloc.Vector, args[0]), "VPROLD $%d, {0}, {out}", imm)
	case op == ir.Sqrt && t.f.MultipliesForRoot():
		return t.root(args[0])
	}
	return t.compute(op, args...)
}

// compare is false outside the lanes of within, if that is not nil.
func (t avx512) compare(op ir.Op, args []value, negate bool, within value) value {
	predicate := predicates[op]
	if negate {
		predicate ^= negated
	}
	i, mask := binary(regalloc.Mask, ir.Commutes(op), args[0], args[1]), ""
	inner, bits := vector.Fusable(args[0])
	testsBits := op == ir.Equal && vector.IsZero(args[1]) && inner == ir.And
	if testsBits {
		i.In = []value{bits[0], bits[1]}
	}
	if within != nil {
		i.In, mask = append(i.In, within), " {2},"
	}
	if testsBits {
		return t.f.Emit(i, "%s {1}, {0},%s {out}", map[bool]string{false: "VPTESTNMD", true: "VPTESTMD"}[negate], mask)
	}
	mnemonic := map[ir.Op]string{ir.Equal: "VPCMPD", ir.Less: "VPCMPD", ir.LessUnsigned: "VPCMPUD", ir.FEqual: "VCMPPS", ir.FLess: "VCMPPS", ir.FLessEq: "VCMPPS"}[op]
	return t.f.Emit(i, "%s $%d, {1}, {0},%s {out}", mnemonic, predicate, mask)
}

func (t avx512) logic(op ir.Op, x, y value) value {
	first, firstArgs := vector.Fusable(x)
	second, secondArgs := vector.Fusable(y)
	switch {
	case op == ir.Not && isComparison(first):
		return t.compare(first, firstArgs, true, nil)
	case op == ir.Not:
		return t.f.Emit(vector.Make(regalloc.Mask, x), "KNOTW {0}, {out}")
	case op != ir.Either && isComparison(second):
		return t.compare(second, secondArgs, op == ir.Unless, x)
	case op == ir.Both && isComparison(first):
		return t.compare(first, firstArgs, false, y)
	}
	return t.f.Emit(vector.Make(regalloc.Mask, x, y), "%s {0}, {1}, {out}", map[ir.Op]string{ir.Both: "KANDW", ir.Either: "KORW", ir.Unless: "KANDNW"}[op])
}

// bitwise does two operations at once where it can, by their truth table.
func (t avx512) bitwise(op ir.Op, x, y value) value {
	truth := func(op ir.Op, a, b uint8) uint8 {
		return map[ir.Op]uint8{ir.And: a & b, ir.Or: a | b, ir.Xor: a ^ b}[op]
	}
	const first, second, third = 0xf0, 0xcc, 0xaa
	for range 2 {
		if inner, args := vector.Fusable(y); inner == ir.And || inner == ir.Or || inner == ir.Xor {
			i := vector.Make(regalloc.Vector, x, args[0], args[1])
			i.Tied, i.Memory = true, []int{1, 2}
			return t.f.Emit(i, "VPTERNLOGD $%#x, {2}, {1}, {out}", truth(op, first, truth(inner, second, third)))
		}
		x, y = y, x
	}
	return t.compute(op, x, y)
}

// accumulate masks an operation for which zero changes nothing, where one side is chosen between zero and something else.
func (t avx512) accumulate(op ir.Op, x, y value) value {
	for range 2 {
		if inner, args := vector.Fusable(y); inner == ir.Select && vector.IsZero(args[2]) {
			i := vector.Make(regalloc.Vector, x, args[1], args[0])
			i.Tied, i.Memory = true, []int{1}
			return t.f.Emit(i, "%s {1}, {out}, {2}, {out}", mnemonics[op])
		}
		x, y = y, x
	}
	return t.compute(op, x, y)
}

func (t avx512) choose(condition, yes, no value) value {
	op, args := vector.Fusable(yes)
	maskable := len(args) == 2 && mnemonics[op] != "" && constantShifts[op] == ""
	switch {
	case maskable && vector.IsZero(no):
		i := binary(regalloc.Vector, ir.Commutes(op), args[0], args[1])
		i.In = append(i.In, condition)
		return t.f.Emit(i, "%s.Z {1}, {0}, {2}, {out}", mnemonics[op])
	case maskable:
		i := vector.Make(regalloc.Vector, no, args[0], args[1], condition)
		i.Tied, i.Memory = true, []int{2}
		return t.f.Emit(i, "%s {2}, {1}, {3}, {out}", mnemonics[op])
	}
	i := vector.Make(regalloc.Vector, condition, yes)
	if i.Memory = []int{1}; vector.IsZero(no) {
		return t.f.Emit(i, "VMOVUPS.Z {1}, {0}, {out}")
	}
	i.In = append(i.In, no)
	return t.f.Emit(i, "VBLENDMPS {1}, {2}, {0}, {out}")
}

// root rounds as the divider does, by Markstein's iteration from an estimate of 14 bits.
// On Intel's processors the divider takes as long for a root as forty other instructions.
func (t avx512) root(x value) value {
	f := t.f
	subtractProduct := func(from, a, b value) value {
		i := vector.Make(regalloc.Vector, from, a, b)
		i.Tied = true
		return f.Emit(i, "VFNMADD231PS {2}, {1}, {out}")
	}
	scale := func(v, where value, by float32) value {
		i := vector.Make(regalloc.Vector, v, f.Float(by), where)
		i.Tied, i.Memory = true, []int{1}
		return f.Emit(i, "VMULPS {1}, {out}, {2}, {out}")
	}
	// The remainder of a small number's root would underflow.
	isSmall := t.compare(ir.FLess, []value{x, f.Float(1)}, false, nil)
	x = scale(x, isSmall, 0x1p96)
	inverse := f.Emit(vector.Make(regalloc.Vector, x), "VRSQRT14PS {0}, {out}")
	root, half := t.compute(ir.FMul, x, inverse), t.compute(ir.FMul, inverse, f.Float(0.5))
	shortfall := subtractProduct(f.Float(0.5), root, half)
	root, half = t.MulAdd(root, shortfall, root), t.MulAdd(half, shortfall, half)
	root = scale(t.MulAdd(subtractProduct(x, root, root), half, root), isSmall, 0x1p-48)

	// That gives NaN for zero and infinity, which are their own roots.
	const zeroAndInfinityAsTheyAre = 0x00100100
	i := vector.Make(regalloc.Vector, root, x, f.Constant(zeroAndInfinityAsTheyAre))
	i.Tied, i.Memory = true, []int{2}
	return f.Emit(i, "VFIXUPIMMPS $0, {2}, {1}, {out}")
}

func (t avx512) Any(condition value) vector.Flags {
	t.f.Emit(vector.Do(condition), "KORTESTW {0}, {0}")
	return vector.Flags{Holds: "JNE", Fails: "JEQ"}
}

func (t avx512) StoreWhere(to vector.Address, v, condition value) {
	t.emitAt(vector.Do(v, condition), to, "VMOVUPS {0}, {1}, %s")
}

func (t avx512) Gather(from vector.Address) value {
	i := vector.Make(regalloc.Vector)
	i.Apart, i.Temporaries = true, []regalloc.Class{regalloc.Mask}
	return t.emitAt(i, from, "GATHER16(%s, {t0}, {out})")
}

func (t avx512) Permute(page vector.Address, indices value) value {
	return t.emitAt(vector.Make(regalloc.Vector, indices), page, "VPERMD %s, {0}, {out}")
}

func (t avx512) Compress(condition value) (count value, pack func(value) value) {
	return t.rearrange("VPCOMPRESSD", condition)
}

func (t avx512) Expand(condition value) (count value, spread func(value) value) {
	return t.rearrange("VPEXPANDD", condition)
}

// rearrange merges into its own input, since zeroing makes some processors wait for the result's register.
func (t avx512) rearrange(mnemonic string, condition value) (count value, do func(value) value) {
	count = t.f.Emit(vector.Make(regalloc.General, condition), "KMOVW {0}, {out}\nPOPCNTL {out}, {out}")
	return count, func(v value) value {
		i := vector.Make(regalloc.Vector, v, condition)
		i.Tied = true
		return t.f.Emit(i, "%s {out}, {1}, {out}", mnemonic)
	}
}
