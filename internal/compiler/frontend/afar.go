package frontend

import (
	"go/ast"
	"go/types"

	"github.com/weald-sim/weald/kernels/contract"
)

// fieldReads finds out which fields a rule reads afar, and not just where its rows and cells are. See contract.Param.
type fieldReads struct {
	// latitudes has the Y of each row and cell that the kernel is given.
	latitudes map[word]bool
	// smoothing says that the present call is one of Field.Smooth at such a place.
	smoothing bool
	params    []contract.Param
}

// isAtHand reports whether a position is level with a row or cell, in the grid of the field that is read.
func (r *fieldReads) isAtHand(receiver, pos []word) bool {
	field, isGiven := receiver[len(receiver)-1].(*array)
	for i := 0; isGiven && i < len(field.grid); i++ {
		isGiven = field.grid[i] == receiver[i]
	}
	return isGiven && r.latitudes[pos[1]]
}

// readAnywhere notes a read by a cell's number.
func (r *fieldReads) readAnywhere(field *array) {
	if !r.smoothing {
		r.params[field.ref.Arg].Afar = true
	}
}

// inlineReading is inline for a function that may be Field.Smooth.
func (m *machine) inlineReading(call ast.Node, callee *types.Func, args []word) []word {
	if pos := len(args) - 2; callee == m.program.lookup(kernelsPath, "Field.Smooth") && m.reads.isAtHand(args[:pos], args[pos:]) {
		m.reads.smoothing = true
		defer func() { m.reads.smoothing = false }()
	}
	return m.inline(call, callee, args)
}
