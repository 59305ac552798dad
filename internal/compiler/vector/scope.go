package vector

import (
	"math"
	"slices"

	"github.com/weald-sim/weald/internal/compiler/ir"
	"github.com/weald-sim/weald/internal/compiler/regalloc"
	"github.com/weald-sim/weald/internal/compiler/schedule"
)

// Policy is how vector code is scheduled. A branch that is guessed wrong costs about as much as the least that is skipped.
var Policy = schedule.Policy{Varying: 32, Uniform: 3, Interleave: true}

// scope holds the values of nodes, in one of a kernel's loops.
type scope struct {
	*kernel
	outer  *scope
	values map[*ir.Node]Value
	// supply gives a value that the loop supplies, or does an effect. It reports false to leave the node to the outer scope.
	supply func(n *ir.Node, args []Value) (Value, bool)
	// active returns the lanes that matter, for which a rule's loops go on.
	active func() Value
	// alike marks the nodes that are the same in all lanes.
	alike map[*ir.Node]bool
	// variables and next are the assignments that wait for the stage to end.
	variables, next []Value
	// handed has the offset from cursor of each value that one stage of a sweep hands on to another.
	handed map[*ir.Node]int
	cursor Value
	// owners, if the lanes are packed, has the lane that each came from.
	owners Value
}

func (s *scope) inner(supply func(n *ir.Node, args []Value) (Value, bool)) *scope {
	return &scope{kernel: s.kernel, outer: s, values: map[*ir.Node]Value{}, supply: supply, active: s.active, alike: map[*ir.Node]bool{}, handed: s.handed, cursor: s.cursor}
}

// home returns the scope that has a node's value, or nil.
func (s *scope) home(n *ir.Node) *scope {
	for s != nil && s.values[n] == nil {
		s = s.outer
	}
	return s
}

func (s *scope) knows(n *ir.Node) bool { return s.home(n) != nil }

func (s *scope) classOf(n *ir.Node) regalloc.Class {
	if n.Type == ir.Bool {
		return s.ConditionClass()
	}
	return regalloc.Vector
}

func (s *scope) allLanes() Value { return s.constant(s.ConditionClass(), math.MaxUint32) }

func (s *scope) value(n *ir.Node) Value {
	switch {
	case n.Op == ir.Shared:
		return s.preset(s.classOf(n), 1+int(n.Imm))
	case n.Op == ir.Const && n.Type == ir.Bool:
		return s.constant(s.classOf(n), n.Imm*math.MaxUint32)
	case n.Op == ir.Const:
		return s.Constant(n.Imm)
	case !s.knows(n):
		return s.LoadAs(s.classOf(n), Address{Base: s.cursor, Offset: s.handed[n]})
	}
	return s.home(n).values[n]
}

func (s *scope) isAlike(n *ir.Node) bool {
	home := s.home(n)
	return n.Op == ir.Const || n.Op == ir.Shared || home != nil && home.alike[n]
}

// stage works out roots, or does them if they are effects. Only the roots are known afterwards.
func (s *scope) stage(roots []*ir.Node) {
	work := s.inner(nil)
	together{work}.stage(Policy, roots)
	for _, root := range roots {
		if work.values[root] != nil {
			s.values[root], s.alike[root] = work.values[root], work.alike[root]
		}
	}
}

// together is scopes that run the same code. Their instructions take turns, since one alone is
// a long chain, and a processor runs out of room before it has overlapped enough of them by itself.
type together []*scope

func (t together) stage(policy schedule.Policy, roots []*ir.Node) {
	block := policy.Plan(roots, t[0].knows)
	(&player{sole: soleReads(block, roots)}).playTogether(t, block)
}

func (p *player) playTogether(t together, block schedule.Block) {
	if waits := block.Waiting(); len(t) > 1 {
		p.play(t, block.Only(func(n *ir.Node) bool { return !waits[n] }))
		block = block.Only(func(n *ir.Node) bool { return waits[n] })
	}
	for i, s := range t {
		p.play(t[i:i+1], block)
		s.commit()
	}
}

func (s *scope) commit() {
	s.assignAll(s.variables, s.next)
	s.variables, s.next = nil, nil
}

// plain sees through reinterpretations, which are no instruction.
func plain(n *ir.Node) *ir.Node {
	if n.Op == ir.Bits || n.Op == ir.FromBits {
		return n.Args[0]
	}
	return n
}

// soleReads marks the nodes that are read just once, in their own block.
func soleReads(block schedule.Block, roots []*ir.Node) map[*ir.Node]bool {
	reads, sole := map[*ir.Node]int{}, map[*ir.Node]bool{}
	var count func(schedule.Block, []*ir.Node)
	count = func(block schedule.Block, roots []*ir.Node) {
		for _, root := range roots {
			reads[plain(root)] += 2
		}
		here := map[*ir.Node]bool{}
		for _, step := range block {
			n := step.Node
			switch here[n] = true; {
			case n == nil:
				count(step.Body, []*ir.Node{step.If.Node})
			case n.Op == ir.Loop:
				count(step.Body, slices.Concat(n.Args, n.Body.Roots()))
			case plain(n) == n:
				for _, arg := range n.Args {
					reads[plain(arg)]++
					sole[plain(arg)] = here[plain(arg)]
				}
			}
		}
	}
	count(block, roots)
	for n := range sole {
		sole[n] = sole[n] && reads[n] == 1
	}
	return sole
}
