// Package regalloc gives the values of straight code, branches and loops their registers, and spills
// those that do not fit. It knows no instruction set: an instruction is its operands and a way to write it.
package regalloc

// Class is a kind of register.
type Class uint8

// The classes. A target without mask registers keeps conditions in vectors.
const (
	General Class = iota
	Vector
	Mask
	Classes
)

// Place is a register, or a slot in memory.
type Place struct {
	Class Class
	// Register is its number, or InMemory.
	Register int
	// Slot numbers a spill slot, or if ReadOnly one of those that the values came in.
	Slot     int
	ReadOnly bool
}

// InMemory is the Register of a Place that is a slot.
const InMemory = -1

// Value is written once, unless it is a variable.
type Value struct {
	Class Class
	// Note is for whoever writes the code.
	Note any

	isVariable bool
	// home is where a value is from the start, if it is anywhere.
	home *Place

	// first and last bound its life, and uses lists the steps that read it.
	first, last int
	uses        []int
	spilled     bool
	slot        int
}

// Preset returns a value that is in a read-only slot from the start, or in a register that is not handed out.
func Preset(home Place) *Value { return &Value{Class: home.Class, home: &home} }

// Variable returns a value that [Code.Assign] can write any number of times.
func Variable(class Class) *Value { return &Value{Class: class, isVariable: true} }

// IsVariable reports whether the value may change.
func (v *Value) IsVariable() bool { return v.isVariable }

// Instruction is one or more of the machine's. One with an Out has no other effect, and is dropped if nothing reads that.
type Instruction struct {
	Out *Value
	In  []*Value
	// Temporaries are registers for it alone.
	Temporaries []Class
	// Memory lists the inputs of which any one may be a slot.
	Memory []int
	// Tied starts Out as a copy of In[0]. Apart says that Out is written before all the inputs are read.
	Tied, Apart bool
	Write       func(Operands)
}

// Operands are the places of an instruction's values.
type Operands struct {
	Out             Place
	In, Temporaries []Place
}

type kind uint8

const (
	plain kind = iota
	assignment
	ifStart
	ifEnd
	loopStart
	loopEnd
)

type step struct {
	Instruction
	kind kind
	// end is the index of the step that closes a branch or loop.
	end int
}

// Code is a function's instructions in order.
type Code struct{ steps []step }

// Add appends an instruction, and returns its Out.
func (c *Code) Add(i Instruction) *Value {
	c.steps = append(c.steps, step{Instruction: i})
	return i.Out
}

// Assign copies a value to a variable.
func (c *Code) Assign(variable, value *Value) {
	c.steps = append(c.steps, step{kind: assignment, Instruction: Instruction{Out: variable, In: []*Value{value}}})
}

// If adds code that a jump may skip. The values that it writes are then undefined, but for variables, which keep theirs.
// The jump follows the instruction that sets the flags for it; moves must leave flags alone.
func (c *Code) If(jump func(), body func(), label func()) {
	c.enclose(ifStart, ifEnd, jump, body, label)
}

// Loop adds code that a jump at its end may repeat. The body ends with the instruction that sets the flags.
func (c *Code) Loop(label func(), body func(), jump func()) {
	c.enclose(loopStart, loopEnd, label, body, jump)
}

func (c *Code) enclose(start, end kind, before, body, after func()) {
	c.steps = append(c.steps, step{kind: start, Instruction: Instruction{Write: func(Operands) { before() }}})
	body()
	c.steps = append(c.steps, step{kind: end, Instruction: Instruction{Write: func(Operands) { after() }}})
}
