package neon

import (
	"math"

	"github.com/weald-sim/weald/internal/compiler/ir"
	"github.com/weald-sim/weald/internal/compiler/regalloc"
	"github.com/weald-sim/weald/internal/compiler/vector"
)

// mnemonics has the operations that are one instruction, and reversed those whose inputs it takes the other way round.
var (
	mnemonics = map[ir.Op]string{
		ir.FDiv: "fdiv", ir.Sqrt: "fsqrt", ir.Floor: "frintm", ir.FEqual: "fcmeq", ir.ToFloat: "scvtf", ir.Truncate: "fcvtzs",
		ir.Add: "add", ir.Sub: "sub", ir.Mul: "mul", ir.And: "and", ir.Or: "orr", ir.Xor: "eor", ir.Equal: "cmeq",
		ir.Min: "smin", ir.Max: "smax", ir.MinUnsigned: "umin", ir.MaxUnsigned: "umax",
		ir.Both: "and", ir.Either: "orr", ir.Unless: "bic", ir.Not: "mvn",
	}
	reversed = map[ir.Op]string{ir.FLess: "fcmgt", ir.FLessEq: "fcmge", ir.Less: "cmgt", ir.LessUnsigned: "cmhi"}
)

func (t *neon) do(mnemonic string, in ...value) value {
	return t.f.Emit(vector.Make(regalloc.Vector, in...), "%s {out} {0}%s", mnemonic, " {1}"[:4*(len(in)-1)])
}

// change does an instruction that also reads its result.
func (t *neon) change(template string, in ...value) value {
	i := vector.Make(regalloc.Vector, in...)
	i.Tied = true
	return t.f.Emit(i, "%s", template)
}

func (neon) ConditionClass() regalloc.Class { return regalloc.Vector }

func (t *neon) Compute(op ir.Op, imm uint32, args ...value) value {
	x, y := args[0], args[len(args)-1]
	switch op {
	case ir.FAdd, ir.FSub:
		return t.do(map[ir.Op]string{ir.FAdd: "fadd", ir.FSub: "fsub"}[op], t.addend(x, y), t.addend(y, x))
	case ir.FMul:
		return t.multiply(x, y)
	case ir.MulHigh:
		return t.do("uzp2", t.do("umull", x, y), t.do("umull2", x, y))
	case ir.FMin, ir.FMax:
		return t.extreme(op, x, y)
	case ir.Canonical:
		return t.do("fadd", x, t.f.Constant(0))
	case ir.ShiftLeft, ir.ShiftRight, ir.ShiftSigned:
		return t.shift(op, x, y)
	case ir.Rotate:
		i := vector.Make(regalloc.Vector, x)
		i.Apart = true
		return t.f.Emit(i, "shl {out} {0} %d\nsri {out} {0} %d", imm, 32-imm)
	case ir.Select:
		return t.choose(x, args[1], y)
	}
	if mnemonic, ok := reversed[op]; ok {
		return t.do(mnemonic, y, x)
	}
	return t.do(mnemonics[op], args...)
}

func (t *neon) choose(condition, yes, no value) value {
	switch {
	case vector.IsZero(no):
		return t.do("and", yes, condition)
	case vector.IsZero(yes):
		return t.do("bic", no, condition)
	}
	return t.change("bit {out} {1} {2}", no, yes, condition)
}

// extreme can use the instruction, which passes on either input's NaN, if the first is a number.
func (t *neon) extreme(op ir.Op, x, y value) value {
	if bits, isConstant := vector.ConstantOf(x); isConstant && !math.IsNaN(float64(math.Float32frombits(bits))) {
		return t.do(map[ir.Op]string{ir.FMin: "fmin", ir.FMax: "fmax"}[op], x, y)
	}
	if op == ir.FMin {
		return t.choose(t.do("fcmgt", y, x), x, y)
	}
	return t.choose(t.do("fcmgt", x, y), x, y)
}

func (t *neon) shift(op ir.Op, x, by value) value {
	if count, isConstant := vector.ConstantOf(by); isConstant && count > 0 {
		mnemonic := map[ir.Op]string{ir.ShiftLeft: "shl", ir.ShiftRight: "ushr", ir.ShiftSigned: "sshr"}[op]
		return t.f.Emit(vector.Make(regalloc.Vector, x), "%s {out} {0} %d", mnemonic, count)
	}
	// The instructions read only a count's lowest byte, and go right if it is negative.
	if by = t.do("umin", by, t.f.Constant(32)); op != ir.ShiftLeft {
		by = t.do("neg", by)
	}
	return t.do(map[bool]string{false: "ushl", true: "sshl"}[op == ir.ShiftSigned], x, by)
}

func (t *neon) Any(condition value) vector.Flags {
	i := vector.Do(condition)
	i.Temporaries = []regalloc.Class{regalloc.Vector}
	t.f.Emit(i, "umaxp {t0} {0} {0}\nFMOVD {t0:f}, R27\nCMP ZR, R27")
	return vector.Flags{Holds: "BNE", Fails: "BEQ"}
}

func (t *neon) Load(from vector.Address) value {
	return t.emitAt(vector.Make(regalloc.Vector), from, "FMOVQ %s, {out:f}")
}

func (t *neon) LoadAs(_ regalloc.Class, from vector.Address) value { return t.Load(from) }

func (t *neon) Store(to vector.Address, v value) { t.emitAt(vector.Do(v), to, "FMOVQ {0:f}, %s") }

func (t *neon) StoreWhere(to vector.Address, v, condition value) {
	to = vector.Address{Base: t.Locate(to)}
	t.Store(to, t.choose(condition, v, t.Load(to)))
}

func (t *neon) Broadcast(word vector.Address) value {
	return t.f.Emit(vector.Make(regalloc.Vector, t.Locate(word)), "VLD1R ({0}), [{out:v}.S4]")
}

func (t *neon) Splat(scalar value) value {
	return t.f.Emit(vector.Make(regalloc.Vector, scalar), "VDUP {0}, {out:v}.S4")
}

func (t *neon) FirstLane(v value) value {
	return t.f.Emit(vector.Make(regalloc.General, v), "FMOVS {0:f}, {out}")
}

func (t *neon) Gather(from vector.Address) value {
	i := vector.Make(regalloc.Vector, from.Index, t.Locate(vector.Address{Base: from.Base, Offset: from.Offset}))
	i.Apart = true
	return t.f.Emit(i, "GATHER({out:v}, {0:v}, {1})")
}

func (t *neon) Permute(page vector.Address, indices value) value {
	bytes := t.do("add", t.do("mul", indices, t.f.Constant(0x04040404)), t.f.Constant(0x03020100))
	return t.f.Emit(vector.Make(regalloc.Vector, bytes, t.Locate(page)), "PAGE({1})\ntbl4 {out} %d {0}", firstOfPage)
}

func (t *neon) Compress(condition value) (count value, pack func(value) value) {
	return t.pick(condition, 0)
}

func (t *neon) Expand(condition value) (count value, spread func(value) value) {
	return t.pick(condition, t.f.SpreadsAt())
}

// pick rearranges lanes by the entry for a condition in a table of the Picks.
func (t *neon) pick(condition value, table int) (count value, rearrange func(value) value) {
	sum := t.FirstLane(t.do("addv", t.do("and", condition, t.weights)))
	offset := t.f.Emit(vector.Make(regalloc.General, sum), "AND $%d, {0}, {out}", laneCount-1)
	picks := t.Load(vector.Address{Base: t.f.Picks, Index: offset, Offset: table})
	return t.f.Emit(vector.Make(regalloc.General, sum), "LSR $6, {0}, {out}"), func(v value) value { return t.do("tbl", v, picks) }
}

func (t *neon) MulAdd(x, y, z value) value { return t.change("fmla {out} {1} {2}", z, x, y) }

func (t *neon) Quads(from []vector.Address) value { return t.Load(from[0]) }

func (t *neon) Zip(x, y value, upper bool) value {
	return t.do(map[bool]string{false: "zip1", true: "zip2"}[upper], x, y)
}

func (t *neon) Swap(v value, distance int) value {
	if distance == 1 {
		return t.do("rev64", v)
	}
	return t.do("ext", v, v)
}
