package emit

import (
	"cmp"
	"slices"

	"github.com/mmcloughlin/avo/operand"
	"github.com/weald-sim/weald/kernels/contract"
	"github.com/weald-sim/weald/kernels/ir"
	"github.com/weald-sim/weald/kernels/scalar"
)

// plan lists, for each part of a kernel's loop, the nodes that become instructions.
type plan struct {
	*ir.Kernel
	ir.Hoisting
	outer                    [ir.PerVisit][]*ir.Node
	guard, rest, settle, end []*ir.Node
	hasMasks                 bool
	// several is a Near's visit for several candidates at once, if it is short enough.
	several visits
	// fused maps a node to the argument that its one AVX-512 instruction also works out.
	fused map[*ir.Node]*ir.Node
}

func newPlan(k *ir.Kernel, masks bool) *plan {
	p := &plan{Kernel: k, Hoisting: k.Hoist(), hasMasks: masks, fused: map[*ir.Node]*ir.Node{}}
	if k.Shape == contract.NearShape {
		const mostNodes, mostVisits = 200, 4
		if count := min(mostNodes/len(ir.Order(k.VisitRoots(), p.Hoisted)), mostVisits); count > 1 {
			p.several = unroll(k, p.Hoisting, count)
		}
	}
	if masks {
		p.fuse()
	}
	for level, nodes := range p.At {
		p.outer[level] = p.instructions(nodes)
	}
	if k.Shape != contract.MapShape {
		guard, rest := k.VisitOrder(p.Hoisting)
		p.guard, p.rest = p.instructions(guard), p.instructions(rest)
	}
	p.several.nodes = p.instructions(ir.Order(p.several.roots(), p.Hoisted))
	p.settle = p.instructions(ir.Order(ir.Values(k.Settle), p.Hoisted))
	if k.Shape != contract.CoverShape {
		p.end = p.instructions(ir.Order(append(k.EndRoots(), k.Live), p.Hoisted))
	}
	return p
}

// plain sees through reinterpretations, which are no instruction.
func plain(n *ir.Node) *ir.Node {
	if n.Op == ir.Bits || n.Op == ir.FromBits {
		return n.Args[0]
	}
	return n
}

func isComparison(n *ir.Node) bool { _, ok := predicates[n.Op]; return ok }

func (p *plan) fuse() {
	roots := append(p.Roots(), p.several.roots()...)
	all, users := ir.Order(roots, nil), map[*ir.Node]int{}
	for _, n := range all {
		roots = append(roots, n.Args...)
	}
	for _, n := range roots {
		users[n]++
	}
	for _, n := range all {
		for i, arg := range n.Args {
			if users[arg] == 1 && p.Level(arg) == p.Level(n) && p.fused[arg] == nil && fuses(n, i) {
				p.fused[n] = arg
			}
		}
	}
}

// fuses reports whether one instruction can do a node and one of its arguments.
func fuses(n *ir.Node, i int) bool {
	switch arg := n.Args[i]; n.Op {
	case ir.Both, ir.Not:
		return isComparison(arg)
	case ir.Unless:
		return isComparison(arg) && i == 1
	case ir.Or:
		return arg.Op == ir.Xor
	case ir.Select:
		return i == 1 && n.Args[2].Is(0) && zeroing[arg.Op] != nil
	}
	return false
}

// inputs returns the values that a node's instructions read from vector or mask registers.
func (p *plan) inputs(n *ir.Node) []*ir.Node {
	args := n.Args
	if n.Op == ir.Lookup || isShift(n.Op) && n.Args[1].Op == ir.Const {
		args = args[:1]
	}
	if !p.hasMasks && n.Op == ir.Select && n.Args[2].Is(0) {
		args = args[:2]
	}
	if inner := p.fused[n]; inner != nil && n.Op == ir.Select {
		args = slices.Concat(inner.Args, args[:1])
	} else if inner != nil {
		args = slices.Concat(inner.Args, slices.DeleteFunc(slices.Clone(args), func(arg *ir.Node) bool { return arg == inner }))
	}
	inputs := make([]*ir.Node, len(args))
	for i, arg := range args {
		inputs[i] = plain(arg)
	}
	return inputs
}

func (p *plan) instructions(nodes []*ir.Node) []*ir.Node {
	absorbed := map[*ir.Node]bool{}
	for _, inner := range p.fused {
		absorbed[inner] = true
	}
	return p.interleave(slices.DeleteFunc(slices.Clone(nodes), func(n *ir.Node) bool {
		return plain(n) != n || absorbed[n] || n.Op == ir.Var
	}))
}

// latencies are rough figures in cycles. Other operations take 2.
var latencies = map[ir.Op]int{
	ir.FAdd: 3, ir.FSub: 3, ir.FMul: 4, ir.Mul: 5, ir.FDiv: 12, ir.Sqrt: 16, ir.ToFloat: 4, ir.Truncate: 4,
	ir.FLess: 4, ir.FLessEq: 4, ir.FEqual: 4, ir.Gather: 40, ir.Lookup: 6,
}

// interleave mixes independent chains, such as two exponentials. A processor
// overlaps only what is near together, and depth-first order lays chains end to end.
func (p *plan) interleave(nodes []*ir.Node) []*ir.Node {
	const lookahead, issueWidth = 160, 2
	pending := map[*ir.Node]bool{}
	for _, n := range nodes {
		pending[n] = true
	}
	done, order := map[*ir.Node]int{}, make([]*ir.Node, 0, len(nodes))
	startOf := func(n *ir.Node) (cycle int, ready bool) {
		for _, input := range p.inputs(n) {
			if pending[input] && !p.isCheap(input) {
				return 0, false
			}
			cycle = max(cycle, done[input])
		}
		return cycle, true
	}
	var issue func(n *ir.Node, cycle int)
	issue = func(n *ir.Node, cycle int) {
		for _, input := range p.inputs(n) {
			if pending[input] {
				issue(input, 0)
			}
		}
		done[n], pending[n], order = cycle+latency(n), false, append(order, n)
	}

	for now := 0; len(nodes) > 0; now++ {
		best, bestStart := nodes[0], 1<<30
		for _, n := range nodes[:min(lookahead, len(nodes))] {
			if start, ready := startOf(n); ready && !p.isCheap(n) && max(start, now/issueWidth) < bestStart {
				best, bestStart = n, max(start, now/issueWidth)
			}
		}
		bestStart, _ = startOf(best)
		now = max(now, bestStart*issueWidth)
		issue(best, now/issueWidth)
		nodes = slices.DeleteFunc(nodes, func(n *ir.Node) bool { return !pending[n] })
	}
	return order
}

func latency(n *ir.Node) int { return cmp.Or(latencies[n.Op], 2) }

// isCheap reports whether a node waits for nothing, so that doing it early would only tie up a register.
func (p *plan) isCheap(n *ir.Node) bool { return len(p.inputs(n)) == 0 }

// giveHomes finds a place for each variable and each value that outlives its
// level: a register if the innermost loop can spare one, else the frame.
func (f *function) giveHomes() {
	innermost, roots := append(f.guard, f.rest...), f.VisitRoots()
	if f.Shape == contract.MapShape {
		innermost, roots = f.end, f.EndRoots()
	} else if len(f.several.nodes) > 0 {
		innermost, roots = f.several.nodes, ir.Values(f.several.assigns)
	}
	needed, hot := f.pressure(innermost, roots), map[*ir.Node]int{}
	for _, n := range innermost {
		for _, input := range f.inputs(n) {
			hot[input]++
		}
	}
	for c := range f.free {
		f.free[c] = f.registers(class(c))
	}
	leastFree := [...]int{vectors: 8, conditions: 5}
	home := func(c class, keepFree int) operand.Op {
		last := len(f.free[c]) - 1
		if last < max(keepFree, leastFree[c]) {
			return f.slot()
		}
		register := f.free[c][last]
		f.free[c] = f.free[c][:last]
		return register
	}

	if f.Shape == contract.NearShape {
		for range f.Vars {
			f.vars = append(f.vars, home(vectors, 0))
		}
	}
	f.homes = map[*ir.Node]operand.Op{}
	escaping := f.escaping()
	slices.SortStableFunc(escaping, func(a, b *ir.Node) int { return hot[b] - hot[a] })
	for _, n := range escaping {
		c := f.classOf(n)
		f.homes[n] = home(c, scalar.Pick(hot[n] > 0, needed[c], len(f.free[c])))
	}
}

// escaping lists the hoisted values that are used outside their own level.
func (p *plan) escaping() []*ir.Node {
	escapes := map[*ir.Node]bool{}
	for _, root := range p.Roots() {
		escapes[plain(root)] = true
	}
	hoisted := slices.Concat(p.outer[:]...)
	for _, n := range slices.Concat(hoisted, p.guard, p.rest, p.settle, p.end) {
		for _, input := range p.inputs(n) {
			escapes[input] = escapes[input] || p.Level(input) != p.Level(n)
		}
	}
	return slices.DeleteFunc(hoisted, func(n *ir.Node) bool { return !escapes[n] })
}

// pressure returns how many registers of each class a sequence needs to run without spills.
func (f *function) pressure(nodes, roots []*ir.Node) (peak [2]int) {
	const temporaries = 2
	var count [2]int
	live := map[*ir.Node]bool{}
	need := func(n *ir.Node) {
		if c := f.classOf(n); !live[n] && !f.Hoisted(n) && n.Op != ir.Var {
			live[n] = true
			count[c]++
			peak[c] = max(peak[c], count[c]+temporaries)
		}
	}
	for _, root := range roots {
		need(plain(root))
	}
	for _, n := range slices.Backward(nodes) {
		if live[n] {
			count[f.classOf(n)]--
		}
		for _, input := range f.inputs(n) {
			need(input)
		}
	}
	return peak
}
