// Package schedule puts a graph's nodes in order, and finds the branches that are worth taking.
// It knows no target.
//
// The values of a branch that is skipped are left undefined. They reach only operations
// that then ignore them, such as the Select whose condition was tested.
package schedule

import (
	"cmp"
	"slices"

	"github.com/weald-sim/weald/internal/compiler/ir"
)

// Block is a sequence of steps.
type Block []Step

// Step is a node, or if that is nil, a branch.
type Step struct {
	Node *ir.Node
	// If is the condition without which, in any lane, the branch is skipped.
	If Condition
	// Body is that of the branch, or of a node that is a Loop.
	Body Block
}

// Policy says what suits a target.
type Policy struct {
	// Varying and Uniform are the least costs that are worth skipping, by a
	// condition that differs between rows and by one that does not.
	Varying, Uniform int
	// Likely is a condition that is not worth testing, or nil.
	Likely *ir.Node
	// Interleave mixes independent chains, for a processor to overlap.
	Interleave bool
}

// Plan returns the steps that work out the roots from nodes that are known. Constants and shared words always are.
func (p Policy) Plan(roots []*ir.Node, known func(*ir.Node) bool) Block {
	isKnown := func(n *ir.Node) bool { return n.Op == ir.Const || n.Op == ir.Shared || known != nil && known(n) }
	nodes := ir.Order(roots, isKnown)
	s := &scheduler{Policy: p, guards: p.guards(NewDemand(roots, nodes), nodes, isKnown), reads: map[location][]*ir.Node{}}
	for _, n := range nodes {
		if n.Op == ir.Load || n.Op == ir.Var {
			s.reads[locationOf(n)] = append(s.reads[locationOf(n)], n)
		}
	}
	return s.block(nodes, 0)
}

// guards chooses the conditions to test, and lists for each node those that it lies under, outermost first.
func (p Policy) guards(demand Demand, nodes []*ir.Node, isKnown func(*ir.Node) bool) map[*ir.Node][]Condition {
	covered, costs := map[Condition][]*ir.Node{}, map[Condition]int{}
	var candidates []Condition
	for _, n := range nodes {
		for _, c := range demand.Of(n) {
			if covered[c] == nil {
				candidates = append(candidates, c)
			}
			covered[c], costs[c] = append(covered[c], n), costs[c]+n.Cost()
		}
	}
	// The parts of a condition that is known may not be. Idle lanes are too few to look for.
	candidates = slices.DeleteFunc(candidates, func(c Condition) bool {
		_, isUsed := demand.of[c.Node]
		return !isUsed && !isKnown(c.Node) || c.Op == ir.Live
	})
	// The strictest come first. A weaker one must then repay its test by what they leave.
	slices.SortFunc(candidates, func(a, b Condition) int { return cmp.Or(costs[a]-costs[b], b.compare(a)) })

	guards := map[*ir.Node][]Condition{}
	for _, c := range candidates {
		left := slices.DeleteFunc(slices.Clone(covered[c]), func(n *ir.Node) bool {
			return slices.ContainsFunc(guards[n], func(inner Condition) bool { return demand.Implied(inner).has(c) && inner.IsUniform == c.IsUniform })
		})
		worthIt := ir.Cost(left) >= p.Varying<<excessDepth(covered[c], guards) && !demand.likely(p.Likely, c)
		if c.IsUniform {
			worthIt = ir.Cost(left) >= p.Uniform || slices.ContainsFunc(left, func(n *ir.Node) bool { return n.Op == ir.Store })
		}
		if worthIt {
			for _, n := range covered[c] {
				guards[n] = append([]Condition{c}, guards[n]...)
			}
		}
	}
	// A condition that matters only under another is tested inside it.
	for _, list := range guards {
		slices.SortStableFunc(list, func(a, b Condition) int { return len(demand.Of(a.Node)) - len(demand.Of(b.Node)) })
	}
	return guards
}

// excessDepth says by how many levels the branches among some nodes nest too deeply. Each doubles what another around them must save,
// or a loop that is written out and may end early would nest once for each turn, and take minutes to plan.
func excessDepth(nodes []*ir.Node, guards map[*ir.Node][]Condition) (levels int) {
	const usual, most = 8, 20
	for _, n := range nodes {
		levels = max(levels, len(guards[n])-usual)
	}
	return min(levels, most)
}

func (d Demand) likely(likely *ir.Node, c Condition) bool {
	return likely != nil && d.Implied(Condition{likely, true}).has(c)
}

type scheduler struct {
	Policy
	guards map[*ir.Node][]Condition
	reads  map[location][]*ir.Node
}

// location is a variable, or the row's word of a buffer.
type location struct {
	ref      any
	variable uint32
}

func locationOf(n *ir.Node) location { return location{ref: n.Ref, variable: n.Imm} }

// before lists what must come before a node: its conditions, its arguments, and the reads of what it overwrites.
func (s *scheduler) before(n *ir.Node) (earlier []*ir.Node) {
	for _, c := range s.guards[n] {
		earlier = append(earlier, c.Node)
	}
	earlier = append(earlier, n.Args...)
	if n.Op == ir.Store || n.Op == ir.Set {
		earlier = append(earlier, s.reads[locationOf(n)]...)
	}
	return earlier
}

// block schedules nodes that share their first few guards.
func (s *scheduler) block(nodes []*ir.Node, shared int) (block Block) {
	pieces, done := s.cut(nodes, shared), map[*piece]bool{}
	var add func(*piece)
	add = func(p *piece) {
		if p == nil || done[p] {
			return
		}
		done[p] = true
		for _, n := range p.nodes {
			for _, earlier := range s.before(n) {
				add(pieces[earlier])
			}
		}
		switch n := p.nodes[0]; {
		case len(s.guards[n]) > shared:
			block = append(block, Step{If: s.guards[n][shared], Body: s.block(p.nodes, shared+1)})
		case n.Op == ir.Loop:
			block = append(block, Step{Node: n, Body: s.Plan(n.Body.Roots(), func(m *ir.Node) bool { return slices.Contains(n.Args, m) || m.Op == ir.Carried })})
		default:
			block = append(block, Step{Node: n})
		}
	}
	for _, n := range nodes {
		add(pieces[n])
	}
	if s.Interleave {
		s.interleave(block)
	}
	return block
}

// Nodes lists those of a block and its branches, but not those inside its loops.
func (b Block) Nodes() (nodes []*ir.Node) {
	for _, step := range b {
		if step.Node != nil {
			nodes = append(nodes, step.Node)
		} else {
			nodes = append(nodes, step.Body.Nodes()...)
		}
	}
	return nodes
}
