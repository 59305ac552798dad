package frontend

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"math"
	"slices"

	"github.com/weald-sim/weald/internal/compiler/ir"
	"github.com/weald-sim/weald/kernels/contract"
	"github.com/weald-sim/weald/kernels/fixed"
)

// sink gathers what one run of a rule contributes to a result.
type sink struct {
	leaf
	arg, column int
	start       contract.Start
	reduction   contract.Reduction
	// term holds the sum of what was added, or the rank of the extreme.
	term *cell
	// sites are the statements that contribute, and bank is the last array that it was taken for an element of.
	sites []token.Pos
	bank  *bank
}

// collect turns the columns of a parameter's place into results.
func (l *lowering) collect(p place, of param) (sinks []*sink) {
	starts := l.starts(of)
	for i, end := of.columns(); i < end; i++ {
		p[0].cells[i].sink = &sink{leaf: of.leaves[i], arg: of.arg, column: i, start: starts[i]}
		sinks = append(sinks, p[0].cells[i].sink)
	}
	return sinks
}

// changedOnly leaves out the results that the rule never changes.
func changedOnly(sinks []*sink) []*sink {
	return slices.DeleteFunc(sinks, func(s *sink) bool { return s.reduction == "" })
}

// addResult describes a result that the back end combines, and returns its number.
func (l *lowering) addResult(s *sink) int {
	result := contract.Result{Arg: s.arg, Column: s.column, Reduction: s.reduction, Start: s.start}
	switch s.reduction {
	case contract.FloatSum:
		result.Quantum, result.Overflow = l.quantum(s), l.source.faults.code("the sum "+s.Name+" became infinite", s.sites)
	case contract.IntSum:
		result.Overflow = l.source.faults.code(l.unfit(s), s.sites)
	}
	l.rule.Results = append(l.rule.Results, result)
	return len(l.rule.Results) - 1
}

// checkTerm fails the rows whose term is too large for a sum.
func (l *lowering) checkTerm(s *sink, term *ir.Node) {
	if s.reduction == contract.FloatSum {
		l.requireOf(s.sites, l.weald(l.decl, fixedPath, "InRange", term, l.quantumOf(s))[0], l.unfit(s))
	}
}

// contribute lets combine work out a result's next term from the last, wherever p may be.
func (m *machine) contribute(at ast.Node, p place, float, whole contract.Reduction, combine func(term *ir.Node) *ir.Node) {
	give := func(s *sink, when *ir.Node) {
		reduction := float
		switch {
		case s.Type == contract.Int32:
			reduction = whole
		case s.Type != contract.Float32:
			refuse(at, "%s must be a float32 or an int32 to be a result", s.Name)
		}
		if s.reduction == "" {
			s.reduction, s.term = reduction, &cell{word: m.Int(0)}
			if reduction == contract.FloatSum {
				s.term.word = m.Float(0)
			}
		}
		if s.reduction != reduction {
			refuse(at, "%s cannot be both a %s and a %s; give each a column of its own", s.Name, s.reduction, reduction)
		}
		m.addSite(&s.sites)
		last := s.term.word.(*ir.Node)
		m.set(s.term, m.Do(ir.Select, when, combine(last), last))
	}
	for _, choice := range p {
		give(choice.cells[0].sink, m.changing(at, choice.cells[0], choice.when))
	}
	if b := m.bankAt(p); b != nil {
		give(b.sink, m.changing(at, p[0].cells[0], m.Bool(true)))
	}
}

func (m *machine) addTerm(at ast.Node, p place, operator token.Token, y *ir.Node) {
	m.contribute(at, p, contract.FloatSum, contract.IntSum, func(term *ir.Node) *ir.Node {
		return m.operate(at, operator, p[0].cells[0].sink.Type, term, y)
	})
}

// keepExtreme handles result = min(result, y) and its like, and reports whether s is one.
func (m *machine) keepExtreme(s *ast.AssignStmt) bool {
	call, ok := s.Rhs[0].(*ast.CallExpr)
	if !ok || s.Tok != token.ASSIGN || len(s.Lhs) != 1 || len(call.Args) != 2 ||
		types.ExprString(call.Args[0]) != types.ExprString(s.Lhs[0]) {
		return false
	}
	name, _ := call.Fun.(*ast.Ident)
	if _, ok := m.frame.info.Uses[name].(*types.Builtin); !ok || name.Name != "min" && name.Name != "max" || hasCall(m.frame.info, s.Lhs[0]) {
		return false
	}
	p := m.locate(s.Lhs[0])
	if p[0].cells[0].sink == nil {
		return false
	}
	y := m.scalar(call.Args[1])
	float, whole := contract.FloatHighest, contract.IntHighest
	if name.Name == "min" {
		float, whole = contract.FloatLowest, contract.IntLowest
	}
	rank := m.weald(s, fixedPath, "Rank", m.toWord(y), m.Bool(y.Type == ir.Float), m.Bool(name.Name == "min"))
	m.require(rank[1], "a term of "+commonName(p[0].cells[0].sink.Name, p[len(p)-1].cells[0].sink.Name)+" is NaN, infinite or out of range")
	m.contribute(s, p, float, whole, func(term *ir.Node) *ir.Node { return m.Do(ir.MaxUnsigned, term, rank[0]) })
	return true
}

// hasCall reports whether evaluating e twice might do something twice.
func hasCall(info *types.Info, e ast.Expr) bool {
	for node := range ast.Preorder(e) {
		if call, ok := node.(*ast.CallExpr); ok && !info.Types[call.Fun].IsType() {
			return true
		}
	}
	return false
}

// The exponents of two that a quantum can have.
const finestQuantum, coarsestQuantum = -60, 40

// quantum returns the exponent of two that a sum's terms are rounded to.
func (l *lowering) quantum(s *sink) int {
	exponent := fixed.DefaultQuantum
	if d := l.directive("quantum"); l.has("quantum") {
		value := l.pkg.TypesInfo.Types[d.expr].Value
		whole, exact := int64(0), false
		if value != nil && value.Kind() == constant.Int {
			whole, exact = constant.Int64Val(value)
		}
		if exponent = int(whole); !exact || whole < finestQuantum || whole > coarsestQuantum {
			refuse(d, "//weald:quantum takes an exponent of two from %d to %d, as in //weald:quantum -40", finestQuantum, coarsestQuantum)
		}
	}
	if s.tag != "" {
		if _, err := fmt.Sscanf(s.tag+"\n", "quantum=%d\n", &exponent); err != nil || exponent < finestQuantum || exponent > coarsestQuantum {
			refuse(l.decl, "the tag of %s must be like `weald:\"quantum=-16\"`, with an exponent of two from %d to %d", s.Name, finestQuantum, coarsestQuantum)
		}
	}
	return exponent
}

func (l *lowering) quantumOf(s *sink) *ir.Node { return l.Float(float32(math.Ldexp(1, l.quantum(s)))) }

// unfit says why a sum failed.
func (l *lowering) unfit(s *sink) string {
	if s.reduction != contract.FloatSum {
		return "the sum " + s.Name + " overflows an int32"
	}
	coarser := min(l.quantum(s)+16, coarsestQuantum)
	advice := fmt.Sprintf("tag the field like `weald:\"quantum=%d\"`", coarser)
	if p := l.params[s.arg]; p.use == cellUse && !p.layered {
		advice = fmt.Sprint("give the rule a line like //weald:quantum ", coarser)
	}
	return fmt.Sprintf("a term of %s is NaN, infinite or beyond ±%.3g; for larger terms, %s", s.Name, math.Ldexp(1, l.quantum(s)+2*fixed.LimbBits), advice)
}
