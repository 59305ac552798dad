package compiler

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/weald-sim/weald/internal/compiler/frontend"
	"github.com/weald-sim/weald/internal/compiler/ir"
	"github.com/weald-sim/weald/internal/compiler/schedule"
	"github.com/weald-sim/weald/internal/compiler/vector"
	"github.com/weald-sim/weald/kernels/contract"
)

// Explain prints a rule's operations as vector code runs them, grouped by how often they are done.
func Explain(w io.Writer, dir, name string) error {
	pkg, err := lower(dir)
	if err != nil {
		return err
	}
	var names []string
	for _, rule := range pkg.Rules {
		if names = append(names, rule.Function); rule.Function == name {
			explainRule(w, rule)
			return nil
		}
	}
	return fmt.Errorf("%s has no rule %s, only %s", dir, name, strings.Join(names, ", "))
}

func explainRule(w io.Writer, rule *frontend.Rule) {
	fmt.Fprintf(w, "Rule %s (%s). A cost counts simple instructions, as if every branch were taken and each loop took eight turns.\n", rule.Name, rule.Kind)
	for i, param := range rule.Params {
		fmt.Fprintf(w, "Argument %d is %s.\n", i, param.Name)
	}
	for _, k := range rule.Code {
		fmt.Fprintf(w, "\nKernel %s\n", k.Name)
		e := &explanation{w: w, known: map[*ir.Node]bool{}, printer: &ir.Printer{Label: func(ref contract.Binding) string { return rule.Labels[ref] }}}
		e.stage("Once for the pass, on the host", k.Share)
		for i, n := range k.Share {
			fmt.Fprintf(w, "    s%d = %s\n", i, e.printer.Name(n))
		}
		last := "For each row"
		switch k.Shape {
		case contract.MapShape:
			k = k.WithWindows()
		case contract.NearShape:
			k = vector.WithShiftedCandidates(k)
			e.hoisted(k, "Once for each row", ir.WithRow)
			e.hoisted(k, "Once for each candidate of a vector of rows", ir.WithOther|ir.WithImage)
			e.stage("For each pair", k.VisitRoots())
			e.stage(fmt.Sprintf("After at most %d candidates", contract.BatchRows), k.Settle)
		case contract.CoverShape:
			e.hoisted(k, "Once for each disc in a tile", ir.WithOther|ir.WithImage)
			e.hoisted(k, "Once for each line of points", ir.WithOther|ir.WithImage|ir.WithPointY)
			e.stage("For each point of a disc", k.VisitRoots())
			last = "For each cell"
		}
		e.stage(last, k.End)
	}
}

type explanation struct {
	w       io.Writer
	printer *ir.Printer
	known   map[*ir.Node]bool
}

func (e *explanation) hoisted(k *ir.Kernel, title string, traits ir.Traits) {
	roots := ir.Frontier(k.VisitRoots(), ir.Vary(k.VisitRoots()).Only(traits|ir.WithMemory))
	e.stage(title, roots)
	for _, root := range roots {
		e.known[root] = true
	}
}

func (e *explanation) stage(title string, roots []*ir.Node) {
	policy := schedule.Policy{Varying: vector.Policy.Varying, Uniform: vector.Policy.Uniform}
	if len(roots) > 0 && slices.ContainsFunc(roots, func(n *ir.Node) bool { return n.Op.IsEffect() }) && roots[0].Type == ir.Bool {
		policy.Likely = roots[0] // a visit's guard
	}
	if block := policy.Plan(roots, func(n *ir.Node) bool { return e.known[n] }); len(block) > 0 {
		fmt.Fprintf(e.w, "  %s, at a cost of %d:\n", title, ir.Cost(block.Nodes()))
		block.Print(e.w, e.printer, "    ")
	}
}
