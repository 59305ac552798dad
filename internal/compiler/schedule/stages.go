package schedule

import (
	"math"
	"slices"

	"github.com/weald-sim/weald/internal/compiler/ir"
)

// Only returns the block with just some of its nodes.
func (b Block) Only(keeps func(*ir.Node) bool) (kept Block) {
	for _, step := range b {
		if step.Node == nil {
			step.Body = step.Body.Only(keeps)
		}
		if step.Node == nil && len(step.Body) > 0 || step.Node != nil && keeps(step.Node) {
			kept = append(kept, step)
		}
	}
	return kept
}

// Walk visits each node of a block and its branches, with all that it needs: its arguments and the conditions that it lies under.
func (b Block) Walk(visit func(n *ir.Node, needs []*ir.Node)) { b.walk(nil, visit) }

func (b Block) walk(under []*ir.Node, visit func(*ir.Node, []*ir.Node)) {
	for _, step := range b {
		if step.Node == nil {
			step.Body.walk(append(slices.Clip(under), step.If.Node), visit)
		} else {
			visit(step.Node, slices.Concat(step.Node.Args, under))
		}
	}
}

// Waiting marks the nodes of a loop's body that must wait for the turn before: its effects, and what reads a variable.
func (b Block) Waiting() map[*ir.Node]bool {
	waits := map[*ir.Node]bool{}
	b.Walk(func(n *ir.Node, needs []*ir.Node) {
		waits[n] = n.Op == ir.Var || n.Op.IsEffect() || slices.ContainsFunc(needs, func(need *ir.Node) bool { return waits[need] })
	})
	return waits
}

// Stages cuts a loop's body into parts whose chains take about so many cycles, where few values cross from one to the next.
//
// A processor has room for about a hundred waiting instructions, so it cannot overlap the turns of a body that is
// one long chain. It can if each part gets a loop of its own, over a few turns at a time.
func (b Block) Stages(cycles int) (stages []Block) {
	waits := b.Waiting()
	nodes := b.Only(func(n *ir.Node) bool { return !waits[n] }).Nodes()
	if slices.ContainsFunc(b.Nodes(), func(n *ir.Node) bool { return n.Op == ir.Loop }) {
		return []Block{b}
	}
	crossing, stage := b.crossings(nodes), map[*ir.Node]int{}
	count := 0
	for ; len(nodes) > 0; count++ {
		length := firstStage(nodes, crossing, cycles)
		for _, n := range nodes[:length] {
			stage[n] = count
		}
		nodes, crossing = nodes[length:], crossing[length:]
	}
	count = max(count, 1)
	for i := range count {
		stages = append(stages, b.Only(func(n *ir.Node) bool { return waits[n] && i == count-1 || !waits[n] && stage[n] == i }))
	}
	return stages
}

// crossings counts, for the place before each of some nodes, the values that are made before it and needed after.
func (b Block) crossings(nodes []*ir.Node) []int {
	places := map[*ir.Node]int{}
	for i, n := range nodes {
		places[n] = i + 1
	}
	lastUse := make([]int, len(nodes))
	b.Walk(func(n *ir.Node, needs []*ir.Node) {
		for _, need := range needs {
			if at := places[need] - 1; at >= 0 {
				lastUse[at] = max(lastUse[at], (places[n]+len(nodes))%(len(nodes)+1))
			}
		}
	})
	counts := make([]int, len(nodes)+1)
	for at, n := range nodes {
		for place := at + 1; place <= lastUse[at]; place++ {
			if counts[place]++; n.Type == ir.None { // it cannot be stored
				counts[place] = math.MaxInt32
			}
		}
	}
	return counts
}

// firstStage returns how many nodes go in it. A stage that has work enough to fill its waits may be longer.
func firstStage(nodes []*ir.Node, crossing []int, cycles int) (length int) {
	ends, longest := map[*ir.Node]int{}, 0
	for i, n := range nodes {
		wanted := max(cycles, i/3)
		if longest >= wanted*2/3 && (length == 0 || crossing[i] <= crossing[length]) && crossing[i] < math.MaxInt32 {
			length = i
		}
		for _, arg := range n.Args {
			ends[n] = max(ends[n], ends[arg])
		}
		ends[n] += latency(n)
		if longest = max(longest, ends[n]); longest > wanted*4/3 && length > 0 {
			return length
		}
	}
	return len(nodes)
}
