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
	if s.has("reach") {
		l.limitReads(before)
	}
	var befores [][]word
	for _, p := range s.cells[min(len(s.cells), 1):] {
		cell := l.cell(p, l.here, ir.Load)
		l.subjects, befores = append(l.subjects, cell), append(befores, l.load(s.decl, cell))
	}
	l.commit(to, self, before, l.runRule())
	for i, before := range befores {
		l.writeChanges(to, s.cells[1+i], l.subjects[1+i], before)
	}
	l.end()
}

func lowerLink(s *source) {
	s.results("nothing, or whether the row lives", "", "bool")
	l := s.begin("", contract.MapShape)
	self, before, id := l.self()
	l.subjects, l.supplied[randUse] = append([]place{self}, l.owners(before)...), l.ownRand(id)
	var sinks []*sink
	for i, owner := range l.subjects[1:] {
		sinks = append(sinks, l.collect(owner, s.params[1+i])...)
	}
	results := l.runRule()
	for _, s := range changedOnly(sinks) {
		l.putTerm(s)
	}
	l.commit(contract.FromFresh, self, before, results)
	l.end()
}

// owners returns the row, or the cells, that a Link's row belongs to. An owner that is gone reads as zero.
func (l *lowering) owners(row []word) (cells []place) {
	p, index := l.params[1], contract.Binding{From: contract.FromOwner}
	if l.has("owner") == (p.use == cellUse) {
		refuse(l.decl, "a link to a row needs a //weald:owner directive, and a link to a cell takes none")
	}
	if p.use == cellUse {
		under := l.weald(l.decl, kernelsPath, "Grid.Index", l.grid(p), posOf(row))[0]
		l.put(index, under)
		l.supplied[foundUse] = asWords(l.Bool(true))
		site := l.prelude(l.decl, "Unnumber", l.grid(p), under)
		for _, p := range l.source.cells {
			cells = append(cells, l.cell(p, site, ir.Gather, under))
		}
		return cells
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
	return []place{owner}
}

func lowerTotal(s *source) {
	keyed := s.results("nothing, or the int32 key of the totals that the row adds to", "", "int32") != ""
	l := s.begin("", contract.MapShape)
	self, _, id := l.self()
	fix(self, "a total cannot change its rows; do that in an each rule")
	p := s.params[1]
	t, _ := pointee(p.Type())
	totals := l.temporary(l.zero(s.decl, t))
	sinks := l.collect(totals, p)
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
	term, number := s.term.word.(*ir.Node), l.addResult(s)
	l.checkTerm(s, term)
	l.put(contract.Binding{From: contract.FromTerm, Word: number}, l.toWord(term))
}
