package ir

// Order returns the nodes that the roots need, each after its arguments,
// leaving out those that are already known. It does not enter loops.
func Order(roots []*Node, known func(*Node) bool) []*Node {
	var order []*Node
	seen := map[*Node]bool{}
	var visit func(*Node)
	visit = func(n *Node) {
		if seen[n] || known != nil && known(n) {
			return
		}
		seen[n] = true
		for _, arg := range n.Args {
			visit(arg)
		}
		order = append(order, n)
	}
	for _, root := range roots {
		visit(root)
	}
	return order
}

// All is like Order, but lists the nodes of each loop's body too, just before the loop.
func All(roots []*Node, known func(*Node) bool) (all []*Node) {
	for _, n := range Order(roots, known) {
		if n.Op == Loop {
			all = append(all, All(n.Body.Roots(), n.Body.Outside)...)
		}
		all = append(all, n)
	}
	return all
}

// Frontier returns the nodes at which the ways down from the roots first enter a part of the graph.
func Frontier(roots []*Node, inPart func(*Node) bool) (frontier []*Node) {
	seen := map[*Node]bool{}
	Order(roots, func(n *Node) bool {
		if !inPart(n) {
			return false
		}
		if !seen[n] {
			seen[n], frontier = true, append(frontier, n)
		}
		return true
	})
	return frontier
}

// Traits is a set of the things that a value varies with.
type Traits uint8

// What values vary with.
const (
	// WithMemory marks what reads a buffer or an array, and so cannot be worked out by the host.
	WithMemory Traits = 1 << iota
	WithRow
	WithOther
	WithImage
	WithPointX
	WithPointY
	// WithVisit marks variables, effects, and all else that cannot leave the innermost loop.
	WithVisit
)

var ownTraits = [ops]Traits{
	Index: WithRow, Load: WithRow, Other: WithOther, OtherIndex: WithOther, ShiftX: WithImage, ShiftY: WithImage,
	PointX: WithPointX, PointY: WithPointY, Live: WithRow | WithPointX | WithPointY, Gather: WithMemory, Lookup: WithMemory,
	Given: WithVisit, Distinct: WithVisit, Visits: WithVisit, Var: WithVisit, DiscRow: WithVisit,
	Set: WithVisit, AddAt: WithVisit, MaxAt: WithVisit, Tally: WithVisit, TallyMax: WithVisit, Store: WithVisit, Fail: WithVisit,
}

// Variation says what each of some nodes varies with.
type Variation map[*Node]Traits

// Vary finds the variation of all that the roots need, outside loops.
func Vary(roots []*Node) Variation {
	v := Variation{}
	for _, n := range Order(roots, nil) {
		traits := ownTraits[n.Op]
		for _, arg := range n.Args {
			traits |= v[arg]
		}
		if n.Op == Loop {
			for _, inner := range All(n.Body.Roots(), n.Body.Outside) {
				traits |= ownTraits[inner.Op]
			}
		}
		v[n] = traits
	}
	return v
}

// Only returns a test for the nodes that vary with no more than some traits.
func (v Variation) Only(traits Traits) func(*Node) bool {
	return func(n *Node) bool { return v[n]&^traits == 0 }
}

// loopTurns is a guess, for weighing a loop against other work.
const loopTurns = 8

// Cost returns a rough count of the simple instructions that a node is worth.
func (n *Node) Cost() int {
	switch n.Op {
	case Const, Uniform, Shared, Bits, FromBits, Var, Carried, After, Set:
		return 0
	case Mul, Floor, Store:
		return 2
	case Lookup:
		return 3
	case MulHigh:
		return 5
	case FDiv, Sqrt:
		return 10
	case Gather, DiscRow:
		return 16
	case Loop:
		return loopTurns * (2 + Cost(Order(n.Body.Roots(), n.Body.Outside)))
	}
	return 1
}

// Cost adds up the costs of nodes.
func Cost(nodes []*Node) (total int) {
	for _, n := range nodes {
		total += n.Cost()
	}
	return total
}
