package frontend

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/weald-sim/weald/internal/compiler/ir"
	"github.com/weald-sim/weald/kernels/contract"
)

// exit gathers the rows that have left a loop or switch, or skipped the rest of a turn.
type exit struct {
	loop, brood      bool
	broke, continued *ir.Node
}

func (m *machine) breakable(e *exit, run func()) {
	e.broke, e.continued = m.Bool(false), m.Bool(false)
	m.frame.exits = append(m.frame.exits, e)
	run()
	m.frame.exits = m.frame.exits[:len(m.frame.exits)-1]
	m.frame.on = m.Do(ir.Either, m.frame.on, e.broke)
}

func (m *machine) jump(s *ast.BranchStmt) {
	if s.Label != nil || s.Tok != token.BREAK && s.Tok != token.CONTINUE {
		refuse(s, "labels, goto and fallthrough are not in the rule subset; put the loop in a function and return from it, or list the cases together")
	}
	for _, e := range slices.Backward(m.frame.exits) {
		if s.Tok == token.BREAK {
			if e.brood {
				refuse(s, "a rule cannot break out of the loop over a brood; call Drop on the Birth and continue")
			}
			e.broke = m.Do(ir.Either, e.broke, m.frame.on)
			break
		}
		if e.loop {
			e.continued = m.Do(ir.Either, e.continued, m.frame.on)
			break
		}
	}
	m.frame.on = m.Bool(false)
}

// loop is a for statement of either kind.
type loop struct {
	at   ast.Stmt
	body *ast.BlockStmt
	// goesOn says whether there is another turn. begin starts one, and advance ends it.
	goesOn         func() *ir.Node
	begin, advance func()
	counters       []*cell
}

// turn runs one for the rows that are on, and leaves on those that take another.
func (m *machine) turn(l loop, e *exit) {
	m.recount(l)
	l.begin()
	m.block(l.body.List)
	if m.frame.on, e.continued = m.Do(ir.Either, m.frame.on, e.continued), m.Bool(false); m.frame.on.Is(0) {
		return
	}
	m.recount(l)
	l.advance()
	m.leaveUnless(l, e)
}

// recount lets the counters change for all rows alike, since those that have left the loop never see them again.
func (m *machine) recount(l loop) {
	for _, c := range l.counters {
		c.born = m.frame.on
	}
}

func (m *machine) test(l loop) *ir.Node {
	m.recount(l)
	m.frame.statement = l.at.Pos()
	return l.goesOn()
}

func (m *machine) leaveUnless(l loop, e *exit) {
	goesOn := m.test(l)
	e.broke = m.Do(ir.Either, e.broke, m.Do(ir.Unless, m.frame.on, goesOn))
	m.frame.on = m.Do(ir.Both, m.frame.on, goesOn)
}

func (m *machine) forLoop(s *ast.ForStmt) {
	first := m.cells
	m.run(s.Init)
	l := loop{at: s, body: s.Body, begin: func() {}, advance: func() { m.run(s.Post) }, goesOn: func() *ir.Node {
		if s.Cond == nil {
			return m.Bool(true)
		}
		return m.scalar(s.Cond)
	}}
	for _, cells := range m.frame.variables {
		if len(cells) > 0 && cells[0].serial >= first {
			l.counters = append(l.counters, cells...)
		}
	}
	m.repeat(l)
}

func (m *machine) rangeLoop(s *ast.RangeStmt) {
	if s.Tok == token.ASSIGN {
		refuse(s, "a range loop in a rule must declare its variables: write := for =")
	}
	if m.broodLoop(s) {
		return
	}
	length, element := m.sequence(s)
	counter, less := m.newCells(asWords(m.Int(0))), ir.Less
	if wordType(m.typeOf(s.X)) == contract.Uint32 {
		less = ir.LessUnsigned
	}
	count := func() *ir.Node { return counter[0].word.(*ir.Node) }
	m.repeat(loop{
		at: s, body: s.Body, counters: counter,
		goesOn:  func() *ir.Node { return m.Do(less, count(), length) },
		advance: func() { m.set(counter[0], m.Do(ir.Add, count(), m.Int(1))) },
		begin: func() {
			var value []word
			if s.Value != nil {
				value = m.load(s, element(count()))
			}
			m.declareLoopVariables(s, asWords(count()), value)
		},
	})
}

// sequence returns the length of what a loop ranges over, and a way to its elements.
func (m *machine) sequence(s *ast.RangeStmt) (length *ir.Node, element func(index *ir.Node) place) {
	t, isPointer := pointee(m.typeOf(s.X))
	switch t := t.Underlying().(type) {
	case *types.Basic:
		if t.Info()&types.IsInteger != 0 {
			return m.scalar(s.X), nil
		}
	case *types.Array:
		elements := m.temporary(m.eval(s.X))
		if isPointer {
			elements = m.follow(s, elements)
		}
		return m.Int(int(t.Len())), func(index *ir.Node) place { return m.arrayElement(s, elements, t, index) }
	case *types.Slice:
		if list, ok := m.eval(s.X)[0].(*array); ok {
			return list.length, func(index *ir.Node) place { return m.element(s, list, t.Elem(), index) }
		}
	}
	refuse(s, "a rule can range over a whole number, an array, or a slice that it is given")
	return nil, nil
}

func (m *machine) declareLoopVariables(s *ast.RangeStmt, key, value []word) {
	if name, ok := s.Key.(*ast.Ident); ok {
		m.declare(m.frame.info.Defs[name], key)
	}
	if name, ok := s.Value.(*ast.Ident); ok {
		m.declare(m.frame.info.Defs[name], value)
	}
}
