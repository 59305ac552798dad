package frontend

import (
	"go/ast"
	"go/types"
	"strings"

	"github.com/weald-sim/weald/internal/compiler/hoist"

	"github.com/weald-sim/weald/internal/compiler/ir"
	"github.com/weald-sim/weald/kernels/contract"
)

func lowerNear(s *source) {
	scored := s.results("nothing; or a float32 score, and perhaps whether it counts, to keep what the best neighbour assigns",
		"", "float32", "float32, bool") != ""
	parts := s.splitReach()

	l := s.begin("", contract.NearShape)
	self, before, id := l.self()
	fix(self.part(contract.PosX, contract.RowColumns), "a near rule cannot move its row; add up the offset in columns, and move the row in an each rule")
	other := l.row(ir.Other, s.params[1])
	own, others := l.reachOf(0, ir.Load, s.rule.OwnReach), l.reachOf(1, ir.Other, s.rule.OtherReach)
	test, args := "Pair", []any{l.env, posOf(before), posOf(other), l.Leaf(ir.ShiftX), l.Leaf(ir.ShiftY), own, others}
	if s.has("grid") {
		test, args = "TiledPair", append(args, l.weald(l.decl, kernelsPath, "Tiling.stepsInside", l.tiling(), posOf(before), posOf(other))[0])
	}
	pair := l.prelude(s.decl, test, args...)
	inReach := l.Do(ir.Both, l.Do(ir.Both, l.takesPart(parts[0], own), l.takesPart(parts[1], others)), pair[2])
	l.kernel.Guard = l.Do(ir.Both, l.Leaf(ir.Distinct, l.envField("Apart")[0].(*ir.Node)), inReach)
	l.kernel.OwnReach, l.kernel.OtherReach = s.rule.OwnReach != 0, s.rule.OtherReach != 0

	l.subjects = []place{self, l.readOnly(other, "a near rule cannot change the neighbour; write the rule from the neighbour's side")}
	l.supplied[offsetUse] = asWords(pair[:2]...)
	l.supplied[randUse] = asWords(l.prelude(s.decl, "JointRand", l.envField("Key"), id, idOf(other))...)
	if scored {
		l.keepBest(self, before, idOf(other))
	} else {
		l.sumNear(self)
	}
	if len(l.stores) == 0 {
		refuse(s.decl, "the rule has no result: take %s by pointer, and add to one of its columns", s.params[0].Name())
	}
	l.end()
	for side, column := range []int{s.rule.OwnReach, s.rule.OtherReach} {
		if column == contract.WorkedOut {
			s.workOutReach(side, parts[side])
		}
	}
	if s.rule.OtherReach == contract.WorkedOut {
		s.reuseOtherReach(parts[1])
	}
	if stores := hoist.Rows(s.rule.Code[:1], 1, l.Bool(true)); len(stores) > 0 {
		s.rule.Code = append(s.rule.Code, &ir.Kernel{Builder: s.builder, Name: s.rule.Function + "Prepare", Shape: contract.MapShape, End: stores})
	}
}

// inPass returns an expression like p.Field as the function that makes the pass writes it.
func (s *source) inPass(e ast.Expr, p param) string {
	return strings.Replace(types.ExprString(e), p.Name(), s.rule.Params[p.arg].Name, 1)
}

// tiling returns the words of the parameter that the grid directive names.
func (l *lowering) tiling() []word {
	grid := l.directive("grid")
	for _, p := range l.params {
		first, ok := l.columnOf(grid.expr, p, func(t types.Type) bool { return isKernels(t, "Tiling") })
		if ok && p.use == paramsUse {
			l.rule.Tiling = l.inPass(grid.expr, p)
			return l.shared(p)[first:][:len(flatten(grid, l.pkg.TypesInfo.TypeOf(grid.expr)))]
		}
	}
	refuse(grid, "//weald:grid needs a kernels.Tiling that is a parameter, or a field of one")
	return nil
}

// carryFault keeps the visits' faults in a variable until the row is done.
func (l *lowering) carryFault() {
	if rank := l.takeFault(); !rank.Is(0) {
		kept := l.variables(1)
		l.assign(&l.kernel.Visit, kept, asWords(l.Do(ir.MaxUnsigned, kept[0].(*ir.Node), l.Do(ir.Select, l.kernel.Guard, rank, l.Int(0)))))
		l.raise(kept[0].(*ir.Node))
	}
}

// keepBest keeps what the rule assigned for the neighbour with the highest score.
func (l *lowering) keepBest(self place, before, otherID []word) {
	starts := l.starts(l.params[0])
	for i, c := range self[0].cells {
		if starts[i] != contract.Keeping {
			c.afresh = l.params[0].Name() + "." + l.params[0].leaves[i].Name
			c.old = asNodes(before[i : i+1])
		}
	}
	results := l.runRule()
	counts := l.Bool(true)
	if len(results) == 2 {
		counts = results[1]
	}
	l.frame.on = counts
	rank := l.weald(l.decl, fixedPath, "Rank", l.toWord(results[0]), l.Bool(true), l.Bool(false))
	l.requireOf(l.returnSites, rank[1], "a score is NaN or infinite")
	l.frame.on = l.Bool(true)
	l.carryFault()

	best := l.variables(3)
	bestRank := best[0].(*ir.Node)
	tie := l.Do(ir.Both, l.Do(ir.Equal, rank[0], bestRank), l.weald(l.decl, kernelsPath, "ID.Less", otherID, best[1:])[0])
	wins := l.Do(ir.Both, l.Do(ir.Both, l.kernel.Guard, counts), l.Do(ir.Either, l.Do(ir.LessUnsigned, bestRank, rank[0]), tie))
	keep := func(variable, value word) {
		l.assign(&l.kernel.Visit, []word{variable}, []word{l.pick(l.decl, wins, value, variable)})
	}
	for i, value := range append(asWords(rank[0]), otherID...) {
		keep(best[i], value)
	}

	after := l.load(l.decl, self)
	for i, value := range asNodes(after) {
		if after[i] == before[i] {
			continue
		}
		kept := l.variables(1)[0].(*ir.Node)
		if keep(kept, l.toWord(value)); starts[i] == contract.Keeping {
			kept = l.Do(ir.Select, l.Do(ir.Equal, bestRank, l.Int(0)), l.toWord(before[i].(*ir.Node)), kept)
		}
		l.write(contract.Binding{From: contract.FromFresh, Word: i}, kept, l.Bool(true))
		after[i] = l.fromWord(kept, l.params[0].leaves[i].Type)
		l.checkFinite(l.params[0], self, i, after[i].(*ir.Node))
	}
}
