package emit

import (
	"unsafe"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
	"github.com/weald-sim/weald/kernels/ir"
)

// predicates are the immediates of the comparison instructions.
var predicates = map[ir.Op]operand.U8{ir.FEqual: 0, ir.FLess: 1, ir.FLessEq: 2, ir.Equal: 0, ir.Less: 1, ir.LessUnsigned: 1}

// negated turns a predicate into its opposite, NaNs included.
const negated = 4

func (a *assembler) conditionClass() class {
	if a.masks {
		return conditions
	}
	return vectors
}

// condition emits a node of type Bool.
func (b *block) condition(n *ir.Node, in []*ir.Node) {
	switch comparison := b.fused[n]; {
	case comparison != nil:
		b.fusedComparison(n, comparison, in)
	case isComparison(n):
		if ir.Commutes(n.Op) && b.inMemory(in[0]) {
			in[0], in[1] = in[1], in[0]
		}
		x, y := b.register(in[0]), b.operand(in[1])
		if n.Op == ir.Less {
			y = b.register(in[1])
		}
		b.compare(n.Op, x, y, b.fresh(n))
	case n.Op == ir.Precedes:
		b.precedes(n, b.register(in[0]), b.register(in[1]))
	case n.Op == ir.Const:
		result := b.fresh(n)
		if b.setAll(result); n.Imm == 0 {
			b.logic(ir.Not, result, nil, result)
		}
	default:
		x, y := b.register(in[0]), b.register(in[len(in)-1])
		b.logic(n.Op, x, y, b.result(n))
	}
}

func (b *block) fusedComparison(n, comparison *ir.Node, in []*ir.Node) {
	predicate := predicates[comparison.Op]
	if n.Op != ir.Both {
		predicate ^= negated
	}
	x := b.register(in[0])
	operands := []operand.Op{predicate, b.operand(in[1]), x}
	if n.Op != ir.Not {
		operands = append(operands, b.register(in[2]))
	}
	b.compareToMask(comparison.Op, append(operands, b.result(n))...)
}

func (a *assembler) compareToMask(op ir.Op, operands ...operand.Op) {
	switch op {
	case ir.Equal, ir.Less:
		a.VPCMPD(operands...)
	case ir.LessUnsigned:
		a.VPCMPUD(operands...)
	default:
		a.VCMPPS(operands...)
	}
}

// compare needs a result that is neither x nor y, and for Less a y in a register.
func (a *assembler) compare(op ir.Op, x reg.Register, y operand.Op, result reg.Register) {
	switch {
	case a.masks:
		a.compareToMask(op, predicates[op], y, x, result)
	case op == ir.Equal:
		a.VPCMPEQD(y, x, result)
	case op == ir.Less:
		a.VPCMPGTD(x, y, result)
	case op == ir.LessUnsigned:
		a.VPMAXUD(y, x, result)
		a.VPCMPEQD(x, result, result)
		a.logic(ir.Not, result, nil, result)
	default:
		a.VCMPPS(predicates[op], y, x, result)
	}
}

func (a *assembler) setAll(condition reg.Register) {
	if a.masks {
		a.KXNORW(reg.K0, reg.K0, condition)
	} else {
		a.VPCMPEQD(condition, condition, condition)
	}
}

func (a *assembler) logic(op ir.Op, x, y, result reg.Register) {
	and, or, andNot := a.VPAND, a.VPOR, a.VPANDN
	if a.masks {
		and, or, andNot = a.KANDW, a.KORW, a.KANDNW
	}
	switch {
	case op == ir.Both:
		and(x, y, result)
	case op == ir.Either:
		or(x, y, result)
	case op == ir.Unless:
		andNot(x, y, result)
	case a.masks:
		a.KNOTW(x, result)
	default:
		a.VPXOR(a.ones, x, result)
	}
}

// precedes fetches the holders' IDs only where there is a tie, which is rare.
func (b *block) precedes(n *ir.Node, holders, tied reg.Register) {
	rows, theirs, ours := b.temporary(vectors), b.temporary(vectors), b.temporary(vectors)
	spare, result := b.temporary(b.conditionClass()), b.fresh(n)
	fetch := func(slot int) {
		b.gather(b.word(slot, rows), tied, spare, theirs)
		b.broadcast(b.word(slot, b.other), ours)
	}
	low, high := b.IDBuffers()
	done := b.label("untied")

	b.move(b.conditionClass(), tied, result)
	b.jumpIfNone(tied, done)
	discs := b.load64(b.field(unsafe.Offsetof(call.Discs)))
	b.gather(operand.Mem{Base: discs, Index: holders, Scale: 4, Disp: -4}, tied, spare, rows)
	fetch(low)
	b.compare(ir.LessUnsigned, ours, theirs, result)
	fetch(high)
	b.compare(ir.Equal, ours, theirs, spare)
	b.logic(ir.Both, result, spare, result)
	b.compare(ir.LessUnsigned, ours, theirs, spare)
	b.logic(ir.Either, result, spare, result)
	b.logic(ir.Both, result, tied, result)
	b.here(done)
}
