package frontend

import (
	"go/ast"
	"go/types"

	"github.com/weald-sim/weald/internal/compiler/ir"
	"github.com/weald-sim/weald/kernels/contract"
)

func (m *machine) index(e *ast.IndexExpr) place {
	p, t := m.locate(e.X), m.typeOf(e.X)
	if elem, isPointer := pointee(t); isPointer {
		p, t = m.follow(e, p), elem
	}
	index := m.scalar(e.Index)
	switch t := t.Underlying().(type) {
	case *types.Slice:
		if list, ok := m.load(e, p)[0].(*array); ok {
			if m.frame.function == nil || m.frame.function.Pkg().Path() != kernelsPath { // a Field confines its own indices
				m.require(m.Do(ir.LessUnsigned, index, list.length), "an index of "+list.name+" is out of range")
			}
			return m.element(e, list, t.Elem(), index)
		}
	case *types.Array:
		if t.Len() == 0 {
			refuse(e, "%s has no elements", types.ExprString(e.X))
		}
		m.require(m.Do(ir.LessUnsigned, index, m.Int(int(t.Len()))), "an index of "+types.ExprString(e.X)+" is out of range")
		return m.arrayElement(e, p, t, index)
	}
	refuse(e, "only arrays, and slices that the rule is given, can be indexed")
	return nil
}

// confine keeps an index in range even in lanes whose values are undefined.
func (m *machine) confine(index, length *ir.Node) *ir.Node {
	return m.Do(ir.MinUnsigned, index, m.Do(ir.Max, m.Do(ir.Sub, length, m.Int(1)), m.Int(0)))
}

func (m *machine) arrayElement(at ast.Node, p place, t *types.Array, index *ir.Node) place {
	length := int(t.Len())
	size := len(p[0].cells) / length
	if index.Op == ir.Const {
		first := int(min(index.Imm, uint32(length-1))) * size
		return p.part(first, first+size)
	}
	if first := tableWord(p); first != nil {
		return m.tableElement(first.Ref, flatten(at, t.Elem()), m.confine(index, m.Int(length)), p[0].cells[0].fixed)
	}
	if counts(index) {
		m.picks[index.Depth] = true
	}
	which := index
	if len(p) > 1 {
		which = m.Do(ir.Add, m.Do(ir.Mul, p[0].which, m.Int(length)), index)
	}
	var element place
	for _, outer := range p {
		for i := range length {
			chosen := m.Do(ir.Both, outer.when, m.Do(ir.Equal, index, m.Int(i)))
			element = append(element, choice{when: chosen, which: which, cells: outer.cells[i*size:][:size]})
		}
	}
	return element
}

// counts reports whether a value would be a constant if the loops around it were written out.
func counts(index *ir.Node) bool {
	varies := false
	ir.Order([]*ir.Node{index}, func(n *ir.Node) bool {
		varies = varies || n.Op != ir.Const && n.Op != ir.Carried && (n.Depth == 0 || !n.Op.IsPure())
		return varies
	})
	return !varies
}

// tableWord returns the first word of a long array that lies, unchanged, among a pass's parameters. Otherwise it returns nil.
func tableWord(p place) (first *ir.Node) {
	const worthATable = 16
	if len(p) > 1 || len(p[0].cells) <= worthATable {
		return nil
	}
	for i, c := range p[0].cells {
		n, _ := c.word.(*ir.Node)
		for n != nil && (n.Op == ir.FromBits || n.Op == ir.Not && n.Args[0].Op == ir.Equal || n.Op == ir.Equal && n.Args[1].Is(0)) {
			n = n.Args[0]
		}
		if i == 0 {
			first = n
		}
		if c.fixed == "" || n == nil || n.Op != ir.Uniform || n.Ref != (contract.Binding{From: contract.FromParams, Arg: first.Ref.Arg, Word: first.Ref.Word + i}) {
			return nil
		}
	}
	return first
}

// tableElement reads an element of an array among the parameters from memory.
func (m *machine) tableElement(first contract.Binding, leaves []leaf, index *ir.Node, why string) place {
	words, table := make([]word, len(leaves)), contract.Binding{From: contract.FromTable, Arg: first.Arg}
	for i, leaf := range leaves {
		at := m.Do(ir.Add, m.Do(ir.Mul, index, m.Int(len(leaves))), m.Int(first.Word+i))
		words[i] = m.fromWord(m.Read(ir.Gather, table, at), leaf.Type)
	}
	return m.readOnly(words, why)
}

func (m *machine) element(at ast.Node, list *array, elem types.Type, index *ir.Node) place {
	why := list.name + " is read-only"
	index = m.confine(index, list.length)
	if list.grid != nil {
		m.reads.readAnywhere(list)
		return m.readOnly(m.fieldCell(at, list, elem, m.prelude(at, "Unnumber", list.grid, index), list.ref, index), why)
	}
	leaves, offset := flatten(at, elem), index
	if len(leaves) > 1 {
		offset = m.Do(ir.Add, index, m.Do(ir.Mul, m.Do(ir.And, index, m.Int(-contract.ArrayPage)), m.Int(len(leaves)-1)))
	}
	words := make([]word, len(leaves))
	for i, leaf := range leaves {
		lookup := ir.Node{Op: ir.Lookup, Args: []*ir.Node{offset, list.length}, Imm: uint32(i), Ref: list.ref}
		words[i] = m.fromWord(m.Node(lookup), leaf.Type)
	}
	return m.readOnly(words, why)
}
