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
	// requireInReach is nil unless the rule says how far from its row it reads.
	requireInReach func(pos []word)
}

// limitReads takes the reach of an Each, and holds the rule to it.
func (l *lowering) limitReads(row []word) {
	d := l.directive("reach")
	shared := l.sharedReach(d.expr)
	if shared == "" || l.params[0].use == cellUse {
		refuse(d, "the reach of an each rule is how far from its row it reads fields, and is a constant or a float32 parameter")
	}
	l.rule.Reach = []string{shared}
	l.reads.requireInReach = func(pos []word) {
		l.require(l.prelude(l.decl, "InReach", l.env, posOf(row), pos)[0], "it reads a field beyond its reach")
	}
}

// keepsAtHand reports whether a field is read level with a row or cell, or else within the rule's reach, which it then requires.
func (r *fieldReads) keepsAtHand(receiver, pos []word) bool {
	field, isGiven := receiver[len(receiver)-1].(*array)
	for i := 0; isGiven && i < len(field.grid); i++ {
		isGiven = field.grid[i] == receiver[i]
	}
	if isGiven && !r.latitudes[pos[1]] && r.requireInReach != nil {
		r.requireInReach(pos)
		return true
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
	if pos := len(args) - 2; callee == m.program.lookup(kernelsPath, "Field.Smooth") {
		m.reads.smoothing = m.reads.keepsAtHand(args[:pos], args[pos:])
		defer func() { m.reads.smoothing = false }()
	}
	return m.inline(call, callee, args)
}
