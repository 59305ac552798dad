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

// splitReach sorts the terms of a Near's reach into what all rows share, and the parts of the row and of the other, which it returns.
func (s *source) splitReach() (parts [2][]ast.Expr) {
	d := s.directive("reach")
	for _, term := range s.termsOf(d.expr) {
		isOwn, isOthers := s.mentions(term, s.params[0]), s.mentions(term, s.params[1])
		switch shared := s.sharedReach(term); {
		case shared != "":
			s.rule.Reach = append(s.rule.Reach, shared)
		case isOwn && isOthers:
			refuse(d, "%s uses both rows, but a reach is a sum of terms that each use one at most, such as 2*%s.Height + %s.Crown. "+
				"Give such a sum that is never too short, and let the rule return early for the pairs that are too far apart",
				types.ExprString(term), s.params[0].Name(), s.params[1].Name())
		case isOthers:
			parts[1] = append(parts[1], term)
		default:
			parts[0] = append(parts[0], term)
		}
	}
	s.rule.OwnReach, s.rule.OtherReach = s.reachColumn(parts[0], s.params[0]), s.reachColumn(parts[1], s.params[1])
	return parts
}

func (s *source) termsOf(e ast.Expr) []ast.Expr {
	if sum, ok := ast.Unparen(e).(*ast.BinaryExpr); ok && sum.Op == token.ADD && s.pkg.TypesInfo.Types[e].Value == nil {
		return append(s.termsOf(sum.X), s.termsOf(sum.Y)...)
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
func (s *source) reachColumn(terms []ast.Expr, p param) int {
	if len(terms) == 0 {
		return 0
	}
	if column, ok := s.columnOf(terms[0], p, isWord(contract.Float32)); ok && len(terms) == 1 {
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

// workOutReach makes the kernel that stores one side's part of the reach, before the rows are sorted by it.
func (s *source) workOutReach(side int, terms []ast.Expr) {
	l, d := s.begin([]string{"OwnReach", "OtherReach"}[side], contract.MapShape), s.directive("reach")
	for _, p := range s.params[:2] {
		l.subjects = append(l.subjects, l.readOnly(l.row(ir.Load, p), "a reach cannot change a row"))
	}
	l.supplied[offsetUse], l.supplied[randUse] = asWords(l.Float(0), l.Float(0)), l.ownRand(l.zeros(2))
	part := l.Float(0)
	for _, term := range terms {
		part = l.Do(ir.FAdd, part, l.evaluatePart(d, term, float32Type)[0].(*ir.Node))
	}
	l.requireOf([]token.Pos{d.Pos()}, l.prelude(s.decl, "Finite", part)[0], "its reach is NaN or infinite")
	l.put(contract.Reach(side), l.toWord(part))
	l.end()
}
