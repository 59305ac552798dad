package ir

import (
	"slices"

	"github.com/weald-sim/weald/kernels/contract"
)

// Kernel is the code inside one of the loops that contract.Shape names.
//
// Its stages are lists of effects, and those of a stage happen all at once. Variables are Ints, and start at zero.
type Kernel struct {
	*Builder
	Name  string
	Shape contract.Shape
	Vars  int
	Banks []Bank

	// Guard is false where a visit changes nothing, so that it can be skipped.
	Guard *Node
	// Visit happens for each candidate or disc.
	Visit []*Node
	// Settle happens after at most contract.BatchRows visits, and after the last.
	Settle []*Node
	// End happens when the row is done.
	End []*Node

	// OwnReach and OtherReach say whether each row of a Near has a part in the reach.
	OwnReach, OtherReach bool
	// OnCells is as in contract.Kernel. Only such a Cover settles and ends its points.
	OnCells bool
	// Swept is as in contract.Rule.
	Swept bool

	// Zeros has, for some of the buffers that the kernel writes, a uniform condition under which it writes only zeros.
	Zeros map[contract.Binding]*Node

	// Share has the value of each Shared word, in terms of Uniforms.
	Share []*Node
	// Buffers, Uniforms and Needs are as in contract.Kernel.
	Buffers, Uniforms []contract.Binding
	Needs             []int
}

// VisitRoots returns what a visit has to do, guard first.
func (k *Kernel) VisitRoots() []*Node {
	if k.Guard == nil {
		return nil
	}
	return append([]*Node{k.Guard}, k.Visit...)
}

// Roots returns all that the kernel does for its rows.
func (k *Kernel) Roots() []*Node { return slices.Concat(k.VisitRoots(), k.Settle, k.End) }

// Rewritten returns a copy of the kernel with a rewriter's changes.
func (k *Kernel) Rewritten(r *Rewriter) *Kernel {
	changed := *k
	if k.Guard != nil {
		changed.Guard = r.Node(k.Guard)
	}
	changed.Visit, changed.Settle, changed.End = r.Nodes(k.Visit), r.Nodes(k.Settle), r.Nodes(k.End)
	return &changed
}

// Buffer returns the slot of a buffer.
func (k *Kernel) Buffer(ref contract.Binding) int { return slices.Index(k.Buffers, ref) }

// UsesBuffer reports whether an operation reads or writes the buffer that its Ref names.
func (op Op) UsesBuffer() bool {
	return op == Load || op == Other || op == Gather || op == Lookup || op == Store
}

// Tallies returns how many results a Cover keeps for each disc.
func (k *Kernel) Tallies() (count int) {
	for _, effect := range k.Visit {
		if effect.Op == Tally || effect.Op == TallyMax {
			count++
		}
	}
	return count
}

// Bank is a run of variables that are kept in memory, so that a visit can index them.
type Bank struct{ First, Length int }

// Banked reports whether a variable is in a bank.
func (k *Kernel) Banked(variable int) bool {
	return slices.ContainsFunc(k.Banks, func(b Bank) bool { return b.First <= variable && variable < b.First+b.Length })
}

// ForOneRow returns the kernel for a target that has no idle lanes, and that leaves a visit whose guard is false.
func (k *Kernel) ForOneRow() *Kernel {
	assume := func(roots []*Node, holds func(*Node) bool) *Rewriter {
		return k.NewRewriter(roots, func(n *Node) *Node {
			if holds(n) {
				return k.Bool(true)
			}
			return nil
		})
	}
	single := k.Rewritten(assume(k.Roots(), func(n *Node) bool { return n.Op == Live }))
	single.Visit = assume(single.Visit, func(n *Node) bool { return n == single.Guard }).Nodes(single.Visit)
	return single
}

// WithWindows returns the kernel for the CPU, which loads the cells beside its own from windows, and so need not find them.
func (k *Kernel) WithWindows() *Kernel {
	return k.Rewritten(k.NewRewriter(k.Roots(), func(n *Node) *Node {
		if n.Ref.From == contract.FromBeside {
			return k.Read(Load, n.Ref)
		}
		return nil
	}))
}
