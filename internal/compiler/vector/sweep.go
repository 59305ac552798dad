package vector

import (
	"slices"

	"github.com/weald-sim/weald/internal/compiler/ir"
	"github.com/weald-sim/weald/internal/compiler/schedule"
)

// sweep is a loop whose turns do not depend on each other, but for their variables.
type sweep struct {
	policy schedule.Policy
	roots  []*ir.Node
	// turns is how many there are, which is at least one. They run atOnce at a time, and so may be rounded up.
	turns  Value
	atOnce int
	// walk starts from a turn. next returns the scope of one of those that run together, and advance moves past them all.
	walk func(first Value) (next func(offset int) *scope, advance func())
	// done, if it is set, is shown the scopes after each stage.
	done func(together)
}

const (
	// stageCycles is how long a chain of operations the processor can overlap with those of other turns.
	stageCycles = 64
	// turnsPerRound is how many turns go through one stage before the next. What they hand on stays in the cache.
	turnsPerRound = 16
)

func (s *scope) sweep(w sweep) {
	block := w.policy.Plan(w.roots, s.knows)
	stages := []schedule.Block{block}
	if w.atOnce == 1 {
		stages = block.Stages(stageCycles)
	}
	p := &player{sole: soleReads(block, w.roots)}
	if len(stages) == 1 {
		next, advance := w.walk(s.number(0))
		turn := s.variable(s.number(0))
		s.repeat(func() Flags {
			p.turn(w, block, next)
			advance()
			s.advance(turn, w.atOnce)
			return s.Below(turn, w.turns)
		})
		return
	}

	slots, first := s.handOn(stages), s.variable(s.number(0))
	for n := range slots {
		p.sole[plain(n)] = false
	}
	s.repeat(func() Flags {
		// The rest of the turns, or a round of them if that is less.
		rest := s.Arithmetic(ir.Sub, w.turns, first)
		count := s.Arithmetic(ir.Sub, s.Arithmetic(ir.Add, rest, s.number(turnsPerRound)), s.Arithmetic(ir.MaxUnsigned, rest, s.number(turnsPerRound)))
		end := s.Arithmetic(ir.Add, s.Scratch, s.Arithmetic(ir.Mul, count, s.number(s.VectorBytes())))
		for _, stage := range stages {
			next, advance := w.walk(first)
			cursor := s.variable(s.Locate(Address{Base: s.Scratch}))
			s.repeat(func() Flags {
				p.turn(w, stage, func(offset int) *scope {
					turn := next(offset)
					turn.handed, turn.cursor = slots, cursor
					return turn
				})
				advance()
				s.advance(cursor, s.VectorBytes())
				return s.Below(cursor, end)
			})
		}
		s.advance(first, turnsPerRound)
		return s.Below(first, w.turns)
	})
}

// turn plays a block for the turns that run together.
func (p *player) turn(w sweep, block schedule.Block, next func(offset int) *scope) {
	var scopes together
	for offset := range w.atOnce {
		scopes = append(scopes, next(offset))
	}
	p.playTogether(scopes, block)
	if w.done != nil {
		w.done(scopes)
	}
}

// handOn reserves scratch for the values that cross from one stage to a later one, and returns the offset of each.
func (k *kernel) handOn(stages []schedule.Block) map[*ir.Node]int {
	made, lastRead := map[*ir.Node]int{}, map[*ir.Node]int{}
	for i, stage := range stages {
		stage.Walk(func(n *ir.Node, needs []*ir.Node) {
			made[n] = i + 1
			for _, need := range needs {
				lastRead[need] = i + 1
			}
		})
	}
	slots := map[*ir.Node]int{}
	var busyUntil []int
	for _, n := range slices.Concat(stages...).Nodes() {
		if lastRead[n] <= made[n] {
			continue
		}
		slot := slices.IndexFunc(busyUntil, func(stage int) bool { return stage < made[n] })
		if slot < 0 {
			slot, busyUntil = len(busyUntil), append(busyUntil, 0)
		}
		// The extra vector keeps the slots in different sets of the cache.
		busyUntil[slot], slots[n] = lastRead[n], (k.reserved+slot*(turnsPerRound+1))*k.VectorBytes()
	}
	k.reserved += len(busyUntil) * (turnsPerRound + 1)
	return slots
}
