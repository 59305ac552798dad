package emit

import (
	"cmp"
	"slices"

	"github.com/weald-sim/weald/kernels/ir"
)

// visits is the code for one or more of a Near's candidates. A visit is one long
// chain, and a processor runs out of room for waiting instructions before it has
// overlapped enough of them by itself, so short ones are interleaved.
//
// The Imm of an Other or OtherIndex says which of the candidates it reads.
type visits struct {
	guards  []*ir.Node
	assigns []ir.Assign
	nodes   []*ir.Node
}

// unroll returns a number of visits in a row.
func unroll(k *ir.Kernel, h ir.Hoisting, count int) (v visits) {
	v.assigns = slices.Clone(k.Visit)
	latest := map[uint32]*ir.Node{}
	for candidate := range uint32(count) {
		copies := map[*ir.Node]*ir.Node{}
		for _, n := range ir.Order(k.VisitRoots(), h.Hoisted) {
			twin := *n
			twin.Args = slices.Clone(n.Args)
			for i, arg := range n.Args {
				twin.Args[i] = cmp.Or(copies[arg], arg)
			}
			switch copies[n] = &twin; n.Op {
			case ir.Other, ir.OtherIndex:
				twin.Imm = candidate
			case ir.Var:
				copies[n] = cmp.Or(latest[n.Imm], n)
			}
		}
		v.guards = append(v.guards, copies[k.Guard])
		for i, assign := range k.Visit {
			v.assigns[i].Value = cmp.Or(copies[assign.Value], assign.Value)
			latest[uint32(assign.Var)] = v.assigns[i].Value
		}
	}
	return v
}

func (v visits) roots() []*ir.Node { return slices.Concat(v.guards, ir.Values(v.assigns)) }
