// Package irtest draws graphs at random and evaluates them directly, for the tests of the compiler's stages.
package irtest

import (
	"math"
	"math/bits"

	"github.com/weald-sim/weald/internal/compiler/ir"
)

// round keeps 24 bits, and then flushes.
func round(exact float64) uint32 {
	if math.Abs(float64(float32(exact*0x1p64))) < 0x1p-62 {
		exact = math.Copysign(0, exact)
	}
	return math.Float32bits(float32(exact))
}

func truth(holds bool) uint32 { return pick[uint32](holds, 1, 0) }

func pick[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}

// Apply does a pure operation on the words of its arguments. It shares no code with the compiler.
func Apply(op ir.Op, imm uint32, args [3]uint32) uint32 {
	a, b := args[0], args[1]
	x, y := float64(math.Float32frombits(a)), float64(math.Float32frombits(b))
	return [...]uint32{
		ir.FAdd: round(x + y), ir.FSub: round(x - y), ir.FMul: round(x * y), ir.FDiv: round(x / y),
		ir.FMin: pick(x < y, a, b), ir.FMax: pick(x > y, a, b), ir.Sqrt: round(math.Sqrt(x)), ir.Floor: round(math.Floor(x)),
		ir.Canonical: pick(x == 0, 0, a), ir.FLess: truth(x < y), ir.FLessEq: truth(x <= y), ir.FEqual: truth(x == y),

		ir.Add: a + b, ir.Sub: a - b, ir.Mul: a * b, ir.And: a & b, ir.Or: a | b, ir.Xor: a ^ b,
		ir.ShiftLeft: a << b, ir.ShiftRight: a >> b, ir.ShiftSigned: uint32(int32(a) >> b), ir.Rotate: bits.RotateLeft32(a, int(imm)),
		ir.Min: pick(int32(a) < int32(b), a, b), ir.Max: pick(int32(a) > int32(b), a, b), ir.MinUnsigned: min(a, b), ir.MaxUnsigned: max(a, b),
		ir.Less: truth(int32(a) < int32(b)), ir.LessUnsigned: truth(a < b), ir.Equal: truth(a == b),

		ir.ToFloat: round(float64(int32(a))), ir.Bits: a, ir.FromBits: a,
		ir.Both: a & b, ir.Either: a | b, ir.Unless: a &^ b, ir.Not: 1 - a, ir.Select: pick(a == 1, b, args[2]),
	}[op]
}

// Values has the word of each node that is known.
type Values map[*ir.Node]uint32

// Of evaluates a node, from the leaves that are known.
func (v Values) Of(n *ir.Node) uint32 {
	word, known := v[n]
	switch {
	case known:
	case n.Op == ir.Const:
		word = n.Imm
	case n.Op == ir.After:
		word = v.loop(n.Args[0])[n.Imm]
	case n.Op.IsPure():
		word = Apply(n.Op, n.Imm, [3]uint32(append(v.all(n.Args), 0, 0)))
	default:
		panic("no value for " + n.Op.String())
	}
	v[n] = word
	return word
}

func (v Values) all(nodes []*ir.Node) (words []uint32) {
	for _, n := range nodes {
		words = append(words, v.Of(n))
	}
	return words
}

func (v Values) loop(n *ir.Node) (variables []uint32) {
	variables = v.all(n.Starts())
	for again := v.Of(n.Args[0]); again == 1; {
		turn := Values{}
		for _, outer := range n.Args {
			turn[outer] = v.Of(outer)
		}
		for i, carried := range n.Body.Vars {
			turn[carried] = variables[i]
		}
		variables, again = turn.all(n.Body.Next), turn.Of(n.Body.Again)
	}
	return variables
}
