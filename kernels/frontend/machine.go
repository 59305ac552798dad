package frontend

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/weald-sim/weald/kernels/contract"
	"github.com/weald-sim/weald/kernels/ir"
)

// machine runs a rule symbolically. It takes both sides of each branch, under a
// predicate, and inlines each call, so that what is left is a graph without control flow.
type machine struct {
	*ir.Builder
	program *program
	frame   *frame
	// fault is the code of the row's first fault so far.
	fault *ir.Node
	// faults holds the messages of the rule's fault codes.
	faults *[]string
	// cells counts the cells made so far. Those numbered below frozen cannot be changed.
	cells, frozen int
	// unfolded counts the turns and calls that have been written out.
	unfolded int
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
}

// place is where a value is kept. An index that differs between rows makes it one of several.
type place []choice

type choice struct {
	when  *ir.Node
	cells []*cell
}

// array is a read-only slice.
type array struct {
	name   string
	ref    contract.Binding
	length *ir.Node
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
				refuse(at, "%s is a result: change it only by +=, -=, ++, or x = min(x, …) or max(x, …)", c.sink.name)
			}
			c.word = m.pick(at, m.changing(at, c, choice.when), words[i], c.word)
		}
	}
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
		refuse(at, "a pointer or slice cannot depend on a condition")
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

// require fails the rows that are running and for which ok is false.
func (m *machine) require(ok *ir.Node, message string) {
	failing := m.Do(ir.Unless, m.running(), ok)
	if !failing.Is(0) {
		// The lowest code wins, which is that of the earliest check.
		code := m.Do(ir.Select, failing, m.Int(int(m.faultCode(message))), m.Int(noFault))
		m.fault = m.earlier(m.fault, code)
	}
}

// noFault is above every code, so that faults combine by their minimum.
const noFault = 1 << 16

func (m *machine) earlier(a, b *ir.Node) *ir.Node {
	if a.Is(noFault) {
		return b
	}
	return m.Do(ir.MinUnsigned, a, b)
}

func (m *machine) faultCode(message string) uint32 {
	if !slices.Contains(*m.faults, message) {
		*m.faults = append(*m.faults, message)
	}
	return uint32(slices.Index(*m.faults, message) + 1)
}

// fromWord gives a word from memory its type.
func (m *machine) fromWord(bits *ir.Node, t contract.WordType) *ir.Node {
	switch t {
	case contract.Float32:
		return m.Do(ir.FromBits, bits)
	case contract.Bool:
		return m.Do(ir.Not, m.Do(ir.Equal, bits, m.Int(0)))
	}
	return bits
}

// toWord returns the bits that stand for a value in memory.
func (m *machine) toWord(value *ir.Node) *ir.Node {
	switch value.Type {
	case ir.Float:
		return m.Do(ir.Bits, m.Do(ir.Canonical, value))
	case ir.Bool:
		return m.Do(ir.Select, value, m.Int(1), m.Int(0))
	}
	return value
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
