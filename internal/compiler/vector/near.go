package vector

import (
	"math"
	"slices"
	"unsafe"

	"github.com/weald-sim/weald/internal/compiler/regalloc"

	"github.com/weald-sim/weald/internal/compiler/ir"
	"github.com/weald-sim/weald/internal/compiler/schedule"
	"github.com/weald-sim/weald/kernels/contract"
)

// way is one of those in which a Near's rows, which lie in the lanes, meet their candidates.
type way struct {
	suffix string
	// lists gives each lane a list of its own neighbours. Otherwise every candidate is broadcast to all the lanes.
	lists bool
	// multiplies spares the divider.
	multiplies bool
}

// visitNodes returns those that are left for each pair, once the work of either row alone is done.
func visitNodes(k *ir.Kernel) []*ir.Node {
	variation := ir.Vary(k.VisitRoots())
	return ir.Order(k.VisitRoots(), func(n *ir.Node) bool { return variation.Only(ir.WithRow|ir.WithMemory)(n) || ofCandidate(variation)(n) })
}

func ofCandidate(variation ir.Variation) func(*ir.Node) bool {
	return variation.Only(ir.WithOther | ir.WithImage | ir.WithMemory)
}

// waysFor returns those that may be the fastest for a kernel. The back end times them as it runs.
func waysFor(k *ir.Kernel, set Set) []way {
	// With four lanes, broadcasting wastes little and lists save little, so one way will do.
	const alwaysWorthLists, worthListsOfFour = 72, 48
	nodes, variation := visitNodes(k), ir.Vary(k.VisitRoots())
	cost, dividing := ir.Cost(nodes), slices.DeleteFunc(slices.Clone(nodes), func(n *ir.Node) bool { return n.Op != ir.Sqrt && n.Op != ir.FDiv })
	indexesByCandidate := slices.ContainsFunc(k.Visit, func(n *ir.Node) bool {
		return (n.Op == ir.AddAt || n.Op == ir.MaxAt) && ofCandidate(variation)(n.Args[0])
	})
	lists, broadcast := way{suffix: "_lists", lists: true}, way{}
	switch {
	case indexesByCandidate && cost < 2*alwaysWorthLists, set.ISA.Lanes() <= recordWords && cost < worthListsOfFour:
		return []way{broadcast}
	case cost >= alwaysWorthLists, set.ISA.Lanes() <= recordWords:
		return []way{lists}
	case set.SlowRoots && ir.Cost(dividing) > cost*2/5 && slices.ContainsFunc(dividing, func(n *ir.Node) bool { return n.Op == ir.Sqrt }):
		return []way{broadcast, lists, {suffix: "_multiplying", multiplies: true}}
	}
	return []way{broadcast, lists}
}

// WithShiftedCandidates adds the shift of an image to the candidate, where the kernel takes it from the row.
func WithShiftedCandidates(k *ir.Kernel) *ir.Kernel {
	return k.Rewritten(k.NewRewriter(k.Roots(), func(n *ir.Node) *ir.Node {
		if n.Op != ir.Sub || n.Args[1].Op != ir.Sub {
			return nil
		}
		if own, shift := n.Args[1].Args[0], n.Args[1].Args[1]; shift.Op == ir.ShiftX || shift.Op == ir.ShiftY {
			return k.Do(ir.Sub, k.Do(ir.Add, n.Args[0], shift), own)
		}
		return nil
	}))
}

// search is a Near's work for one block of rows.
type search struct {
	*scope
	way
	// header is the block's job, and area the call's Candidates.
	header, area Value
	live         Value
	// words are the values of a candidate that the visits read.
	words []*ir.Node
}

// nearLoop has four stages for each batch of a block's candidates: sift, list, visit and settle.
func (w way) nearLoop(s *scope) {
	s.sparesDivider, s.broadcasts = w.multiplies, !w.lists
	area := s.pointer(unsafe.Offsetof(call.Candidates))
	if !w.lists {
		s.listOthers(area)
	}
	s.eachJob(func(job Value) {
		header := s.snapshot(job)
		index := s.do(ir.Add, s.Broadcast(word(header, contract.BlockBase)), s.Lanes)
		live := s.do(ir.Unless, s.do(ir.Less, index, s.Broadcast(word(header, contract.BlockEnd))), s.once(ir.Less, index, s.Broadcast(word(header, contract.BlockFirst))))
		rows := s.rows(s.Read(word(header, contract.BlockBase), 4), index, live).withVariables()
		b := &search{scope: rows, way: w, header: header, area: area, live: live}
		b.chooseWords()
		s.advance(job, 4*contract.BlockJobWords)

		batches := s.Read(word(header, contract.BlockBatches), 4)
		s.when(s.Below(s.number(0), batches), func() {
			b.scope = rows.inner(nil)
			b.hoist(ir.WithRow)
			if w.lists {
				b.placeRows()
			}
			s.times(batches, func() { b.batch(job) })
		})
		rows.stage(s.ir.End)
	})
}

// withVariables returns a scope in which a Near's variables start at zero.
func (s *scope) withVariables() *scope {
	for v := range s.vars {
		if s.ir.Banked(v) {
			s.Store(s.banked(v), s.Constant(0))
		} else {
			s.vars[v] = s.variable(s.Constant(0))
		}
	}
	return s.inner(func(n *ir.Node, args []Value) (Value, bool) {
		switch {
		case n.Op == ir.Set:
			s.Store(s.banked(int(n.Imm)), args[0])
			return nil, true
		case n.Op != ir.Var:
			return nil, false
		case s.vars[n.Imm] == nil:
			return s.Load(s.banked(int(n.Imm))), true
		}
		return s.vars[n.Imm], true
	})
}

// chooseWords takes all of a candidate's own work out of the visits, unless lists would then have more records to fetch.
func (b *search) chooseWords() {
	roots := b.ir.VisitRoots()
	variation := ir.Vary(roots)
	frontier := func(inPart func(*ir.Node) bool) []*ir.Node {
		return slices.DeleteFunc(ir.Frontier(roots, inPart), variation.Only(ir.WithMemory))
	}
	b.words = frontier(ofCandidate(variation))
	raw := frontier(func(n *ir.Node) bool {
		return n.Op == ir.Other || ofCandidate(variation)(n) && variation[n]&ir.WithImage != 0
	})
	if b.lists && records(len(raw)) < records(len(b.words)) {
		b.words = raw
	}
	// What every visit needs comes first, so that a branch can skip whole records.
	demand := schedule.NewDemand(roots, ir.Order(roots, nil))
	isOptional := func(n *ir.Node) int {
		return slices.IndexFunc(demand.Of(n), func(c schedule.Condition) bool { return c.Op == ir.Shared })
	}
	slices.SortStableFunc(b.words, func(x, y *ir.Node) int { return min(isOptional(x), 0) - min(isOptional(y), 0) })
	b.needs.CandidateWords = max(b.needs.CandidateWords, wordsAt+recordWords*records(len(b.words))*span)
}

func (b *search) batch(job Value) {
	kept := b.sift(job)
	var visits Value
	if b.lists {
		visits = b.visitLists(b.list(kept))
	} else {
		visits = b.visitAll(kept)
	}
	settling := b.inner(func(n *ir.Node, _ []Value) (Value, bool) {
		if n.Op != ir.Visits {
			return nil, false
		}
		return b.Splat(visits), true
	})
	settling.stage(b.ir.Settle)
}

// atOnce returns how many visits to run together. Longer ones are cut into stages instead.
func (b *search) atOnce() int {
	nodes := visitNodes(b.ir)
	if len(nodes) > 40 || slices.ContainsFunc(nodes, func(n *ir.Node) bool { return n.Op == ir.Loop }) {
		return 1
	}
	if b.lists || len(b.Registers(regalloc.Vector)) <= 16 {
		return 2
	}
	return 4
}

// meeting says how one of several visits that run together gets at its candidates.
type meeting struct {
	// has says which lanes have a candidate other than themselves.
	has func(offset int) Value
	// fetch reads a record of the candidates.
	fetch func(offset, record int) [recordWords]Value
	// advance moves past them all.
	advance func()
}

// visit runs the rule for so many candidates of each lane, and returns how many times it did. start begins at one of them.
func (b *search) visit(count Value, start func(first Value, atOnce int) meeting) (visits Value) {
	// A record is a node of its own, so that a branch which needs none of its words skips it.
	reads := map[*ir.Node]*ir.Node{}
	for i, n := range b.words {
		record := b.ir.Given(ir.None, i/recordWords)
		reads[n] = b.ir.As(n.Type, b.ir.Node(ir.Node{Op: ir.Given, Imm: uint32(i % recordWords), Args: []*ir.Node{record}}))
	}
	k := b.ir.Rewritten(b.ir.NewRewriter(b.ir.Roots(), func(n *ir.Node) *ir.Node {
		if b.knows(n) {
			return n
		}
		return reads[n]
	}))
	w := sweep{policy: Policy, roots: k.VisitRoots(), turns: count, atOnce: b.atOnce(), packs: b.lists, done: func(t together) { b.count(t, k.Guard) }}
	w.policy.Likely = k.Guard
	w.walk = func(first Value) (func(int) *scope, func()) {
		m := start(first, w.atOnce)
		return func(offset int) *scope { return b.meet(m, offset, k.Guard) }, m.advance
	}
	b.when(b.Below(b.number(0), count), func() { b.sweep(w) })
	return b.Arithmetic(ir.And, b.Locate(Address{Base: count, Offset: w.atOnce - 1}), b.number(math.MaxInt32&-w.atOnce))
}

func (b *search) meet(m meeting, offset int, guard *ir.Node) *scope {
	fetched := map[uint32][recordWords]Value{}
	visit := b.inner(func(n *ir.Node, _ []Value) (Value, bool) {
		switch {
		case n.Op == ir.Distinct:
			return m.has(offset), true
		case n.Op != ir.Given:
			return nil, false
		case n.Type == ir.None:
			fetched[n.Imm] = m.fetch(offset, int(n.Imm))
			return fetched[n.Imm][0], true
		}
		return fetched[n.Args[0].Imm][n.Imm], true
	})
	visit.active = func() Value { return b.do(ir.Both, b.live, visit.value(guard)) }
	return visit
}

// count adds to the call's counts of pairs, in the stage that has worked out the guard.
func (b *search) count(visits together, guard *ir.Node) {
	if !visits[0].knows(guard) {
		return
	}
	add := func(total uintptr, lanes func(*scope) Value) {
		sum := b.Read(b.field(total), 8)
		for _, visit := range visits {
			count, _ := b.Compress(lanes(visit))
			sum = b.Arithmetic(ir.Add, sum, count)
		}
		b.Write(b.field(total), 8, sum)
	}
	b.when(b.Below(b.number(0), b.Read(b.field(unsafe.Offsetof(call.Counting)), 4)), func() {
		add(unsafe.Offsetof(call.Tested), func(*scope) Value { return b.live })
		add(unsafe.Offsetof(call.Found), func(visit *scope) Value { return visit.active() })
	})
}

// listOthers writes, for each lane, the condition that holds in all the others. One that holds in all lanes follows, and one that holds in none.
func (s *scope) listOthers(area Value) {
	lane, next := s.variable(s.Constant(0)), s.variable(area)
	s.times(s.number(s.ISA.Lanes()+1), func() {
		s.Store(word(next, othersAt), s.do(ir.Not, s.once(ir.Equal, s.Lanes, lane)))
		s.advance(lane, 1)
		s.advance(next, s.VectorBytes())
	})
	s.Store(word(next, othersAt), s.constant(s.ConditionClass(), 0))
}

// visitAll broadcasts each candidate to all the lanes, and returns the number of visits.
func (b *search) visitAll(kept Value) (visits Value) {
	return b.visit(kept, func(first Value, atOnce int) meeting {
		next := b.variable(b.Locate(Address{Base: b.area, Index: first}))
		return meeting{
			has: func(offset int) Value {
				return b.LoadAs(b.ConditionClass(), Address{Base: b.area, Index: b.Read(word(next, tagsAt+offset), 4), Offset: 4 * othersAt})
			},
			fetch: func(offset, record int) (words [recordWords]Value) {
				for i := range words {
					words[i] = b.Broadcast(word(next, wordsAt+(record*recordWords+i)*span+offset))
				}
				return words
			},
			advance: func() { b.advance(next, 4*atOnce) },
		}
	})
}
