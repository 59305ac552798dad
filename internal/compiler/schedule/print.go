package schedule

import (
	"fmt"
	"io"
	"strings"

	"github.com/weald-sim/weald/internal/compiler/ir"
)

// Print writes a block as text, a step to a line.
func (b Block) Print(w io.Writer, p *ir.Printer, indent string) {
	for _, step := range b {
		switch n := step.Node; {
		case n == nil:
			fmt.Fprintf(w, "%sif %s%s:\n", indent, map[bool]string{false: "not "}[step.If.Is], p.Name(step.If.Node))
			step.Body.Print(w, p, indent+"    ")
		case n.Op == ir.Loop:
			fmt.Fprintf(w, "%s%s = loop if %s, from %s:\n", indent, p.Name(n), p.Name(n.Args[0]), assignments(p, n.Body.Vars, n.Starts()))
			step.Body.Print(w, p, indent+"    ")
			fmt.Fprintf(w, "%s    again if %s, with %s\n", indent, p.Name(n.Body.Again), assignments(p, n.Body.Vars, n.Body.Next))
		default:
			fmt.Fprintln(w, indent+p.Line(n))
		}
	}
}

func assignments(p *ir.Printer, variables, values []*ir.Node) string {
	parts := make([]string, len(variables))
	for i := range parts {
		parts[i] = p.Name(variables[i]) + " = " + p.Name(values[i])
	}
	return strings.Join(parts, ", ")
}
