package vector

import (
	"slices"
	"unsafe"

	"github.com/weald-sim/weald/internal/compiler/ir"
	"github.com/weald-sim/weald/kernels/contract"
)

// readsCells reports whether a Cover's visits read the cells that its points are.
func (s *scope) readsCells() bool {
	return slices.ContainsFunc(ir.All(s.ir.VisitRoots(), nil), func(n *ir.Node) bool { return n.Op == ir.Load })
}

// firstCell returns the number of the cell with which a line of the tile starts.
func (s *scope) firstCell(line Value) Value {
	read := func(offset uintptr) Value { return s.Read(s.field(offset), 4) }
	row := s.Arithmetic(ir.Add, read(unsafe.Offsetof(call.Bottom)), line)
	return s.Arithmetic(ir.Add, s.Arithmetic(ir.Mul, row, read(unsafe.Offsetof(call.Columns))), read(unsafe.Offsetof(call.Left)))
}

// eachCell runs a stage for all the cells of a tile.
func (s *scope) eachCell(roots []*ir.Node) {
	between := func(from, to uintptr) Value {
		return s.Arithmetic(ir.Sub, s.Read(s.field(to), 4), s.Read(s.field(from), 4))
	}
	width, line := between(unsafe.Offsetof(call.Left), unsafe.Offsetof(call.Right)), s.variable(s.number(0))
	s.times(between(unsafe.Offsetof(call.Bottom), unsafe.Offsetof(call.Top)), func() {
		inTile := s.variable(s.Arithmetic(ir.Mul, line, s.number(contract.TileSide)))
		end := s.Arithmetic(ir.Add, inTile, width)
		at := patch{point: s.variable(s.Locate(Address{Base: s.pointer(unsafe.Offsetof(call.Tile)), Index: inTile})), cell: s.variable(s.firstCell(line))}
		s.repeat(func() Flags {
			cells := s.onPatch(at, s.allLanes()).inner(func(n *ir.Node, args []Value) (Value, bool) {
				if n.Op == ir.Store {
					s.Store(Address{Base: s.buffer(n.Ref), Index: inTile}, args[0])
				}
				return nil, n.Op == ir.Store
			})
			cells.stage(roots)
			s.nextPatch(at)
			s.advance(inTile, s.ISA.Lanes())
			return s.Below(inTile, end)
		})
		s.advance(line, 1)
	})
}
