package frontend

import (
	"fmt"
	"slices"

	"github.com/weald-sim/weald/internal/compiler/ir"
	"github.com/weald-sim/weald/kernels/contract"
)

// budget bounds the writing out of a loop.
type budget struct{ turns, work int }

var (
	// A short loop is faster written out.
	shortLoop = budget{turns: 32, work: 300}
	// So is one whose counter picks from an array, since each element is a variable of its own.
	pickingLoop = budget{turns: longestArray, work: 20_000}
	// One that moves a pointer can only be written out.
	anyLoop = budget{turns: longestArray, work: mostWork}
	// Any other is kept as a loop.
	noTurns = budget{}
)

// repeat lowers a loop in the best of the ways that work for it. The loops around it try it many times,
// so it starts with the way that worked last, or else the tries would multiply with each level.
func (m *machine) repeat(l loop) {
	unrolls := func(limit budget) bool { return m.attempt(func() bool { return m.unroll(l, limit) }) }
	site := m.loopSite(l)
	switch limit, known := m.ways[site]; {
	case known && limit == noTurns && m.attempt(func() bool { return catch(func() { m.keepLoop(l) }) == nil }):
		return
	case known && limit != noTurns && unrolls(limit), unrolls(shortLoop):
		return
	}
	if m.laps > 1 && m.laps*m.constantTurns(l) > mostLaps && unrolls(pickingLoop) {
		m.ways[site] = pickingLoop
		return
	}
	var refused *refusal
	depth := m.depth + 1
	m.ways[site], m.picks[depth] = noTurns, false
	if m.attempt(func() bool {
		refused = catch(func() { m.keepLoop(l) })
		return refused == nil && !m.picks[depth]
	}) {
		return
	}
	limit := pickingLoop
	if refused != nil {
		limit = anyLoop
	}
	if unrolls(limit) {
		m.ways[site] = limit
	} else {
		m.keepLoop(l)
	}
}

// mostLaps is how many turns constant loops within each other may take, before the innermost is written out to spare contract.MostTurns.
const mostLaps = contract.MostTurns / 4

// constantTurns returns how many turns a loop's own counter gives it, or 1 if that is not known.
func (m *machine) constantTurns(l loop) (turns int) {
	m.attempt(func() bool {
		for ; turns < longestArray && m.test(l).Is(1); turns++ {
			l.advance()
		}
		return false
	})
	if turns == longestArray {
		return 1
	}
	return max(turns, 1)
}

// loopSite tells a loop from the same statement in another call, or within more loops that are kept.
func (m *machine) loopSite(l loop) string {
	site := fmt.Sprint(m.depth, l.at.Pos())
	for f := m.frame; f != nil && f.call != nil; f = f.caller {
		site += fmt.Sprint(" ", f.call.Pos())
	}
	return site
}

// attempt runs something, and takes back all that it did unless it succeeds.
func (m *machine) attempt(try func() (succeeded bool)) bool {
	logged, work, depth, top := len(m.log), m.Work, m.depth, m.frame
	var frames []frame
	for f := m.frame; f != nil; f = f.caller {
		frames = append(frames, *f)
	}
	if try() {
		return true
	}
	for _, change := range slices.Backward(m.log[logged:]) {
		change.cell.word = change.before
	}
	m.log, m.Work, m.depth, m.frame = m.log[:logged], work, depth, top
	for f := m.frame; f != nil; f = f.caller {
		*f, frames = frames[0], frames[1:]
	}
	return false
}

// unroll writes turns out until no row is left in the loop, and reports whether that came within the budget.
func (m *machine) unroll(l loop, limit budget) (ended bool) {
	e, mostWork := &exit{loop: true}, m.Work+limit.work
	m.breakable(e, func() {
		m.leaveUnless(l, e)
		for turn := 0; turn < limit.turns && m.Work <= mostWork && !m.frame.on.Is(0); turn++ {
			m.checkLength(l.at)
			m.turn(l, e)
		}
		ended = m.frame.on.Is(0)
	})
	return ended
}

// keepLoop makes an ir.Loop. It finds the cells that a turn changes by trying turns, until one changes no other.
func (m *machine) keepLoop(l loop) {
	defer func(laps int) { m.laps = laps }(m.laps)
	m.laps = min(m.laps*m.constantTurns(l), contract.MostTurns)
	goesOn, returned := m.test(l), m.newCells(asWords(m.Bool(false)))[0]
	enter, earlierFault, first := m.Do(ir.Both, m.running(), goesOn), m.takeFault(), m.cells
	var changed []*cell
	var types []ir.Type
	for complete := false; !complete; {
		complete = m.attempt(func() bool {
			logged := len(m.log)
			loop := m.carry(l, enter, changed, types, returned)
			known := len(changed)
			for _, change := range m.log[logged:] {
				if c := change.cell; c.serial < first && !slices.Contains(changed, c) {
					value, isNode := c.word.(*ir.Node)
					if !isNode {
						refuse(l.at, "a pointer or slice cannot change from turn to turn of this loop; keep an index instead")
					}
					changed, types = append(changed, c), append(types, value.Type)
				}
			}
			for i, c := range changed[:known] {
				m.set(c, m.After(loop, i))
			}
			return len(changed) == known
		})
	}
	m.raise(earlierFault)
	m.frame.statement = l.at.Pos()
	m.require(m.Do(ir.LessUnsigned, m.turns.word.(*ir.Node), m.Int(contract.MostTurns+1)),
		fmt.Sprintf("its loops took over %d turns, so one of them may never end", contract.MostTurns))
	m.frame.on = m.Do(ir.Unless, m.frame.on, returned.word.(*ir.Node))
}

// carry runs one turn, with some cells as the variables of a loop. Only rows that take the turn see it, so no predicate applies.
func (m *machine) carry(l loop, enter *ir.Node, cells []*cell, types []ir.Type, returned *cell) *ir.Node {
	m.checkLength(l.at)
	m.depth++
	body, starts := &ir.Body{Depth: m.depth}, make([]*ir.Node, len(cells))
	for i, c := range cells {
		if starts[i], _ = c.word.(*ir.Node); starts[i] == nil { // a result that nothing has returned yet
			starts[i] = m.Const(types[i], 0)
		}
		m.set(c, m.Carry(body, types[i]))
		if c.afresh != "" && reads(starts[i], c.old) {
			c.old = append(c.old, c.word.(*ir.Node))
		}
	}
	for f := m.frame; f != nil; f = f.caller {
		defer func(on *ir.Node) { f.on = on }(f.on)
		f.on = m.Bool(true)
	}

	e, returns := &exit{loop: true}, m.frame.returns
	m.breakable(e, func() {
		m.turn(l, e)
		m.set(m.turns, m.Do(ir.Add, m.turns.word.(*ir.Node), m.Int(1)))
		body.Again = m.Do(ir.Both, m.frame.on, m.Do(ir.LessUnsigned, m.turns.word.(*ir.Node), m.Int(contract.MostTurns+1)))
	})
	if m.frame.returns > returns {
		m.set(returned, m.Do(ir.Not, m.frame.on))
	}
	for _, c := range cells {
		body.Next = append(body.Next, c.word.(*ir.Node))
	}
	m.depth--
	return m.Loop(body, enter, starts)
}
