package frontend

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/weald-sim/weald/kernels/contract"
	"github.com/weald-sim/weald/kernels/ir"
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
}

func (s *source) begin(suffix string, shape contract.Shape) *lowering {
	m := &machine{Builder: ir.NewBuilder(), program: s.program, faults: &s.rule.Faults}
	m.frame, m.fault = &frame{on: m.Bool(true)}, m.Int(noFault)
	l := &lowering{machine: m, source: s, kernel: &ir.Kernel{Name: s.rule.Function + suffix, Shape: shape}, supplied: map[use][]word{}}
	l.env = l.read(ir.Uniform, contract.Binding{From: contract.FromEnv}, flatten(s.decl, l.envType()))
	return l
}

func (l *lowering) envType() types.Type {
	return l.source.program.lookup(kernelsPath+"/contract", "Env").Type()
}

func (l *lowering) envField(name string) []word {
	from, to := fieldSpan(l.decl, l.envType().Underlying().(*types.Struct), l.keyPosition(l.envType(), ast.NewIdent(name)))
	return l.env[from:to]
}

// read returns the words of a type from consecutive bindings.
func (l *lowering) read(op ir.Op, first contract.Binding, leaves []leaf, index ...*ir.Node) []word {
	words := make([]word, len(leaves))
	for i, leaf := range leaves {
		first.Word = i
		words[i] = l.fromWord(l.Read(op, first, index...), leaf.Type)
	}
	return words
}

func column(arg, word int) contract.Binding {
	return contract.Binding{From: contract.FromColumn, Arg: arg, Word: word}
}

// row reads all of a parameter's columns. Those that the rule does not use are dropped later.
func (l *lowering) row(op ir.Op, p param, index ...*ir.Node) []word {
	return l.read(op, column(p.arg, 0), p.leaves, index...)
}

func (l *lowering) grid(p param) []word {
	leaves := flatten(l.decl, l.source.program.lookup(kernelsPath, "Grid").Type())
	return l.read(ir.Uniform, contract.Binding{From: contract.FromParams, Arg: p.arg}, leaves)
}

func (l *lowering) cell(p param, index, value *ir.Node) place {
	words := asWords(l.prelude(l.decl, "CellAt", l.grid(p), index, l.Do(ir.FromBits, value))...)
	cell := l.readOnly(words, "only the Value of a cell can be changed")
	cell[0].cells[0].fixed = ""
	return cell
}

// self returns the place of the row or cell that the kernel runs over, its words, and its ID.
func (l *lowering) self() (self place, before, id []word) {
	p := l.params[0]
	if p.use == cellUse {
		self = l.cell(p, l.Leaf(ir.Index), l.Read(ir.Load, column(p.arg, 0)))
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
		return append(grid, &array{name: p.Name(), ref: column(p.arg, 0), length: cells})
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
	d := l.directives[name]
	checked := l.pkg.TypesInfo.Types[d.expr]
	if !checked.IsValue() || !types.AssignableTo(checked.Type, wanted) && !types.Identical(checked.Type.Underlying(), wanted) {
		refuse(d, "//weald:%s needs a %s", name, wanted)
	}
	for node := range ast.Preorder(d.expr) {
		for _, p := range l.params {
			if ident, ok := node.(*ast.Ident); ok && l.pkg.TypesInfo.Uses[ident] == p.Var && p.is(offsetUse, randUse) {
				refuse(d, "//weald:%s cannot use %s, which differs from point to point", name, p.Name())
			}
		}
	}
	if checked.Value != nil {
		return asWords(l.constant(d.expr, checked.Value, wordType(wanted)))
	}
	l.enter(l.object, l.pkg.TypesInfo, l.arguments())
	defer l.leave()
	return l.eval(d.expr)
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

// write stores a column of the first argument, where the rule's author can see it.
func (l *lowering) write(to contract.Source, column int, bits *ir.Node) {
	if !slices.Contains(l.rule.Writes, column) {
		l.rule.Writes = append(l.rule.Writes, column)
	}
	l.put(contract.Binding{From: to, Word: column}, bits)
}

func (l *lowering) put(to contract.Binding, bits *ir.Node) {
	l.kernel.Stores = append(l.kernel.Stores, ir.Store{To: to, Value: bits})
}

// checkRow fails rows whose changed words cannot be stored.
func (l *lowering) checkRow(p param, before, after []word) {
	for i, value := range asNodes(after) {
		if value.Type == ir.Float && after[i] != before[i] {
			l.require(l.prelude(l.decl, "Finite", value)[0], p.leaves[i].Name+" became NaN or infinite")
		}
	}
	if p.use != cellUse && !slices.Equal(posOf(before), posOf(after)) {
		inside := l.weald(l.decl, kernelsPath, "Space.Contains", l.envField("Space"), posOf(after))[0]
		l.require(inside, "its position is outside the world, or not a number")
	}
}

// commit stores what the rule changed in its own row, and whether the row lives.
func (l *lowering) commit(to contract.Source, self place, before []word, results []*ir.Node) {
	after := l.load(l.decl, self)
	if len(results) > 0 && !results[0].Is(1) {
		l.rule.Ends = true
		l.put(contract.Binding{From: contract.FromDead}, l.toWord(l.Do(ir.Not, results[0])))
		l.frame.on = results[0] // what an ended row holds harms nobody
	}
	l.checkRow(l.params[0], before, after)
	l.frame.on = l.Bool(true)
	for i, value := range asNodes(after) {
		if after[i] != before[i] {
			l.write(to, i, l.toWord(value))
		}
	}
}

// live is false in the lanes past the last row.
func (l *lowering) live() *ir.Node { return l.Do(ir.Less, l.Leaf(ir.Index), l.Leaf(ir.End)) }

// end adds the kernel to the rule.
func (l *lowering) end() {
	if l.kernel.Shape != contract.CoverShape {
		l.kernel.Live = l.live()
	}
	if !l.fault.Is(noFault) {
		l.kernel.Fault = l.Do(ir.Select, l.live(), l.Do(ir.And, l.fault, l.Int(noFault-1)), l.Int(0))
	}
	l.kernel.Seal()
	l.rule.Code = append(l.rule.Code, l.kernel)
}

// variables makes n more variables.
func (l *lowering) variables(n int) []word {
	words := make([]word, n)
	for i := range words {
		words[i] = l.Var(l.kernel.Vars)
		l.kernel.Vars++
	}
	return words
}

// assign adds the changes from variables to values to a stage.
func assign(stage *[]ir.Assign, variables, values []word) {
	for i, variable := range asNodes(variables) {
		if values[i] != variables[i] {
			*stage = append(*stage, ir.Assign{Var: int(variable.Imm), Value: values[i].(*ir.Node)})
		}
	}
}
