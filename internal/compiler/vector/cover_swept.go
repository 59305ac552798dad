package vector

import (
	"math"
	"slices"
	"unsafe"

	"github.com/weald-sim/weald/internal/compiler/ir"
	"github.com/weald-sim/weald/internal/compiler/regalloc"
	"github.com/weald-sim/weald/kernels/contract"
)

const (
	// enoughPatches is how many are listed before they are visited.
	enoughPatches = 256
	// patchSpan has room for those, for the patches of one more disc, and for a vector that is written past them.
	patchSpan = enoughPatches + contract.TileSide*contract.TileSide/4 + contract.MostLanes
)

// Where the words of the listed patches lie in their scratch.
const (
	// A patch has the offset of its disc's job, its corner on the lattice, and the offset of its points in the tile.
	patchJobsAt = iota * patchSpan
	patchXsAt
	patchYsAt
	patchPointsAt
	patchWords
)

// paintSweeps lists the patches that swept discs pass over, and then visits them all in one loop.
// A line of such a disc has only a patch or two, which is too few for a loop of its own.
func (s *scope) paintSweeps() {
	list, jobs := s.Locate(s.scratch(s.reserved)), s.pointer(unsafe.Offsetof(call.Jobs))
	s.reserved += patchWords / s.ISA.Lanes()
	end, job, listed := s.pointer(unsafe.Offsetof(call.Jobs)+8), s.variable(s.number(0)), s.variable(s.number(0))
	s.repeat(func() Flags {
		s.listPatches(list, listed, jobs, job)
		s.advance(job, contract.DiscJobWords)
		// Ever fewer are enough as the jobs run out, so that none is left after the last.
		s.when(s.Below(s.lesser(s.Arithmetic(ir.Sub, end, job), enoughPatches), listed), func() {
			s.visitPatches(list, listed)
			s.code.Assign(listed, s.number(0))
		})
		return s.Below(job, end)
	})
}

// inPatch returns each lane's column and line within a patch.
func (s *scope) inPatch() (column, line Value) {
	_, height := s.ISA.Patch(s.ir.OnCells)
	return s.do(ir.ShiftRight, s.Lanes, s.Constant(log2(height))), s.do(ir.And, s.Lanes, s.Constant(uint32(height-1)))
}

// listPatches appends those of one job. Each lane stands for a patch, as it otherwise does for a point.
func (s *scope) listPatches(list, listed, jobs, job Value) {
	width, height := s.ISA.Patch(false)
	at := s.Locate(Address{Base: jobs, Index: job})
	entry := func(i int) Value { return s.Broadcast(word(at, i)) }
	column, line := s.inPatch()
	across := s.do(ir.ShiftLeft, column, s.Constant(log2(width)))
	y := s.variable(s.do(ir.Add, entry(contract.DiscJobBottom), s.do(ir.ShiftLeft, line, s.Constant(log2(height)))))
	lowest := s.variable(s.Read(word(at, contract.DiscJobBottom), 4))
	s.repeat(func() Flags {
		edge := func(i int) Value {
			return s.do(ir.Truncate, s.MulAdd(s.do(ir.ToFloat, y), entry(contract.DiscJobSlope), entry(i)))
		}
		x := s.variable(s.do(ir.Add, s.do(ir.Max, edge(contract.DiscJobStart), entry(contract.DiscJobLeft)), across))
		end := s.do(ir.Select, s.once(ir.Less, y, entry(contract.DiscJobTop)), s.do(ir.Min, edge(contract.DiscJobEnd), entry(contract.DiscJobRight)), s.Constant(0))
		s.repeat(func() Flags {
			count, pack := s.Compress(s.do(ir.Less, x, end))
			keep := func(first int, v Value) { s.Store(Address{Base: list, Index: listed, Offset: 4 * first}, v) }
			xs, ys := pack(s.snapshot(x)), pack(s.snapshot(y))
			keep(patchJobsAt, s.Splat(job))
			keep(patchXsAt, s.do(ir.Add, xs, s.Broadcast(s.field(unsafe.Offsetof(call.Left)))))
			keep(patchYsAt, s.do(ir.Add, ys, s.Broadcast(s.field(unsafe.Offsetof(call.Bottom)))))
			keep(patchPointsAt, s.do(ir.Add, s.do(ir.ShiftLeft, ys, s.Constant(log2(contract.TileSide))), s.do(ir.ShiftLeft, xs, s.Constant(log2(height)))))
			s.code.Assign(listed, s.Arithmetic(ir.Add, listed, count))
			s.advance(x, width*width)
			return s.Any(s.do(ir.Less, x, end))
		})
		s.advance(y, height*height)
		s.advance(lowest, height*height)
		return s.Below(lowest, s.Read(word(at, contract.DiscJobTop), 4))
	})
}

func (s *scope) visitPatches(list, count Value) {
	column, line := s.inPatch()
	right, top := s.Broadcast(s.field(unsafe.Offsetof(call.Right))), s.Broadcast(s.field(unsafe.Offsetof(call.Top)))
	w := sweep{policy: Policy, roots: s.ir.VisitRoots(), turns: count, atOnce: s.patchesAtOnce()}
	for _, at := range []int{patchJobsAt, patchXsAt, patchYsAt, patchPointsAt} { // what pads the list lies above any lattice
		s.Store(Address{Base: list, Index: count, Offset: 4 * at}, s.Constant(map[int]uint32{patchYsAt: math.MaxInt32 - contract.MostLanes}[at]))
	}
	w.policy.Likely = s.ir.Guard
	w.walk = func(first Value) (func(int) *scope, func()) {
		next := s.variable(s.Locate(Address{Base: list, Index: first}))
		within := func(slice uintptr, offsetsAt int) Value {
			return s.Locate(Address{Base: s.pointer(slice), Index: s.Read(word(next, offsetsAt), 4)})
		}
		return func(offset int) *scope {
			disc, _ := s.disc(within(unsafe.Offsetof(call.Jobs), patchJobsAt+offset))
			x, y := s.do(ir.Add, column, s.Broadcast(word(next, patchXsAt+offset))), s.do(ir.Add, line, s.Broadcast(word(next, patchYsAt+offset)))
			live := s.do(ir.Both, s.do(ir.Less, y, top), s.once(ir.Less, x, right))
			visit := disc.onPatch(patch{point: within(unsafe.Offsetof(call.Tile), patchPointsAt+offset)}, live).inner(func(n *ir.Node, _ []Value) (Value, bool) {
				return map[ir.Op]Value{ir.PointX: x, ir.PointY: y}[n.Op], n.Op == ir.PointX || n.Op == ir.PointY
			})
			visit.active = func() Value { return visit.value(s.ir.Guard) }
			return visit
		}, func() { s.advance(next, 4*w.atOnce) }
	}
	s.sweep(w)
}

// patchesAtOnce returns how many to visit together. A visit that would not fit the registers twice is cut into stages instead.
func (s *scope) patchesAtOnce() int {
	const longest = 256
	nodes := ir.Order(s.ir.VisitRoots(), nil)
	if len(s.Registers(regalloc.Vector)) <= 16 || len(nodes) > longest || slices.ContainsFunc(nodes, func(n *ir.Node) bool { return n.Op == ir.Loop }) {
		return 1
	}
	return 2
}
