package frontend

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"math"

	"github.com/weald-sim/weald/kernels/contract"
	"github.com/weald-sim/weald/kernels/fixed"
	"github.com/weald-sim/weald/kernels/ir"
)

// sink gathers what one run of a rule contributes to a result.
type sink struct {
	leaf
	name      string
	column    int
	reduction contract.Reduction
	// term is the sum of what was added, or the rank of the extreme.
	term *ir.Node
}

// collect turns the columns of a place into results, from the given one on.
func collect(p place, leaves []leaf, from int) []*sink {
	var sinks []*sink
	for i, c := range p[0].cells {
		if i >= from {
			c.sink = &sink{leaf: leaves[i], name: leaves[i].Name, column: i}
			sinks = append(sinks, c.sink)
		}
	}
	return sinks
}

// contribute lets combine work out a result's next term, wherever p may be.
func (m *machine) contribute(at ast.Node, p place, float, whole contract.Reduction, combine func(*sink) *ir.Node) {
	for _, choice := range p {
		c := choice.cells[0]
		s, reduction := c.sink, float
		switch {
		case s.Type == contract.Int32:
			reduction = whole
		case s.Type != contract.Float32:
			refuse(at, "%s must be a float32 or an int32 to be a result", s.name)
		}
		if s.reduction == "" {
			s.reduction, s.term = reduction, m.Int(0)
			if reduction == contract.FloatSum {
				s.term = m.Float(0)
			}
		}
		if s.reduction != reduction {
			refuse(at, "%s cannot be both a %s and a %s", s.name, s.reduction, reduction)
		}
		s.term = m.Do(ir.Select, m.changing(at, c, choice.when), combine(s), s.term)
	}
}

func (m *machine) addTerm(at ast.Node, p place, operator token.Token, y *ir.Node) {
	m.contribute(at, p, contract.FloatSum, contract.IntSum, func(s *sink) *ir.Node {
		return m.operate(at, operator, s.Type, s.term, y)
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
	m.contribute(s, p, float, whole, func(result *sink) *ir.Node {
		rank := m.weald(s, fixedPath, "Rank", m.toWord(y), m.Bool(y.Type == ir.Float), m.Bool(name.Name == "min"))
		m.require(rank[1], "a term of "+result.name+" is NaN, infinite or out of range")
		return m.Do(ir.MaxUnsigned, result.term, rank[0])
	})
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

// quantum returns the exponent of two that a sum's terms are rounded to.
func (s *sink) quantum(at ast.Node) int {
	exponent := fixed.DefaultQuantum
	if s.tag != "" {
		if _, err := fmt.Sscanf(s.tag+"\n", "quantum=%d\n", &exponent); err != nil || exponent < -60 || exponent > 40 {
			refuse(at, "the tag of %s must be like `weald:\"quantum=-16\"`, with an exponent of two from -60 to 40", s.name)
		}
	}
	return exponent
}

func (m *machine) quantumOf(at ast.Node, s *sink) *ir.Node {
	return m.Float(float32(math.Ldexp(1, s.quantum(at))))
}

func (s *sink) outOfRange(at ast.Node) string {
	return fmt.Sprintf("a term of %s is NaN, infinite or beyond ±%.3g; for larger terms, tag the field like `weald:\"quantum=%d\"`",
		s.name, math.Ldexp(1, s.quantum(at)+2*fixed.LimbBits), s.quantum(at)+16)
}

func (s *sink) overflow() string { return "the sum " + s.name + " overflows an int32" }
