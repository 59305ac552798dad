package ir

import (
	"math"

	"github.com/weald-sim/weald/kernels/contract"
)

// Builder makes nodes. It folds constants, simplifies, and never makes the same node twice.
type Builder struct {
	nodes map[identity]*Node
}

type identity struct {
	op   Op
	typ  Type
	args [3]*Node
	imm  uint32
	ref  contract.Binding
}

// NewBuilder returns a builder with no nodes.
func NewBuilder() *Builder { return &Builder{nodes: map[identity]*Node{}} }

// Size returns the number of nodes made so far.
func (b *Builder) Size() int { return len(b.nodes) }

// Node returns the node as described, without simplifying it.
func (b *Builder) Node(n Node) *Node {
	key := identity{op: n.Op, typ: n.Type, imm: n.Imm, ref: n.Ref}
	copy(key.args[:], n.Args)
	if b.nodes[key] == nil {
		n.ID = len(b.nodes)
		b.nodes[key] = &n
	}
	return b.nodes[key]
}

// Const returns the constant with the given bits.
func (b *Builder) Const(typ Type, bits uint32) *Node {
	return b.Node(Node{Op: Const, Type: typ, Imm: bits})
}

// Int returns an integer constant.
func (b *Builder) Int(value int) *Node { return b.Const(Int, uint32(value)) }

// Float returns a float constant.
func (b *Builder) Float(value float32) *Node { return b.Const(Float, math.Float32bits(value)) }

// Bool returns true or false.
func (b *Builder) Bool(value bool) *Node { return b.Const(Bool, bit(value)) }

// Leaf returns a value that the loop supplies, such as Index.
func (b *Builder) Leaf(op Op) *Node { return b.Node(Node{Op: op}) }

// Var returns a variable's present value.
func (b *Builder) Var(index int) *Node { return b.Node(Node{Op: Var, Imm: uint32(index)}) }

// Read returns a Uniform, Load, Other or Gather.
func (b *Builder) Read(op Op, ref contract.Binding, args ...*Node) *Node {
	return b.Node(Node{Op: op, Ref: ref, Args: args})
}

// Do returns the result of an operation that needs nothing but its arguments.
func (b *Builder) Do(op Op, args ...*Node) *Node {
	if Commutes(op) && goesSecond(args[0], args[1]) {
		args = []*Node{args[1], args[0]}
	}
	typ := resultType(op, args)
	if bits, ok := fold(op, args); ok {
		return b.Const(typ, bits)
	}
	if simpler := b.simplify(op, args); simpler != nil {
		return simpler
	}
	return b.Node(Node{Op: op, Type: typ, Args: args})
}

// Commutes reports whether an operation's two arguments can change places.
func Commutes(op Op) bool {
	switch op {
	case FAdd, FMul, FEqual, Add, Mul, And, Or, Xor, Min, Max, MinUnsigned, MaxUnsigned, Equal, Both, Either:
		return true
	}
	return false
}

// goesSecond puts constants last, so that the simplifier looks in one place.
func goesSecond(x, y *Node) bool {
	if (x.Op == Const) != (y.Op == Const) {
		return x.Op == Const
	}
	return x.ID > y.ID
}

func resultType(op Op, args []*Node) Type {
	switch op {
	case FLess, FLessEq, FEqual, Less, LessUnsigned, Equal:
		return Bool
	case ToFloat, FromBits:
		return Float
	case Truncate, Bits:
		return Int
	}
	return args[len(args)-1].Type
}
