package emit

import (
	"unsafe"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
	"github.com/weald-sim/weald/kernels/contract"
	"github.com/weald-sim/weald/kernels/ir"
)

// mnemonic is an instruction that AVX2 and AVX-512 spell alike. Go's assembler takes operands last to first.
type mnemonic func(*build.Context, ...operand.Op)

var binaries = map[ir.Op]mnemonic{
	ir.FAdd: (*build.Context).VADDPS, ir.FSub: (*build.Context).VSUBPS,
	ir.FMul: (*build.Context).VMULPS, ir.FDiv: (*build.Context).VDIVPS,
	ir.FMin: (*build.Context).VMINPS, ir.FMax: (*build.Context).VMAXPS,
	ir.Add: (*build.Context).VPADDD, ir.Sub: (*build.Context).VPSUBD, ir.Mul: (*build.Context).VPMULLD,
	ir.And: (*build.Context).VANDPS, ir.Or: (*build.Context).VORPS, ir.Xor: (*build.Context).VXORPS,
	ir.Min: (*build.Context).VPMINSD, ir.Max: (*build.Context).VPMAXSD,
	ir.MinUnsigned: (*build.Context).VPMINUD, ir.MaxUnsigned: (*build.Context).VPMAXUD,
	ir.ShiftLeft: (*build.Context).VPSLLVD, ir.ShiftRight: (*build.Context).VPSRLVD, ir.ShiftSigned: (*build.Context).VPSRAVD,
}

var unaries = map[ir.Op]mnemonic{
	ir.Sqrt: (*build.Context).VSQRTPS, ir.ToFloat: (*build.Context).VCVTDQ2PS, ir.Truncate: (*build.Context).VCVTTPS2DQ,
}

var constantShifts = map[ir.Op]mnemonic{
	ir.ShiftLeft: (*build.Context).VPSLLD, ir.ShiftRight: (*build.Context).VPSRLD, ir.ShiftSigned: (*build.Context).VPSRAD,
}

// zeroing lists the operations that can give zero where a mask is off.
var zeroing = map[ir.Op]func(c *build.Context, y, x, mask, result operand.Op){
	ir.FAdd: (*build.Context).VADDPS_Z, ir.FSub: (*build.Context).VSUBPS_Z, ir.FMul: (*build.Context).VMULPS_Z,
	ir.FDiv: (*build.Context).VDIVPS_Z, ir.FMin: (*build.Context).VMINPS_Z, ir.FMax: (*build.Context).VMAXPS_Z,
}

func isShift(op ir.Op) bool { return constantShifts[op] != nil }

// instruction emits the code of one node.
func (b *block) instruction(n *ir.Node) {
	in := b.inputs(n)
	switch {
	case n.Type == ir.Bool:
		b.condition(n, in)
	case len(in) == 0:
		b.supply(n)
	case b.fused[n] != nil:
		b.fusedArithmetic(n, in)
	case isShift(n.Op) && len(in) == 1:
		x := b.register(in[0])
		constantShifts[n.Op](b.Context, operand.U8(n.Args[1].Imm), x, b.result(n))
	case binaries[n.Op] != nil:
		if ir.Commutes(n.Op) && b.inMemory(in[0]) {
			in[0], in[1] = in[1], in[0]
		}
		x, y := b.register(in[0]), b.operand(in[1])
		binaries[n.Op](b.Context, y, x, b.result(n))
	case unaries[n.Op] != nil:
		x := b.operand(in[0])
		unaries[n.Op](b.Context, x, b.result(n))
	default:
		b.special(n, in)
	}
}

func (b *block) fusedArithmetic(n *ir.Node, in []*ir.Node) {
	const firstOrXorOfOthers = 0xf6
	x, y, third := b.register(in[0]), b.operand(in[1]), b.register(in[2])
	if n.Op == ir.Select {
		zeroing[b.fused[n].Op](b.Context, y, x, third, b.result(n))
		return
	}
	result := b.fresh(n)
	b.move(vectors, third, result)
	b.VPTERNLOGD(operand.U8(firstOrXorOfOthers), y, x, result)
}

// special emits the operations that take several instructions, or different ones in each set.
func (b *block) special(n *ir.Node, in []*ir.Node) {
	const roundDown = 9
	x := b.register(in[0])
	switch n.Op {
	case ir.Select:
		if len(in) == 2 { // the other side is zero
			yes := b.operand(in[1])
			b.VANDPS(yes, x, b.result(n))
			return
		}
		no, yes := b.register(in[2]), b.operand(in[1])
		if b.masks {
			b.VBLENDMPS(yes, no, x, b.result(n))
		} else {
			b.VBLENDVPS(x, yes, no, b.result(n))
		}
	case ir.Floor:
		if b.masks {
			b.VRNDSCALEPS(operand.U8(roundDown), x, b.result(n))
		} else {
			b.VROUNDPS(operand.U8(roundDown), x, b.result(n))
		}
	case ir.Canonical:
		result := b.fresh(n)
		b.zero(result)
		b.VADDPS(x, result, result)
	case ir.Rotate:
		b.rotate(n, x)
	case ir.Gather:
		b.gather(b.word(b.Buffer(n.Ref), x), nil, b.temporary(b.conditionClass()), b.fresh(n))
	case ir.Lookup:
		b.lookup(n, x)
	}
}

func (b *block) rotate(n *ir.Node, x reg.Register) {
	if b.masks {
		b.VPROLD(operand.U8(n.Imm), x, b.result(n))
		return
	}
	low := b.temporary(vectors)
	result := b.result(n)
	b.VPSRLD(operand.U8(32-n.Imm), x, low)
	b.VPSLLD(operand.U8(n.Imm), x, result)
	b.VPOR(low, result, result)
}

// supply emits a value that comes from the loop or from memory.
func (b *block) supply(n *ir.Node) {
	result := b.fresh(n)
	switch n.Op {
	case ir.Const:
		b.broadcast(operand.U32(n.Imm), result)
	case ir.Uniform:
		b.broadcast(b.uniform(n.Ref), result)
	case ir.Load:
		b.move(vectors, b.word(b.Buffer(n.Ref), b.index), result)
	case ir.Other:
		b.broadcast(b.word(b.Buffer(n.Ref), b.visited(n)), result)
	case ir.OtherIndex:
		b.broadcast(b.scalars[n.Op].(operand.Mem).Offset(4*int(n.Imm)), result)
	case ir.Index:
		b.broadcast(b.index.As32(), result)
		b.VPADDD(b.laneNumbers, result, result)
	case ir.PointX:
		b.point(n, unsafe.Offsetof(call.Left), b.patchX, result)
	case ir.PointY:
		b.point(n, unsafe.Offsetof(call.Bottom), b.patchY, result)
	default:
		b.broadcast(b.scalars[n.Op], result)
	}
}

// visited returns the row that an Other reads.
func (b *block) visited(n *ir.Node) reg.Register {
	if b.Shape == contract.CoverShape {
		return b.other
	}
	if b.rows[n.Imm] == nil {
		b.rows = map[uint32]reg.Register{n.Imm: b.load32(b.scalars[ir.OtherIndex].(operand.Mem).Offset(4 * int(n.Imm)))}
	}
	return b.rows[n.Imm]
}

func (b *block) point(n *ir.Node, corner uintptr, patch operand.Mem, result reg.Register) {
	at := b.load32(b.field(corner)).As32()
	b.ADDL(b.scalars[n.Op], at)
	b.broadcast(at, result)
	b.VPADDD(patch, result, result)
}

// broadcast goes through memory, which takes no vector port.
func (b *block) broadcast(word operand.Op, result reg.Register) {
	if !operand.IsMem(word) {
		b.MOVL(word, b.scratchWord(temporaryWord))
		word = b.scratchWord(temporaryWord)
	}
	b.VBROADCASTSS(word, result)
}

// gather loads the lanes where a condition holds, or all if it is nil. It uses up spare.
func (b *block) gather(from operand.Mem, where, spare, result reg.Register) {
	if where == nil {
		b.setAll(spare)
	} else {
		b.move(b.conditionClass(), where, spare)
	}
	b.zero(result)
	if b.masks {
		b.VPGATHERDD(from, spare, result)
	} else {
		b.VPGATHERDD(spare, from, result)
	}
}

// lookup permutes an array of one page, which is many times as fast as a gather.
func (b *block) lookup(n *ir.Node, offsets reg.Register) {
	spare, result := b.temporary(b.conditionClass()), b.fresh(n)
	var upper reg.Register
	if !b.masks {
		upper = b.temporary(vectors)
	}
	words := b.word(b.Buffer(n.Ref), offsets).Offset(4 * contract.ArrayPage * int(n.Imm))
	page := operand.Mem{Base: words.Base, Disp: words.Disp}
	long, done := b.label("long"), b.label("found")

	b.CMPL(b.uniform(n.Args[1].Ref), operand.U8(contract.ArrayPage))
	b.JA(long)
	b.VPERMD(page, offsets, result)
	if !b.masks {
		b.VPERMD(page.Offset(b.vectorBytes()), offsets, upper)
		b.VPSLLD(operand.U8(28), offsets, spare)
		b.VBLENDVPS(spare, upper, result, result)
	}
	b.JMP(done)
	b.here(long)
	b.gather(words, nil, spare, result)
	b.here(done)
}
