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
	// packs says that many lanes are idle, so that costly work is worth packing into fewer vectors.
	packs bool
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
	p, stages := &player{sole: soleReads(block, w.roots)}, []schedule.Block{block}
	if w.atOnce == 1 {
		if packing := block.Pack(w.roots, s.knows); w.packs && packing != nil {
			s.sweepPacked(w, p, packing)
			return
		}
		stages = block.Stages(stageCycles)
	}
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
	r := &rounds{scope: s, sweep: w, player: p, length: turnsPerRound}
	slots := r.handOn(stages, nil)
	r.each(func() {
		for _, stage := range stages {
			r.stage(slots, func(turn *scope) { r.playTurn(turn, stage) })
		}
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

// rounds is a sweep whose turns go through its stages so many at a time.
type rounds struct {
	scope *scope
	sweep
	*player
	length int
	// first is the present round's first turn, and end the cursor of the one after its last.
	first, end Value
}

func (r *rounds) each(round func()) {
	s := r.scope
	r.first = s.variable(s.number(0))
	s.repeat(func() Flags {
		count := s.lesser(s.Arithmetic(ir.Sub, r.turns, r.first), r.length)
		r.end = s.Arithmetic(ir.Add, s.Scratch, s.Arithmetic(ir.Mul, count, s.number(s.VectorBytes())))
		round()
		s.advance(r.first, r.length)
		return s.Below(r.first, r.turns)
	})
}

// stage runs a body for each turn of the round.
func (r *rounds) stage(slots map[*ir.Node]int, body func(turn *scope)) {
	next, advance := r.walk(r.first)
	r.upTo(r.end, func(cursor Value) {
		turn := next(0)
		turn.handed, turn.cursor = slots, cursor
		body(turn)
		advance()
	})
}

// upTo moves a cursor through the vectors of a slot, at least one.
func (r *rounds) upTo(end Value, body func(cursor Value)) {
	s := r.scope
	cursor := s.variable(s.Locate(Address{Base: s.Scratch}))
	s.repeat(func() Flags {
		body(cursor)
		s.advance(cursor, s.VectorBytes())
		return s.Below(cursor, end)
	})
}

func (r *rounds) playTurn(turn *scope, stage schedule.Block) {
	r.turn(r.sweep, stage, func(int) *scope { return turn })
}

// newSlot reserves scratch for a value in each turn of a round, and returns its offset.
// The extra vector keeps the slots in different sets of the cache, and takes what packing writes past the end.
func (r *rounds) newSlot() int {
	s := r.scope
	s.reserved += r.length + 1
	return (s.reserved - r.length - 1) * s.VectorBytes()
}

// handOn returns a slot for each value that crosses from one stage to a later one. alsoRead has more values that stages read, by their index.
func (r *rounds) handOn(stages []schedule.Block, alsoRead map[int][]*ir.Node) map[*ir.Node]int {
	made, lastRead := map[*ir.Node]int{}, map[*ir.Node]int{}
	for i, stage := range stages {
		for _, n := range stage.Nodes() {
			made[n] = i
		}
		for _, n := range append(stage.Reads(), alsoRead[i]...) {
			lastRead[n], r.sole[plain(n)] = i, false
		}
	}
	type slot struct{ offset, busyUntil int }
	var slots []slot
	offsets := map[*ir.Node]int{}
	for _, n := range slices.Concat(stages...).Nodes() {
		if lastRead[n] <= made[n] {
			continue
		}
		free := slices.IndexFunc(slots, func(s slot) bool { return s.busyUntil < made[n] })
		if free < 0 {
			free, slots = len(slots), append(slots, slot{offset: r.newSlot()})
		}
		slots[free].busyUntil, offsets[n] = lastRead[n], slots[free].offset
	}
	return offsets
}
