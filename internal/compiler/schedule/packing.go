package schedule

import (
	"slices"

	"github.com/weald-sim/weald/internal/compiler/ir"
)

// Packing cuts a loop's body in three, so that its costly middle can run on just the lanes
// that need it, which are gathered from many turns into whole vectors.
type Packing struct {
	Before, Packed, After Block
	// Where are the conditions under which a lane needs the middle.
	Where []Condition
	// In are the values that the middle reads, and Out those of its own that are read after it.
	In, Out []*ir.Node
	// Settled are the conditions that it reads and that are the same in all those lanes.
	Settled []Condition
}

type part int

const (
	before part = iota
	packed
	after
)

// Pack returns the packing of a block that was planned for some roots, or nil if none would repay the moving of values.
func (b Block) Pack(roots []*ir.Node, known func(*ir.Node) bool) *Packing {
	const leastCost, costOfMoving = 40, 10
	demand := NewDemand(roots, b.Nodes())
	where := b.mostlyUnder(demand, known)
	parts, p := b.parts(demand, where), &Packing{}
	if len(where) == 0 || slices.ContainsFunc(where, func(c Condition) bool { return parts[c.Node] != before }) {
		return nil
	}
	in := func(wanted part) Block { return b.Only(func(n *ir.Node) bool { return parts[n] == wanted }) }
	p.Before, p.Packed, p.After = in(before), in(packed).assuming(where), in(after)
	for _, c := range where {
		if !slices.ContainsFunc(where, func(other Condition) bool { return other != c && demand.Implied(other).has(c) }) {
			p.Where = append(p.Where, c)
		}
	}
	for _, n := range p.Packed.Reads() {
		if is, isSettled := where.settles(n); isSettled {
			p.Settled = append(p.Settled, Condition{n, is})
		} else if n.Op != ir.Const && n.Op != ir.Shared {
			p.In = append(p.In, n)
		}
	}
	p.Out = slices.DeleteFunc(p.After.Reads(), func(n *ir.Node) bool { return parts[n] != packed })
	if slices.ContainsFunc(slices.Concat(p.In, p.After.Reads()), func(n *ir.Node) bool { return n.Type == ir.None }) { // a loop or record cannot be stored
		return nil
	}
	if ir.Cost(alwaysOn(p.Packed.Nodes(), demand)) < leastCost+costOfMoving*(len(p.In)+len(p.Out)) {
		return nil
	}
	return p
}

// alwaysOn leaves out the nodes that a parameter can switch off.
func alwaysOn(nodes []*ir.Node, demand Demand) []*ir.Node {
	return slices.DeleteFunc(nodes, func(n *ir.Node) bool {
		return slices.ContainsFunc(demand.Of(n), func(c Condition) bool { return c.IsUniform })
	})
}

// mostlyUnder returns the conditions that most of a block's cost lies under.
func (b Block) mostlyUnder(demand Demand, known func(*ir.Node) bool) (where conditions) {
	nodes, costs := alwaysOn(b.Nodes(), demand), map[Condition]int{}
	for _, n := range nodes {
		for _, c := range demand.Of(n) {
			costs[c] += n.Cost()
		}
	}
	total := ir.Cost(nodes)
	for c, cost := range costs {
		if _, isUsed := demand.of[c.Node]; 3*cost > 2*total && (isUsed || known(c.Node)) {
			where = append(where, c)
		}
	}
	slices.SortFunc(where, Condition.compare)
	return where
}

func (b Block) parts(demand Demand, where conditions) map[*ir.Node]part {
	parts := map[*ir.Node]part{}
	b.Walk(func(n *ir.Node, needs []*ir.Node) {
		latest := before
		for _, need := range needs {
			latest = max(latest, parts[need])
		}
		isUnder := len(where.intersection(demand.Of(n))) == len(where)
		switch {
		case n.Op == ir.After && latest == before: // a loop's results stay with it
		case n.Op == ir.Given || n.Op == ir.Distinct: // the turn supplies them
			parts[n] = map[bool]part{true: after}[latest != before]
		case n.Op == ir.Var || n.Op.IsEffect() && !isUnder || latest == after || latest == packed && !isUnder:
			parts[n] = after
		case isUnder && (n.Cost() > 0 || latest == packed):
			parts[n] = packed
		}
	})
	return parts
}

// settles returns a node's value, if it follows from conditions that hold.
func (a conditions) settles(n *ir.Node) (is, isSettled bool) {
	if is = a.has(Condition{n, true}); is || a.has(Condition{n, false}) {
		return is, true
	}
	if n.Op != ir.Not && n.Op != ir.Both && n.Op != ir.Unless {
		return false, false
	}
	first, isSettled := a.settles(n.Args[0])
	if n.Op == ir.Not || !isSettled {
		return !first, isSettled
	}
	second, isSettled := a.settles(n.Args[1])
	return first && second == (n.Op == ir.Both), isSettled
}

// assuming drops the tests of conditions that hold.
func (b Block) assuming(hold conditions) (flat Block) {
	for _, step := range b {
		if step.Node == nil {
			step.Body = step.Body.assuming(hold)
		}
		if step.Node == nil && hold.has(step.If) {
			flat = append(flat, step.Body...)
		} else {
			flat = append(flat, step)
		}
	}
	return flat
}

// Reads lists the values that a block needs and does not work out.
func (b Block) Reads() (reads []*ir.Node) {
	seen := map[*ir.Node]bool{}
	b.Walk(func(n *ir.Node, needs []*ir.Node) {
		for _, need := range needs {
			if !seen[need] {
				seen[need], reads = true, append(reads, need)
			}
		}
		seen[n] = true
	})
	return reads
}
