package ir

import (
	"math"
	"slices"
	"strings"

	"github.com/weald-sim/weald/kernels/contract"
)

// Builder makes nodes. It folds constants, simplifies, and never makes the same node twice.
type Builder struct {
	nodes map[identity]*Node
	// Work counts the operations that were asked for and did not fold to a constant.
	Work int
}

type identity struct {
	op   Op
	typ  Type
	args [3]*Node
	imm  uint32
	ref  contract.Binding
	body *Body
}

// NewBuilder returns a builder with no nodes.
func NewBuilder() *Builder { return &Builder{nodes: map[identity]*Node{}} }

// Node returns the node as described, without simplifying it.
func (b *Builder) Node(n Node) *Node {
	key := identity{op: n.Op, typ: n.Type, imm: n.Imm, ref: n.Ref, body: n.Body}
	copy(key.args[:], n.Args)
	if n.Op != Const {
		b.Work++
	}
	if b.nodes[key] == nil {
		if n.ID = len(b.nodes); n.Op != Carried {
			n.Depth = 0
		}
		n.IsUniform, n.facts = n.Op == Const || n.Op == Uniform || n.Op == Shared || n.Op.IsPure(), factsOf(&n)
		for _, arg := range n.Args {
			n.Depth, n.IsUniform = max(n.Depth, arg.Depth), n.IsUniform && arg.IsUniform
		}
		b.nodes[key] = &n
	}
	return b.nodes[key]
}

// Carry adds a variable to a loop's body, and returns its value as a turn begins.
func (b *Builder) Carry(body *Body, typ Type) *Node {
	carried := b.Node(Node{Op: Carried, Type: typ, Imm: uint32(len(body.Vars)), Body: body, Depth: body.Depth})
	body.Vars = append(body.Vars, carried)
	return carried
}

// Loop returns the loop that runs a finished body where enter holds.
func (b *Builder) Loop(body *Body, enter *Node, starts []*Node) *Node {
	return b.Node(Node{Op: Loop, Type: None, Body: body, Args: slices.Concat([]*Node{enter}, starts, Frontier(body.Roots(), body.Outside))})
}

// After returns the value that a loop leaves in a variable.
func (b *Builder) After(loop *Node, variable int) *Node {
	if body := loop.Body; loop.Args[0].Is(0) || body.Next[variable] == body.Vars[variable] {
		return loop.Starts()[variable]
	}
	return b.Node(Node{Op: After, Type: loop.Body.Vars[variable].Type, Imm: uint32(variable), Args: []*Node{loop}})
}

// Effect returns a Set, AddAt, MaxAt, Tally, TallyMax or Fail.
func (b *Builder) Effect(op Op, imm int, args ...*Node) *Node {
	return b.Node(Node{Op: op, Type: None, Imm: uint32(imm), Args: args})
}

// Store returns the effect that writes a word to a buffer.
func (b *Builder) Store(to contract.Binding, word, where, when *Node) *Node {
	return b.Node(Node{Op: Store, Type: None, Ref: to, Args: []*Node{word, where, when}})
}

// Given returns a value that a target supplies by itself.
func (b *Builder) Given(typ Type, number int) *Node {
	return b.Node(Node{Op: Given, Type: typ, Imm: uint32(number)})
}

// Word returns a value's bits as they are, and a Bool as 0 or 1.
func (b *Builder) Word(value *Node) *Node {
	switch value.Type {
	case Float:
		return b.Do(Bits, value)
	case Bool:
		return b.Do(Select, value, b.Int(1), b.Int(0))
	}
	return value
}

// As gives a word a type.
func (b *Builder) As(typ Type, word *Node) *Node {
	switch typ {
	case Float:
		return b.Do(FromBits, word)
	case Bool:
		return b.Do(Not, b.Do(Equal, word, b.Int(0)))
	}
	return word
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
func (b *Builder) Leaf(op Op, args ...*Node) *Node {
	return b.Node(Node{Op: op, Type: resultType(op, args), Args: args})
}

// Var returns a variable's present value.
func (b *Builder) Var(index int) *Node { return b.Node(Node{Op: Var, Imm: uint32(index)}) }

// Read returns a Uniform, Load, Other or Gather.
func (b *Builder) Read(op Op, ref contract.Binding, args ...*Node) *Node {
	return b.Node(Node{Op: op, Ref: ref, Args: args})
}

// Do returns the result of an operation that needs nothing but its arguments.
func (b *Builder) Do(op Op, args ...*Node) *Node {
	if Commutes(op) && goesSecond(op, args[0], args[1]) {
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
	case FAdd, FMul, FEqual, Add, Mul, MulHigh, And, Or, Xor, Min, Max, MinUnsigned, MaxUnsigned, Equal, Both, Either:
		return true
	}
	return false
}

// goesSecond puts constants last, so that the simplifier looks in one place. Conditions otherwise keep
// their order, since the second matters only if the first leaves the answer open; but a uniform one goes first.
func goesSecond(op Op, x, y *Node) bool {
	switch {
	case (x.Op == Const) != (y.Op == Const):
		return x.Op == Const
	case op == Both || op == Either:
		return y.IsUniform && !x.IsUniform && y.Op != Const
	}
	return x.ID > y.ID
}

func resultType(op Op, args []*Node) Type {
	if op == Select {
		return args[2].Type
	}
	return Type(strings.Index("ifb-", signatures[op].result))
}
