package vector

import (
	"math"
	"slices"

	"github.com/weald-sim/weald/internal/compiler/ir"
	"github.com/weald-sim/weald/internal/compiler/schedule"
)

// turnsPerPackedRound is more than usual, since the last packed vector of each round is partly idle.
const turnsPerPackedRound = 48

// packer is a sweep that packs the lanes which need its costly middle into whole vectors, and then spreads their results out again.
type packer struct {
	*rounds
	*schedule.Packing
	// moved has the slots of what goes in and comes out, and handed those in which the middle's stages hand values on.
	moved, handed map[*ir.Node]int
	// owners is the slot of the lane that each packed one came from, and chosen that of each turn's lanes that are packed.
	owners, chosen int
}

func (s *scope) sweepPacked(w sweep, play *player, packing *schedule.Packing) {
	p := &packer{rounds: &rounds{scope: s, sweep: w, player: play, length: turnsPerPackedRound}, Packing: packing, moved: map[*ir.Node]int{}}
	before, packed, after := p.Before.Stages(stageCycles), p.Packed.Stages(stageCycles), p.After.Stages(stageCycles)
	read := slices.Clone(p.In)
	for _, c := range p.Where {
		read = append(read, c.Node)
	}
	for _, n := range slices.Concat(p.In, p.Out) {
		p.moved[n], p.sole[plain(n)] = p.newSlot(), false
	}
	p.owners, p.chosen, p.handed = p.newSlot(), p.newSlot(), p.handOn(packed, nil)
	slots := p.handOn(slices.Concat(before, after), map[int][]*ir.Node{len(before) - 1: read})

	p.each(func() {
		count := s.variable(s.number(0))
		for i, stage := range before {
			p.stage(slots, func(turn *scope) {
				if p.playTurn(turn, stage); i == len(before)-1 {
					p.pack(turn, count)
				}
			})
		}
		s.when(s.Below(s.number(0), count), func() {
			for _, stage := range packed {
				p.playPacked(stage, count)
			}
		})
		for _, stage := range after {
			taken := s.variable(s.number(0))
			p.stage(slots, func(turn *scope) {
				p.unpack(turn, taken)
				p.playTurn(turn, stage)
			})
		}
	})
}

// pack adds a turn's lanes to the count that are packed already.
func (p *packer) pack(s *scope, count Value) {
	chosen := s.allLanes()
	for i, c := range p.Where {
		if i == 0 && c.Is {
			chosen = s.value(c.Node)
		} else {
			chosen = s.do(map[bool]ir.Op{true: ir.Both, false: ir.Unless}[c.Is], chosen, s.value(c.Node))
		}
	}
	s.Store(Address{Base: s.cursor, Offset: p.chosen}, chosen)
	more, pack := s.Compress(chosen)
	end := s.Locate(Address{Base: s.Scratch, Index: count})
	for _, n := range p.In {
		s.Store(Address{Base: end, Offset: p.moved[n]}, pack(s.asWords(n, s.value(n))))
	}
	if slices.ContainsFunc(p.Packed.Nodes(), func(n *ir.Node) bool { return n.Op.IsEffect() }) {
		s.Store(Address{Base: end, Offset: p.owners}, pack(s.Lanes))
	}
	s.code.Assign(count, s.Arithmetic(ir.Add, count, more))
}

// playPacked runs a stage of the middle.
func (p *packer) playPacked(stage schedule.Block, count Value) {
	s := p.scope
	left := s.variable(s.Splat(count))
	p.upTo(s.Locate(Address{Base: s.Scratch, Index: count}), func(cursor Value) {
		turn, live := s.inner(nil), s.do(ir.Less, s.Lanes, left)
		turn.handed, turn.cursor, turn.active = p.handed, cursor, func() Value { return live }
		turn.owners = s.do(ir.And, s.Load(Address{Base: cursor, Offset: p.owners}), s.Constant(uint32(s.ISA.Lanes()-1)))
		for _, n := range p.In {
			turn.values[n] = s.fromWords(n, s.Load(Address{Base: cursor, Offset: p.moved[n]}))
		}
		for _, c := range p.Settled {
			turn.values[c.Node] = s.value(s.ir.Bool(c.Is))
		}
		p.playTogether(together{turn}, stage)
		for _, n := range p.Out {
			if turn.values[n] != nil {
				s.Store(Address{Base: cursor, Offset: p.moved[n]}, s.asWords(n, turn.values[n]))
			}
		}
		s.advance(left, -s.ISA.Lanes())
	})
}

// unpack gives a turn its lanes' results, which follow those that are taken already.
func (p *packer) unpack(s *scope, taken Value) {
	more, spread := s.Expand(s.LoadAs(s.ConditionClass(), Address{Base: s.cursor, Offset: p.chosen}))
	next := s.Locate(Address{Base: s.Scratch, Index: taken})
	for _, n := range p.Out {
		s.values[n] = s.fromWords(n, spread(s.Load(Address{Base: next, Offset: p.moved[n]})))
	}
	s.code.Assign(taken, s.Arithmetic(ir.Add, taken, more))
}

// asWords turns a condition into a vector, which can be packed. fromWords turns it back.
func (s *scope) asWords(n *ir.Node, v Value) Value {
	if v.Class == s.Lanes.Class || n.Type != ir.Bool {
		return v
	}
	return s.do(ir.Select, v, s.Constant(math.MaxUint32), s.Constant(0))
}

func (s *scope) fromWords(n *ir.Node, v Value) Value {
	if s.classOf(n) == v.Class {
		return v
	}
	return s.do(ir.Less, v, s.Constant(0))
}
