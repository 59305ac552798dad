package regalloc

import "slices"

// Machine is what the allocator needs of a target.
type Machine interface {
	// Registers lists the numbers of those that can be handed out.
	Registers(Class) []int
	// Move copies between two places, of which one at least is a register. It leaves the flags alone.
	Move(to, from Place)
}

// Write allocates registers, writes the instructions, and returns how many spill slots they use.
//
// When registers run out, the value whose next use is furthest away leaves. A value that ever does is stored
// as soon as it is made, so its slot is right on every path. A variable is stored as it leaves.
func (c *Code) Write(m Machine) (slots int) {
	c.dropDead()
	c.writeInPlace()
	values := c.findLives()
	a := &allocator{Code: c, machine: m, changed: map[*Value]bool{}}
	for class := range Classes {
		for _, register := range m.Registers(class) {
			a.registers = append(a.registers, Place{Class: class, Register: register})
		}
	}
	a.held, a.locked = make(holdings, len(a.registers)), make([]bool, len(a.registers))
	a.run(0, len(c.steps))
	slots = numberSlots(values)
	for _, write := range a.output {
		write()
	}
	return slots
}

type allocator struct {
	*Code
	machine   Machine
	registers []Place
	held      holdings
	// locked registers belong to the present step.
	locked []bool
	// changed marks the variables whose slots are out of date.
	changed map[*Value]bool
	now     int
	// output waits until it is known which values are spilled, and where to.
	output []func()
}

// holdings has the value in each register, or nil.
type holdings []*Value

func (v *Value) inMemory() Place {
	if v.home != nil {
		return *v.home
	}
	return Place{Class: v.Class, Register: InMemory, Slot: v.slot}
}

// where is a register's index, or a value's place in memory, which may have no number yet.
type where struct {
	register int
	value    *Value
}

func (a *allocator) place(w where) Place {
	if w.value != nil {
		return w.value.inMemory()
	}
	return a.registers[w.register]
}

func (a *allocator) find(v *Value) where {
	if register := slices.Index(a.held, v); register >= 0 {
		return where{register: register}
	}
	return where{value: v}
}

func (a *allocator) move(to, from where) {
	if to != from {
		a.output = append(a.output, func() { a.machine.Move(a.place(to), a.place(from)) })
	}
}

func (a *allocator) run(from, to int) {
	for a.now = from; a.now < to; a.now++ {
		clear(a.locked)
		a.release(a.now - 1)
		switch s := a.steps[a.now]; s.kind {
		case ifStart:
			a.branch(s)
		case loopStart:
			a.loop(s)
		default:
			a.instruction(s)
		}
	}
}

// release frees the registers of values whose lives end by a step.
func (a *allocator) release(by int) {
	for register, v := range a.held {
		if v != nil && v.last <= by {
			a.held[register] = nil
		}
	}
}

func (a *allocator) evict(register int) {
	if v := a.held[register]; v != nil {
		if v.spilled, a.held[register] = true, nil; a.changed[v] {
			a.move(where{value: v}, where{register: register})
			delete(a.changed, v)
		}
	}
}

// take empties a register of a class, and locks it.
func (a *allocator) take(class Class) int {
	best, furthest := -1, -1
	for register, v := range a.held {
		if a.registers[register].Class != class || a.locked[register] {
			continue
		}
		next := 2 * len(a.steps)
		if v != nil {
			next = v.nextUse(a.now, len(a.steps))
		}
		if next > furthest {
			best, furthest = register, next
		}
	}
	a.evict(best)
	a.locked[best] = true
	return best
}

func (v *Value) isFixed() bool { return v.home != nil && v.home.Register != InMemory }

// load brings a value to a register, and locks that.
func (a *allocator) load(v *Value) where {
	at := a.find(v)
	if at.value != nil && !v.isFixed() {
		at = where{register: a.take(v.Class)}
		a.move(at, where{value: v})
		a.held[at.register] = v
	}
	return at
}

func (a *allocator) instruction(s step) {
	if s.kind == assignment {
		s.Tied, s.Write = true, func(Operands) {}
	}
	for _, v := range s.In {
		if at := a.find(v); at.value == nil {
			a.locked[at.register] = true
		}
	}
	in, usesMemory := make([]where, len(s.In)), false
	for i, v := range slices.Backward(s.In) {
		switch in[i] = a.find(v); {
		case in[i].value == nil || s.Tied && i == 0:
		case slices.Contains(s.Memory, i) && !usesMemory && !slices.Contains(s.In[:i], v):
			usesMemory = true
		default:
			in[i] = a.load(v)
		}
	}
	temporaries := make([]where, len(s.Temporaries))
	for i, class := range s.Temporaries {
		temporaries[i].register = a.take(class)
	}
	var out where
	if s.Out != nil {
		out.register = a.result(s, in)
	}
	if s.Tied {
		a.move(out, in[0])
		in[0] = out
	}
	a.output = append(a.output, func() {
		s.Write(Operands{Out: a.place(out), In: a.places(in), Temporaries: a.places(temporaries)})
		if s.Out != nil && s.Out.spilled && !s.Out.isVariable {
			a.machine.Move(s.Out.inMemory(), a.place(out))
		}
	})
}

func (a *allocator) places(all []where) []Place {
	places := make([]Place, len(all))
	for i, w := range all {
		places[i] = a.place(w)
	}
	return places
}

// result finds the register for an instruction's Out. It may be that of an input which is read for the last time.
func (a *allocator) result(s step, in []where) int {
	register := slices.Index(a.held, s.Out)
	for i, v := range s.In {
		reusable := !s.Apart && (!s.Tied || i == 0 && !slices.Contains(s.In[1:], v))
		if register < 0 && reusable && in[i].value == nil && v.last == a.now && v.Class == s.Out.Class {
			register = in[i].register
		}
	}
	if register < 0 {
		register = a.take(s.Out.Class)
	}
	if a.held[register] = s.Out; s.Out.isVariable {
		a.changed[s.Out] = true
	}
	return register
}
