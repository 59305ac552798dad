package vector

import (
	"unsafe"

	"github.com/weald-sim/weald/internal/compiler/schedule"

	"github.com/weald-sim/weald/internal/compiler/ir"
	"github.com/weald-sim/weald/kernels/contract"
)

// coverLoop paints each disc over a tile, a patch of points at a time.
func coverLoop(s *scope) {
	width, height := s.ISA.Patch()
	corner := func(offset uintptr, patch Value) Value { return s.do(ir.Add, s.Broadcast(s.field(offset)), patch) }
	left := corner(unsafe.Offsetof(call.Left), s.do(ir.ShiftRight, s.Lanes, s.Constant(log2(height))))
	bottom := corner(unsafe.Offsetof(call.Bottom), s.do(ir.And, s.Lanes, s.Constant(uint32(height-1))))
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
			belowTop, x, point := s.do(ir.Less, y, top), s.variable(firstX), s.variable(first)
			s.repeat(func() Flags {
				onLine.visitPatch(point, x, s.do(ir.Both, belowTop, s.once(ir.Less, x, right)))
				s.advance(x, width)
				s.advance(point, s.VectorBytes())
				return s.Below(point, end)
			})
			s.advance(first, 4*height*contract.TileSide)
			s.advance(end, 4*height*contract.TileSide)
			s.advance(y, height)
			s.advance(line, height)
			return s.Below(line, entry(contract.DiscJobTop))
		})
		for _, tally := range tallies {
			s.Store(Address{Base: tallied}, tally)
			s.advance(tallied, s.VectorBytes())
		}
		s.advance(job, 4*contract.DiscJobWords)
	})
}

// disc returns the scope of a job's disc, and the variables that it tallies in.
func (s *scope) disc(job Value) (disc *scope, tallies []Value) {
	row := s.Read(word(job, contract.DiscJobRow), 4)
	for range s.ir.Tallies() {
		tallies = append(tallies, s.variable(s.Constant(0)))
	}
	entries := map[ir.Op]int{ir.OtherIndex: contract.DiscJobNumber, ir.ShiftX: contract.DiscJobShiftX, ir.ShiftY: contract.DiscJobShiftY}
	disc = s.inner(func(n *ir.Node, args []Value) (Value, bool) {
		switch n.Op {
		case ir.Other:
			return s.Broadcast(Address{Base: s.buffer(n.Ref), Index: row}), true
		case ir.Tally:
			s.code.Assign(tallies[n.Imm], s.do(ir.Add, tallies[n.Imm], args[0]))
		case ir.Fail:
			s.fail(args[1], func(faults Value) { s.Write(Address{Base: faults, Index: row}, 4, s.FirstLane(args[0])) })
		default:
			return s.Broadcast(word(job, entries[n.Op])), true
		}
		return nil, true
	})
	disc.active = func() Value { return s.constant(s.ConditionClass(), 1<<32-1) }
	return disc, tallies
}

// visitPatch runs the visit for the points whose variables lie at an address.
func (s *scope) visitPatch(point, x, live Value) {
	patch := s.inner(func(n *ir.Node, args []Value) (Value, bool) {
		variable := word(point, int(n.Imm)*contract.TileWords)
		switch n.Op {
		case ir.PointX:
			return x, true
		case ir.Live:
			return live, true
		case ir.Var:
			return s.Load(variable), true
		case ir.Set:
			s.Store(variable, args[0])
			return nil, true
		}
		return nil, false
	})
	patch.active = func() Value { return patch.value(s.ir.Guard) }
	together{patch}.stage(patchPolicy(s.ir), s.ir.VisitRoots())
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
