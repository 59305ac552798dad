package ir

import (
	"math"
	"math/bits"
)

const floatOne = 0x3f800000

// simplify returns a cheaper node with the same value, or nil. The sign of zero
// does not count, since only Canonical values are stored or divided by.
func (b *Builder) simplify(op Op, args []*Node) *Node {
	x, y := args[0], args[len(args)-1]
	switch op {
	case Select:
		return b.simplifySelect(x, args[1], y)
	case Both, Either, Unless, Not:
		if simpler := b.simplifyLogic(op, x, y); simpler != nil {
			return simpler
		}
		return b.liftUniform(op, x, y)
	case Bits, FromBits:
		if x.Op == Bits || x.Op == FromBits {
			return x.Args[0]
		}
	case Canonical:
		if x.facts.isCanonical {
			return x
		}
	case FLess, FLessEq, FEqual:
		if outcome, isSettled := decide(op, x.facts, y.facts); isSettled {
			return b.Bool(outcome)
		}
		if op == FEqual && x == y && x.IsNumber() {
			return b.Bool(true)
		}
	case Or:
		if x.Op == ShiftLeft && y.Op == ShiftRight && x.Args[0] == y.Args[0] &&
			x.Args[1].Op == Const && x.Args[1].Imm < 32 && y.Args[1].Is(32-x.Args[1].Imm) {
			return b.Node(Node{Op: Rotate, Args: x.Args[:1], Imm: x.Args[1].Imm})
		}
	}
	if len(args) == 2 && y.Op == Const {
		return b.simplifyByConstant(op, x, y)
	}
	return nil
}

func (b *Builder) simplifyByConstant(op Op, x, y *Node) *Node {
	if x.Op == Select && x.Args[1].Op == Const && x.Args[2].Op == Const {
		return b.Do(Select, x.Args[0], b.Do(op, x.Args[1], y), b.Do(op, x.Args[2], y))
	}
	switch op {
	case FAdd, FSub, Add, Sub, Or, Xor, MaxUnsigned:
		if y.Imm == 0 {
			return x
		}
	case ShiftLeft, ShiftRight, ShiftSigned:
		switch {
		case y.Imm == 0:
			return x
		case y.Imm >= 32 && op == ShiftSigned:
			return b.Do(op, x, b.Int(31))
		case y.Imm >= 32:
			return b.Int(0)
		}
	case FMul:
		if y.Imm == floatOne {
			return x
		}
	case FDiv:
		if exponent := y.Imm >> 23 & 0xff; y.Imm<<9 == 0 && exponent >= 1 && exponent <= 253 {
			return b.Do(FMul, x, b.Float(1/math.Float32frombits(y.Imm)))
		}
	case And, MinUnsigned, MulHigh:
		if y.Imm == 0 {
			return y
		}
	case Mul:
		if y.Imm == 0 {
			return y
		}
		if bits.OnesCount32(y.Imm) == 1 {
			return b.Do(ShiftLeft, x, b.Int(bits.TrailingZeros32(y.Imm)))
		}
	}
	return nil
}

func (b *Builder) simplifySelect(when, yes, no *Node) *Node {
	switch {
	case when.Is(1) || yes == no:
		return yes
	case when.Is(0):
		return no
	case yes.Type == Bool:
		return b.Do(Either, b.Do(Both, when, yes), b.Do(Unless, no, when))
	case when.Op == Not:
		return b.Do(Select, when.Args[0], no, yes)
	case yes.Op == Select && yes.Args[0] == when:
		return b.Do(Select, when, yes.Args[1], no)
	case no.Op == Select && no.Args[0] == when:
		return b.Do(Select, when, yes, no.Args[2])
	case yes.Op == Select && yes.Args[2] == no:
		return b.Do(Select, b.Do(Both, when, yes.Args[0]), yes.Args[1], no)
	case yes.Op == Select && yes.Args[1] == no:
		return b.Do(Select, b.Do(Unless, when, yes.Args[0]), yes.Args[2], no)
	}
	return nil
}

func (b *Builder) simplifyLogic(op Op, x, y *Node) *Node {
	switch op {
	case Not:
		if x.Op == Not {
			return x.Args[0]
		}
	case Both:
		switch {
		case y.Is(1) || x == y:
			return x
		case y.Is(0):
			return y
		case y.Op == Not:
			return b.Do(Unless, x, y.Args[0])
		case x.Op == Not && x.Args[0] == y:
			return b.Bool(false)
		}
	case Either:
		switch {
		case y.Is(0) || x == y:
			return x
		case y.Is(1) || y.Op == Not && y.Args[0] == x || x.Op == Not && x.Args[0] == y:
			return b.Bool(true)
		}
	case Unless:
		switch {
		case y.Is(0) || x.Op == Not && x.Args[0] == y:
			return x
		case y.Is(1) || x.Is(0) || x == y:
			return b.Bool(false)
		case x.Is(1):
			return b.Do(Not, y)
		case y.Op == Not:
			return b.Do(Both, x, y.Args[0])
		}
	}
	return nil
}

// liftUniform brings the uniform part of a conjunction to its top, where one test can skip all the rest.
func (b *Builder) liftUniform(op Op, x, y *Node) *Node {
	split := func(n *Node) (uniform, varying *Node) {
		switch {
		case n.IsUniform:
			return n, b.Bool(true)
		case n.Op == Both && n.Args[0].IsUniform:
			return n.Args[0], n.Args[1]
		}
		return b.Bool(true), n
	}
	xUniform, xVarying := split(x)
	yUniform, yVarying := split(y)
	switch isMixed := !x.IsUniform && !xUniform.Is(1); {
	case op == Both && (isMixed || !y.IsUniform && !yUniform.Is(1)):
		return b.Do(Both, b.Do(Both, xUniform, yUniform), b.Do(Both, xVarying, yVarying))
	case op == Unless && !x.IsUniform && y.IsUniform:
		return b.Do(Both, b.Do(Unless, xUniform, y), xVarying)
	case op == Unless && isMixed:
		return b.Do(Both, xUniform, b.Do(Unless, xVarying, y))
	}
	return nil
}
