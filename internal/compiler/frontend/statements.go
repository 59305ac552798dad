package frontend

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/weald-sim/weald/internal/compiler/ir"
	"github.com/weald-sim/weald/kernels/contract"
)

func (m *machine) block(statements []ast.Stmt) {
	for _, statement := range statements {
		if !m.frame.on.Is(0) {
			m.run(statement)
		}
	}
}

func (m *machine) run(statement ast.Stmt) {
	if statement != nil {
		m.frame.statement = statement.Pos()
	}
	switch s := statement.(type) {
	case nil, *ast.EmptyStmt:
	case *ast.BlockStmt:
		m.block(s.List)
	case *ast.ExprStmt:
		m.eval(s.X)
	case *ast.DeclStmt:
		m.declareVariables(s.Decl.(*ast.GenDecl))
	case *ast.AssignStmt:
		m.assignment(s)
	case *ast.IncDecStmt:
		p, t := m.locate(s.X), wordType(m.typeOf(s.X))
		m.update(s, p, t, map[token.Token]token.Token{token.INC: token.ADD, token.DEC: token.SUB}[s.Tok], m.convert(s, m.Int(1), plainInt, t))
	case *ast.IfStmt:
		m.run(s.Init)
		m.branch(m.scalar(s.Cond), func() { m.run(s.Body) }, func() { m.run(s.Else) })
	case *ast.SwitchStmt:
		m.switchStatement(s)
	case *ast.ForStmt:
		m.forLoop(s)
	case *ast.RangeStmt:
		m.rangeLoop(s)
	case *ast.BranchStmt:
		m.jump(s)
	case *ast.ReturnStmt:
		m.returnStatement(s)
	default:
		refuse(s, "this statement is not in the rule subset, which has assignments, if, switch, for and return")
	}
}

func (m *machine) evalAll(expressions []ast.Expr) []word {
	var words []word
	for _, e := range expressions {
		words = append(words, m.eval(e)...)
	}
	return words
}

func (m *machine) declareVariables(decl *ast.GenDecl) {
	if decl.Tok != token.VAR {
		return
	}
	for _, spec := range decl.Specs {
		spec := spec.(*ast.ValueSpec)
		values := m.evalAll(spec.Values)
		for _, name := range spec.Names {
			variable := m.frame.info.Defs[name]
			words := m.zero(name, variable.Type())
			values = values[copy(words, values):]
			m.declare(variable, words)
		}
	}
}

func (m *machine) assignment(s *ast.AssignStmt) {
	if s.Tok != token.ASSIGN && s.Tok != token.DEFINE {
		p, operator := m.locate(s.Lhs[0]), s.Tok-token.ADD_ASSIGN+token.ADD
		m.update(s, p, wordType(m.typeOf(s.Lhs[0])), operator, m.rightOperand(operator, s.Rhs[0]))
		return
	}
	if m.keepExtreme(s) {
		return
	}
	// Go finds all the places, then all the values, and only then assigns.
	places := make([]place, len(s.Lhs))
	for i, target := range s.Lhs {
		if name, ok := target.(*ast.Ident); !ok || name.Name != "_" && m.frame.info.Defs[name] == nil {
			places[i] = m.locate(target)
		}
	}
	values := m.evalAll(s.Rhs)
	for i, target := range s.Lhs {
		t := m.typeOf(s.Rhs[min(i, len(s.Rhs)-1)])
		if tuple, ok := t.(*types.Tuple); ok {
			t = tuple.At(i).Type()
		}
		size := len(flatten(target, t))
		if places[i] != nil {
			m.store(target, places[i], values[:size])
		} else {
			m.declare(m.frame.info.Defs[target.(*ast.Ident)], values[:size])
		}
		values = values[size:]
	}
}

// update is x op= y.
func (m *machine) update(at ast.Stmt, p place, t contract.WordType, operator token.Token, y *ir.Node) {
	if p[0].cells[0].sink != nil && (operator == token.ADD || operator == token.SUB) {
		m.addTerm(at, p, operator, y)
		return
	}
	m.store(at, p, asWords(m.operate(at, operator, t, m.load(at, p)[0].(*ir.Node), y)))
}

func (m *machine) returnStatement(s *ast.ReturnStmt) {
	for _, e := range m.frame.exits {
		if e.brood {
			refuse(s, "a rule cannot return from the loop over a brood; use continue")
		}
	}
	if m.frame.returns++; m.frame.caller.function == nil {
		m.addSite(&m.returnSites)
	}
	if len(s.Results) > 0 {
		m.store(s, m.whole(m.frame.results), m.evalAll(s.Results))
	}
	m.frame.on = m.Bool(false)
}

// branch runs both sides, each under its own predicate.
func (m *machine) branch(condition *ir.Node, yes, no func()) {
	before, after, jumped := m.frame.on, m.Bool(false), false
	side := func(on *ir.Node, run func()) {
		if m.frame.on = on; !on.Is(0) {
			run()
		}
		jumped = jumped || m.frame.on != on
		after = m.Do(ir.Either, after, m.frame.on)
	}
	side(m.Do(ir.Both, before, condition), yes)
	side(m.Do(ir.Unless, before, condition), no)
	m.frame.on = before
	if jumped {
		m.frame.on = after
	}
}

func (m *machine) switchStatement(s *ast.SwitchStmt) {
	m.run(s.Init)
	tag := asWords(m.Bool(true))
	if s.Tag != nil {
		tag = m.eval(s.Tag)
	}
	var try func(clauses []ast.Stmt, otherwise []ast.Stmt)
	try = func(clauses []ast.Stmt, otherwise []ast.Stmt) {
		if len(clauses) == 0 {
			m.block(otherwise)
			return
		}
		clause := clauses[0].(*ast.CaseClause)
		if clause.List == nil {
			try(clauses[1:], clause.Body)
			return
		}
		matched := m.Bool(false)
		m.frame.statement = clause.Pos()
		for _, e := range clause.List {
			m.branch(matched, func() {}, func() { matched = m.Do(ir.Either, matched, m.equal(e, tag, m.eval(e))) })
		}
		m.branch(matched, func() { m.block(clause.Body) }, func() { try(clauses[1:], otherwise) })
	}
	m.breakable(&exit{}, func() { try(s.Body.List, nil) })
}
