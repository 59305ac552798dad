package frontend

import (
	"go/types"

	"github.com/weald-sim/weald/internal/compiler/ir"
	"github.com/weald-sim/weald/kernels/contract"
)

func lowerEach(s *source) {
	to := contract.FromColumn
	if s.params[0].use == cellUse {
		s.results("nothing for a cell", "")
		to = contract.FromFresh // the rule may read the same field's other cells
	}
	s.results("nothing, or whether the row lives", "", "bool")
	l := s.begin("", contract.MapShape)
	self, before, id := l.self()
	l.subjects, l.supplied[randUse] = []place{self}, l.ownRand(id)
	l.commit(to, self, before, l.runRule())
	l.end()
}

func lowerLink(s *source) {
	s.results("nothing, or whether the row lives", "", "bool")
	l := s.begin("", contract.MapShape)
	self, before, id := l.self()
	owner, sinks := l.owner(before)
	l.subjects, l.supplied[randUse] = []place{self, owner}, l.ownRand(id)
	results := l.runRule()
	for _, s := range sinks {
		l.putTerm(s)
	}
	l.commit(contract.FromFresh, self, before, results)
	l.end()
}

// owner returns the row or cell that a Link's row belongs to. An owner that is gone reads as zero.
func (l *lowering) owner(row []word) (place, []*sink) {
	p, index := l.params[1], contract.Binding{From: contract.FromOwner}
	if l.has("owner") == (p.use == cellUse) {
		refuse(l.decl, "a link to a row needs a //weald:owner directive, and a link to a cell takes none")
	}
	if p.use == cellUse {
		under := l.weald(l.decl, kernelsPath, "Grid.Index", l.grid(p), posOf(row))[0]
		l.put(index, under)
		l.supplied[foundUse] = asWords(l.Bool(true))
		cell := l.cell(p, under, l.Read(ir.Gather, column(p.arg, 0), under))
		return cell, l.collect(cell.part(0, 1), p, 0)
	}

	var named bool
	isID := func(t types.Type) bool { return isKernels(t, "ID") }
	if l.rule.Owner, named = l.columnOf(l.directive("owner").expr, l.params[0], isID); !named {
		refuse(l.directive("owner"), "//weald:owner names a column of %s whose type is kernels.ID", l.params[0].Name())
	}
	found := l.Do(ir.Unless, l.Leaf(ir.Live), l.Do(ir.Equal, l.Read(ir.Load, index), l.Const(ir.Int, contract.NoOwner)))
	l.supplied[foundUse] = asWords(found)
	words := l.row(ir.Gather, p, l.Do(ir.Select, found, l.Read(ir.Load, index), l.Int(0)))
	for i, value := range asNodes(words) {
		words[i] = l.Do(ir.Select, found, value, l.Const(value.Type, 0))
	}
	owner := l.temporary(words)
	fix(owner.part(0, contract.RowColumns), "a link cannot change its owner's ID or position")
	return owner, l.collect(owner, p, contract.RowColumns)
}

func lowerTotal(s *source) {
	keyed := s.results("nothing, or the int32 key of the totals that the row adds to", "", "int32") != ""
	l := s.begin("", contract.MapShape)
	self, _, id := l.self()
	fix(self, "a total cannot change its rows; do that in an each rule")
	p := s.params[1]
	t, _ := pointee(p.Type())
	totals := l.temporary(l.zero(s.decl, t))
	sinks := l.collect(totals, p, 0)
	l.subjects, l.supplied[randUse] = []place{self, totals}, l.ownRand(id)
	results, key := l.runRule(), l.Int(0)
	if keyed {
		key = results[0]
		l.requireOf(l.returnSites, l.Do(ir.LessUnsigned, key, l.length(p)), "its key is outside "+p.Name())
	}
	l.put(contract.Binding{From: contract.FromOwner}, key)
	plain, banks := gathered(sinks)
	for _, s := range plain {
		l.putTerm(s)
	}
	for _, b := range banks {
		l.putTerm(b.sink)
		result, bins := &l.rule.Results[len(l.rule.Results)-1], l.Int(len(b.elements))
		result.Bins, result.Stride = len(b.elements), b.stride()
		l.put(contract.Binding{From: contract.FromOwner, Word: len(l.rule.Results)}, l.Do(ir.Add, l.Do(ir.Mul, key, bins), l.confine(b.index, bins)))
	}
	l.end()
}

// putTerm hands each row's term to the back end, which reduces them by owner.
func (l *lowering) putTerm(s *sink) {
	if s.reduction == "" {
		return
	}
	result, term := contract.Result{Column: s.column, Reduction: s.reduction, Start: s.start}, s.term.word.(*ir.Node)
	switch s.reduction {
	case contract.FloatSum:
		result.Quantum, result.Overflow = l.quantum(s), l.source.faults.code("the sum "+s.Name+" became infinite", s.sites)
		l.requireOf(s.sites, l.weald(l.decl, fixedPath, "InRange", term, l.quantumOf(s))[0], l.unfit(s))
	case contract.IntSum:
		result.Overflow = l.source.faults.code(l.unfit(s), s.sites)
	}
	l.put(contract.Binding{From: contract.FromTerm, Word: len(l.rule.Results)}, l.toWord(term))
	l.rule.Results = append(l.rule.Results, result)
}
