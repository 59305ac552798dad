package frontend

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/weald-sim/weald/internal/compiler/ir"
	"github.com/weald-sim/weald/kernels/contract"
)

// brood stands for a *kernels.Brood while a Spawn rule is run.
type brood struct {
	loop  *ast.RangeStmt
	count *ir.Node
	// child and birth are the loop's variables, if its body is to be run.
	child, birth place
	// fault is what failed in the body.
	fault *ir.Node
}

// lowerSpawn runs the rule three times: to count the children, to fill each in
// from its parent, and to update the parent once no child needs it any more.
func lowerSpawn(s *source) {
	s.results("nothing, or whether the parent lives", "", "bool")

	l, b, _ := s.runAsParent("Count")
	if b.loop == nil {
		refuse(s.decl, "a spawn rule needs a loop like: for child, birth := range %s.Add(n)", s.params[1].Name())
	}
	l.requireOf([]token.Pos{b.loop.Pos()}, l.Do(ir.LessUnsigned, b.count, l.Int(contract.MostRows+1)), "its number of children is negative, or more than a table holds")
	l.put(contract.Binding{From: contract.FromCount}, b.count)
	l.end()

	s.begin("Fill", contract.MapShape).fill()

	l, _, commit := s.runAsParent("Update")
	l.takeFault() // the count has reported those
	if commit(); len(l.stores) > 0 {
		l.end()
	}
}

func (s *source) runAsParent(suffix string) (l *lowering, b *brood, commit func()) {
	l, b = s.begin(suffix, contract.MapShape), &brood{}
	self, before, id := l.self()
	l.subjects, l.supplied[randUse] = []place{self, l.temporary([]word{b})}, l.ownRand(id)
	results := l.runRule()
	return l, b, func() { l.commit(contract.FromColumn, self, before, results) }
}

func (l *lowering) fill() {
	children := l.params[1]
	scratch := func(from contract.Source) *ir.Node {
		return l.Read(ir.Load, contract.Binding{From: from, Arg: children.arg})
	}
	parent := l.row(ir.Gather, l.params[0], l.Do(ir.Select, l.Leaf(ir.Live), scratch(contract.FromParent), l.Int(0)))
	rank := scratch(contract.FromRank)

	id := asWords(l.prelude(l.decl, "ChildID", l.envField("Key"), idOf(parent), rank)...)
	before := l.zero(l.decl, l.rule.Args[children.arg].Type)
	copy(before, slices.Concat(id, posOf(parent)))
	b := &brood{child: l.temporary(before), birth: l.temporary(append(l.ownRand(id), rank, l.Bool(false)))}
	fix(b.child.part(contract.IDLow, contract.PosX), "a row's ID cannot be changed")

	l.subjects, l.supplied[randUse] = []place{l.temporary(parent), l.temporary([]word{b})}, l.ownRand(idOf(parent))
	l.runRule()
	l.set(l.fault, cmp.Or(b.fault, l.Int(0)))

	after, birth := l.load(l.decl, b.child), asNodes(l.load(l.decl, b.birth))
	if dropped := birth[len(birth)-1]; !dropped.Is(0) {
		l.rule.Drops = true
		l.put(contract.Binding{From: contract.FromDead, Arg: children.arg}, l.toWord(dropped))
		l.frame.on = l.Do(ir.Not, dropped)
	}
	l.checkRow(children, b.child, before)
	l.kernel.Zeros, l.storesFailed = map[contract.Binding]*ir.Node{}, true
	for i, value := range asNodes(after) {
		if value.Is(0) {
			l.rule.LeftZero = append(l.rule.LeftZero, i)
		}
		l.kernel.Zeros[column(children.arg, i)] = l.Do(ir.Not, l.mayDiffer(value, l.Const(value.Type, 0)))
		l.put(column(children.arg, i), l.toWord(value))
	}
	l.end()
}

// broodLoop runs a loop over Brood.Add, and reports whether s is one.
func (m *machine) broodLoop(s *ast.RangeStmt) bool {
	call, _ := ast.Unparen(s.X).(*ast.CallExpr)
	if call == nil {
		return false
	}
	selector, _ := call.Fun.(*ast.SelectorExpr)
	selection := m.frame.info.Selections[selector]
	if selection == nil || selection.Kind() != types.MethodVal || selection.Obj().(*types.Func).Origin() != m.program.lookup(kernelsPath, "Brood.Add") {
		return false
	}
	b, ok := m.load(s, m.follow(s, m.locate(selector.X)))[0].(*brood)
	if !ok || b.loop != nil || m.depth > 0 {
		refuse(s, "a spawn rule has one loop over the brood that it is given, and runs it once")
	}
	b.loop, b.count = s, m.Do(ir.Select, m.running(), m.scalar(call.Args[0]), m.Int(0))
	if b.child != nil {
		m.fillChild(s, b)
	}
	return true
}

// fillChild runs the loop's body once. A child exists only if its parent reached the loop, so no predicate applies.
func (m *machine) fillChild(s *ast.RangeStmt, b *brood) {
	outer := m.frame
	m.frame = &frame{function: outer.function, info: outer.info, on: m.Bool(true), variables: outer.variables}
	m.frozen = m.cells
	m.takeFault()
	for _, c := range slices.Concat(b.child[0].cells, b.birth[0].cells) {
		c.serial, c.frame = m.frozen, m.frame
	}
	m.declareLoopVariables(s, []word{b.child}, []word{b.birth})
	m.breakable(&exit{loop: true, brood: true}, func() { m.block(s.Body.List) })
	m.frame, m.frozen, b.fault = outer, 0, m.takeFault()
}
