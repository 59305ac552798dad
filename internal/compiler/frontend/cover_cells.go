package frontend

import (
	"slices"
	"strings"

	"github.com/weald-sim/weald/internal/compiler/ir"
	"github.com/weald-sim/weald/kernels/contract"
)

// coverCells lowers a Cover whose points are the cells of fields. The columns of the row and of the cells are all results.
func (s *source) coverCells() {
	s.results("nothing if it takes cells", "")
	s.refuseAll(ofBids, "goes with a cover rule that bids for a lattice; one that takes cells adds to its row's columns itself")
	l, row := s.beginWalk("Cells")
	l.kernel.OnCells = true
	self := l.temporary(row)
	fix(self.part(0, contract.RowColumns), "a cover rule cannot change its row's ID or position")
	l.subjects = []place{self}
	ofRow, ofCells := l.collect(self, s.params[0]), []*sink{}
	for _, p := range s.cells {
		cell := l.cell(p, []*ir.Node{l.Leaf(ir.PointX), l.Leaf(ir.PointY)}, ir.Load)
		l.subjects, ofCells = append(l.subjects, cell), append(ofCells, l.collect(cell, p)...)
	}
	l.runRule()
	ofRow, ofCells = changedOnly(ofRow), changedOnly(ofCells)
	if len(ofRow)+len(ofCells) == 0 {
		refuse(s.decl, "the rule has no result: take %s or %s by pointer, and add to it", s.params[0].Name(), s.cells[0].Name())
	}

	for _, result := range slices.Concat(ofRow, ofCells) {
		whole := *result // all of an array's elements fail with one message
		whole.Name, _, _ = strings.Cut(result.Name, "[")
		l.checkTerm(&whole, l.guardedTerm(result))
	}
	l.failDisc()
	for _, result := range ofRow {
		l.tally(result)
	}
	for _, result := range ofCells {
		l.sumInCell(result)
	}
	l.endCells(slices.ContainsFunc(ofCells, l.mayOverflow))
}

// tally hands the visit's term to the back end, which combines them for each row.
func (l *lowering) tally(s *sink) {
	number, term := l.addResult(s), l.guardedTerm(s)
	l.rule.Writes = append(l.rule.Writes, s.column)
	effect := l.Effect(ir.TallyMax, number, term)
	if s.reduction.IsSum() {
		effect = l.Effect(ir.Tally, number, asNodes(l.plus(l.zeros(sumWords), s, term)[:highLimb])...)
	}
	l.kernel.Visit = append(l.kernel.Visit, effect)
}

// sumInCell gathers a result in the variables of each cell, and finishes it there.
func (l *lowering) sumInCell(s *sink) {
	l.rule.Results = append(l.rule.Results, contract.Result{Arg: s.arg, Column: s.column, Reduction: s.reduction, Start: s.start})
	if !s.reduction.IsSum() {
		l.reduce(s)
		return
	}
	limbs := l.variables(strayWord)
	sum := append(slices.Clone(limbs), l.Int(0)) // each term has been checked, so none has strayed
	l.assign(&l.kernel.Visit, limbs, l.plus(sum, s, l.guardedTerm(s)))
	settled := l.changed(sum, "Sum.Carry")
	l.assign(&l.kernel.Settle, limbs, settled)
	l.finish(s, s.column, settled, l.Int(0))
}

// mayOverflow reports whether a result can fail though all its terms are in range.
func (l *lowering) mayOverflow(s *sink) bool {
	const harmless = 26 // 2⁷⁶ such quanta are lost in the rounding of the largest float32
	return s.reduction == contract.IntSum || s.reduction == contract.FloatSum && s.start == contract.Keeping && l.quantum(s) > harmless
}

// endCells ends the walk. It blames rows, so the faults of cells are left for a kernel of their own to raise.
func (l *lowering) endCells(mayFail bool) {
	rank, faults := l.takeFault(), contract.Binding{From: contract.FromFault, Arg: l.source.cells[0].arg}
	if !mayFail {
		l.end()
		return
	}
	l.put(faults, rank)
	l.end()
	check := l.begin("Check", contract.MapShape)
	check.raise(check.Read(ir.Load, faults))
	check.end()
}
