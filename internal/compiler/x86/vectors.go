package x86

import (
	"github.com/weald-sim/weald/internal/compiler/ir"
	"github.com/weald-sim/weald/internal/compiler/regalloc"
	"github.com/weald-sim/weald/internal/compiler/vector"
)

// mnemonics has the operations that both sets do in one instruction of the same name.
var mnemonics = map[ir.Op]string{
	ir.FAdd: "VADDPS", ir.FSub: "VSUBPS", ir.FMul: "VMULPS", ir.FDiv: "VDIVPS", ir.FMin: "VMINPS", ir.FMax: "VMAXPS",
	ir.Add: "VPADDD", ir.Sub: "VPSUBD", ir.Mul: "VPMULLD", ir.And: "VANDPS", ir.Or: "VORPS", ir.Xor: "VXORPS",
	ir.Min: "VPMINSD", ir.Max: "VPMAXSD", ir.MinUnsigned: "VPMINUD", ir.MaxUnsigned: "VPMAXUD",
	ir.ShiftLeft: "VPSLLVD", ir.ShiftRight: "VPSRLVD", ir.ShiftSigned: "VPSRAVD",
	ir.Sqrt: "VSQRTPS", ir.ToFloat: "VCVTDQ2PS", ir.Truncate: "VCVTTPS2DQ",
}

var constantShifts = map[ir.Op]string{ir.ShiftLeft: "VPSLLD", ir.ShiftRight: "VPSRLD", ir.ShiftSigned: "VPSRAD"}

// The immediates of the comparisons, and what turns each into its opposite, NaNs included.
var predicates = map[ir.Op]int{ir.FEqual: 0, ir.FLess: 1, ir.FLessEq: 2, ir.Equal: 0, ir.Less: 1, ir.LessUnsigned: 1}

const (
	negated   = 4
	roundDown = 9
)

// binary starts an instruction whose second input may be in memory, or either one if they commute.
func binary(class regalloc.Class, commutes bool, x, y value) regalloc.Instruction {
	i := vector.Make(class, x, y)
	if i.Memory = []int{1}; commutes {
		i.Memory = []int{0, 1}
	}
	return i
}

// compute does the operations that the sets do alike.
func (t x86) compute(op ir.Op, args ...value) value {
	if op == ir.Canonical {
		op, args = ir.FAdd, []value{args[0], t.f.Constant(0)}
	}
	if op == ir.MulHigh {
		return t.mulHigh(args[0], args[1])
	}
	if len(args) == 1 {
		return t.f.Emit(vector.Make(regalloc.Vector, args...), "%s {0}, {out}", mnemonics[op])
	}
	if by, isConstant := vector.ConstantOf(args[1]); isConstant && constantShifts[op] != "" {
		return t.f.Emit(vector.Make(regalloc.Vector, args[0]), "%s $%d, {0}, {out}", constantShifts[op], by)
	}
	return t.f.Emit(binary(regalloc.Vector, ir.Commutes(op), args[0], args[1]), "%s {1}, {0}, {out}", mnemonics[op])
}

// mulHigh multiplies the even lanes and then the odd ones, to 64 bits each.
func (t x86) mulHigh(x, y value) value {
	i := vector.Make(regalloc.Vector, x, y)
	i.Apart, i.Temporaries = true, []regalloc.Class{regalloc.Vector, regalloc.Vector}
	return t.f.Emit(i, "MULHIGH({0}, {1}, {t0}, {t1}, {out})")
}

func (t x86) Load(from vector.Address) value { return t.LoadAs(regalloc.Vector, from) }

func (t x86) LoadAs(class regalloc.Class, from vector.Address) value {
	return t.emitAt(vector.Make(class), from, moves[class]+" %s, {out}")
}

func (t x86) Store(to vector.Address, v value) { t.emitAt(vector.Do(v), to, moves[v.Class]+" {0}, %s") }

func (t x86) Broadcast(word vector.Address) value {
	return t.emitAt(vector.Make(regalloc.Vector), word, "VBROADCASTSS %s, {out}")
}

func (t x86) Splat(scalar value) value {
	return t.f.Emit(vector.Make(regalloc.Vector, scalar), "VMOVD {0}, {out:x}\nVPBROADCASTD {out:x}, {out}")
}

func (t x86) FirstLane(v value) value {
	return t.f.Emit(vector.Make(regalloc.General, v), "VMOVD {0:x}, {out}")
}

func (t x86) MulAdd(x, y, z value) value {
	i := vector.Make(regalloc.Vector, z, x, y)
	i.Tied, i.Memory = true, []int{1, 2}
	return t.f.Emit(i, "VFMADD231PS {2}, {1}, {out}")
}

func (t x86) Quads(from []vector.Address) value {
	quads := t.emitAt(vector.Make(regalloc.Vector), from[0], "VBROADCAST"+t.quad()+" %s, {out}")
	for i, next := range from[1:] {
		quads = t.emitAt(vector.Make(regalloc.Vector, quads), next, "VINSERT"+t.quad()+" $"+"123"[i:i+1]+", %s, {0}, {out}")
	}
	return quads
}

// quad is how the set's mnemonics name four floats.
func (t x86) quad() string { return map[string]string{"Y": "F128", "Z": "F32X4"}[t.width] }

func (t x86) Zip(x, y value, upper bool) value {
	return t.f.Emit(binary(regalloc.Vector, false, x, y), "VPUNPCK%sDQ {1}, {0}, {out}", map[bool]string{false: "L", true: "H"}[upper])
}

func (t x86) Swap(v value, distance int) value {
	const pairs, halves = "$0xb1", "$0x4e"
	template := map[int]string{
		1: "VPSHUFD " + pairs + ", {0}", 2: "VPSHUFD " + halves + ", {0}", 4: "VPERMQ " + halves + ", {0}", 8: "VSHUFF32X4 " + halves + ", {0}, {0}",
	}[distance]
	return t.f.Emit(vector.Make(regalloc.Vector, v), "%s, {out}", template)
}

func (t x86) countBits(bits value) value {
	return t.f.Emit(vector.Make(regalloc.General, bits), "POPCNTL {0}, {out}")
}
