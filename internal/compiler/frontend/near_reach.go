package frontend

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"math"

	"github.com/weald-sim/weald/internal/compiler/ir"
	"github.com/weald-sim/weald/kernels/contract"
)

// reachPart is what one of a Near's two rows adds to the reach, and the conditions under which it takes part at all.
type reachPart struct{ terms, conditions []ast.Expr }

// splitReach sorts the terms of a Near's reach into what all rows share, and the parts of the row and of the other, which it returns.
func (s *source) splitReach() (parts [2]reachPart) {
	d := s.directive("reach")
	for _, term := range s.operands(d.expr, token.ADD) {
		isOwn, isOthers := s.mentions(term, s.params[0]), s.mentions(term, s.params[1])
		switch shared := s.sharedReach(term); {
		case shared != "":
			s.rule.Reach = append(s.rule.Reach, shared)
		case isOwn && isOthers:
			refuse(d, "%s uses both rows, but a reach is a sum of terms that each use one at most, such as 2*%s.Height + %s.Crown. "+
				"Give such a sum that is never too short, and let the rule return early for the pairs that are too far apart",
				types.ExprString(term), s.params[0].Name(), s.params[1].Name())
		case isOthers:
			parts[1].terms = append(parts[1].terms, term)
		default:
			parts[0].terms = append(parts[0].terms, term)
		}
	}
	if s.has("only") {
		parts[0].conditions, parts[1].conditions = s.splitConditions(s.directive("only"))
	}
	s.rule.OwnReach, s.rule.OtherReach = s.reachColumn(parts[0], s.params[0]), s.reachColumn(parts[1], s.params[1])
	return parts
}

func (s *source) splitConditions(d directive) (own, others []ast.Expr) {
	for _, condition := range s.operands(d.expr, token.LAND) {
		switch isOthers := s.mentions(condition, s.params[1]); {
		case isOthers && s.mentions(condition, s.params[0]):
			refuse(d, "%s uses both rows, but //weald:only takes conditions that each use one, joined by &&. Let the rule return early for such pairs", types.ExprString(condition))
		case isOthers:
			others = append(others, condition)
		default:
			own = append(own, condition)
		}
	}
	return own, others
}

// operands takes apart a chain of one operator.
func (s *source) operands(e ast.Expr, op token.Token) []ast.Expr {
	if chain, ok := ast.Unparen(e).(*ast.BinaryExpr); ok && chain.Op == op && s.pkg.TypesInfo.Types[e].Value == nil {
		return append(s.operands(chain.X, op), s.operands(chain.Y, op)...)
	}
	return []ast.Expr{e}
}

// sharedReach returns a term that is a constant or a parameter as the pass writes it, or else "".
func (s *source) sharedReach(term ast.Expr) string {
	if value := s.pkg.TypesInfo.Types[term].Value; value != nil && value.Kind() != constant.Bool && value.Kind() != constant.String {
		metres, _ := constant.Float32Val(constant.Real(value))
		if metres < 0 || metres > math.MaxFloat32 || constant.Sign(constant.Imag(value)) != 0 {
			refuse(s.directive("reach"), "a constant in a reach must be a float32, of zero or more")
		}
		return fmt.Sprint(metres)
	}
	for _, p := range s.params {
		if _, ok := s.columnOf(term, p, isWord(contract.Float32)); ok && p.use == paramsUse {
			return "float32(" + s.inPass(term, p) + ")"
		}
	}
	return ""
}

// reachColumn returns the column that a row's part of the reach is, or contract.WorkedOut, or 0 if it has no part.
func (s *source) reachColumn(part reachPart, p param) int {
	switch {
	case len(part.conditions) > 0:
		return contract.WorkedOut
	case len(part.terms) == 0:
		return 0
	}
	if column, ok := s.columnOf(part.terms[0], p, isWord(contract.Float32)); ok && len(part.terms) == 1 {
		return column
	}
	return contract.WorkedOut
}

// reachOf reads the part of the reach that belongs to the row, whose side is 0, or to the other.
func (l *lowering) reachOf(side int, op ir.Op, word int) *ir.Node {
	switch word {
	case 0:
		return l.Float(0)
	case contract.WorkedOut:
		return l.Do(ir.FromBits, l.Read(op, contract.Reach(side)))
	}
	return l.Do(ir.FromBits, l.Read(op, column(side, word)))
}

// takesPart tells by a row's stored part of the reach whether it meets its conditions.
func (l *lowering) takesPart(part reachPart, stored *ir.Node) *ir.Node {
	if len(part.conditions) == 0 {
		return l.Bool(true)
	}
	return l.Do(ir.Not, l.Do(ir.Equal, l.Word(stored), l.Const(ir.Int, contract.LeftOut)))
}

// workOutReach makes the kernel that stores one side's part of the reach, before the rows are sorted by it.
func (s *source) workOutReach(side int, part reachPart) {
	l := s.beginReach([]string{"OwnReach", "OtherReach"}[side], ir.Load)
	for _, condition := range part.conditions {
		holds := l.evaluatePart(s.directive("only"), condition, types.Typ[types.Bool])[0].(*ir.Node)
		l.frame.on = l.Do(ir.Both, l.frame.on, holds)
	}
	takesPart, sum := l.frame.on, l.sumOf(part.terms)
	l.requireOf([]token.Pos{s.directive("reach").Pos()}, l.prelude(s.decl, "Finite", sum)[0], "its reach is NaN or infinite")
	l.put(contract.Reach(side), l.Do(ir.Select, takesPart, l.toWord(sum), l.Const(ir.Int, contract.LeftOut)))
	l.end()
}

// beginReach starts a kernel in which the directives can be evaluated, for rows that are read by an operation.
func (s *source) beginReach(suffix string, read ir.Op) *lowering {
	l := s.begin(suffix, contract.MapShape)
	for _, p := range s.params[:2] {
		l.subjects = append(l.subjects, l.readOnly(l.row(read, p), "a reach cannot change a row"))
	}
	l.supplied[offsetUse], l.supplied[randUse] = asWords(l.Float(0), l.Float(0)), l.ownRand(l.zeros(2))
	return l
}

func (l *lowering) sumOf(terms []ast.Expr) *ir.Node {
	sum := l.Float(0)
	for _, term := range terms {
		sum = l.Do(ir.FAdd, sum, l.evaluatePart(l.directive("reach"), term, float32Type)[0].(*ir.Node))
	}
	return sum
}

// reuseOtherReach has the search read the other's stored part of the reach where the rule works that out again.
// Each word that is fetched for a pair costs time.
func (s *source) reuseOtherReach(part reachPart) {
	l, search := s.beginReach("", ir.Other), s.rule.Code[0]
	sum, stored := l.sumOf(part.terms), l.reachOf(1, ir.Other, contract.WorkedOut)
	if ir.Vary([]*ir.Node{sum})[sum]&ir.WithOther == 0 {
		return
	}
	s.rule.Code[0] = search.Rewritten(l.NewRewriter(search.Roots(), func(n *ir.Node) *ir.Node {
		if n == sum {
			return stored
		}
		return nil
	}))
}
