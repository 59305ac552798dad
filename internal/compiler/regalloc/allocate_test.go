package regalloc

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// toy is a made-up machine with few registers. Writing code for it lists what each instruction does.
type toy struct {
	*testing.T
	registers int
	program   []func()
	labels    map[*int]int
	next      int
	places    map[Place]uint64
	state
}

// state is what a program has shown of itself, and the flag that its jumps test.
type state struct {
	output []uint64
	flag   bool
}

// The first register of each class is reserved.
func (m *toy) Registers(Class) []int { return []int{1, 2, 3, 4, 5, 6, 7, 8}[:m.registers] }

// at makes the classes share their slots, as they do in scratch.
func at(p Place) Place {
	if p.Register == InMemory {
		p.Class = 0
	}
	return p
}

func (m *toy) Move(to, from Place) {
	if to.Register == InMemory && from.Register == InMemory || to.ReadOnly || to.Register == 0 || to.Class != from.Class {
		m.Fatalf("a move to %+v from %+v", to, from)
	}
	m.emit(func() { m.places[at(to)] = m.places[at(from)] })
}

func (m *toy) emit(instruction func()) { m.program = append(m.program, instruction) }

// jump returns ways to write a jump that is taken if the flag is as given, and its label.
func (m *toy) jump(when bool) (jump, label func()) {
	name := new(int)
	return func() {
		m.emit(func() {
			if m.flag == when {
				m.next = m.labels[name]
			}
		})
	}, func() { m.labels[name] = len(m.program) }
}

// write clobbers all that an instruction may, as early as it may.
func (m *toy) write(i Instruction, o Operands, effect func(*state, []uint64) uint64) {
	inMemory := 0
	for n, place := range o.In {
		if place.Register == InMemory {
			if inMemory++; inMemory > 1 || !slices.Contains(i.Memory, n) {
				m.Fatalf("input %d of %+v is in memory", n, i)
			}
		}
	}
	if i.Out != nil && (o.Out.Class != i.Out.Class || o.Out.Register < 1 || i.Tied && o.Out != o.In[0]) {
		m.Fatalf("%+v has the operands %+v", i, o)
	}
	m.emit(func() {
		for _, temporary := range o.Temporaries {
			m.places[temporary] = 0xbad
		}
		if i.Apart {
			m.places[o.Out] = 0xbad
		}
		var in []uint64
		for _, place := range o.In {
			in = append(in, m.places[at(place)])
		}
		if result := effect(&m.state, in); i.Out != nil {
			m.places[o.Out] = result
		}
	})
}

// author draws a program twice over: as code for a toy, and as functions that need no registers.
type author struct {
	*rand.Rand
	Code
	machine *toy
	// known are the values that are defined here.
	known []*Value
	words map[*Value]uint64
	state
}

func (a *author) pick() *Value { return a.known[a.IntN(len(a.known))] }

func (a *author) add(i Instruction, effect func(*state, []uint64) uint64) (direct func()) {
	i.Write = func(o Operands) { a.machine.write(i, o, effect) }
	a.Add(i)
	return func() {
		var in []uint64
		for _, v := range i.In {
			in = append(in, a.words[v])
		}
		a.words[i.Out] = effect(&a.state, in)
	}
}

func (a *author) compute(class Class) (out *Value, direct func()) {
	i, hash := Instruction{Out: &Value{Class: class}}, a.Uint64()
	for n := range a.IntN(4) {
		if i.In = append(i.In, a.pick()); n > 0 && a.IntN(2) == 0 {
			i.Memory = append(i.Memory, n)
		}
	}
	i.Tied = len(i.In) > 0 && i.In[0].Class == class && a.IntN(2) == 0
	i.Apart = !i.Tied && a.IntN(4) == 0
	if len(i.In) < 3 && a.IntN(4) == 0 {
		i.Temporaries = []Class{class}
	}
	a.known = append(a.known, i.Out)
	return i.Out, a.add(i, func(_ *state, in []uint64) uint64 {
		result := hash
		for _, word := range in {
			result = (result ^ word ^ word>>29) * 0x9e3779b97f4a7c15
		}
		return result
	})
}

func (a *author) assign(variable, value *Value) (direct func()) {
	a.Assign(variable, value)
	return func() { a.words[variable] = a.words[value] }
}

// show outputs a value, and sets the flag by it. No loop goes on once there is much output.
func (a *author) show(v *Value) (direct func()) {
	return a.add(Instruction{In: []*Value{v}}, func(s *state, in []uint64) uint64 {
		s.output = append(s.output, in[0])
		s.flag = (in[0]>>40+uint64(len(s.output)))%3 > 0 && len(s.output) < 300
		return 0
	})
}

func inTurn(steps ...func()) func() {
	return func() {
		for _, step := range steps {
			step()
		}
	}
}

func (a *author) block(depth int) (direct func()) {
	var steps []func()
	for range 2 + a.IntN(12) {
		steps = append(steps, a.statement(depth))
	}
	return inTurn(steps...)
}

func (a *author) statement(depth int) (direct func()) {
	switch choice, v := a.IntN(14), a.pick(); {
	case choice == 0 && depth < 3:
		return a.branch(depth + 1)
	case choice == 1 && depth < 3:
		return a.loop(depth + 1)
	case choice < 4:
		return a.show(v)
	case choice < 6:
		variable := Variable(v.Class)
		a.known = append(a.known, variable, variable)
		return a.assign(variable, v)
	case choice < 11 && v.IsVariable():
		if other := a.pick(); other.Class == v.Class && a.IntN(2) == 0 {
			return a.assign(v, other)
		}
		next, compute := a.compute(v.Class)
		a.known = a.known[:len(a.known)-a.IntN(2)]
		return inTurn(compute, a.statement(3), a.assign(v, next))
	}
	_, direct = a.compute(Class(a.IntN(2)))
	return direct
}

// branch lets later code read its values, but only in a branch that is taken just when this one was.
func (a *author) branch(depth int) (direct func()) {
	var body, echo func()
	test, before := a.show(a.pick()), len(a.known)
	jump, label := a.machine.jump(false)
	taken, remember := new(bool), new(bool)
	a.Add(Instruction{Write: func(Operands) { a.machine.emit(func() { *remember = a.machine.flag }) }})
	a.If(jump, func() { body = a.block(depth) }, label)

	inner := slices.Clone(a.known[before:])
	a.known = a.known[:before]
	between := a.statement(3)
	a.Add(Instruction{Write: func(Operands) { a.machine.emit(func() { a.machine.flag = *remember }) }})
	jump, label = a.machine.jump(false)
	a.If(jump, func() { echo = a.show(append(inner, a.pick())[a.IntN(len(inner)+1)]) }, label)
	ifTaken := func(step func()) func() {
		return func() {
			if *taken {
				step()
			}
		}
	}
	return inTurn(test, func() { *taken = a.flag }, ifTaken(body), between, ifTaken(echo))
}

func (a *author) loop(depth int) (direct func()) {
	var body func()
	jump, label := a.machine.jump(true)
	a.Loop(label, func() { body = inTurn(a.block(depth), a.show(a.pick())) }, jump)
	return func() {
		for body(); a.flag; {
			body()
		}
	}
}

func TestCodeComputesTheSameWithFewRegisters(t *testing.T) {
	const programs = 1500
	spilling := 0
	for seed := range uint64(programs) {
		m := &toy{T: t, registers: 4 + int(seed%5), labels: map[*int]int{}, places: map[Place]uint64{}}
		a := &author{Rand: rand.New(rand.NewPCG(seed, 0)), machine: m, words: map[*Value]uint64{}}
		for _, home := range []Place{{Class: General}, {Class: Vector, Register: InMemory, ReadOnly: true}, {Class: Vector, Register: InMemory, Slot: 1, ReadOnly: true}} {
			preset, word := Preset(home), a.Uint64()
			a.known, a.words[preset], m.places[at(home)] = append(a.known, preset), word, word
		}
		inTurn(a.block(0), a.block(0), a.show(a.pick()), a.show(a.pick()))()

		slots := a.Write(m)
		for m.next < len(m.program) {
			m.next++
			m.program[m.next-1]()
		}
		if !slices.Equal(m.output, a.output) {
			t.Fatalf("seed %d: got\n%x, want\n%x", seed, m.output, a.output)
		}
		for place := range m.places {
			if place.Register == InMemory && !place.ReadOnly && place.Slot >= slots {
				t.Fatalf("seed %d: slot %d is used, of %d", seed, place.Slot, slots)
			}
		}
		spilling += min(slots, 1)
	}
	if spilling < programs/3 {
		t.Errorf("only %d programs spill", spilling)
	}
}
