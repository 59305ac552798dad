package frontend

import (
	"slices"

	"github.com/weald-sim/weald/internal/compiler/ir"
	"github.com/weald-sim/weald/kernels/contract"
)

// The words of a fixed.Sum. The first three are its limbs.
const (
	lowLimb = iota
	middleLimb
	highLimb
	strayWord
	sumWords
)

// sumNear runs a Near's rule, and gathers its terms from visit to visit.
func (l *lowering) sumNear(self place) {
	sinks := l.collect(self, l.params[0])
	l.runRule()
	l.carryFault()
	plain, banks := gathered(sinks)
	for _, s := range plain {
		l.reduce(s)
	}
	for _, b := range banks {
		l.reduceBank(b)
	}
}

func (l *lowering) zeros(n int) []word { return slices.Repeat(asWords(l.Int(0)), n) }

func (l *lowering) guardedTerm(s *sink) *ir.Node {
	term := s.term.word.(*ir.Node)
	return l.Do(ir.Select, l.kernel.Guard, term, l.Const(term.Type, 0))
}

// changed returns what a method of fixed.Sum makes of one.
func (l *lowering) changed(sum []word, method string, args ...any) []word {
	place := l.temporary(sum)
	l.weald(l.decl, fixedPath, method, append([]any{place}, args...)...)
	return l.load(l.decl, place)
}

func (l *lowering) reduce(s *sink) {
	term, k := l.guardedTerm(s), l.kernel
	if !s.reduction.IsSum() {
		rank := l.variables(1)
		l.assign(&k.Visit, rank, asWords(l.Do(ir.MaxUnsigned, rank[0].(*ir.Node), term)))
		l.finish(s, s.column, l.zeros(sumWords), rank[0])
		return
	}
	sum := l.variables(sumWords)
	if s.reduction == contract.FloatSum {
		l.assign(&k.Visit, sum, l.changed(sum, "Sum.Add", term, l.quantumOf(s)))
		l.assign(&k.Settle, sum, l.changed(sum, "Sum.Settle", l.Leaf(ir.Visits), l.quantumOf(s)))
	} else {
		l.assign(&k.Visit, sum, l.changed(sum, "Sum.AddInt", term))
		l.assign(&k.Settle, sum, l.changed(sum, "Sum.Carry"))
	}
	l.finish(s, s.column, sum, l.Int(0))
}

// reduceBank keeps each limb of all the elements' sums in a bank of variables.
func (l *lowering) reduceBank(b *bank) {
	term, k, bins := l.guardedTerm(b.sink), l.kernel, len(b.elements)
	change := func(op ir.Op, value word) []word {
		variables := l.bank(bins)
		if value := value.(*ir.Node); !value.Is(0) { // a count has no middle limb
			k.Visit = append(k.Visit, l.Effect(op, k.Vars-bins, l.confine(b.index, l.Int(bins)), value, l.Int(bins)))
		}
		return variables
	}
	if !b.reduction.IsSum() {
		for i, rank := range change(ir.MaxAt, term) {
			l.finish(b.sink, b.elements[i].column, l.zeros(sumWords), rank)
		}
		return
	}

	stray := l.variables(1)
	one := l.limbsOf(b.sink, term)
	l.assign(&k.Visit, stray, asWords(l.Do(ir.Or, stray[0].(*ir.Node), one[strayWord].(*ir.Node))))
	low, middle, high := change(ir.AddAt, one[lowLimb]), change(ir.AddAt, one[middleLimb]), l.bank(bins)
	for i, element := range b.elements {
		sum := []word{low[i], middle[i], high[i], stray[0]}
		l.assign(&k.Settle, sum, l.changed(sum, "Sum.Carry"))
		l.finish(b.sink, element.column, sum, l.Int(0))
	}
}

// limbsOf returns the sum of one term. Each word keeps the term's gate, which shows the scheduler when a bank is left as it is.
func (l *lowering) limbsOf(s *sink, term *ir.Node) []word {
	if term.Gate() == nil {
		return l.plus(l.zeros(sumWords), s, term)
	}
	words := l.plus(l.zeros(sumWords), s, term.Args[1])
	for i, w := range asNodes(words) {
		words[i] = l.Do(ir.Select, term.Gate(), w, l.Int(0))
	}
	return words
}

// plus adds a term to a sum whose terms are not counted, and which so needs only a carry to settle.
func (l *lowering) plus(sum []word, s *sink, term *ir.Node) []word {
	if s.reduction == contract.IntSum {
		return l.changed(sum, "Sum.AddInt", term)
	}
	return l.changed(l.changed(sum, "Sum.Add", term, l.quantumOf(s)), "Sum.Unshift", l.Int(1), l.quantumOf(s))
}

// finish stores a result once all its terms are in.
func (l *lowering) finish(s *sink, word int, sum []word, rank word) {
	r, old := s.reduction, l.Read(ir.Load, column(s.arg, word))
	kind := asWords(l.Bool(r.IsSum()), l.Bool(r.IsFloat()), l.Bool(r.IsLowest()), l.Bool(s.start == contract.Keeping))
	result := l.weald(l.decl, fixedPath, "Finish", sum, rank, old, kind, l.quantumOf(s))
	l.requireOf(s.sites, result[1], l.unfit(s))
	l.write(contract.Binding{From: contract.FromFresh, Arg: s.arg, Word: word}, result[0], l.Bool(true))
}

// bank makes n more variables, which are kept in memory.
func (l *lowering) bank(n int) []word {
	l.kernel.Banks = append(l.kernel.Banks, ir.Bank{First: l.kernel.Vars, Length: n})
	return l.variables(n)
}
