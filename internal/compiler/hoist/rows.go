// Package hoist moves work out of a kernel, for all targets: to the host if it is the
// same for every row, and to a kernel of its own if it belongs to the visited row alone.
package hoist

import (
	"slices"

	"github.com/weald-sim/weald/internal/compiler/ir"
	"github.com/weald-sim/weald/internal/compiler/schedule"
	"github.com/weald-sim/weald/kernels/contract"
)

// worthAColumn is the least cost that repays storing a value for each row and reading it back.
// A Cover would otherwise spend a whole vector on it, for each tile that the disc touches.
var worthAColumn = map[contract.Shape]int{contract.NearShape: 16, contract.CoverShape: 8}

// Rows takes the costly work that belongs to the visited row out of kernels that share a
// builder. It returns the stores that do it, once for each row of the table that is argument arg and can be visited.
func Rows(kernels []*ir.Kernel, arg int, visited *ir.Node) (stores []*ir.Node) {
	b := kernels[0].Builder
	var derived, wanted []*ir.Node
	for _, k := range kernels {
		roots := k.VisitRoots()
		variation, demand := ir.Vary(roots), schedule.NewDemand(roots, ir.Order(roots, nil))
		notYet := notStoredYet(roots)
		belongs := func(n *ir.Node) bool { return variation.Only(ir.WithOther|ir.WithMemory)(n) && !notYet[n] }
		reads := map[*ir.Node]*ir.Node{}
		// What follows cheaply from a value that is stored anyway needs no column of its own.
		frontier := slices.SortedFunc(slices.Values(ir.Frontier(roots, belongs)), func(x, y *ir.Node) int { return x.ID - y.ID })
		for _, n := range frontier {
			own := ir.Order([]*ir.Node{n}, func(m *ir.Node) bool { return variation[m] == 0 || reads[m] != nil })
			if variation[n]&ir.WithOther == 0 || ir.Cost(own) < worthAColumn[k.Shape] && !slices.ContainsFunc(own, needsConfining(reads)) {
				continue
			}
			if !slices.Contains(derived, n) {
				derived, wanted = append(derived, n), append(wanted, b.Bool(false))
			}
			word := slices.Index(derived, n)
			wanted[word] = b.Do(ir.Either, wanted[word], uniformPart(b, demand.Of(n), variation.Only(0)))
			reads[n] = b.As(n.Type, b.Read(ir.Other, derivedColumn(arg, word)))
		}
		*k = *k.Rewritten(b.NewRewriter(k.Roots(), func(n *ir.Node) *ir.Node { return reads[n] }))
	}

	asOwn := b.NewRewriter(derived, func(n *ir.Node) *ir.Node {
		if n.Op == ir.Other {
			return b.Read(ir.Load, n.Ref)
		}
		return nil
	})
	for word, n := range derived {
		stores = append(stores, b.Store(derivedColumn(arg, word), b.Do(ir.Select, visited, b.Word(asOwn.Node(n)), b.Int(0)), b.Leaf(ir.Live), wanted[word]))
	}
	return stores
}

// needsConfining finds the reads of memory at an index that is stored. Idle lanes read stored values that are not in range.
func needsConfining(stored map[*ir.Node]*ir.Node) func(*ir.Node) bool {
	return func(n *ir.Node) bool {
		return (n.Op == ir.Gather || n.Op == ir.Lookup) && slices.ContainsFunc(ir.Order(n.Args, nil), func(arg *ir.Node) bool { return stored[arg] != nil })
	}
}

func derivedColumn(arg, word int) contract.Binding {
	return contract.Binding{From: contract.FromDerived, Arg: arg, Word: word}
}

// notStoredYet marks what depends on a Cover's discs, which are placed only as the derived values are worked out.
func notStoredYet(roots []*ir.Node) map[*ir.Node]bool {
	marked := map[*ir.Node]bool{}
	for _, n := range ir.Order(roots, nil) {
		marked[n] = n.Op == ir.OtherIndex || n.Ref.From == contract.FromDisc || slices.ContainsFunc(n.Args, func(arg *ir.Node) bool { return marked[arg] })
	}
	return marked
}

// uniformPart joins those of some conditions that are the same for all rows.
func uniformPart(b *ir.Builder, conditions []schedule.Condition, isUniform func(*ir.Node) bool) *ir.Node {
	all := b.Bool(true)
	for _, c := range conditions {
		switch {
		case !isUniform(c.Node):
		case c.Is:
			all = b.Do(ir.Both, all, c.Node)
		default:
			all = b.Do(ir.Unless, all, c.Node)
		}
	}
	return all
}

// UniformPart returns a condition that is the same for all rows, and holds whenever a given one does for any.
func UniformPart(b *ir.Builder, condition *ir.Node, is bool) *ir.Node {
	if condition.Op == ir.Const {
		return b.Bool(condition.Is(1) == is)
	}
	implied := schedule.NewDemand(nil, nil).Implied(schedule.Condition{Node: condition, Is: is})
	return uniformPart(b, implied, ir.Vary([]*ir.Node{condition}).Only(0))
}
