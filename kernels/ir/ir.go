// Package ir is the small form that rules are lowered to and that every target
// is emitted from: a graph of 32-bit operations without branches.
package ir

import "github.com/weald-sim/weald/kernels/contract"

// Type is the type of a node. Whether an Int is signed is up to the operation.
type Type uint8

// The types of nodes.
const (
	Int Type = iota
	Float
	Bool
)

// Op is an operation.
type Op uint8

// Values that the surrounding loop supplies.
const (
	Const      Op = iota // Imm
	Uniform              // the word that Ref names
	Index                // the row
	End                  // where the rows, or the lattice's columns, end; lanes from there on are idle
	Top                  // where the lattice's rows end
	Load                 // the row's word of Ref
	Other                // the visited row's word of Ref
	OtherIndex           // the visited row, or in a Cover any number that stands for it
	ShiftX               // from the visited row to its image
	ShiftY
	PointX // the lattice point
	PointY
	Visits // how many visits there were since the last settling
	Var    // variable Imm

	Gather   // word Args[0] of Ref
	Lookup   // word Imm of the array element at Args[0], given the array's length Args[1]
	Precedes // whether Args[1] holds and the visited row's ID is below that of the row whose OtherIndex is Args[0]-1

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
)

// Node is an operation on the results of others.
type Node struct {
	ID   int
	Op   Op
	Type Type
	Args []*Node
	Imm  uint32
	Ref  contract.Binding
}

// Is reports whether the node is the constant with the given bits.
func (n *Node) Is(bits uint32) bool { return n.Op == Const && n.Imm == bits }

// Assign gives a variable its next value.
type Assign struct {
	Var   int
	Value *Node
}

// Store writes the row's word of a buffer.
type Store struct {
	To    contract.Binding
	Value *Node
}

// Kernel is the code inside one of the loops that contract.Shape names.
// Variables are Ints, and start at zero.
type Kernel struct {
	Name  string
	Shape contract.Shape
	Vars  int

	// Guard is false where a visit changes nothing, so that it can be skipped.
	Guard *Node
	// Visit happens, all at once, for each candidate.
	Visit []Assign
	// Tallies are added to the visited disc's sums.
	Tallies []*Node
	// Settle happens after at most fixed.SettleEvery visits, and after the last.
	Settle []Assign
	// Stores happen when the row is done.
	Stores []Store
	// Fault is a row's fault code, or nil if it cannot fail. It is 0 in idle
	// lanes. A Cover checks it at each visit, and blames the visited row.
	Fault *Node
	// DiscFault is the one code that a Cover's Fault can have.
	DiscFault uint32
	// Live is false in the idle lanes of a Map or Near.
	Live *Node

	// Buffers and Uniforms are numbered by Seal.
	Buffers, Uniforms []contract.Binding
}
