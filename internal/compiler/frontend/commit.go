package frontend

import (
	"slices"

	"github.com/weald-sim/weald/internal/compiler/hoist"
	"github.com/weald-sim/weald/internal/compiler/ir"
	"github.com/weald-sim/weald/kernels/contract"
)

// write stores a column, where the rule's author can see it.
func (l *lowering) write(to contract.Binding, word, when *ir.Node) {
	if to.Arg == 0 && !slices.Contains(l.rule.Writes, to.Word) {
		l.rule.Writes = append(l.rule.Writes, to.Word)
	}
	l.stores = append(l.stores, store{to: to, word: word, when: when})
}

// put stores a word for the engine.
func (l *lowering) put(to contract.Binding, word *ir.Node) {
	l.stores = append(l.stores, store{to: to, word: word, when: l.Bool(true)})
}

// mayDiffer returns a uniform condition without which a value is sure to be another.
func (l *lowering) mayDiffer(value, other *ir.Node) *ir.Node {
	known := map[*ir.Node]*ir.Node{other: l.Bool(false)}
	var differs func(*ir.Node) *ir.Node
	differs = func(n *ir.Node) *ir.Node {
		side := func(condition *ir.Node, is bool, value *ir.Node) *ir.Node {
			return l.Do(ir.Both, hoist.UniformPart(l.Builder, condition, is), differs(value))
		}
		switch {
		case known[n] != nil:
		case n.Op == ir.Select:
			known[n] = l.Do(ir.Either, side(n.Args[0], true, n.Args[1]), side(n.Args[0], false, n.Args[2]))
		default:
			known[n] = l.Bool(true)
		}
		return known[n]
	}
	return differs(value)
}

func (l *lowering) checkFinite(p param, row place, column int, value *ir.Node) {
	if value.Type == ir.Float {
		l.requireOf(row[0].cells[column].sites, l.prelude(l.decl, "Finite", value)[0], p.leaves[column].Name+" became NaN or infinite")
	}
}

// checkRow fails rows whose changed words cannot be stored, and returns when each word may have changed.
func (l *lowering) checkRow(p param, row place, before []word) (changes []*ir.Node) {
	after, on := l.load(l.decl, row), l.frame.on
	for i, value := range asNodes(after) {
		changes = append(changes, l.mayDiffer(value, before[i].(*ir.Node)))
		l.frame.on = l.Do(ir.Both, changes[i], on)
		l.checkFinite(p, row, i, value)
	}
	if p.use != cellUse {
		l.frame.on = l.Do(ir.Both, l.Do(ir.Either, changes[contract.PosX], changes[contract.PosY]), on)
		inside := l.weald(l.decl, kernelsPath, "Space.Contains", l.envField("Space"), posOf(after))[0]
		l.requireOf(slices.Concat(row[0].cells[contract.PosX].sites, row[0].cells[contract.PosY].sites), inside, "its position is outside the world, or not a number")
	}
	l.frame.on = l.Bool(true)
	return changes
}

// commit stores what the rule changed in its own row, and whether the row lives.
func (l *lowering) commit(to contract.Source, self place, before []word, results []*ir.Node) {
	if len(results) > 0 && !results[0].Is(1) {
		l.rule.Ends = true
		l.put(contract.Binding{From: contract.FromDead}, l.toWord(l.Do(ir.Not, results[0])))
		l.frame.on = results[0] // what an ended row holds harms nobody
	}
	l.writeChanges(to, l.params[0], self, before)
}

// writeChanges stores what the rule changed in a row or cell.
func (l *lowering) writeChanges(to contract.Source, p param, self place, before []word) {
	changes := l.checkRow(p, self, before)
	for i, value := range asNodes(l.load(l.decl, self)) {
		if changes[i].Is(0) {
			continue
		}
		binding := contract.Binding{From: to, Arg: p.arg, Word: i}
		l.write(binding, l.toWord(value), changes[i])
		switch {
		case !value.Is(0) || l.rule.Kind == contract.Spawn:
		case p.arg == 0:
			l.rule.LeftZero = append(l.rule.LeftZero, i)
		default:
			l.rule.CellsLeftZero = append(l.rule.CellsLeftZero, binding)
		}
	}
}

// end adds the kernel to the rule. A row that fails keeps its columns, for the error to show.
func (l *lowering) end() {
	k, rank, where := l.kernel, l.firstFault(), l.Leaf(ir.Live)
	sound := l.Do(ir.Equal, rank, l.Int(0))
	if !l.storesFailed {
		where = l.Do(ir.Both, where, sound)
	}
	for _, s := range l.stores {
		if s.to.From == contract.FromColumn {
			k.End = append(k.End, l.Store(s.to, s.word, where, s.when))
		} else {
			k.End = append(k.End, l.Store(s.to, s.word, l.Leaf(ir.Live), s.when))
		}
	}
	if !rank.Is(0) {
		k.End = append(k.End, l.Effect(ir.Fail, 0, l.Do(ir.Sub, l.Int(topRank), rank), l.Do(ir.Unless, l.Leaf(ir.Live), sound)))
	}
	l.rule.Code = append(l.rule.Code, k.Rewritten(l.NewRewriter(k.Roots(), nil)))
}

// variables makes n more variables.
func (l *lowering) variables(n int) []word {
	words := make([]word, n)
	for i := range words {
		words[i] = l.Var(l.kernel.Vars)
		l.kernel.Vars++
	}
	return words
}

// assign adds the changes from variables to values to a stage.
func (l *lowering) assign(stage *[]*ir.Node, variables, values []word) {
	for i, variable := range asNodes(variables) {
		if values[i] != variables[i] {
			*stage = append(*stage, l.Effect(ir.Set, int(variable.Imm), values[i].(*ir.Node)))
		}
	}
}
