package vector

import (
	"unsafe"

	"github.com/weald-sim/weald/internal/compiler/schedule"

	"github.com/weald-sim/weald/internal/compiler/ir"
	"github.com/weald-sim/weald/kernels/contract"
)

// coverLoop does the stage that it is called for.
func coverLoop(s *scope) {
	if s.ir.Swept && !s.ir.OnCells && s.ir.Tallies() == 0 {
		s.paintSweeps()
		return
	}
	if len(s.ir.End) == 0 {
		s.paintDiscs()
		return
	}
	during := func(stage contract.Stage, work func()) {
		beyond := s.Arithmetic(ir.Sub, s.Read(s.field(unsafe.Offsetof(call.Stage)), 4), s.number(int(stage)))
		s.when(s.Below(beyond, s.number(1)), work)
	}
	during(contract.Visiting, s.paintDiscs)
	during(contract.Settling, func() { s.eachCell(s.ir.Settle) })
	during(contract.Ending, func() { s.eachCell(s.ir.End) })
}

// paintDiscs paints each disc over a tile, a patch of points at a time.
func (s *scope) paintDiscs() {
	width, height := s.ISA.Patch(s.ir.OnCells)
	corner := func(offset uintptr, patch Value) Value { return s.do(ir.Add, s.Broadcast(s.field(offset)), patch) }
	columns, lines := s.inPatch()
	left, bottom := corner(unsafe.Offsetof(call.Left), columns), corner(unsafe.Offsetof(call.Bottom), lines)
	right, top := s.Broadcast(s.field(unsafe.Offsetof(call.Right))), s.Broadcast(s.field(unsafe.Offsetof(call.Top)))
	tallied := s.variable(s.pointer(unsafe.Offsetof(call.Tallies)))

	s.eachJob(func(job Value) {
		entry := func(i int) Value { return s.Read(word(job, i), 4) }
		disc, tallies := s.disc(job)
		disc.hoist(ir.WithOther | ir.WithImage)
		firstX := s.do(ir.Add, left, s.Broadcast(word(job, contract.DiscJobLeft)))
		line, y := s.variable(entry(contract.DiscJobBottom)), s.variable(s.do(ir.Add, bottom, s.Broadcast(word(job, contract.DiscJobBottom))))
		patchesAt := func(line, column Value) Value {
			words := s.Arithmetic(ir.Add, s.Arithmetic(ir.Mul, line, s.number(contract.TileSide)), s.Arithmetic(ir.Mul, column, s.number(height)))
			return s.Locate(Address{Base: s.pointer(unsafe.Offsetof(call.Tile)), Index: words})
		}
		first, end := s.variable(patchesAt(line, entry(contract.DiscJobLeft))), s.variable(patchesAt(line, entry(contract.DiscJobRight)))
		s.repeat(func() Flags {
			onLine := disc.inner(func(n *ir.Node, _ []Value) (Value, bool) { return y, n.Op == ir.PointY })
			onLine.hoist(ir.WithOther | ir.WithImage | ir.WithPointY)
			belowTop, x, at := s.do(ir.Less, y, top), s.variable(firstX), patch{point: s.variable(first)}
			if s.readsCells() {
				at.cell = s.variable(s.Arithmetic(ir.Add, s.firstCell(line), entry(contract.DiscJobLeft)))
			}
			s.repeat(func() Flags {
				onLine.visitPatch(at, x, s.do(ir.Both, belowTop, s.once(ir.Less, x, right)))
				s.advance(x, width)
				s.nextPatch(at)
				return s.Below(at.point, end)
			})
			s.advance(first, 4*height*contract.TileSide)
			s.advance(end, 4*height*contract.TileSide)
			s.advance(y, height)
			s.advance(line, height)
			return s.Below(line, entry(contract.DiscJobTop))
		})
		s.handOver(tallies, tallied)
		s.advance(job, 4*contract.DiscJobWords)
	})
}

// tally is a word of a disc's result. Its lanes are nil if the word is always zero.
type tally struct {
	lanes   Value
	combine ir.Op
}

func (s *scope) newTallies() []tally {
	tallies := make([]tally, contract.TallyWords*s.ir.Tallies())
	for _, effect := range s.ir.Visit {
		combine, isTally := map[ir.Op]ir.Op{ir.Tally: ir.Add, ir.TallyMax: ir.MaxUnsigned}[effect.Op]
		for i, term := range effect.Args {
			if isTally && !term.Is(0) {
				tallies[contract.TallyWords*int(effect.Imm)+i] = tally{lanes: s.variable(s.Constant(0)), combine: combine}
			}
		}
	}
	return tallies
}

// handOver writes a job's tallies at a cursor, and advances it.
func (s *scope) handOver(tallies []tally, cursor Value) {
	for _, t := range tallies {
		if t.lanes == nil {
			s.Write(Address{Base: cursor}, 4, s.number(0))
		} else {
			s.Write(Address{Base: cursor}, 4, s.FirstLane(s.across(t.combine, t.lanes)))
		}
		s.advance(cursor, 4)
	}
}

// disc returns the scope of a job's disc, and what it tallies in.
func (s *scope) disc(job Value) (disc *scope, tallies []tally) {
	row, tallies := s.Read(word(job, contract.DiscJobRow), 4), s.newTallies()
	entries := map[ir.Op]int{ir.OtherIndex: contract.DiscJobNumber, ir.ShiftX: contract.DiscJobShiftX, ir.ShiftY: contract.DiscJobShiftY}
	disc = s.inner(func(n *ir.Node, args []Value) (Value, bool) {
		switch n.Op {
		case ir.Other:
			return s.Broadcast(Address{Base: s.buffer(n.Ref), Index: row}), true
		case ir.Tally, ir.TallyMax:
			for i, term := range args {
				if t := tallies[contract.TallyWords*int(n.Imm)+i]; t.lanes != nil {
					s.code.Assign(t.lanes, s.do(t.combine, t.lanes, term))
				}
			}
		case ir.Fail:
			s.fail(args[1], func(faults Value) { s.Write(Address{Base: faults, Index: row}, 4, s.FirstLane(args[0])) })
		default:
			return s.Broadcast(word(job, entries[n.Op])), true
		}
		return nil, true
	})
	disc.active = s.allLanes
	return disc, tallies
}

// patch is where a vector of points lies: the address of their variables, and the number of the first one's cell, or nil.
type patch struct{ point, cell Value }

func (s *scope) nextPatch(at patch) {
	if s.advance(at.point, s.VectorBytes()); at.cell != nil {
		s.advance(at.cell, s.ISA.Lanes())
	}
}

// onPatch returns a scope that has the points' variables and cells.
func (s *scope) onPatch(at patch, live Value) *scope {
	return s.inner(func(n *ir.Node, args []Value) (Value, bool) {
		variable := word(at.point, int(n.Imm)*contract.TileWords)
		switch n.Op {
		case ir.Live:
			return live, true
		case ir.Load:
			return s.Load(Address{Base: s.buffer(n.Ref), Index: at.cell}), true
		case ir.Var:
			return s.Load(variable), true
		case ir.Set:
			s.Store(variable, args[0])
			return nil, true
		}
		return nil, false
	})
}

func (s *scope) visitPatch(at patch, x, live Value) {
	visit := s.onPatch(at, live).inner(func(n *ir.Node, _ []Value) (Value, bool) { return x, n.Op == ir.PointX })
	visit.active = func() Value { return visit.value(s.ir.Guard) }
	together{visit}.stage(patchPolicy(s.ir), s.ir.VisitRoots())
}

// patchPolicy asks whether a disc misses the patch only for a long visit. Most patches are hit.
func patchPolicy(k *ir.Kernel) schedule.Policy {
	const worthSkipping = 64
	policy, isHoisted := Policy, ir.Vary(k.Visit).Only(ir.WithOther|ir.WithImage|ir.WithPointY|ir.WithMemory)
	nodes := ir.Order(k.Visit, func(n *ir.Node) bool { return isHoisted(n) || n.Ref.From == contract.FromUnsorted }) // ties are rare
	if ir.Cost(nodes) < worthSkipping {
		policy.Likely = k.Guard
	}
	return policy
}
