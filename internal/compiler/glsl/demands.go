package glsl

import (
	"slices"

	"github.com/weald-sim/weald/internal/compiler/ir"
	"github.com/weald-sim/weald/kernels/contract"
	"github.com/weald-sim/weald/kernels/contract/dispatch"
)

// Demands returns what the back end has to know of a kernel's shader.
func Demands(k *ir.Kernel) contract.Demands {
	k = k.ForOneRow()
	return contract.Demands{Access: access(k), VisitCost: mostCost(k.VisitRoots()), RowCost: mostCost(slices.Concat(k.Settle, k.End)), Record: record(k)}
}

// record returns the slots of the first few columns that a Near always reads of the visited row.
func record(k *ir.Kernel) (slots []int) {
	for _, n := range ir.All(k.VisitRoots(), nil) {
		if slot := k.Buffer(n.Ref); k.Shape == contract.NearShape && n.Op == ir.Other && k.Needs[slot] == 0 && !slices.Contains(slots, slot) {
			slots = append(slots, slot)
		}
	}
	return slots[:min(len(slots), dispatch.RecordWords)]
}

// access says how the shader treats each of its buffers.
func access(k *ir.Kernel) string {
	var stored []contract.Binding
	for _, n := range ir.Order(k.Roots(), nil) {
		if n.Op == ir.Store {
			stored = append(stored, n.Ref)
		}
	}
	letters := make([]byte, len(k.Buffers))
	for slot, read := range k.Buffers {
		// Two arguments may be one table. And a table's first column stands in for a buffer that a pass does not need.
		mayBe := func(written contract.Binding) bool {
			isFirst := written.From == contract.FromColumn && written.Word == 0
			return written.From == read.From && written.Word == read.Word || isFirst && k.Needs[slot] != 0
		}
		switch {
		case slices.Contains(stored, read):
			letters[slot] = contract.Written
		case slices.ContainsFunc(stored, mayBe):
			letters[slot] = contract.Aliased
		default:
			letters[slot] = contract.ReadOnly
		}
	}
	return string(letters)
}

// mostCost bounds the simple instructions that some roots take. A word of memory counts for as long as it takes to move.
func mostCost(roots []*ir.Node) int {
	const wordCost = 16
	cost, longestTurn := 0, 0
	for _, n := range ir.All(roots, nil) {
		switch {
		case n.Op == ir.Loop:
			longestTurn = max(longestTurn, mostCostOfTurn(n.Body))
		case n.Op.UsesBuffer():
			cost += wordCost
		default:
			cost += n.Cost()
		}
	}
	return cost + longestTurn*contract.MostTurns
}

// mostCostOfTurn leaves out inner loops, whose turns count apart.
func mostCostOfTurn(body *ir.Body) int {
	turn := slices.DeleteFunc(ir.Order(body.Roots(), body.Outside), func(n *ir.Node) bool { return n.Op == ir.Loop })
	return ir.Cost(turn)
}
