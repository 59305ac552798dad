// Package ir is the form that rules are lowered to and that every target is emitted from:
// a graph of 32-bit operations. docs/compiler.md specifies it, and [Verify] checks it.
//
// The graph has no branches. A value matters only under the conditions of the
// Selects that lead to it, and package schedule turns those back into branches.
package ir

import "github.com/weald-sim/weald/kernels/contract"

// Type is the type of a node. Whether an Int is signed is up to the operation.
type Type uint8

// The types of nodes. Effects and loops have None.
const (
	Int Type = iota
	Float
	Bool
	None
)

// Op is an operation.
type Op uint8

// Values that the surrounding loop supplies.
const (
	Const      Op = iota // Imm
	Uniform              // the word that Ref names
	Shared               // word Imm of those that the host has worked out from uniforms
	Given                // value Imm of those that a target supplies by itself
	Index                // the row
	Live                 // whether the lane has a row, or a point of the lattice
	Load                 // the row's word of Ref, or in a Cover, the cell's
	Other                // the visited row's word of Ref
	OtherIndex           // a number that stands for the visited disc
	Distinct             // whether the visited row's index is not the row's own plus Args[0]
	ShiftX               // from the visited row to its image
	ShiftY
	PointX // the lattice point
	PointY
	Visits // how many visits there were since the last settling
	Var    // variable Imm

	Gather  // word Args[0] of Ref
	Lookup  // word Imm of the array element at Args[0], given the array's length Args[1]
	DiscRow // the row, in the table's own order, of the disc whose OtherIndex is Args[0]

	FAdd
	FSub
	FMul
	FDiv
	FMin // Args[0] if it is less, else Args[1]
	FMax // Args[0] if it is greater, else Args[1]
	Sqrt
	Floor
	Canonical // turns -0 and subnormal numbers into +0
	FLess
	FLessEq
	FEqual

	Add
	Sub
	Mul
	MulHigh // the upper word of the unsigned product
	And
	Or
	Xor
	ShiftLeft // shifts of 32 or more shift everything out
	ShiftRight
	ShiftSigned
	Rotate // left, by Imm
	Min
	Max
	MinUnsigned
	MaxUnsigned
	Less
	LessUnsigned
	Equal

	ToFloat
	Truncate // has a meaning only where the result fits
	Bits
	FromBits

	Both
	Either
	Unless // Args[0] and not Args[1]
	Not
	Select // Args[1] if Args[0], else Args[2]

	Loop    // runs Body where Args[0] holds. The other Args start its variables, and then are what it reads from outside
	Carried // variable Imm of Body, as a turn begins
	After   // variable Imm of the loop Args[0], once it has ended

	Set      // gives variable Imm the value Args[0]
	AddAt    // adds Args[1] to variable Imm + Args[0], of a bank of Args[2]
	MaxAt    // the same, but keeps the larger unsigned number
	Tally    // adds Args[0] + Args[1]·2²², which are within ±2²², to result Imm of the visited disc
	TallyMax // raises result Imm of the visited disc to the unsigned number Args[0]
	Store    // writes Args[0] to the row's word of Ref where Args[1] holds, if the uniform Args[2] does
	Fail     // records the fault code Args[0] where Args[1] holds; in a Cover, against the visited row

	ops
)

// IsEffect reports whether an operation is done for what it changes, and has no value.
func (op Op) IsEffect() bool { return op >= Set }

// IsPure reports whether an operation needs nothing but its arguments.
func (op Op) IsPure() bool { return FAdd <= op && op <= Select }

// Node is an operation on the results of others.
type Node struct {
	// ID is above those of the node's arguments.
	ID   int
	Op   Op
	Type Type
	Args []*Node
	Imm  uint32
	Ref  contract.Binding
	// Body belongs to a Loop or a Carried.
	Body *Body
	// Depth is that of the innermost loop whose variables the node depends on, or 0.
	Depth int
	// IsUniform says that it is a simple function of uniforms, and so the same for all rows.
	IsUniform bool

	facts facts
}

// Is reports whether the node is the constant with the given bits.
func (n *Node) Is(bits uint32) bool { return n.Op == Const && n.Imm == bits }

// Gate returns the condition without which a value is zero, or nil if it has none.
func (n *Node) Gate() *Node {
	if n.Op == Select && n.Args[2].Is(0) {
		return n.Args[0]
	}
	return nil
}

// Body is a loop's turn. It runs at least once, and then for as long as Again holds at its end.
type Body struct {
	// Depth counts the loops around it, itself included.
	Depth int
	// Vars are its Carried nodes, and Next their values at the end of a turn.
	Vars, Next []*Node
	Again      *Node
}

// Roots returns what a turn has to work out.
func (b *Body) Roots() []*Node { return append([]*Node{b.Again}, b.Next...) }

// Outside reports whether a node is the same in every turn.
func (b *Body) Outside(n *Node) bool { return n.Depth < b.Depth }

// Starts returns the first values of a Loop's variables.
func (n *Node) Starts() []*Node { return n.Args[1:][:len(n.Body.Vars)] }
