package frontend

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/weald-sim/weald/internal/compiler/ir"
	"github.com/weald-sim/weald/kernels/contract"
)

// machine runs a rule symbolically. It inlines each call and takes both sides of
// each branch, under a predicate, so that what is left is a graph of values and loops.
type machine struct {
	*ir.Builder
	program *program
	frame   *frame
	// faults are the rule's, and raised those of them that this machine has met.
	faults *faults
	raised faults
	// fault holds the rank of the row's first fault so far, and turns counts those of its loops.
	fault, turns *cell
	// cells counts the cells made so far. Those numbered below frozen cannot be changed.
	cells, frozen int
	// log lists the changes to cells, so that an attempt can be taken back.
	log []change
	// depth counts the loops around the present statement that are not written out.
	depth int
	// laps is how many turns they are known to take together.
	laps int
	// picks marks the depths at which the counter of such a loop has picked from an array.
	picks map[int]bool
	// ways has the budget with which each long loop was last lowered.
	ways map[string]budget
	// steps counts the turns and calls that have been run, those of attempts included.
	steps int
	// returnSites are the rule's own return statements.
	returnSites []token.Pos
	// here is the column and row of the cell that a Map runs over, if it runs over cells.
	here []*ir.Node
	// centres has the arguments that each result of Grid.Centre came from.
	centres map[[2]word][]word
	reads   fieldReads
}

func newMachine(p *program, b *ir.Builder, all *faults) *machine {
	b.Work = 0
	return &machine{Builder: b, program: p, faults: all, frame: &frame{on: b.Bool(true)}, fault: &cell{word: b.Int(0)}, turns: &cell{word: b.Int(0)}, cells: 1, laps: 1, picks: map[int]bool{}, ways: map[string]budget{}, centres: map[[2]word][]word{}}
}

type change struct {
	cell   *cell
	before word
}

func (m *machine) set(c *cell, w word) {
	m.log, c.word = append(m.log, change{cell: c, before: c.word}), w
}

// frame is one inlined call.
type frame struct {
	caller   *frame
	call     ast.Node
	function *types.Func
	info     *types.Info
	// on holds for the rows that are running the present statement, of those that made the call.
	on        *ir.Node
	variables map[types.Object][]*cell
	results   []*cell
	exits     []*exit
	// statement is the one being run, and returns counts the return statements so far.
	statement token.Pos
	returns   int
}

// word is an *ir.Node; or for a pointer a place; or for a slice an *array; or for either, null.
type word any

type null struct{}

// cell is one word of a variable.
type cell struct {
	word   word
	serial int
	frame  *frame
	// born is the frame's predicate where the cell was declared. Other rows never see it.
	born *ir.Node
	// fixed says why the cell cannot be changed, if it cannot.
	fixed string
	// sink takes the place of assignments where the cell is a result.
	sink *sink
	// sites are the statements that assign it.
	sites []token.Pos
	// afresh, if it is set, names a column that must not be worked out from its old value, nor from a loop's variable that starts from that.
	afresh string
	old    []*ir.Node
}

// place is where a value is kept. An index that differs between rows makes it one of several.
type place []choice

type choice struct {
	when *ir.Node
	// which is the number of the choice that holds, if there are several.
	which *ir.Node
	cells []*cell
}

// array is a read-only slice.
type array struct {
	name   string
	ref    contract.Binding
	length *ir.Node
	// grid is set for the cells of a field.
	grid []word
}

func (m *machine) newCells(words []word) []*cell {
	cells := make([]*cell, len(words))
	for i, w := range words {
		cells[i] = &cell{word: w, serial: m.cells, frame: m.frame, born: m.frame.on}
		m.cells++
	}
	return cells
}

func (m *machine) whole(cells []*cell) place { return place{{when: m.Bool(true), cells: cells}} }

// temporary puts a value in cells of its own.
func (m *machine) temporary(words []word) place { return m.whole(m.newCells(words)) }

func (m *machine) readOnly(words []word, why string) place {
	cells := m.newCells(words)
	for _, c := range cells {
		c.fixed = why
	}
	return m.whole(cells)
}

func (p place) part(from, to int) place {
	part := slices.Clone(p)
	for i := range part {
		part[i].cells = part[i].cells[from:to]
	}
	return part
}

func (m *machine) zero(at ast.Node, t types.Type) []word {
	leaves := flatten(at, t)
	words := make([]word, len(leaves))
	for i, leaf := range leaves {
		if words[i] = (null{}); leaf.Type != reference {
			words[i] = m.Const(nodeType(leaf.Type), 0)
		}
	}
	return words
}

func (m *machine) load(at ast.Node, p place) []word {
	words := make([]word, len(p[0].cells))
	for _, choice := range p {
		for i, c := range choice.cells {
			words[i] = m.pick(at, choice.when, c.word, words[i])
		}
	}
	return words
}

func (m *machine) store(at ast.Node, p place, words []word) {
	for _, choice := range p {
		for i, c := range choice.cells {
			if c.sink != nil {
				refuse(at, "%s is a result: change it only by +=, -=, ++, or x = min(x, …) or max(x, …)", c.sink.Name)
			}
			if c.afresh != "" && !slices.Contains(c.old, words[i].(*ir.Node)) && reads(words[i].(*ir.Node), c.old) {
				refuse(at, "%s would build up from step to step, since a near rule with a score keeps only what it assigns for the best neighbour. "+
					"To sum over neighbours, use a rule without a score; to build on the old value, add //weald:keep %[1]s", c.afresh)
			}
			m.addSite(&c.sites)
			m.set(c, m.pick(at, m.changing(at, c, choice.when), words[i], c.word))
		}
	}
}

// reads reports whether a value is one of some others, or is worked out from one.
func reads(value *ir.Node, others []*ir.Node) bool {
	return slices.ContainsFunc(ir.Order([]*ir.Node{value}, nil), func(n *ir.Node) bool { return slices.Contains(others, n) })
}

// changing returns the predicate under which an assignment reaches a cell.
func (m *machine) changing(at ast.Node, c *cell, when *ir.Node) *ir.Node {
	at = m.authored(at)
	if c.fixed != "" {
		refuse(at, "%s", c.fixed)
	}
	if c.serial < m.frozen {
		refuse(at, "the loop over a brood cannot change what was declared outside it; draw a child's random numbers from its Birth")
	}
	for f := m.frame; f != nil; f = f.caller {
		if f != c.frame || f.on != c.born {
			when = m.Do(ir.Both, f.on, when)
		}
		if f == c.frame {
			break
		}
	}
	return when
}

// authored returns at, or if it lies in package kernels, the call that led there.
func (m *machine) authored(at ast.Node) ast.Node {
	for f := m.frame; f.call != nil && f.function.Pkg().Path() == kernelsPath; f = f.caller {
		at = f.call
	}
	return at
}

func (m *machine) pick(at ast.Node, when *ir.Node, yes, no word) word {
	if no == nil || when.Is(1) {
		return yes
	}
	node, isNode := yes.(*ir.Node)
	if !isNode {
		refuse(at, "a pointer or slice cannot depend on a condition; choose an index or a value instead")
	}
	return m.Do(ir.Select, when, node, no.(*ir.Node))
}

// running returns the predicate of the present statement, through all its callers.
func (m *machine) running() *ir.Node {
	on := m.Bool(true)
	for f := m.frame; f != nil; f = f.caller {
		on = m.Do(ir.Both, on, f.on)
	}
	return on
}

// fromWord gives a word from memory its type.
func (m *machine) fromWord(bits *ir.Node, t contract.WordType) *ir.Node {
	return m.As(nodeType(t), bits)
}

// toWord returns the bits that stand for a value in memory.
func (m *machine) toWord(value *ir.Node) *ir.Node {
	if value.Type == ir.Float {
		value = m.Do(ir.Canonical, value)
	}
	return m.Word(value)
}

func asWords(nodes ...*ir.Node) []word {
	words := make([]word, len(nodes))
	for i, n := range nodes {
		words[i] = n
	}
	return words
}

func asNodes(words []word) []*ir.Node {
	nodes := make([]*ir.Node, len(words))
	for i, w := range words {
		nodes[i] = w.(*ir.Node)
	}
	return nodes
}
