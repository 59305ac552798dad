package regalloc

import "slices"

// dropDead removes the instructions whose results nothing needs.
func (c *Code) dropDead() {
	needed := map[*Value]bool{}
	isDead := func(s step) bool { return s.Out != nil && !needed[s.Out] }
	for known := -1; known != len(needed); {
		known = len(needed)
		for _, s := range slices.Backward(c.steps) {
			for _, in := range s.In {
				if !isDead(s) {
					needed[in] = true
				}
			}
		}
	}
	c.steps = slices.DeleteFunc(c.steps, isDead)
}

// writeInPlace lets an instruction write straight to the variable that its result is then assigned to.
func (c *Code) writeInPlace() {
	reads := map[*Value]int{}
	for _, s := range c.steps {
		for _, in := range s.In {
			reads[in]++
		}
	}
	for i := range c.steps {
		assign := &c.steps[i]
		if assign.kind != assignment || assign.In[0].isVariable || reads[assign.In[0]] > 1 {
			continue
		}
		for j := i - 1; j >= 0 && c.steps[j].kind <= assignment; j-- {
			earlier := &c.steps[j]
			reading := slices.Index(earlier.In, assign.Out)
			if earlier.Out == assign.In[0] && (reading < 0 || !earlier.Apart && (!earlier.Tied || !slices.Contains(earlier.In[1:], assign.Out))) {
				earlier.Out, assign.In = assign.Out, []*Value{assign.Out}
				break
			}
			if reading >= 0 || earlier.Out == assign.Out {
				break
			}
		}
	}
	c.steps = slices.DeleteFunc(c.steps, func(s step) bool { return s.kind == assignment && s.Out == s.In[0] })
}

// findLives notes when each value is read, and returns them all. One that a loop finds in being lives to the loop's end.
func (c *Code) findLives() (values []*Value) {
	var open []int
	for i := range c.steps {
		switch c.steps[i].kind {
		case ifStart, loopStart:
			open = append(open, i)
		case ifEnd, loopEnd:
			c.steps[open[len(open)-1]].end, open = i, open[:len(open)-1]
		}
	}
	seen := map[*Value]bool{}
	touch := func(v *Value, at int) {
		if !seen[v] {
			seen[v], values, v.first = true, append(values, v), at
			if v.home != nil {
				v.first = -1
			}
		}
		v.last = max(v.last, at)
		if outermost := slices.IndexFunc(open, func(start int) bool { return start > v.first }); outermost >= 0 {
			v.last = max(v.last, c.steps[open[outermost]].end)
		}
	}
	for i, s := range c.steps {
		switch s.kind {
		case loopStart:
			open = append(open, i)
		case loopEnd:
			open = open[:len(open)-1]
		}
		for _, in := range s.In {
			touch(in, i)
			in.uses = append(in.uses, i)
		}
		if s.Out != nil {
			touch(s.Out, i)
		}
	}
	return values
}

// nextUse returns the first step from a given one on that reads a value, or one beyond all if only a later turn does.
func (v *Value) nextUse(from, beyond int) int {
	if i, _ := slices.BinarySearch(v.uses, from); i < len(v.uses) {
		return v.uses[i]
	}
	return beyond
}

// numberSlots gives slots to the spilled values, which take turns where their lives allow. It returns how many there are.
func numberSlots(values []*Value) int {
	var busyUntil []int
	for _, v := range values {
		if !v.spilled || v.home != nil {
			continue
		}
		if v.slot = slices.IndexFunc(busyUntil, func(last int) bool { return last < v.first }); v.slot < 0 {
			v.slot, busyUntil = len(busyUntil), append(busyUntil, 0)
		}
		busyUntil[v.slot] = v.last
	}
	return len(busyUntil)
}
