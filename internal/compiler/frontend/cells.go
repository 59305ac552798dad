package frontend

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/weald-sim/weald/internal/compiler/ir"
	"github.com/weald-sim/weald/kernels/contract"
)

// siteOf returns the words of the kernels.Site in a column and row.
func (m *machine) siteOf(at ast.Node, grid []word, site []*ir.Node) []word {
	return asWords(slices.Concat(site, m.weald(at, kernelsPath, "Grid.Centre", grid, asWords(site...)))...)
}

// cell returns the place of a parameter that is the cell in a column and row, whose values an operation reads.
func (l *lowering) cell(p param, site []*ir.Node, op ir.Op, index ...*ir.Node) place {
	words, where := l.row(op, p, index...), l.siteOf(l.decl, l.grid(p), site)
	from, why := 1, "only the Value of a cell can be changed"
	if p.layered {
		from, why = 0, "only the layers of a cell can be changed, and not its Site"
	}
	copy(words[from:], where)
	l.reads.latitudes[where[len(where)-1]] = true
	cell := l.temporary(words)
	fix(cell.part(from, from+len(where)), why)
	return cell
}

// fieldCell reads an element of the Cells of a kernels.Field or kernels.Layers.
func (m *machine) fieldCell(at ast.Node, field *array, elem types.Type, site []*ir.Node, from contract.Binding, number *ir.Node) []word {
	words := m.read(ir.Gather, from, flatten(at, elem), number)
	if embeds(elem, "Site") {
		copy(words, m.siteOf(at, field.grid, site))
	}
	return words
}

// readsCell reports whether a function is At or Cell of a kernels.Field or kernels.Layers.
func readsCell(callee *types.Func) bool {
	receiver := callee.Signature().Recv()
	return receiver != nil && (isKernels(receiver.Type(), "Field") || isKernels(receiver.Type(), "Layers")) && (callee.Name() == "At" || callee.Name() == "Cell")
}

// readCell stands for such a function, so that it can see which cell is asked for. One at a fixed distance
// from the kernel's own is read as contract.FromBeside, which spares the CPU a gather.
func (m *machine) readCell(call *ast.CallExpr, callee *types.Func, receiver []word) []word {
	field, isGiven := receiver[len(receiver)-1].(*array)
	if !isGiven || field.grid == nil {
		refuse(call, "a rule can read only the fields that it is given")
	}
	grid, site := receiver[:len(receiver)-1], asNodes(m.evalAll(call.Args))
	isAtHand := false
	if callee.Name() == "At" {
		isAtHand = m.reads.keepsAtHand(receiver, asWords(site...))
		site = m.under(call, grid, site)
	}
	from := field.ref
	if m.here != nil && slices.Equal(grid, field.grid) {
		east, isFixedEast := beyond(site[0], m.here[0])
		north, isFixedNorth := beyond(site[1], m.here[1])
		if isFixedEast && isFixedNorth {
			from.From, from.East, from.North = contract.FromBeside, east, north
		}
	}
	if !isAtHand && from.From != contract.FromBeside {
		m.reads.readAnywhere(field)
	}
	number := m.confine(m.weald(call, kernelsPath, "Grid.Number", grid, asWords(site...))[0], field.length)
	return m.fieldCell(call, field, m.typeOf(call), m.prelude(call, "Unnumber", field.grid, number), from, number)
}

// beyond returns what a value exceeds another by, if that is a small constant.
func beyond(value, base *ir.Node) (by int, isFixed bool) {
	const furthest = 1 << 10
	for value != base && (value.Op == ir.Add || value.Op == ir.Sub) && value.Args[1].Op == ir.Const {
		by += map[ir.Op]int{ir.Add: 1, ir.Sub: -1}[value.Op] * int(int32(value.Args[1].Imm))
		value = value.Args[0]
	}
	return by, value == base && max(by, -by) <= furthest
}

// under returns the column and row at a position. It reads field.At(field.Centre(column, row)) as field.Cell(column, row).
func (m *machine) under(at ast.Node, grid []word, pos []*ir.Node) []*ir.Node {
	if args := m.centres[[2]word{pos[0], pos[1]}]; args != nil && slices.Equal(args[:len(grid)], grid) {
		return asNodes(args[len(grid):])
	}
	return m.weald(at, kernelsPath, "Grid.Locate", grid, asWords(pos...))[:2]
}
