// Package emit writes a kernel's code for the CPU: portable Go, and AVX2 and AVX-512 assembly.
package emit

import (
	"fmt"
	"strings"

	"github.com/weald-sim/weald/kernels/contract"
	"github.com/weald-sim/weald/kernels/ir"
)

// Symbol returns the name of a kernel's function, which is what a CPU profile shows.
func Symbol(k *ir.Kernel, isa contract.ISA) string {
	return strings.ToLower(k.Name[:1]) + k.Name[1:] + "_" + isa.String()
}

var goSyntax = ir.Syntax{
	ir.Index: "index", ir.End: "end", ir.Top: "uint32(c.Top)", ir.OtherIndex: "other", ir.Visits: "visits",
	ir.ShiftX: "uint32(shift[0])", ir.ShiftY: "uint32(shift[1])", ir.PointX: "uint32(c.Left + x)", ir.PointY: "uint32(c.Bottom + y)",
	ir.Uniform: "c.Uniforms[$slot]", ir.Load: "b$slot[index]", ir.Other: "b$slot[other]", ir.Var: "var$imm",
	ir.Gather: "b$slot[$0]", ir.Lookup: "b$slot[$0+$imm*contract.ArrayPage]",
	ir.Precedes: "$1 && scalar.Precedes(b$low, b$high, other, c.Discs[$0-1])",

	ir.FAdd: "scalar.Flush($0 + $1)", ir.FSub: "scalar.Flush($0 - $1)",
	ir.FMul: "scalar.Multiply($0, $1)", ir.FDiv: "scalar.Divide($0, $1)",
	ir.FMin: "scalar.Pick($0 < $1, $0, $1)", ir.FMax: "scalar.Pick($0 > $1, $0, $1)",
	ir.Sqrt: "float32(math.Sqrt(float64($0)))", ir.Floor: "float32(math.Floor(float64($0)))", ir.Canonical: "scalar.Flush($0)",
	ir.FLess: "$0 < $1", ir.FLessEq: "$0 <= $1", ir.FEqual: "$0 == $1",

	ir.Add: "$0 + $1", ir.Sub: "$0 - $1", ir.Mul: "$0 * $1", ir.And: "$0 & $1", ir.Or: "$0 | $1", ir.Xor: "$0 ^ $1",
	ir.ShiftLeft: "$0 << $1", ir.ShiftRight: "$0 >> $1", ir.ShiftSigned: "uint32(int32($0) >> $1)", ir.Rotate: "$0<<$imm | $0>>(32-$imm)",
	ir.Min: "uint32(min(int32($0), int32($1)))", ir.Max: "uint32(max(int32($0), int32($1)))",
	ir.MinUnsigned: "min($0, $1)", ir.MaxUnsigned: "max($0, $1)",
	ir.Less: "int32($0) < int32($1)", ir.LessUnsigned: "$0 < $1", ir.Equal: "$0 == $1",

	ir.ToFloat: "float32(int32($0))", ir.Truncate: "uint32(int32($0))", ir.Bits: "math.Float32bits($0)", ir.FromBits: "math.Float32frombits($0)",
	ir.Both: "$0 && $1", ir.Either: "$0 || $1", ir.Unless: "$0 && !$1", ir.Not: "!$0", ir.Select: "scalar.Pick($0, $1, $2)",
}

type portable struct {
	strings.Builder
	*ir.Kernel
	ir.Hoisting
}

// Portable returns a kernel as a Go function, not yet formatted. It uses packages math, contract and scalar.
func Portable(k *ir.Kernel) string {
	// Only vectors have lanes to mask, and Go refuses a value that is not used.
	unmasked := *k
	unmasked.Live = nil
	p := &portable{Kernel: k, Hoisting: unmasked.Hoist()}
	p.line("func %s(c *contract.Call) {", Symbol(k, contract.Portable))
	for slot := range k.Buffers {
		p.line("b%d := c.Buffers[%[1]d]", slot)
	}
	switch k.Shape {
	case contract.MapShape:
		p.mapLoop()
	case contract.NearShape:
		p.nearLoop()
	case contract.CoverShape:
		p.coverLoop()
	}
	p.line("}\n")
	return p.String()
}

func (p *portable) line(format string, args ...any) { fmt.Fprintf(p, format+"\n", args...) }

func (p *portable) mapLoop() {
	p.line("end := uint32(c.To)")
	p.define(p.At[ir.PerCall])
	p.line("for index := uint32(c.From); index < end; index++ {")
	p.endRow()
	p.line("}")
}

func (p *portable) nearLoop() {
	p.define(p.At[ir.PerCall])
	p.line("for jobs := c.Jobs; len(jobs) > 0; {")
	p.line("index, end, runs := uint32(jobs[0]), uint32(jobs[1]), jobs[2]")
	p.line("jobs, _ = jobs[contract.BlockJobWords:], end")
	for v := range p.Vars {
		p.line("var var%d uint32\n_ = var%[1]d", v) // a sum of whole numbers leaves one unread
	}
	p.define(p.At[ir.PerJob])
	p.line("for range runs {")
	p.line("first, last, shift, visits := uint32(jobs[0]), uint32(jobs[1]), jobs[2:4], uint32(0)")
	p.line("jobs = jobs[contract.RunJobWords:]")
	p.define(p.At[ir.PerRun])
	p.line("for _, other := range c.Candidates[first:last] {")
	p.visit()
	p.line("visits++")
	p.assign(p.Visit)
	p.line("}")
	p.define(ir.Order(ir.Values(p.Settle), p.Hoisted))
	p.assign(p.Settle)
	p.line("c.Found += uint64(visits)")
	p.line("}")
	p.endRow()
	p.line("}")
}

func (p *portable) coverLoop() {
	p.line("end := uint32(c.Right)")
	p.define(p.At[ir.PerCall])
	p.line("for job := range len(c.Jobs) / contract.DiscJobWords {")
	p.line("disc := c.Jobs[job*contract.DiscJobWords:][:contract.DiscJobWords]")
	p.line("other, shift := uint32(disc[0]), disc[5:]")
	if len(p.Tallies) > 0 {
		p.line("tallies := c.Tallies[job*%d:][:%[1]d]\nclear(tallies)", len(p.Tallies))
	}
	p.define(p.At[ir.PerJob])
	p.line("for y := disc[3]; y < disc[4]; y++ {")
	p.define(p.At[ir.PerRun])
	p.line("for x := disc[1]; x < disc[2]; x++ {")
	p.line("point := y*contract.TileSide + x\n_ = point")
	p.visit()
	for _, assign := range p.Visit {
		p.line("c.Tile[%d*contract.TileWords+point] = %s", assign.Var, assign.Value)
	}
	for i, tally := range p.Tallies {
		p.line("tallies[%d] += %s", i, tally)
	}
	p.fault("other")
	p.line("}\n}\n}")
}

func (p *portable) visit() {
	guard, rest := p.VisitOrder(p.Hoisting)
	p.define(guard)
	p.line("if !%s {\ncontinue\n}", p.Guard)
	p.define(rest)
}

func (p *portable) assign(assigns []ir.Assign) {
	for _, assign := range assigns {
		p.line("var%d = %s", assign.Var, assign.Value)
	}
}

func (p *portable) endRow() {
	p.define(ir.Order(p.EndRoots(), p.Hoisted))
	for _, store := range p.Stores {
		p.line("b%d[index] = %s", p.Buffer(store.To), store.Value)
	}
	p.fault("index")
}

func (p *portable) fault(row string) {
	if p.Fault != nil {
		p.line("if %s != 0 {\nc.Fail(%s, %[1]s)\n}", p.Fault, row)
	}
}

func (p *portable) define(nodes []*ir.Node) {
	for _, n := range nodes {
		p.line("%s := %s", n, p.expression(n))
	}
}

func (p *portable) expression(n *ir.Node) string {
	switch {
	case n.Op == ir.Const:
		return [...]string{
			ir.Int:   fmt.Sprintf("uint32(%d)", n.Imm),
			ir.Float: fmt.Sprintf("math.Float32frombits(%#x)", n.Imm),
			ir.Bool:  fmt.Sprint(n.Imm == 1),
		}[n.Type]
	case n.Op == ir.Var && p.Shape == contract.CoverShape:
		return fmt.Sprintf("c.Tile[%d*contract.TileWords+point]", n.Imm)
	case n.Op == ir.OtherIndex && p.Shape == contract.CoverShape:
		return "uint32(disc[7])"
	case n.Op == ir.FEqual && n.Args[0] == n.Args[1]:
		return fmt.Sprintf("!math.IsNaN(float64(%s))", n.Args[0])
	case n.Op == ir.Lookup:
		return goSyntax.Spell(p.Kernel, n) + "\n_ = " + n.Args[1].String()
	}
	return goSyntax.Spell(p.Kernel, n)
}
