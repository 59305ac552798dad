package regalloc

import (
	"cmp"
	"slices"
)

func (a *allocator) write(s step) { a.output = append(a.output, func() { s.Write(Operands{}) }) }

// branch allocates code that may be skipped. After it, a register is known to hold only what it holds either way.
func (a *allocator) branch(s step) {
	start, before := a.now, slices.Clone(a.held)
	a.write(s)
	a.run(start+1, s.end)
	a.release(s.end)

	isOlder := func(v *Value) bool { return v != nil && v.first < start }
	wanted := make(holdings, len(before))
	for register, v := range before {
		if isOlder(v) && v.last > s.end && (v.isVariable || a.held[register] == nil || a.held[register] == v) {
			wanted[register] = v
		}
	}
	a.arrange(wanted, isOlder)
	for _, v := range before {
		if isOlder(v) && v.last > s.end && !slices.Contains(wanted, v) {
			v.spilled = true
		}
	}
	a.write(a.steps[s.end])
}

// loop keeps in registers, from turn to turn, the values that its body reads most and has room for.
func (a *allocator) loop(s step) {
	start := a.now
	wanted := a.residents(start, s.end)
	everything := func(v *Value) bool { return v != nil }
	a.arrange(wanted, everything)
	a.write(s)
	a.run(start+1, s.end)
	a.release(s.end - 1)
	a.arrange(wanted, func(v *Value) bool { return v != nil && v.first < start })
	a.write(a.steps[s.end])
}

// arrange puts values in the registers that want them, and evicts the others of those that it governs.
// Where paths meet, it is not known whether a variable has changed.
func (a *allocator) arrange(wanted holdings, governs func(*Value) bool) {
	for register, v := range a.held {
		if governs(v) && !slices.Contains(wanted, v) {
			a.evict(register)
		}
	}
	for register, v := range wanted {
		if v == nil || a.held[register] == v {
			continue
		}
		a.evict(register)
		from := a.find(v)
		if a.move(where{register: register}, from); from.value == nil {
			a.held[from.register] = nil
		}
		a.held[register] = v
	}
	for _, v := range wanted {
		if v != nil && v.isVariable {
			a.changed[v] = true
		}
	}
}

// residents chooses the values that are in registers as each turn of a loop begins.
func (a *allocator) residents(start, end int) holdings {
	candidates, weights := a.weigh(start, end)
	slices.SortStableFunc(candidates, func(x, y *Value) int { return cmp.Compare(weights[y], weights[x]) })
	var room, variables [Classes]int
	for _, register := range a.registers {
		room[register.Class]++
	}
	for class, needed := range a.pressure(start, end) {
		// A variable in memory costs a load and a store, so a few stay even in a crowded loop.
		variables[class], room[class] = room[class]/3, room[class]-needed
	}
	candidates = slices.DeleteFunc(candidates, func(v *Value) bool {
		stays := room[v.Class] > 0 || v.isVariable && variables[v.Class] > 0 && weights[v] > 0
		if stays {
			room[v.Class]--
			variables[v.Class]--
		}
		return !stays
	})

	wanted := make(holdings, len(a.held))
	for register, v := range a.held {
		if slices.Contains(candidates, v) {
			wanted[register] = v
		}
	}
	for _, v := range candidates {
		for register := 0; !slices.Contains(wanted, v); register++ {
			if wanted[register] == nil && a.registers[register].Class == v.Class {
				wanted[register] = v
			}
		}
	}
	return wanted
}

// weigh lists the values that a loop finds in being and either uses or finds in a register, by what a register is worth to each.
func (a *allocator) weigh(start, end int) (values []*Value, weights map[*Value]int) {
	weights = map[*Value]int{}
	note := func(v *Value, weight int) {
		if v == nil || v.first > start || v.isFixed() {
			return
		}
		if _, known := weights[v]; !known {
			values = append(values, v)
		}
		weights[v] += weight
	}
	const inBranch, always = 1, 4
	var open []kind
	for _, s := range a.steps[start+1 : end] {
		switch s.kind {
		case ifStart, loopStart:
			open = append(open, s.kind)
		case ifEnd, loopEnd:
			open = open[:len(open)-1]
		}
		weight := always
		if slices.Contains(open, ifStart) && !slices.Contains(open, loopStart) {
			weight = inBranch
		}
		for i, in := range s.In {
			if slices.Contains(s.Memory, i) {
				note(in, weight)
			} else {
				note(in, 2*weight)
			}
		}
		note(s.Out, 4*weight)
	}
	for _, v := range a.held {
		note(v, 0)
	}
	return values, weights
}

// pressure returns how many registers of each class a loop needs for the values that it makes itself.
// Branches are left out, since they may seldom run.
func (a *allocator) pressure(start, end int) (peak [Classes]int) {
	const forLoads = 2
	var live [Classes]int
	ending, branches := map[int][]Class{}, 0
	for at := start + 1; at < end; at++ {
		s := a.steps[at]
		branches += map[kind]int{ifStart: 1, ifEnd: -1}[s.kind]
		if v := s.Out; v != nil && v.first == at {
			live[v.Class]++
			ending[v.last] = append(ending[v.last], v.Class)
		}
		for _, class := range ending[at] {
			live[class]--
		}
		for class := range peak {
			if branches == 0 {
				peak[class] = max(peak[class], live[class]+forLoads)
			}
		}
	}
	return peak
}
