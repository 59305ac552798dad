package frontend

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/weald-sim/weald/internal/compiler/ir"
	"golang.org/x/tools/go/types/typeutil"
)

// mostWork bounds a rule's operations once its calls are written out, and mostSteps the time that it takes to lower.
const mostWork, mostSteps = 400_000, 1_000_000

// checkLength is called at each turn and call.
func (m *machine) checkLength(at ast.Node) {
	if m.steps++; m.Work > mostWork || m.steps > mostSteps {
		refuse(at, "the rule is too long: over %d operations once its calls are written out; split it into several passes", mostWork)
	}
}

func (m *machine) call(e *ast.CallExpr) []word {
	if m.frame.info.Types[e.Fun].IsType() {
		return m.conversion(e)
	}
	switch callee := typeutil.Callee(m.frame.info, e).(type) {
	case *types.Builtin:
		return m.builtin(e, callee.Name())
	case *types.Func:
		var args []word
		if receiver := callee.Signature().Recv(); receiver != nil {
			args = m.receiver(e, receiver.Type())
		}
		if op, ok := m.intrinsic(callee); ok {
			return asWords(m.Do(op, asNodes(m.evalAll(e.Args))...))
		}
		if readsCell(callee) {
			return m.readCell(e, callee, args)
		}
		m.declaration(e, callee)
		args = append(args, m.evalAll(e.Args)...)
		results := m.inlineReading(e, callee, args)
		if callee == m.program.lookup(kernelsPath, "Grid.Centre") {
			m.centres[[2]word(results)] = args
		}
		return results
	}
	refuse(e, "a rule can call only named functions and methods; declare this one at the top level")
	return nil
}

func (m *machine) conversion(e *ast.CallExpr) []word {
	leaves, from := flatten(e, m.typeOf(e)), wordType(m.typeOf(e.Args[0]))
	_, fromSlice := m.typeOf(e.Args[0]).Underlying().(*types.Slice)
	if _, toSlice := m.typeOf(e).Underlying().(*types.Slice); fromSlice && !toSlice {
		refuse(e, "a slice cannot be converted to an array in a rule; index it")
	}
	if from == "" || from == reference {
		return m.eval(e.Args[0])
	}
	return asWords(m.convert(e, m.scalar(e.Args[0]), from, leaves[0].Type))
}

func (m *machine) builtin(e *ast.CallExpr, name string) []word {
	switch name {
	case "min", "max":
		result := m.scalar(e.Args[0])
		for _, arg := range e.Args[1:] {
			result = m.extreme(name, wordType(m.typeOf(e)), result, m.scalar(arg))
		}
		return asWords(result)
	case "len":
		if list, ok := m.eval(e.Args[0])[0].(*array); ok {
			return asWords(list.length)
		}
	}
	refuse(e, "%s is not in the rule subset, whose built-in functions are min, max and len", name)
	return nil
}

func (m *machine) receiver(e *ast.CallExpr, wanted types.Type) []word {
	selector, _ := ast.Unparen(e.Fun).(*ast.SelectorExpr)
	selection := m.frame.info.Selections[selector]
	if selection == nil || selection.Kind() != types.MethodVal || types.IsInterface(wanted) {
		refuse(e, "a rule can call methods only on values of a concrete type")
	}
	path := selection.Index()
	p, t := m.descend(e, m.locate(selector.X), m.typeOf(selector.X), path[:len(path)-1])
	if _, isPointer := pointee(t); isPointer {
		p = m.follow(e, p)
	}
	if _, wantsPointer := pointee(wanted); wantsPointer {
		return []word{p}
	}
	return m.load(e, p)
}

// intrinsic returns the operation that stands for a function, if one does. The
// bits of a float are Weald's own business: those of NaN and -0 differ between targets.
func (m *machine) intrinsic(callee *types.Func) (op ir.Op, ok bool) {
	switch callee.FullName() {
	case fmathPath + ".Sqrt":
		return ir.Sqrt, true
	case fmathPath + ".Floor":
		return ir.Floor, true
	case kernelsPath + ".mulHigh":
		return ir.MulHigh, true
	case preludePath + ".truncate":
		return ir.Truncate, true
	case "math.Float32bits":
		return ir.Bits, m.inWeald()
	case "math.Float32frombits":
		return ir.FromBits, m.inWeald()
	}
	return 0, false
}

func (m *machine) inWeald() bool {
	return m.frame.function != nil && slices.Contains(ownPaths, m.frame.function.Pkg().Path())
}

func (m *machine) declaration(at ast.Node, callee *types.Func) function {
	f, ok := m.program.functions[callee]
	switch {
	case callee.Pkg() != nil && callee.Pkg().Path() == "math":
		refuse(at, "math.%s differs between machines; use package fmath", callee.Name())
	case !ok:
		refuse(at, "%s is not in the rule subset; write it out with Go's operators, or work it out beforehand and pass it as a parameter", callee.FullName())
	case callee.Signature().Variadic():
		refuse(at, "%s is variadic, which rules and their helpers cannot be; give it an array", callee.Name())
	}
	m.checkLength(at)
	for caller := m.frame; caller != nil; caller = caller.caller {
		if caller.function == callee {
			refuse(at, "%s calls itself, which a rule cannot do; write it as a loop", callee.Name())
		}
	}
	f.check()
	return f
}

// inline runs a function on the words of its receiver and arguments.
func (m *machine) inline(at ast.Node, callee *types.Func, args []word) []word {
	f := m.declaration(at, callee)
	m.enter(callee, f.pkg.TypesInfo, args)
	defer m.leave()
	m.frame.call = at
	for result := range callee.Signature().Results().Variables() {
		words := m.zero(f.decl, result.Type())
		if result.Name() == "" {
			clear(words) // nothing to keep before the first return
		}
		m.frame.results = append(m.frame.results, m.declare(result, words)...)
	}
	m.block(f.decl.Body.List)
	return m.load(at, m.whole(m.frame.results))
}

func (m *machine) enter(callee *types.Func, info *types.Info, args []word) {
	m.frame = &frame{caller: m.frame, function: callee, info: info, on: m.Bool(true), variables: map[types.Object][]*cell{}}
	params := slices.Collect(callee.Signature().Params().Variables())
	if receiver := callee.Signature().Recv(); receiver != nil {
		params = slices.Insert(params, 0, receiver)
	}
	for _, param := range params {
		size := len(flatten(m.program.functions[callee].decl, param.Type()))
		m.declare(param, args[:size])
		args = args[size:]
	}
}

func (m *machine) leave() { m.frame = m.frame.caller }

func (m *machine) declare(variable types.Object, words []word) []*cell {
	m.frame.variables[variable] = m.newCells(words)
	return m.frame.variables[variable]
}

// weald inlines one of Weald's own functions. Its arguments are nodes, places or slices of words.
func (m *machine) weald(at ast.Node, path, name string, args ...any) []*ir.Node {
	var words []word
	for _, arg := range args {
		if several, ok := arg.([]word); ok {
			words = append(words, several...)
		} else {
			words = append(words, arg)
		}
	}
	return asNodes(m.inline(at, m.program.lookup(path, name).(*types.Func), words))
}

func (m *machine) prelude(at ast.Node, name string, args ...any) []*ir.Node {
	return m.weald(at, preludePath, name, args...)
}
