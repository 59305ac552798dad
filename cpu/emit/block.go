package emit

import (
	"math"
	"slices"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
	"github.com/weald-sim/weald/kernels/ir"
)

// block allocates registers for straight-line code. When they run out, it
// evicts the value whose next use is furthest away.
type block struct {
	*function
	step int
	// uses lists the steps that are still to read each value.
	uses    map[*ir.Node][]int
	holders map[reg.Register]*ir.Node
	held    map[*ir.Node]reg.Register
	spilled map[*ir.Node]operand.Mem
	// vacant lists spill slots whose values are dead.
	vacant []operand.Mem
	// rows holds the candidate that was read last, by its number.
	rows map[uint32]reg.Register
	// assigns are what the block is for, and counted are the guards of its pairs.
	assigns []ir.Assign
	counted []*ir.Node
	// locked registers belong to the present step.
	locked map[reg.Register]bool
}

// newBlock prepares to run nodes, after which the roots are still to be had.
func (f *function) newBlock(nodes, roots []*ir.Node) *block {
	b := &block{
		function: f, uses: map[*ir.Node][]int{}, holders: map[reg.Register]*ir.Node{}, held: map[*ir.Node]reg.Register{},
		spilled: map[*ir.Node]operand.Mem{}, locked: map[reg.Register]bool{},
	}
	for step, n := range nodes {
		for _, input := range f.inputs(n) {
			b.uses[input] = append(b.uses[input], step)
		}
	}
	for _, root := range roots {
		b.uses[plain(root)] = append(b.uses[plain(root)], len(nodes))
	}
	return b
}

func (b *block) run(nodes []*ir.Node) {
	for _, n := range nodes {
		if len(b.uses[n]) > 0 || b.homes[n] != nil || slices.Contains(b.counted, n) {
			b.unlock()
			b.instruction(n)
			if home := b.homes[n]; home != nil {
				b.move(b.classOf(n), b.held[n], home)
			}
			if slices.Contains(b.counted, n) {
				b.count(b.held[n])
			}
		}
		for _, value := range append(b.inputs(n), n) {
			b.release(value)
		}
		b.step++
	}
	b.unlock()
}

func (b *block) unlock() { clear(b.locked) }

// release frees what a value holds, if the present step is the last to read it.
func (b *block) release(n *ir.Node) {
	for len(b.uses[n]) > 0 && b.uses[n][0] <= b.step {
		b.uses[n] = b.uses[n][1:]
	}
	if len(b.uses[n]) > 0 {
		return
	}
	if register, ok := b.held[n]; ok {
		delete(b.holders, register)
		delete(b.locked, register)
		delete(b.held, n)
	}
	if slot, ok := b.spilled[n]; ok {
		b.vacant = append(b.vacant, slot)
		delete(b.spilled, n)
	}
}

// elsewhere returns where a value is if no register of the block holds it.
func (b *block) elsewhere(n *ir.Node) operand.Op {
	if slot, ok := b.spilled[n]; ok {
		return slot
	}
	if n.Op == ir.Var {
		return b.vars[n.Imm]
	}
	return b.homes[n]
}

// register returns a register with the value.
func (b *block) register(n *ir.Node) reg.Register {
	n = plain(n)
	at := b.operand(n)
	if register, ok := at.(reg.Register); ok {
		return register
	}
	register := b.fresh(n)
	b.move(b.classOf(n), at, register)
	return register
}

// operand returns a register or an address with the value.
func (b *block) operand(n *ir.Node) operand.Op {
	n = plain(n)
	if register, ok := b.held[n]; ok {
		b.locked[register] = true
		return register
	}
	return b.elsewhere(n)
}

func (b *block) inMemory(n *ir.Node) bool { return operand.IsMem(b.operand(n)) }

// result returns a register for a node that takes one instruction. It may be that of an input.
func (b *block) result(n *ir.Node) reg.Register {
	// A spill made for the result must not land on an operand that the instruction has yet to read.
	var read []operand.Mem
	for _, input := range b.inputs(n) {
		vacant := len(b.vacant)
		b.release(input)
		read, b.vacant = append(read, b.vacant[vacant:]...), b.vacant[:vacant]
	}
	defer func() { b.vacant = append(b.vacant, read...) }()
	if register := b.variableFor(n); register != nil {
		b.held[n] = register
		return register
	}
	return b.fresh(n)
}

// variableFor returns the register of the variable that a node is assigned to, if its old value is no longer needed.
func (b *block) variableFor(n *ir.Node) reg.Register {
	i := slices.IndexFunc(b.assigns, func(assign ir.Assign) bool { return plain(assign.Value) == n })
	if i < 0 {
		return nil
	}
	for old, uses := range b.uses {
		if old.Op == ir.Var && int(old.Imm) == b.assigns[i].Var && len(uses) > 0 {
			return nil
		}
	}
	register, _ := b.vars[b.assigns[i].Var].(reg.Register)
	return register
}

// fresh returns a register for a node that is none of the present step's others.
func (b *block) fresh(n *ir.Node) reg.Register {
	register := b.temporary(b.classOf(n))
	b.holders[register], b.held[n] = n, register
	return register
}

// temporary returns a register for the present step alone.
func (b *block) temporary(c class) reg.Register {
	var best reg.Register
	furthest := -1
	for _, register := range b.free[c] {
		next := math.MaxInt
		if holder := b.holders[register]; holder != nil && len(b.uses[holder]) > 0 {
			next = b.uses[holder][0]
		}
		if !b.locked[register] && next > furthest {
			best, furthest = register, next
		}
	}
	if evicted := b.holders[best]; evicted != nil {
		if b.elsewhere(evicted) == nil {
			b.spilled[evicted] = b.spillSlot()
			b.move(c, best, b.spilled[evicted])
		}
		delete(b.holders, best)
		delete(b.held, evicted)
	}
	b.locked[best] = true
	return best
}

func (b *block) spillSlot() operand.Mem {
	last := len(b.vacant) - 1
	if last < 0 {
		return b.slot()
	}
	slot := b.vacant[last]
	b.vacant = b.vacant[:last]
	return slot
}
