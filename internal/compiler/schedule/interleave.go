package schedule

import (
	"cmp"
	"math"
	"slices"

	"github.com/weald-sim/weald/internal/compiler/ir"
)

// latencies are rough figures in cycles. Other operations take 1.
var latencies = map[ir.Op]int{
	ir.FAdd: 4, ir.FSub: 4, ir.FMul: 4, ir.Mul: 8, ir.MulHigh: 8, ir.FDiv: 14, ir.Sqrt: 18, ir.ToFloat: 4, ir.Truncate: 4, ir.Floor: 8,
	ir.FMin: 4, ir.FMax: 4, ir.FLess: 4, ir.FLessEq: 4, ir.FEqual: 4, ir.Gather: 40, ir.Lookup: 6, ir.Select: 2,
}

func latency(n *ir.Node) int {
	switch {
	case n.Op == ir.Bits || n.Op == ir.FromBits:
		return 0
	case n.Type == ir.None: // a record that is fetched
		return 16
	}
	return cmp.Or(latencies[n.Op], 1)
}

// interleave mixes independent chains, such as two exponentials, between one branch or loop and the next.
// A processor overlaps only what is near together, and depth-first order lays chains end to end.
func (s *scheduler) interleave(block Block) {
	for len(block) > 0 {
		straight := 0
		for straight < len(block) && block[straight].Node != nil && block[straight].Node.Op != ir.Loop {
			straight++
		}
		for i, n := range s.mix(block[:straight].Nodes()) {
			block[i].Node = n
		}
		block = block[min(straight+1, len(block)):]
	}
}

// mix plays a processor that always starts the earliest of the next few nodes whose arguments are ready.
func (s *scheduler) mix(nodes []*ir.Node) (order []*ir.Node) {
	const lookahead, issueWidth = 128, 2
	pending, done, before := map[*ir.Node]bool{}, map[*ir.Node]int{}, map[*ir.Node][]*ir.Node{}
	for _, n := range nodes {
		pending[n], before[n] = true, s.before(n)
	}
	// Doing early what waits for nothing, or takes no time, would only tie up a register.
	isLazy := func(n *ir.Node) bool { return len(n.Args) == 0 || n.Op == ir.Bits || n.Op == ir.FromBits }
	var startOf func(*ir.Node) int
	startOf = func(n *ir.Node) (cycle int) {
		for _, earlier := range before[n] {
			switch {
			case !pending[earlier]:
				cycle = max(cycle, done[earlier])
			case isLazy(earlier):
				cycle = max(cycle, startOf(earlier))
			default:
				return math.MaxInt
			}
		}
		return cycle
	}
	var issue func(n *ir.Node, cycle int)
	issue = func(n *ir.Node, cycle int) {
		for _, earlier := range before[n] {
			if pending[earlier] {
				issue(earlier, 0)
			}
		}
		done[n], pending[n], order = max(cycle, startOf(n))+latency(n), false, append(order, n)
	}

	for slot := 0; len(nodes) > 0; slot++ {
		best, bestStart := nodes[0], math.MaxInt
		for _, n := range nodes[:min(lookahead, len(nodes))] {
			if start := max(startOf(n), slot/issueWidth); !isLazy(n) && start < bestStart {
				best, bestStart = n, start
			}
		}
		if bestStart < math.MaxInt {
			slot = max(slot, bestStart*issueWidth)
		}
		issue(best, slot/issueWidth)
		nodes = slices.DeleteFunc(nodes, func(n *ir.Node) bool { return !pending[n] })
	}
	return order
}
