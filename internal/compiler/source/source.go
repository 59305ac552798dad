// Package source writes scheduled blocks as statements, in a language that works on one row at a time.
package source

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/weald-sim/weald/internal/compiler/ir"
	"github.com/weald-sim/weald/internal/compiler/schedule"
)

// Language says how a target spells things.
type Language struct {
	// Patterns has one for each operation. $0, $1 and $2 stand for the arguments, ${i0} and ${i1} for
	// those as signed numbers, $imm for the immediate and $slot for the slot of the node's binding.
	Patterns map[ir.Op]string
	// Special returns the pattern for a node that is not spelt as the others of its operation are, or "".
	Special func(*ir.Node) string
	// Literal, if it is set, spells a constant that is an operand of a node.
	Literal func(constant, in *ir.Node) string
	// Types has the name of each type.
	Types [ir.None]string
	// Define, Assign, Signed, If and Loop are formats: of a type, a name and a value;
	// of a name and a value; of a number; of a condition; and of the condition to enter.
	Define, Assign, Signed, If, Loop string
	// Declare is the format of a type and a list of variables, and Declared that of one of them, given its type and name.
	Declare, Declared string
	// Leave is the format of the statement that ends a loop unless a condition holds, and Ends closes one.
	Leave, Ends string
}

// Writer builds a function.
type Writer struct {
	strings.Builder
	Language
	Kernel *ir.Kernel
	// spelt has the name or expression of each node so far.
	spelt map[*ir.Node]string
	names int
	// uses counts the readers of each node of the present stage, and escapes marks those read outside their own block.
	uses    map[*ir.Node]int
	escapes map[*ir.Node]bool
	// outer marks the names that are declared outside the function.
	outer map[*ir.Node]bool
}

// Line writes one.
func (w *Writer) Line(format string, args ...any) { fmt.Fprintf(w, format+"\n", args...) }

// Known reports whether an earlier stage has worked a node out.
func (w *Writer) Known(n *ir.Node) bool { return w.spelt[n] != "" }

// Forget ends the scope of some nodes' names.
func (w *Writer) Forget(nodes []*ir.Node) {
	for _, n := range nodes {
		if delete(w.spelt, n); n.Op == ir.Loop {
			w.Forget(n.Body.Vars)
		}
	}
}

// Global reserves a name for a node, which the stage that works it out will assign.
func (w *Writer) Global(n *ir.Node) (declaration string) {
	if w.outer == nil {
		w.outer = map[*ir.Node]bool{}
	}
	w.outer[n] = true
	return fmt.Sprintf("%s g%d;", w.Types[n.Type], n.ID)
}

// Stage writes what works out the roots, which are known from then on.
func (w *Writer) Stage(policy schedule.Policy, roots []*ir.Node) {
	if w.spelt == nil {
		w.spelt = map[*ir.Node]string{}
	}
	block := policy.Plan(roots, w.Known)
	w.uses, w.escapes = map[*ir.Node]int{}, map[*ir.Node]bool{}
	w.count(block, roots)
	for _, root := range roots {
		w.uses[root]++ // so that it gets a name
	}
	w.scope(block)
	isRoot := map[*ir.Node]bool{}
	for _, root := range roots {
		isRoot[root] = !root.Op.IsEffect()
	}
	w.Forget(slices.DeleteFunc(block.Nodes(), func(n *ir.Node) bool { return isRoot[n] }))
}

// count finds how each node is used, in a block that ends by reading some roots.
func (w *Writer) count(block schedule.Block, roots []*ir.Node) {
	homes := map[*ir.Node]*schedule.Step{}
	var walk func(schedule.Block)
	use := func(n *ir.Node, in *schedule.Step) {
		if w.uses[n]++; homes[n] != nil && homes[n] != in {
			w.escapes[n] = true
		}
	}
	walk = func(block schedule.Block) {
		for _, step := range block {
			if step.Node == nil {
				use(step.If.Node, &block[0])
				walk(step.Body)
				continue
			}
			homes[step.Node] = &block[0]
			for i, arg := range step.Node.Args {
				if step.Node.Op != ir.Store || i < 2 { // the branch around a store has tested its last condition
					use(arg, &block[0])
				}
			}
			if step.Node.Op == ir.Loop {
				w.count(step.Body, step.Node.Body.Roots())
				for _, arg := range step.Node.Args {
					w.uses[arg]++ // it is not to be worked out in every turn
				}
			}
		}
	}
	walk(block)
	for _, root := range roots {
		if len(block) > 0 {
			use(root, &block[0])
		}
	}
}

// scope writes a block, after declaring what its branches hand on.
func (w *Writer) scope(block schedule.Block) {
	var handedOn []*ir.Node
	for _, step := range block {
		if step.Node != nil {
			continue
		}
		for _, n := range step.Body.Nodes() {
			if n.Op == ir.Loop {
				handedOn = append(handedOn, n.Body.Vars...)
			} else if w.escapes[n] && n.Op != ir.After && !n.Op.IsEffect() {
				handedOn = append(handedOn, n)
			}
		}
	}
	w.declare(handedOn)
	w.steps(block)
}

func (w *Writer) steps(block schedule.Block) {
	for _, step := range block {
		switch n := step.Node; {
		case n == nil:
			w.Line(w.If, map[bool]string{false: "!"}[step.If.Is]+w.Value(step.If.Node))
			w.steps(step.Body)
			w.Line("}")
		case n.Op == ir.Loop:
			w.loop(n, step.Body)
		case n.Op.IsEffect():
			w.Line("%s", w.expression(n))
		default:
			w.define(n)
		}
	}
}

// longestInline keeps the lines of generated code readable.
const longestInline = 140

func (w *Writer) define(n *ir.Node) {
	switch {
	case w.outer[n]:
		w.Line(w.Assign, fmt.Sprint("g", n.ID), w.expression(n))
		w.spelt[n] = fmt.Sprint("g", n.ID)
	case n.Op == ir.After:
		w.spelt[n] = w.expression(n)
	case w.Known(n):
		w.Line(w.Assign, w.spelt[n], w.expression(n))
	default:
		value := w.expression(n)
		isChain := n.Op == ir.Both || n.Op == ir.Either || n.Op == ir.Unless // go vet refuses one that has a term twice
		if w.uses[n] == 0 || n.Op == ir.Uniform || w.uses[n] == 1 && !w.escapes[n] && cannotChange(n) && !isChain && len(value) < longestInline {
			w.spelt[n] = value
			return
		}
		w.Line(w.Define, w.Types[n.Type], w.name(n), value)
	}
}

// cannotChange reports whether no effect of a stage alters what a node gives, so that it can wait until it is used.
func cannotChange(n *ir.Node) bool { return n.Op.IsPure() || n.Op == ir.Lookup || n.Op == ir.Other }

func (w *Writer) name(n *ir.Node) string {
	w.names++
	w.spelt[n] = "v" + strconv.Itoa(w.names)
	return w.spelt[n]
}

// declare names some nodes, in one statement for each type.
func (w *Writer) declare(nodes []*ir.Node) {
	var lists [ir.None][]string
	for _, n := range nodes {
		lists[n.Type] = append(lists[n.Type], fmt.Sprintf(w.Declared, w.Types[n.Type], w.name(n)))
	}
	for t, list := range lists {
		if list != nil {
			w.Line(w.Declare, w.Types[t], strings.Join(list, ", "))
		}
	}
}

func (w *Writer) loop(n *ir.Node, turn schedule.Block) {
	body := n.Body
	if !w.Known(body.Vars[0]) {
		w.declare(body.Vars)
	}
	for i, start := range n.Starts() {
		w.Line(w.Assign, w.spelt[body.Vars[i]], w.Value(start))
	}
	w.Line(w.Loop, w.Value(n.Args[0]))
	w.scope(turn)
	// The variables change all at once.
	var copies []string
	for _, root := range body.Roots() {
		w.names++
		copies = append(copies, "v"+strconv.Itoa(w.names))
		w.Line(w.Define, w.Types[root.Type], copies[len(copies)-1], w.Value(root))
	}
	for i, carried := range body.Vars {
		w.Line(w.Assign, w.spelt[carried], copies[1+i])
	}
	w.Line(w.Leave, copies[0])
	w.Line("%s", w.Ends)
	w.Forget(turn.Nodes())
}

// Value returns a node that is known, as an operand.
func (w *Writer) Value(n *ir.Node) string {
	if !w.Known(n) {
		return w.expression(n)
	}
	if spelt := w.spelt[n]; hasOperator(spelt) {
		return "(" + spelt + ")"
	}
	return w.spelt[n]
}

// hasOperator reports whether an expression needs brackets to be an operand.
func hasOperator(expression string) bool {
	depth := 0
	for _, letter := range expression {
		switch letter {
		case '(', '[':
			depth++
		case ')', ']':
			depth--
		case ' ', '!':
			if depth == 0 {
				return true
			}
		}
	}
	return false
}

func (w *Writer) expression(n *ir.Node) string {
	if n.Op == ir.After {
		return w.spelt[n.Args[0].Body.Vars[n.Imm]]
	}
	pattern := w.Special(n)
	if pattern == "" {
		pattern = w.Patterns[n.Op]
	}
	return os.Expand(pattern, func(name string) string {
		switch name {
		case "imm":
			return fmt.Sprint(n.Imm)
		case "slot":
			return fmt.Sprint(w.Kernel.Buffer(n.Ref))
		}
		arg := n.Args[name[len(name)-1]-'0']
		switch {
		case name[0] != 'i' && arg.Op == ir.Const && w.Literal != nil:
			return w.Literal(arg, n)
		case name[0] != 'i':
			return w.Value(arg)
		case arg.Op == ir.Const:
			return fmt.Sprintf(w.Signed, int32(arg.Imm))
		}
		return fmt.Sprintf(w.Signed, w.Value(arg))
	})
}

// Visit writes the kernel's guard, a statement that leaves unless it holds, and the rest of the visit.
func (w *Writer) Visit(policy schedule.Policy, leave string) {
	inGuard := map[*ir.Node]bool{}
	for _, n := range ir.Order([]*ir.Node{w.Kernel.Guard}, w.Known) {
		inGuard[n] = true
	}
	early := ir.Frontier(w.Kernel.VisitRoots(), func(n *ir.Node) bool { return inGuard[n] || w.Known(n) })
	early = slices.DeleteFunc(early, w.Known)
	w.Stage(policy, early)
	w.Line(leave, w.Value(w.Kernel.Guard))
	w.Stage(policy, w.Kernel.Visit)
	w.Forget(early)
}
