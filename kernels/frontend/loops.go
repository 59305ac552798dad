package frontend

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/weald-sim/weald/kernels/contract"
	"github.com/weald-sim/weald/kernels/ir"
)

// mostTurns bounds a loop, since every turn is written out.
const mostTurns = 256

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
		refuse(s, "labels, goto and fallthrough are not in the rule subset")
	}
	for _, e := range slices.Backward(m.frame.exits) {
		if s.Tok == token.BREAK {
			if e.brood {
				refuse(s, "a rule cannot break out of the loop over a brood")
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

// unroll runs turns until no row is left in the loop. start readies a turn and returns whether it is taken.
func (m *machine) unroll(at ast.Stmt, body *ast.BlockStmt, start func(turn int) *ir.Node) {
	e := &exit{loop: true}
	m.breakable(e, func() {
		for turn := 0; !m.frame.on.Is(0); turn++ {
			if turn > mostTurns || m.tooLong() {
				refuse(at, "a loop in a rule needs a constant bound, of at most %d turns and %d operations", mostTurns, mostNodes)
			}
			taken := start(turn)
			e.broke = m.Do(ir.Either, e.broke, m.Do(ir.Unless, m.frame.on, taken))
			m.frame.on = m.Do(ir.Both, m.frame.on, taken)
			m.block(body.List)
			m.frame.on, e.continued = m.Do(ir.Either, m.frame.on, e.continued), m.Bool(false)
		}
	})
}

func (m *machine) forLoop(s *ast.ForStmt) {
	first := m.cells
	m.run(s.Init)
	var counters []*cell
	for _, cells := range m.frame.variables {
		if len(cells) > 0 && cells[0].serial >= first {
			counters = append(counters, cells...)
		}
	}
	m.unroll(s, s.Body, func(turn int) *ir.Node {
		// Rows that have left never see the counters again, so these can stay constant.
		for _, c := range counters {
			c.born = m.frame.on
		}
		if turn > 0 {
			m.run(s.Post)
		}
		if s.Cond == nil {
			return m.Bool(true)
		}
		return m.scalar(s.Cond)
	})
}

func (m *machine) rangeLoop(s *ast.RangeStmt) {
	if s.Tok == token.ASSIGN {
		refuse(s, "a range loop in a rule must declare its variables")
	}
	if m.broodLoop(s) {
		return
	}
	var elements []word
	var length *ir.Node
	switch t := m.typeOf(s.X).Underlying().(type) {
	case *types.Array:
		elements, length = m.eval(s.X), m.Int(int(t.Len()))
	case *types.Basic:
		length = m.scalar(s.X)
	}
	if length == nil || length.Op != ir.Const {
		refuse(s, "a loop in a rule needs a constant bound: range over a constant or an array, and break out early")
	}
	turns := int(int32(length.Imm))
	if wordType(m.typeOf(s.X)) == contract.Uint32 {
		turns = int(length.Imm)
	}
	m.unroll(s, s.Body, func(turn int) *ir.Node {
		if turn < turns {
			size := len(elements) / turns
			m.declareLoopVariables(s, asWords(m.Int(turn)), elements[turn*size:][:size])
		}
		return m.Bool(turn < turns)
	})
}

func (m *machine) declareLoopVariables(s *ast.RangeStmt, key, value []word) {
	if name, ok := s.Key.(*ast.Ident); ok {
		m.declare(m.frame.info.Defs[name], key)
	}
	if name, ok := s.Value.(*ast.Ident); ok {
		m.declare(m.frame.info.Defs[name], value)
	}
}
