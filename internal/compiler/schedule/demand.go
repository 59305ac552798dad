package schedule

import (
	"cmp"
	"slices"

	"github.com/weald-sim/weald/internal/compiler/ir"
)

// Condition says that a Bool node is true, or that it is false.
type Condition struct {
	*ir.Node
	Is bool
}

func (c Condition) compare(other Condition) int {
	if c.Node == other.Node && c.Is != other.Is {
		return map[bool]int{true: 1, false: -1}[c.Is]
	}
	return cmp.Compare(c.ID, other.ID)
}

// conditions is a sorted set, all of which hold.
type conditions []Condition

func (a conditions) union(b conditions) conditions {
	if len(b) == 0 {
		return a
	}
	all := slices.Concat(a, b)
	slices.SortFunc(all, Condition.compare)
	return slices.Compact(all)
}

func (a conditions) has(c Condition) bool {
	_, found := slices.BinarySearchFunc(a, c, Condition.compare)
	return found
}

func (a conditions) intersection(b conditions) conditions {
	return slices.DeleteFunc(slices.Clone(a), func(c Condition) bool { return !b.has(c) })
}

// Demand says, for each node, what must hold for its value to matter.
type Demand struct {
	of      map[*ir.Node]conditions
	implied map[Condition]conditions
}

// NewDemand works back from the roots. Nodes lists all that they need and that is not known, each after its arguments.
func NewDemand(roots, nodes []*ir.Node) Demand {
	d := Demand{of: map[*ir.Node]conditions{}, implied: map[Condition]conditions{}}
	use := func(n *ir.Node, under conditions) {
		if earlier, used := d.of[n]; used {
			under = earlier.intersection(under)
		}
		d.of[n] = under
	}
	for _, root := range roots {
		switch {
		case root.Op == ir.Store:
			use(root, d.Implied(Condition{root.Args[2], true}))
		case (root.Op == ir.AddAt || root.Op == ir.MaxAt) && root.Args[1].Gate() != nil: // a zero changes nothing
			use(root, d.Implied(Condition{root.Args[1].Gate(), true}))
			use(root.Args[1].Gate(), nil)
		default:
			use(root, nil)
		}
	}
	for _, n := range slices.Backward(nodes) {
		for i, arg := range n.Args {
			switch gate, gated := gateOf(n, i); {
			case n.Op == ir.Store && i == 2:
				use(arg, nil)
			case gated:
				use(arg, d.of[n].union(d.Implied(gate)))
			default:
				use(arg, d.of[n])
			}
		}
	}
	return d
}

// Of returns the conditions under which a node matters.
func (d Demand) Of(n *ir.Node) []Condition { return d.of[n] }

// gateOf returns the condition without which a node ignores one of its arguments.
// Of two conditions that are combined, the first is the gate of the second, as with && and ||.
func gateOf(n *ir.Node, arg int) (gate Condition, gated bool) {
	switch n.Op {
	case ir.Select:
		return Condition{n.Args[0], arg == 1}, arg > 0
	case ir.Loop:
		return Condition{n.Args[0], true}, arg > len(n.Body.Vars)
	case ir.Both, ir.Either, ir.Unless:
		return Condition{n.Args[0], n.Op != ir.Either}, arg == 1
	}
	return Condition{}, false
}

// Implied returns a condition and the parts of it that must then hold too.
func (d Demand) Implied(c Condition) conditions {
	if known, ok := d.implied[c]; ok || c.Op == ir.Const {
		return known
	}
	all := conditions{c}
	switch {
	case c.Op == ir.Not:
		all = d.Implied(Condition{c.Args[0], !c.Is})
	case c.Op == ir.Both && c.Is, c.Op == ir.Unless && c.Is, c.Op == ir.Either && !c.Is:
		all = all.union(d.Implied(Condition{c.Args[0], c.Is})).union(d.Implied(Condition{c.Args[1], c.Op == ir.Both}))
	}
	d.implied[c] = all
	return all
}
