// Package portable writes a kernel as plain Go, for any processor.
//
// The code uses packages math and contract, and the names of package scalar as its own.
package portable

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/weald-sim/weald/internal/compiler/ir"
	"github.com/weald-sim/weald/internal/compiler/schedule"
	"github.com/weald-sim/weald/internal/compiler/source"
	"github.com/weald-sim/weald/kernels/contract"
)

var patterns = map[ir.Op]string{
	ir.Index: "index", ir.Live: "true", ir.OtherIndex: "uint32(job[contract.DiscJobNumber])", ir.Visits: "visits", ir.Distinct: "other != index+$0",
	ir.ShiftX: "uint32(shift[0])", ir.ShiftY: "uint32(shift[1])", ir.PointX: "uint32(c.Left + x)", ir.PointY: "uint32(c.Bottom + y)",
	ir.Load: "b$slot[index]", ir.Other: "b$slot[other]", ir.Var: "var$imm",
	ir.Gather: "b$slot[$0]", ir.Lookup: "b$slot[$0+$imm*" + strconv.Itoa(contract.ArrayPage) + "]", ir.DiscRow: "c.Order[c.Discs[$0]]",

	ir.FAdd: "Flush($0 + $1)", ir.FSub: "Flush($0 - $1)", ir.FMul: "Multiply($0, $1)", ir.FDiv: "Divide($0, $1)",
	ir.FMin: "Lesser($0, $1)", ir.FMax: "Greater($0, $1)", ir.Sqrt: "Sqrt($0)", ir.Floor: "Floor($0)", ir.Canonical: "Flush($0)",
	ir.FLess: "$0 < $1", ir.FLessEq: "$0 <= $1", ir.FEqual: "$0 == $1",

	ir.Add: "$0 + $1", ir.Sub: "$0 - $1", ir.Mul: "$0 * $1", ir.MulHigh: "MulHigh($0, $1)", ir.And: "$0 & $1", ir.Or: "$0 | $1", ir.Xor: "$0 ^ $1",
	ir.ShiftLeft: "$0 << $1", ir.ShiftRight: "$0 >> $1", ir.ShiftSigned: "uint32(${i0} >> $1)", ir.Rotate: "Rotate($0, $imm)",
	ir.Min: "uint32(min(${i0}, ${i1}))", ir.Max: "uint32(max(${i0}, ${i1}))", ir.MinUnsigned: "min($0, $1)", ir.MaxUnsigned: "max($0, $1)",
	ir.Less: "${i0} < ${i1}", ir.LessUnsigned: "$0 < $1", ir.Equal: "$0 == $1",

	ir.ToFloat: "float32(${i0})", ir.Truncate: "uint32(int32($0))", ir.Bits: "Bits($0)", ir.FromBits: "Float($0)",
	ir.Both: "$0 && $1", ir.Either: "$0 || $1", ir.Unless: "$0 && !$1", ir.Not: "!$0", ir.Select: "Pick($0, $1, $2)",

	ir.Set: "var$imm = $0", ir.AddAt: "banks[$imm+$0] += $1", ir.MaxAt: "banks[$imm+$0] = max(banks[$imm+$0], $1)",
	ir.Tally:    "tallies[$imm*contract.TallyWords] += $0\ntallies[$imm*contract.TallyWords+1] += $1",
	ir.TallyMax: "tallies[$imm*contract.TallyWords] = max(tallies[$imm*contract.TallyWords], $0)",
	ir.Store:    "if $1 {\nb$slot[index] = $0\n}", ir.Fail: "if $1 {\nc.Fail(index, $0)\n}",
}

// A test costs little here, and each operation a lot.
var policy = schedule.Policy{Varying: 4, Uniform: 2}

type function struct{ source.Writer }

func newFunction(k *ir.Kernel) *function {
	f := &function{}
	f.Kernel, f.Language = k, source.Language{
		Patterns: patterns, Special: f.special, Literal: literal, Types: [...]string{ir.Int: "uint32", ir.Float: "float32", ir.Bool: "bool"},
		Define: "%[2]s := %[3]s", Declare: "var %[2]s %[1]s", Declared: "%[2]s", Assign: "%s = %s", Signed: "int32(%v)", If: "if %s {",
		Loop: "for again := %s; again; {", Leave: "again = %s", Ends: "}",
	}
	return f
}

func (f *function) special(n *ir.Node) string {
	isCover, isVariable := f.Kernel.Shape == contract.CoverShape, n.Op == ir.Var || n.Op == ir.Set
	assigned := map[ir.Op]string{ir.Set: " = $0"}[n.Op]
	switch {
	case n.Op == ir.Const:
		return constant(n)
	case n.Op == ir.Shared:
		return [...]string{ir.Int: "u[$imm]", ir.Float: "Float(u[$imm])", ir.Bool: "(u[$imm] != 0)"}[n.Type]
	case n.Op == ir.Uniform:
		return fmt.Sprintf("u[%d]", slices.Index(f.Kernel.Uniforms, n.Ref))
	case n.Op == ir.FEqual && n.Args[0] == n.Args[1]:
		return "IsNumber($0)"
	case n.Op == ir.Load && n.Ref.East != 0:
		return "b$slot[index-uint32(c.From)] ^ c.Patches[$slot][index-uint32(c.From)]"
	case n.Op == ir.Load && n.Ref.From == contract.FromBeside:
		return "b$slot[index-uint32(c.From)]"
	case n.Op == ir.Load && isCover:
		return "b$slot[(c.Bottom+y)*c.Columns+c.Left+x]"
	case n.Op == ir.Store && isCover:
		return "b$slot[y*contract.TileSide+x] = $0"
	case n.Op == ir.Store && n.Args[1].Is(1):
		return "b$slot[index] = $0"
	case n.Op == ir.Fail && isCover:
		return "if $1 {\nc.Fail(other, $0)\n}"
	case isVariable && isCover:
		return "point[$imm*contract.TileWords]" + assigned
	case isVariable && f.Kernel.Banked(int(n.Imm)):
		return "banks[$imm]" + assigned
	}
	return ""
}

// literal leaves out a constant's type where the other operands settle it.
func literal(n, in *ir.Node) string {
	isShifted := in.Op >= ir.ShiftLeft && in.Op <= ir.ShiftSigned && in.Args[0] == n
	if spelt := constant(n); !isShifted && (in.Op != ir.Select || in.Args[1].Op != ir.Const || in.Args[2] != n) && strings.Contains(spelt, "32(") {
		return spelt[strings.Index(spelt, "(")+1 : len(spelt)-1]
	}
	return constant(n)
}

func constant(n *ir.Node) string {
	switch value := math.Float32frombits(n.Imm); {
	case n.Type == ir.Int:
		return fmt.Sprintf("uint32(%d)", n.Imm)
	case n.Type == ir.Bool:
		return fmt.Sprint(n.Imm == 1)
	case value-value == 0 && n.Imm != 1<<31:
		return fmt.Sprintf("float32(%g)", value)
	}
	return fmt.Sprintf("Float(%#x)", n.Imm)
}

// Share returns a kernel's contract.Kernel.Share, not yet formatted.
func Share(k *ir.Kernel, name string) string {
	f := newFunction(k)
	f.Line("func %s(u []uint32) []uint32 {", name)
	f.Stage(policy, k.Share)
	f.WriteString("return []uint32{")
	for _, n := range k.Share {
		fmt.Fprintf(f, [...]string{ir.Int: "%s,", ir.Float: "Bits(%s),", ir.Bool: "Mask(%s),"}[n.Type], f.Value(n))
	}
	f.Line("}\n}\n")
	return f.String()
}

// Function returns a kernel as a Go function, not yet formatted.
func Function(k *ir.Kernel, name string) string {
	k = k.WithWindows().ForOneRow()
	f, nodes := newFunction(k), ir.All(k.Roots(), nil)
	f.Line("func %s(c *contract.Call) {\nb := c.Buffers", name)
	// Knowing that there are no idle lanes may have left some unused.
	var names, buffers []string
	for slot, ref := range k.Buffers {
		if slices.ContainsFunc(nodes, func(n *ir.Node) bool { return n.Op.UsesBuffer() && n.Ref == ref }) {
			names, buffers = append(names, fmt.Sprint(", b", slot)), append(buffers, fmt.Sprintf(", b[%d]", slot))
		}
	}
	f.Line("u%s := c.Uniforms%s\n_, _ = u, b", strings.Join(names, ""), strings.Join(buffers, ""))
	switch k.Shape {
	case contract.MapShape:
		f.Line("for index := uint32(c.From); index < uint32(c.To); index++ {")
		f.Stage(policy, k.End)
		f.Line("}")
	case contract.NearShape:
		f.nearLoop()
	case contract.CoverShape:
		f.coverLoop()
	}
	f.Line("}\n")
	return f.String()
}

// hoist works out what the visits need of the values that vary with no more than some traits.
func (f *function) hoist(traits ir.Traits) (nodes []*ir.Node) {
	roots := f.Kernel.VisitRoots()
	nodes = slices.DeleteFunc(ir.Frontier(roots, ir.Vary(roots).Only(traits|ir.WithMemory)), f.Known)
	f.Stage(policy, nodes)
	return nodes
}

func (f *function) nearLoop() {
	k := f.Kernel
	f.Line("for jobs := c.Jobs; len(jobs) > 0; {")
	f.Line("index, batches := uint32(jobs[contract.BlockFirst]), jobs[contract.BlockBatches]")
	f.Line("jobs = jobs[contract.BlockJobWords:]")
	if len(k.Banks) > 0 {
		f.Line("var banks [%d]uint32", k.Vars)
	}
	var loose []string
	for v := range k.Vars {
		if !k.Banked(v) {
			loose = append(loose, fmt.Sprint("var", v))
		}
	}
	if loose != nil {
		f.Line("var %s uint32\n_ = [...]uint32{%[1]s}", strings.Join(loose, ", ")) // a sum of whole numbers leaves one unread
	}
	f.hoist(ir.WithRow)
	f.Line("for range batches {\nruns, visits := jobs[0], uint32(0)\njobs = jobs[1:]")
	f.Line("for range runs {\nrun, shift := jobs, jobs[contract.RunShiftX:]\njobs = jobs[contract.RunJobWords:]")
	perRun := f.hoist(ir.WithRow | ir.WithImage)
	f.Line("c.Tested += uint64(run[contract.RunEnd] - run[contract.RunFirst])")
	f.Line("for other := uint32(run[contract.RunFirst]); other < uint32(run[contract.RunEnd]); other++ {")
	f.Visit(policy, "if !%s {\ncontinue\n}")
	f.Line("visits++\n}\n}")
	f.Forget(perRun)
	f.Stage(policy, k.Settle)
	f.Line("c.Found += uint64(visits)\n}")
	f.Stage(policy, k.End)
	f.Line("}")
}

// atPoint finds the variables of the point x, y of a tile.
const atPoint = "point := c.Tile[y*contract.TileSide+x:]\n_ = point"

// eachCell writes a stage that a Cover does for all the cells of a tile, if it is called for that.
func (f *function) eachCell(stage string, roots []*ir.Node) {
	if len(roots) > 0 {
		f.Line("if c.Stage == contract.%s {\nfor y := range c.Top - c.Bottom {\nfor x := range c.Right - c.Left {\n%s", stage, atPoint)
		f.Stage(policy, roots)
		f.Line("}\n}\nreturn\n}")
	}
}

func (f *function) coverLoop() {
	f.eachCell("Settling", f.Kernel.Settle)
	f.eachCell("Ending", f.Kernel.End)
	f.Line("for i := range len(c.Jobs) / contract.DiscJobWords {")
	f.Line("job := c.Jobs[i*contract.DiscJobWords:][:contract.DiscJobWords]")
	f.Line("other, shift := uint32(job[contract.DiscJobRow]), job[contract.DiscJobShiftX:]")
	if tallies := f.Kernel.Tallies() * contract.TallyWords; tallies > 0 {
		f.Line("tallies := c.Tallies[i*%d:][:%[1]d]\nclear(tallies)", tallies)
	}
	f.hoist(ir.WithOther | ir.WithImage)
	f.Line("for y := job[contract.DiscJobBottom]; y < job[contract.DiscJobTop]; y++ {")
	f.hoist(ir.WithOther | ir.WithImage | ir.WithPointY)
	f.Line("for x := job[contract.DiscJobLeft]; x < job[contract.DiscJobRight]; x++ {")
	f.Line(atPoint)
	f.Visit(policy, "if !%s {\ncontinue\n}")
	f.Line("}\n}\n}")
}
