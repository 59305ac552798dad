package frontend

import (
	"go/ast"
	"go/types"

	"github.com/weald-sim/weald/internal/compiler/ir"
	"github.com/weald-sim/weald/kernels/contract"
)

// lowering builds one kernel of a rule.
type lowering struct {
	*machine
	*source
	kernel *ir.Kernel
	// env holds the words of the contract.Env.
	env []word
	// supplied holds the parameters whose meaning depends on the kind of pass.
	supplied map[use][]word
	// subjects holds the places of the leading parameters.
	subjects []place
	// stores are what the kernel writes when a row is done. storesFailed says that a row which fails does so too.
	stores       []store
	storesFailed bool
}

// store writes a word for each row, if a uniform condition holds.
type store struct {
	to         contract.Binding
	word, when *ir.Node
}

func (s *source) begin(suffix string, shape contract.Shape) *lowering {
	kernel := &ir.Kernel{Builder: s.builder, Name: s.rule.Function + suffix, Shape: shape}
	l := &lowering{machine: newMachine(s.program, s.builder, &s.faults), source: s, kernel: kernel, supplied: map[use][]word{}}
	l.reads = fieldReads{latitudes: map[word]bool{}, params: s.rule.Params}
	leaves := flatten(s.decl, l.envType())
	for word, leaf := range leaves {
		s.rule.Labels[contract.Binding{From: contract.FromEnv, Word: word}] = "world." + leaf.Name
	}
	l.env = l.read(ir.Uniform, contract.Binding{From: contract.FromEnv}, leaves)
	return l
}

func (l *lowering) envType() types.Type {
	return l.source.program.lookup(contractPath, "Env").Type()
}

func (l *lowering) envField(name string) []word {
	from, to := fieldSpan(l.decl, l.envType().Underlying().(*types.Struct), l.keyPosition(l.envType(), ast.NewIdent(name)))
	return l.env[from:to]
}

// read returns the words of a type from consecutive bindings.
func (m *machine) read(op ir.Op, first contract.Binding, leaves []leaf, index ...*ir.Node) []word {
	words := make([]word, len(leaves))
	for i, leaf := range leaves {
		first.Word = i
		words[i] = m.fromWord(m.Read(op, first, index...), leaf.Type)
	}
	return words
}

func column(arg, word int) contract.Binding {
	return contract.Binding{From: contract.FromColumn, Arg: arg, Word: word}
}

// row reads all of a parameter's columns. Those that the rule does not use are dropped later.
func (l *lowering) row(op ir.Op, p param, index ...*ir.Node) []word {
	words := l.read(op, column(p.arg, 0), p.leaves, index...)
	if p.use != cellUse {
		l.reads.latitudes[words[contract.PosY]] = true
	}
	return words
}

func (l *lowering) grid(p param) []word {
	leaves := flatten(l.decl, l.source.program.lookup(kernelsPath, "Grid").Type())
	return l.read(ir.Uniform, contract.Binding{From: contract.FromParams, Arg: p.arg}, leaves)
}

// self returns the place of the row or cell that the kernel runs over, its words, and its ID.
func (l *lowering) self() (self place, before, id []word) {
	p := l.params[0]
	if p.use == cellUse {
		l.here = l.prelude(l.decl, "Unnumber", l.grid(p), l.Leaf(ir.Index))
		self = l.cell(p, l.here, ir.Load)
		return self, l.load(l.decl, self), asWords(l.Leaf(ir.Index), l.Int(0))
	}
	before = l.row(ir.Load, p)
	self = l.temporary(before)
	fix(self.part(contract.IDLow, contract.PosX), "a row's ID cannot be changed")
	return self, before, idOf(before)
}

func idOf(row []word) []word  { return row[contract.IDLow:contract.PosX] }
func posOf(row []word) []word { return row[contract.PosX:contract.RowColumns] }

func fix(p place, why string) {
	for _, c := range p[0].cells {
		c.fixed = why
	}
}

func (l *lowering) ownRand(id []word) []word {
	return asWords(l.weald(l.decl, kernelsPath, "NewRand", l.envField("Key"), id)...)
}

// arguments returns the words to call the rule with.
func (l *lowering) arguments() []word {
	var words []word
	for i, p := range l.params {
		var value place
		switch {
		case i < len(l.subjects):
			value = l.subjects[i]
		case p.use == randUse:
			value = l.temporary(l.supplied[randUse])
		default:
			value = l.readOnly(l.shared(p), p.Name()+" is shared by all rows, so a rule cannot change it")
		}
		if p.pointer {
			words = append(words, value)
		} else {
			words = append(words, l.load(l.decl, value)...)
		}
	}
	return words
}

func (l *lowering) shared(p param) []word {
	switch p.use {
	case paramsUse:
		return l.read(ir.Uniform, contract.Binding{From: contract.FromParams, Arg: p.arg}, p.leaves)
	case arrayUse:
		return []word{&array{name: p.Name(), ref: contract.Binding{From: contract.FromArray, Arg: p.arg}, length: l.length(p)}}
	case fieldUse:
		grid := l.grid(p)
		cells := l.Do(ir.Mul, grid[0].(*ir.Node), grid[1].(*ir.Node))
		return append(grid, &array{name: p.Name(), ref: column(p.arg, 0), length: cells, grid: grid})
	case spaceUse:
		return l.envField("Space")
	}
	return l.supplied[p.use]
}

func (l *lowering) length(p param) *ir.Node {
	return l.Read(ir.Uniform, contract.Binding{From: contract.FromLength, Arg: p.arg})
}

// runRule inlines the rule and returns its results.
func (l *lowering) runRule() []*ir.Node { return asNodes(l.inline(l.decl, l.object, l.arguments())) }

// evaluate runs a directive's expression, which must be of the given type.
func (l *lowering) evaluate(name string, wanted types.Type) []word {
	return l.evaluatePart(l.directive(name), l.directive(name).expr, wanted)
}

func (l *lowering) evaluatePart(d directive, e ast.Expr, wanted types.Type) []word {
	checked := l.pkg.TypesInfo.Types[e]
	if !checked.IsValue() || !types.AssignableTo(checked.Type, wanted) && !types.Identical(checked.Type.Underlying(), wanted) {
		refuse(d, "//weald:%s needs a %s", d.name, wanted)
	}
	for _, p := range l.params {
		if p.is(offsetUse, randUse, cellUse) && l.mentions(e, p) {
			refuse(d, "//weald:%s cannot use %s, which differs from point to point", d.name, p.Name())
		}
	}
	if checked.Value != nil {
		return asWords(l.constant(e, checked.Value, wordType(wanted)))
	}
	l.enter(l.object, l.pkg.TypesInfo, l.arguments())
	defer l.leave()
	l.frame.statement = d.Pos()
	return l.eval(e)
}

func (s *source) mentions(e ast.Expr, p param) bool {
	for node := range ast.Preorder(e) {
		if ident, ok := node.(*ast.Ident); ok && s.pkg.TypesInfo.Uses[ident] == p.Var {
			return true
		}
	}
	return false
}

// columnOf returns the first column of an expression like p.Field, if it is one and has the given type.
func (s *source) columnOf(e ast.Expr, p param, accept func(types.Type) bool) (column int, ok bool) {
	if !accept(s.pkg.TypesInfo.TypeOf(e)) {
		return 0, false
	}
	for {
		switch part := ast.Unparen(e).(type) {
		case *ast.Ident:
			return column, s.pkg.TypesInfo.Uses[part] == p.Var
		case *ast.SelectorExpr:
			selection := s.pkg.TypesInfo.Selections[part]
			if selection == nil {
				return 0, false
			}
			t, _ := pointee(selection.Recv())
			for _, field := range selection.Index() {
				fields := t.Underlying().(*types.Struct)
				from, _ := fieldSpan(e, fields, field)
				column, t = column+from, fields.Field(field).Type()
			}
			e = part.X
		default:
			return 0, false
		}
	}
}

func isWord(wanted contract.WordType) func(types.Type) bool {
	return func(t types.Type) bool { return wordType(t) == wanted }
}
