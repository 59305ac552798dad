package frontend

import (
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/weald-sim/weald/internal/compiler/hoist"

	"github.com/weald-sim/weald/internal/compiler/ir"
	"github.com/weald-sim/weald/kernels/contract"
)

// The variables of a lattice point.
const (
	holderVar = iota
	highestVar
	totalLowVar
	totalHighVar
)

var float32Type = types.Typ[types.Float32]

func lowerCover(s *source) {
	s.rule.Swept = s.has("sweep")
	covers := s.placeDiscs()
	if len(s.cells) > 0 {
		s.coverCells()
	} else {
		s.coverLattice()
	}
	place := s.rule.Code[0]
	place.End = append(place.End, hoist.Rows(s.rule.Code[1:], 0, covers)...)
}

func (s *source) coverLattice() {
	s.results("a float32 bid, and perhaps whether it bids at all; or it takes a cell after its row, and adds to either", "float32", "float32, bool")
	s.refuseAll(ofResults, "goes with a cover rule that takes cells")
	if !s.has("taken") {
		refuse(s.decl, "a cover rule that bids needs a //weald:taken directive")
	}
	if s.has("sharing") {
		s.shareOut()
		return
	}
	s.refuseAll([]string{"covered"}, "goes with //weald:sharing")
	s.coverResult("taken", contract.Int32, contract.IntSum)
	s.walk("Bid", (*lowering).outbid)
}

func (s *source) refuseAll(directives []string, why string) {
	for _, name := range directives {
		if s.has(name) {
			refuse(s.directive(name), "//weald:%s %s", name, why)
		}
	}
}

func (s *source) shareOut() {
	s.coverResult("taken", contract.Float32, contract.FloatSum)
	s.rule.Results[0].Quantum = -contract.ShareBits
	if s.has("covered") {
		s.coverResult("covered", contract.Int32, contract.IntSum)
	}
	s.walk("Highest", (*lowering).findHighest)
	s.walk("Weigh", (*lowering).weigh)
	s.walk("Share", (*lowering).share)
}

func (s *source) coverResult(name string, t contract.WordType, reduction contract.Reduction) {
	column, ok := s.columnOf(s.directive(name).expr, s.params[0], isWord(t))
	if !ok || column < contract.RowColumns {
		refuse(s.directive(name), "//weald:%s names a column of %s, which here must be of type %s", name, s.params[0].Name(), t)
	}
	s.rule.Writes = append(s.rule.Writes, column)
	s.rule.Results = append(s.rule.Results, contract.Result{Column: column, Reduction: reduction})
}

const coverIsReadOnly = "a cover rule cannot change its row; //weald:taken names the column that gets its points"

// placeDiscs makes the first kernel, and returns whether a row covers any point.
func (s *source) placeDiscs() (covers *ir.Node) {
	l, row := s.beginDisc(ir.Load)
	centre := asWords(l.Float(0), l.Float(0))
	if s.has("centre") {
		centre = l.evaluateOffset("centre")
	}
	reach, bounds := l.evaluate("reach", float32Type), []*ir.Node{}
	if s.rule.Swept {
		sweep := l.evaluateOffset("sweep")
		reach, bounds = asWords(l.prelude(s.decl, "SweptReach", reach, sweep)...), l.prelude(s.decl, "BoundSweep", l.env, reach, sweep)
	}
	disc := l.prelude(s.decl, "Place", l.env, posOf(row), centre, reach)
	l.requireOf([]token.Pos{s.directive("reach").Pos()}, disc[contract.DiscWords], "its disc is NaN, or too wide or too far away for the "+s.ground().whole)
	for i, value := range slices.Concat(disc[:contract.DiscWords], bounds) {
		l.put(contract.Binding{From: contract.FromDisc, Word: i}, l.toWord(value))
	}
	l.end()
	return l.Do(ir.FLessEq, l.Float(0), disc[contract.DiscSpan])
}

// beginDisc starts a kernel in which the directives can be evaluated, for a row that is read by an operation.
func (s *source) beginDisc(read ir.Op) (l *lowering, row []word) {
	l = s.begin("Place", contract.MapShape)
	row = l.row(read, s.params[0])
	l.subjects = []place{l.readOnly(row, coverIsReadOnly)}
	for _, p := range s.cells {
		l.subjects = append(l.subjects, l.temporary(l.zeros(len(p.leaves))))
	}
	l.supplied[offsetUse], l.supplied[randUse] = asWords(l.Float(0), l.Float(0)), l.ownRand(idOf(row))
	return l, row
}

func (l *lowering) evaluateOffset(name string) []word {
	return l.evaluate(name, l.source.program.lookup(kernelsPath, "Offset").Type())
}

// withinSweep tests a point against the visiting disc's sweep. Any fault in the directives was raised as the disc was placed.
func (s *source) withinSweep(d []word) *ir.Node {
	l, _ := s.beginDisc(ir.Other)
	return l.prelude(s.decl, "WithinSweep", d, l.evaluate("reach", float32Type), l.evaluateOffset("sweep"))[0]
}

// ground names what a Cover's discs lie on.
type ground struct{ whole, part string }

func (s *source) ground() ground {
	if len(s.cells) > 0 {
		return ground{"field", "cell"}
	}
	return ground{"lattice", "lattice point"}
}

// beginWalk starts a kernel that visits each point with each disc, and returns the disc's row.
func (s *source) beginWalk(suffix string) (l *lowering, row []word) {
	l = s.begin(suffix, contract.CoverShape)
	row = l.row(ir.Other, s.params[0])
	discLeaves := flatten(s.decl, s.program.lookup(contractPath, "Disc").Type())
	disc := l.read(ir.Other, contract.Binding{From: contract.FromDisc}, discLeaves)
	point := asWords(l.Leaf(ir.PointX), l.Leaf(ir.PointY))
	under := l.prelude(s.decl, "Under", l.env, disc, l.Leaf(ir.ShiftX), l.Leaf(ir.ShiftY), point)
	d, covered := asWords(under[:2]...), under[2]
	if s.rule.Swept {
		covered, l.kernel.Swept = s.withinSweep(d), true
	}
	l.kernel.Guard, l.supplied[offsetUse] = l.Do(ir.Both, l.Leaf(ir.Live), covered), d
	l.supplied[randUse] = asWords(l.prelude(s.decl, "PointRand", l.envField("Key"), idOf(row), point)...)
	return l, row
}

// walk makes such a kernel for a rule that bids. visit is given the bid, and where it is made.
func (s *source) walk(suffix string, visit func(l *lowering, bid, bids *ir.Node)) {
	l, row := s.beginWalk(suffix)
	l.subjects = []place{l.readOnly(row, coverIsReadOnly)}
	results, bids := l.runRule(), l.kernel.Guard
	if len(results) == 2 {
		l.frame.on, bids = results[1], l.Do(ir.Both, bids, results[1])
	}
	l.requireOf(l.returnSites, l.prelude(s.decl, "Finite", results[0])[0], "a bid is NaN or infinite")
	l.frame.on = l.Bool(true)
	visit(l, results[0], bids)
	l.failDisc()
	l.end()
}

// failDisc blames the visiting row for the faults so far.
func (l *lowering) failDisc() {
	if rank := l.takeFault(); !rank.Is(0) {
		l.kernel.Visit = append(l.kernel.Visit, l.Effect(ir.Fail, 0, l.discFault(), l.Do(ir.Both, l.kernel.Guard, l.isRaised(rank))))
	}
}

// discFault returns the one code for all that a walk can raise, since many points may fail for a row at once.
func (l *lowering) discFault() *ir.Node {
	var reasons []string
	var sites []token.Pos
	for _, f := range l.raised {
		reasons, sites = append(reasons, f.message), append(sites, f.sites...)
	}
	slices.Sort(reasons)
	return l.Int(int(l.source.faults.code("at a "+l.ground().part+", "+strings.Join(slices.Compact(reasons), ", or "), sites)))
}

func (l *lowering) highest() *ir.Node { return l.Do(ir.FromBits, l.Var(highestVar)) }

// hold makes the visiting row the point's holder where it wins.
func (l *lowering) hold(wins, bid *ir.Node) {
	holder := l.Do(ir.Add, l.Leaf(ir.OtherIndex), l.Int(1))
	l.kernel.Visit = []*ir.Node{
		l.Effect(ir.Set, holderVar, l.Do(ir.Select, wins, holder, l.Var(holderVar))),
		l.Effect(ir.Set, highestVar, l.Do(ir.Select, wins, l.Do(ir.Bits, bid), l.Var(highestVar))),
	}
}

func (l *lowering) outbid(bid, bids *ir.Node) {
	l.kernel.Vars = highestVar + 1
	free := l.Do(ir.Equal, l.Var(holderVar), l.Int(0))
	// The bid may take long to work out, so all that can is done beside it.
	tied := l.Do(ir.Both, bids, l.Do(ir.Unless, l.Do(ir.FEqual, bid, l.highest()), free))
	holder := l.Do(ir.Sub, l.Do(ir.MaxUnsigned, l.Var(holderVar), l.Int(1)), l.Int(1))
	first := l.Do(ir.Both, tied, l.weald(l.decl, kernelsPath, "ID.Less", l.discID(l.Leaf(ir.OtherIndex)), l.discID(holder))[0])
	keeps := l.Do(ir.Unless, l.Do(ir.FLessEq, bid, l.highest()), free)
	l.hold(l.Do(ir.Either, first, l.Do(ir.Unless, bids, keeps)), bid)
}

// discID fetches the ID of a disc's row. Only a tie needs it.
func (l *lowering) discID(disc *ir.Node) []word {
	return idOf(l.read(ir.Gather, contract.Binding{From: contract.FromUnsorted}, l.params[0].leaves, l.Leaf(ir.DiscRow, disc)))
}

// findHighest counts only positive bids, since the highest starts at zero.
func (l *lowering) findHighest(bid, bids *ir.Node) {
	l.kernel.Vars = totalHighVar + 1
	l.hold(l.Do(ir.Both, bids, l.Do(ir.FLess, l.highest(), bid)), bid)
}

func (l *lowering) weight(bid, bids *ir.Node) (weight, shares *ir.Node) {
	l.kernel.Vars = totalHighVar + 1
	exponent := l.evaluate("sharing", float32Type)[0].(*ir.Node)
	l.requireOf([]token.Pos{l.directive("sharing").Pos()}, l.Do(ir.FLessEq, l.Float(0), exponent), "its exponent is negative")
	shares = l.Do(ir.Both, bids, l.Do(ir.FLess, l.Float(0), bid))
	return l.Do(ir.Select, shares, l.prelude(l.decl, "Weight", bid, l.highest(), exponent)[0], l.Int(0)), shares
}

func (l *lowering) weigh(bid, bids *ir.Node) {
	weight, _ := l.weight(bid, bids)
	total := asWords(l.Var(totalLowVar), l.Var(totalHighVar))
	l.assign(&l.kernel.Visit, total, asWords(l.prelude(l.decl, "AddWeight", total, weight)...))
}

func (l *lowering) share(bid, bids *ir.Node) {
	weight, shares := l.weight(bid, bids)
	share := l.prelude(l.decl, "Share", weight, l.Var(totalLowVar), l.Var(totalHighVar))[0]
	l.kernel.Visit = []*ir.Node{l.Effect(ir.Tally, 0, l.Do(ir.Select, shares, share, l.Int(0)), l.Int(0))}
	if l.has("covered") {
		l.kernel.Visit = append(l.kernel.Visit, l.Effect(ir.Tally, 1, l.toWord(shares), l.Int(0)))
	}
}
