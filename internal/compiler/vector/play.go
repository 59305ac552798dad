package vector

import (
	"cmp"
	"slices"
	"unsafe"

	"github.com/weald-sim/weald/internal/compiler/ir"
	"github.com/weald-sim/weald/internal/compiler/schedule"
	"github.com/weald-sim/weald/kernels/contract"
)

// player turns scheduled steps into instructions.
type player struct{ sole map[*ir.Node]bool }

func (p *player) play(scopes together, block schedule.Block) {
	for _, step := range block {
		if step.Node == nil {
			scopes[0].when(scopes.test(step.If), func() { p.play(scopes, step.Body) })
			continue
		}
		for _, s := range scopes {
			switch step.Node.Op {
			case ir.Loop:
				p.loop(s, step.Node, step.Body)
			case ir.After:
				s.values[step.Node] = s.results[loopResult{s, step.Node.Args[0], step.Node.Imm}]
			default:
				p.node(s, step.Node)
			}
			if offset, isHanded := s.handed[step.Node]; isHanded {
				s.Store(Address{Base: s.cursor, Offset: offset}, s.values[step.Node])
			}
		}
	}
}

// test finds whether a condition holds in any lane of any of the scopes.
func (t together) test(c schedule.Condition) Flags {
	s, join := t[0], map[bool]ir.Op{true: ir.Either, false: ir.Both}[c.Is]
	if c.Op == ir.Shared {
		holds := s.Below(s.number(0), s.sharedWord(c.Node))
		return map[bool]Flags{true: holds, false: {Holds: holds.Fails, Fails: holds.Holds}}[c.Is]
	}
	joined := s.value(c.Node)
	for _, other := range t[1:] {
		joined = s.do(join, joined, other.value(c.Node))
	}
	if !c.Is {
		joined = s.do(ir.Not, joined)
	}
	return s.Any(joined)
}

func (s *scope) sharedWord(n *ir.Node) Value {
	return s.Read(Address{Base: s.Vectors, Offset: (1 + int(n.Imm)) * s.VectorBytes()}, 4)
}

func (p *player) node(s *scope, n *ir.Node) {
	args := make([]Value, len(n.Args))
	for i, arg := range n.Args {
		args[i] = s.value(arg)
	}
	s.alike[n] = s.staysAlike(n, s.isAlike)
	switch {
	case plain(n) != n:
		s.values[n] = args[0]
	case n.Op.IsPure():
		op := n.Op
		if first, inner := Fusable(args[0]); op == ir.Both && first == ir.Not {
			op, args = ir.Unless, []Value{args[1], inner[0]}
		}
		if s.values[n] = s.Compute(op, n.Imm, args...); p.sole[n] {
			s.values[n].Note = origin{op: op, args: args}
		}
	case n.Op == ir.Gather:
		from := Address{Base: s.buffer(n.Ref), Index: args[0]}
		if s.ir.Shape == contract.MapShape && n.Ref.From == contract.FromColumn { // children lie in the order of their parents
			s.streamed(Address{Base: from.Base, Index: s.FirstLane(from.Index)})
		}
		s.values[n] = s.fetch(n, from)
	case n.Op == ir.DiscRow:
		sorted := s.fetch(n, Address{Base: s.pointer(unsafe.Offsetof(call.Discs)), Index: args[0]})
		s.values[n] = s.fetch(n, Address{Base: s.pointer(unsafe.Offsetof(call.Order)), Index: sorted})
	case n.Op == ir.Lookup:
		s.values[n] = s.lookUp(n, args[0])
	case n.Op == ir.Set && s.vars[n.Imm] != nil:
		s.variables, s.next = append(s.variables, s.vars[n.Imm]), append(s.next, args[0])
	case n.Op == ir.AddAt || n.Op == ir.MaxAt:
		s.changeBank(n, args[0], args[1])
	default:
		s.values[n] = s.supplied(n, args)
	}
}

func (s *scope) supplied(n *ir.Node, args []Value) Value {
	for ; ; s = s.outer {
		if s.supply == nil {
			continue
		}
		if value, supplies := s.supply(n, args); supplies {
			return value
		}
	}
}

// staysAlike reports whether a node is the same in all lanes, given which of its arguments are.
func (s *scope) staysAlike(n *ir.Node, isAlike func(*ir.Node) bool) bool {
	switch n.Op {
	case ir.Other, ir.OtherIndex, ir.ShiftX, ir.ShiftY:
		return s.ir.Shape == contract.CoverShape
	case ir.Given:
		return s.broadcasts
	case ir.Gather, ir.Lookup, ir.DiscRow:
	default:
		if !n.Op.IsPure() {
			return false
		}
	}
	return !slices.ContainsFunc(n.Args, func(arg *ir.Node) bool { return !isAlike(arg) })
}

// fetch loads a word for each lane, by an address whose index is a vector.
func (s *scope) fetch(n *ir.Node, from Address) Value {
	if s.alike[n] {
		from.Index = s.FirstLane(from.Index)
		return s.Broadcast(from)
	}
	return s.Gather(from)
}

// lookUp permutes an array of one page, which is many times as fast as a gather.
func (s *scope) lookUp(n *ir.Node, offsets Value) Value {
	words := Address{Base: s.buffer(n.Ref), Index: offsets, Offset: 4 * contract.ArrayPage * int(n.Imm)}
	if s.alike[n] {
		return s.fetch(n, words)
	}
	found := s.variable(s.Permute(Address{Base: words.Base, Offset: words.Offset}, offsets))
	s.when(s.Below(s.number(contract.ArrayPage), s.sharedWord(n.Args[1])), func() { s.code.Assign(found, s.Gather(words)) })
	return s.snapshot(found)
}

// changeBank adds to a variable of a bank, or raises it: a whole vector if the lanes agree on which, and otherwise lane by lane.
func (s *scope) changeBank(n *ir.Node, index, value Value) {
	op, lanes := map[ir.Op]ir.Op{ir.AddAt: ir.Add, ir.MaxAt: ir.MaxUnsigned}[n.Op], s.ISA.Lanes()
	at := s.banked(int(n.Imm))
	words := s.do(ir.ShiftLeft, s.do(ir.MinUnsigned, index, s.Constant(n.Args[2].Imm-1)), s.Constant(log2(lanes)))
	if s.isAlike(n.Args[0]) && s.owners == nil {
		at.Index = s.FirstLane(words)
		s.Store(at, s.do(op, value, s.Load(at)))
		return
	}
	if s.owners != nil { // the lanes past the last packed one hold what is left from before
		value = s.do(ir.Select, s.active(), value, s.Constant(0))
	}
	indices, values := s.scratch(spareScratch), s.scratch(spareScratch+1)
	s.Store(indices, s.do(ir.Add, words, cmp.Or(s.owners, s.Lanes)))
	s.Store(values, value)
	for range lanes {
		at.Index = s.Read(indices, 4)
		s.Write(at, 4, s.Arithmetic(op, s.Read(at, 4), s.Read(values, 4)))
		indices.Offset, values.Offset = indices.Offset+4, values.Offset+4
	}
}

// loopResult names what a loop left in one of its variables.
type loopResult struct {
	scope    *scope
	loop     *ir.Node
	variable uint32
}

// loop runs until every lane has left. Those that have go on computing, but their results are kept as they left.
func (p *player) loop(s *scope, n *ir.Node, block schedule.Block) {
	body, turn := n.Body, s.inner(nil)
	going := s.variable(s.do(ir.Both, s.value(n.Args[0]), s.active()))
	turn.active, turn.alike = func() Value { return going }, s.alikeVariables(n)
	var variables, results []Value
	for i, start := range n.Starts() {
		variables, results = append(variables, s.variable(s.value(start))), append(results, s.variable(s.value(start)))
		turn.values[body.Vars[i]] = variables[i]
	}
	s.when(s.Any(going), func() {
		s.repeat(func() Flags {
			p.play(together{turn}, block)
			var next []Value
			for i, value := range body.Next {
				next = append(next, turn.value(value))
				s.code.Assign(results[i], s.choose(value.Type, going, next[i], results[i]))
			}
			s.assignAll(append(variables, going), append(next, s.do(ir.Both, going, turn.value(body.Again))))
			return s.Any(going)
		})
	})
	for i, result := range results {
		s.results[loopResult{s, n, uint32(i)}] = s.snapshot(result)
	}
}

func (s *scope) choose(t ir.Type, condition, yes, no Value) Value {
	if t == ir.Bool {
		return s.do(ir.Either, s.do(ir.Both, condition, yes), s.do(ir.Unless, no, condition))
	}
	return s.do(ir.Select, condition, yes, no)
}

// alikeVariables finds those of a loop that are the same in all lanes, such as its counter.
func (s *scope) alikeVariables(loop *ir.Node) map[*ir.Node]bool {
	alike := map[*ir.Node]bool{}
	isAlike := func(n *ir.Node) bool { return alike[n] || s.isAlike(n) }
	for i, carried := range loop.Body.Vars {
		alike[carried] = s.isAlike(loop.Starts()[i])
	}
	for settled := false; !settled; {
		settled = true
		for _, n := range ir.Order(loop.Body.Next, loop.Body.Outside) {
			if n.Op != ir.Carried {
				alike[n] = s.staysAlike(n, isAlike)
			}
		}
		for i, carried := range loop.Body.Vars {
			if alike[carried] && !isAlike(loop.Body.Next[i]) {
				alike[carried], settled = false, false
			}
		}
	}
	return alike
}
