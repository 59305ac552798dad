// Package vector wraps kernels in the CPU's loops, as code for any instruction set that has vectors.
// A [Target] chooses the instructions, and package regalloc the registers.
package vector

import (
	"github.com/weald-sim/weald/internal/compiler/ir"
	"github.com/weald-sim/weald/internal/compiler/regalloc"
	"github.com/weald-sim/weald/kernels/contract"
)

// Value is a scalar, a vector or a condition.
type Value = *regalloc.Value

// Address is Base + 4·Index + Offset, in bytes. Index may be nil.
type Address struct {
	Base, Index Value
	Offset      int
}

// Flags names the jumps that are taken if the latest test held, and if it did not.
type Flags struct{ Holds, Fails string }

// Target is an instruction set. Its methods add instructions to the [Function] that it was made for.
type Target interface {
	regalloc.Machine
	Scalars
	Vectors
	// Operand spells a place. view is what follows the colon in a template such as {0:x}.
	Operand(place regalloc.Place, view string) string
	// Line turns one line of a filled-in template into assembly.
	Line(text string) string
	// Enter loads the function's argument into [Function.Call], and Leave returns.
	Enter()
	Leave()
	// Flushing runs code with subnormal numbers taken as zero. It has the 8 bytes at an address to itself.
	Flushing(spare Address, code func())
	// Reserved returns the registers for [Function.Call], Vectors and Scratch.
	Reserved() [3]int
	// LoadReserved reads a pointer into one of those.
	LoadReserved(register Value, from Address)
}

// Scalars work on addresses and counts, in 64 bits.
type Scalars interface {
	Number(n int) Value
	// Read loads 2, 4 or 8 bytes, and Write stores 4 or 8.
	Read(from Address, bytes int) Value
	Write(to Address, bytes int, value Value)
	Locate(Address) Value
	// Arithmetic does ir.Add, Sub, Mul, And or MaxUnsigned.
	Arithmetic(op ir.Op, x, y Value) Value
	// Below tests whether x is less than y.
	Below(x, y Value) Flags
	Prefetch(Address)
}

// Vectors work on a word in each lane.
type Vectors interface {
	// Compute does a pure operation of the IR. imm is that of a Rotate.
	Compute(op ir.Op, imm uint32, args ...Value) Value
	// ConditionClass is where conditions are kept.
	ConditionClass() regalloc.Class
	// Any tests whether a condition holds in some lane.
	Any(condition Value) Flags

	Load(Address) Value
	// LoadAs reads back a vector or a condition that Store has written.
	LoadAs(class regalloc.Class, from Address) Value
	Store(to Address, vector Value)
	// StoreWhere may write the other lanes back as it found them.
	StoreWhere(to Address, vector, condition Value)
	Broadcast(word Address) Value
	Splat(scalar Value) Value
	FirstLane(vector Value) Value
	// Gather takes an address whose Index is a vector.
	Gather(Address) Value
	// Permute picks from the contract.ArrayPage words at an address.
	Permute(page Address, indices Value) Value
	// Compress returns how many lanes a condition holds in, and a function that brings those lanes to the front.
	Compress(condition Value) (count Value, pack func(Value) Value)
	// Expand is the reverse: its function spreads the first lanes over those in which the condition holds.
	Expand(condition Value) (count Value, spread func(Value) Value)

	// MulAdd returns x·y + z, rounded in any way.
	MulAdd(x, y, z Value) Value
	// Quads loads four words from each address, to fill a vector.
	Quads(from []Address) Value
	// Zip interleaves the lower or upper halves of each quad of two vectors.
	Zip(x, y Value, upper bool) Value
	// Swap exchanges each lane with the one whose number differs by a power of two.
	Swap(vector Value, distance int) Value
}

// Set describes an instruction set's assembly.
type Set struct {
	ISA contract.ISA
	New func(*Function) Target
	// SlowRoots says that some processors work out exact roots faster by multiplying. See [Function.MultipliesForRoot].
	SlowRoots bool
}

// origin says how a value was made, for a target that can do two operations in one instruction.
type origin struct {
	op   ir.Op
	args []Value
	bits uint32
}

// Fusable returns the operation that made a value, if nothing else reads that value. Otherwise args is nil.
func Fusable(v Value) (op ir.Op, args []Value) {
	o, _ := v.Note.(origin)
	return o.op, o.args
}

// ConstantOf returns the number that a scalar is, or that a vector has in all its lanes, if that is known.
func ConstantOf(v Value) (bits uint32, isConstant bool) {
	o, known := v.Note.(origin)
	return o.bits, known && o.op == ir.Const
}

// IsZero reports whether a value is the constant 0.
func IsZero(v Value) bool {
	bits, isConstant := ConstantOf(v)
	return isConstant && bits == 0
}
