// Package glsl writes a kernel's code for Vulkan: GLSL, which glslang compiles to SPIR-V.
package glsl

import (
	"fmt"
	"slices"
	"strings"

	"github.com/weald-sim/weald/internal/compiler/ir"
	"github.com/weald-sim/weald/internal/compiler/schedule"
	"github.com/weald-sim/weald/internal/compiler/source"
	"github.com/weald-sim/weald/kernels/contract"
	"github.com/weald-sim/weald/kernels/contract/dispatch"
)

var patterns = map[ir.Op]string{
	ir.Given: "given$imm", ir.Index: "index", ir.OtherIndex: "other", ir.Visits: "visits", ir.Var: "vars[$imm]",
	ir.ShiftX: "uint(shift.x)", ir.ShiftY: "uint(shift.y)", ir.PointX: "uint(point.x)", ir.PointY: "uint(point.y)",
	ir.Load: "BUFFER($slot)[index]", ir.Other: "column$slot.at[other]",
	ir.Gather: "BUFFER($slot)[$0]", ir.Lookup: "BUFFER($slot)[$0 + 16 * $imm]", ir.DiscRow: "ORDER[$0]",

	ir.FAdd: "add($0, $1)", ir.FSub: "subtract($0, $1)", ir.FMul: "multiply($0, $1)", ir.FDiv: "divide($0, $1)",
	ir.FMin: "lesser($0, $1)", ir.FMax: "greater($0, $1)",
	ir.Sqrt: "root($0)", ir.Floor: "floor($0)", ir.Canonical: "canonical($0)",
	ir.FLess: "$0 < $1", ir.FLessEq: "$0 <= $1", ir.FEqual: "$0 == $1",

	ir.Add: "$0 + $1", ir.Sub: "$0 - $1", ir.Mul: "$0 * $1", ir.MulHigh: "mulHigh($0, $1)", ir.And: "$0 & $1", ir.Or: "$0 | $1", ir.Xor: "$0 ^ $1",
	ir.ShiftLeft: "shiftLeft($0, $1)", ir.ShiftRight: "shiftRight($0, $1)",
	ir.ShiftSigned: "uint(${i0} >> min($1, 31u))", ir.Rotate: "rotate($0, $imm)",
	ir.Min: "uint(min(${i0}, ${i1}))", ir.Max: "uint(max(${i0}, ${i1}))", ir.MinUnsigned: "min($0, $1)", ir.MaxUnsigned: "max($0, $1)",
	ir.Less: "${i0} < ${i1}", ir.LessUnsigned: "$0 < $1", ir.Equal: "$0 == $1",

	ir.ToFloat: "float(${i0})", ir.Truncate: "uint(int($0))", ir.Bits: "floatBitsToUint($0)", ir.FromBits: "uintBitsToFloat($0)",
	ir.Both: "both($0, $1)", ir.Either: "either($0, $1)", ir.Unless: "both($0, !$1)", ir.Not: "!$0", ir.Select: "pick($0, $1, $2)",

	ir.Set: "vars[$imm] = $0;", ir.AddAt: "vars[$imm + $0] += $1;", ir.MaxAt: "vars[$imm + $0] = max(vars[$imm + $0], $1);",
	ir.Tally: "tally($imm, $0, $1);", ir.TallyMax: "tallyMax($imm, $0);", ir.Store: "if ($1) RESULT($slot)[index] = $0;", ir.Fail: "if ($1) fail(index, $0);",
}

var typeNames = [...]string{ir.Int: "uint", ir.Float: "float", ir.Bool: "bool"}

// Software drivers compile branches slowly, so only long ones are worth having.
var policy = schedule.Policy{Varying: 40, Uniform: 12}

type shader struct {
	source.Writer
	access string
	record []int
	// held has the columns and shared words that are kept in variables, and divisors the roots that one quotient alone reads.
	held, divisors map[*ir.Node]bool
}

func newShader(k *ir.Kernel) *shader {
	s := &shader{access: access(k), record: record(k), held: map[*ir.Node]bool{}, divisors: rootDivisors(k)}
	s.Kernel, s.Language = k, source.Language{
		Patterns: patterns, Special: s.special, Types: typeNames,
		Define: "%s %s = %s;", Declare: "%s %s;", Declared: "%[2]s = %[1]s(0)", Assign: "%s = %s;", Signed: "int(%v)", If: "if (%s) {",
		// A loop is left at its top, here and in the library. Where it is left at the bottom, software drivers
		// let the turns of other invocations spoil what one that has finished worked out from memory.
		Loop: "for (bool again = %s; again;) {", Leave: "again = %s;", Ends: "}",
	}
	return s
}

func (s *shader) special(n *ir.Node) string {
	isShift := n.Op == ir.ShiftLeft || n.Op == ir.ShiftRight
	switch {
	case n.Op == ir.Const:
		return [...]string{ir.Int: fmt.Sprintf("%du", n.Imm), ir.Float: fmt.Sprintf("uintBitsToFloat(%#xu)", n.Imm), ir.Bool: fmt.Sprint(n.Imm == 1)}[n.Type]
	case n.Op == ir.Shared:
		word := map[bool]string{false: "UNIFORM($imm)", true: "uniform$imm"}[s.held[n]]
		return fmt.Sprintf([...]string{ir.Int: "%s", ir.Float: "uintBitsToFloat(%s)", ir.Bool: "(%s != 0)"}[n.Type], word)
	case s.divisors[n]:
		return "$0"
	case n.Op == ir.FDiv && s.divisors[n.Args[1]]:
		return "divideByRoot($0, $1)"
	case n.Op == ir.FEqual && n.Args[0] == n.Args[1]:
		return "isNumber($0)"
	case isShift && n.Args[1].Op == ir.Const:
		return map[ir.Op]string{ir.ShiftLeft: "$0 << $1", ir.ShiftRight: "$0 >> $1"}[n.Op]
	case (n.Op == ir.FMin || n.Op == ir.FMax) && n.Args[0].IsNumber() && n.Args[1].IsNumber():
		return map[ir.Op]string{ir.FMin: "min($0, $1)", ir.FMax: "max($0, $1)"}[n.Op]
	case n.Op == ir.Store && n.Args[1].Is(1):
		return "RESULT($slot)[index] = $0;"
	case n.Op == ir.Fail && s.Kernel.Shape == contract.CoverShape:
		return "if ($1) fail(ORDER[other], $0);"
	case n.Op == ir.Other && slices.Contains(s.record, s.Kernel.Buffer(n.Ref)):
		return fmt.Sprintf("record[%d]", slices.Index(s.record, s.Kernel.Buffer(n.Ref)))
	case n.Op.UsesBuffer() && s.access[s.Kernel.Buffer(n.Ref)] != contract.ReadOnly:
		return writable.Replace(patterns[n.Op])
	}
	return ""
}

func rootDivisors(k *ir.Kernel) map[*ir.Node]bool {
	readers, divisors := map[*ir.Node]int{}, map[*ir.Node]bool{}
	nodes := ir.All(k.Roots(), nil)
	for _, n := range nodes {
		read := n.Args
		if n.Op == ir.Loop {
			read = slices.Concat(read, n.Body.Roots())
		}
		for _, arg := range read {
			readers[arg]++
		}
	}
	for _, n := range nodes {
		if n.Op == ir.FDiv && n.Args[1].Op == ir.Sqrt && readers[n.Args[1]] == 1 {
			divisors[n.Args[1]] = true
		}
	}
	return divisors
}

// withoutDistinct returns a kernel whose visits take for granted that the row is not their own, since
// the search leaves that one out. It also returns what that row's index is beyond their own, or nil.
func withoutDistinct(k *ir.Kernel) (_ *ir.Kernel, apart *ir.Node) {
	k = k.Rewritten(k.NewRewriter(k.Roots(), func(n *ir.Node) *ir.Node {
		if n.Op != ir.Distinct {
			return nil
		}
		apart = n.Args[0]
		return k.Bool(true)
	}))
	return k, apart
}

var writable = strings.NewReplacer("BUFFER", "RESULT")

var arguments = map[contract.Shape]any{contract.MapShape: dispatch.Map{}, contract.NearShape: dispatch.Near{}, contract.CoverShape: dispatch.Cover{}}

// Shader returns a kernel as a compute shader. The loops come from the library that it includes.
func Shader(k *ir.Kernel) string {
	k, apart := withoutDistinct(k.ForOneRow())
	s := newShader(k)
	hasLoops := slices.ContainsFunc(ir.Order(k.Roots(), nil), func(n *ir.Node) bool { return n.Op == ir.Loop })
	s.Line("#version 460\n#include \"common.glsl\"\n#include \"arithmetic.glsl\"")
	s.Line("%sconst uint BUFFERS = %d, VARS = %d;", Arguments(arguments[k.Shape]), len(k.Buffers), k.Vars)
	s.Line("const bool LOOPS = %t, THEIRS = %t;", hasLoops, k.OtherReach || k.Shape == contract.CoverShape)
	s.Line("#include \"%s.glsl\"", k.Shape)

	// An invocation stands for a row or a point, so all that depends on the visited row is per visit.
	roots, own := k.VisitRoots(), ir.WithMemory|ir.WithRow|ir.WithPointX|ir.WithPointY
	variation := ir.Vary(roots)
	begun := slices.DeleteFunc(ir.Frontier(roots, variation.Only(own)), variation.Only(0))
	perRun := slices.DeleteFunc(ir.Frontier(roots, variation.Only(own|ir.WithImage)), variation.Only(own))
	for _, n := range slices.Concat(begun, perRun) {
		s.Line("%s", s.Global(n))
	}
	first := s.hold(roots)
	if apart != nil {
		first = append(first, "itself = index + "+s.Value(apart)+";")
	}
	s.function("begin", begun, first...)
	if k.Shape != contract.MapShape {
		s.function("beginRun", perRun)
		s.Line("void visit() {")
		s.readRecord()
		s.Visit(policy, "if (!%s) return;")
		s.Line("visits++;\n}")
		s.function("settle", k.Settle)
	}
	s.function("end", k.End)
	return s.String()
}

// hold declares variables for the addresses of the columns that a visit reads, and for its first few
// shared words, and returns what sets them. Some drivers would otherwise load them again for each visit.
func (s *shader) hold(roots []*ir.Node) (statements []string) {
	const mostHeld = 12
	for _, n := range ir.All(roots, nil) {
		if slot := s.Kernel.Buffer(n.Ref); n.Op == ir.Other && !s.held[n] && !slices.Contains(s.record, slot) {
			s.held[n] = true
			kind := map[bool]string{false: "Words", true: "Input"}[s.access[slot] == contract.ReadOnly]
			s.Line("%s column%d;", kind, slot)
			statements = append(statements, fmt.Sprintf("column%d = %s(COLUMN_ADDRESS(%[1]d));", slot, kind))
		} else if n.Op == ir.Shared && !s.held[n] && len(s.held) < mostHeld {
			s.held[n] = true
			s.Line("uint uniform%d;", n.Imm)
			statements = append(statements, fmt.Sprintf("uniform%d = UNIFORM(%[1]d);", n.Imm))
		}
	}
	return statements
}

func (s *shader) readRecord() {
	if len(s.record) == 0 {
		return
	}
	words := slices.Repeat([]string{"0"}, dispatch.RecordWords)
	for i, slot := range s.record {
		words[i] = fmt.Sprintf("RESULT(%d)[other]", slot)
	}
	s.Line("uvec4 record = IS_WIDE ? uvec4(%s) : records.at[other];", strings.Join(words, ", "))
}

func (s *shader) function(name string, roots []*ir.Node, first ...string) {
	s.Line("void %s() {%s", name, strings.Join(first, " "))
	s.Stage(policy, roots)
	s.Line("}")
}

// Function returns a GLSL function, which has an out parameter for each result.
func Function(name string, params, results []*ir.Node) string {
	s := newShader(&ir.Kernel{})
	var list []string
	for i, param := range params {
		list = append(list, fmt.Sprintf("const %s given%d", typeNames[param.Type], i))
	}
	for i, result := range results {
		list = append(list, fmt.Sprintf("out %s result%d", typeNames[result.Type], i))
	}
	s.Line("void %s(%s) {", name, strings.Join(list, ", "))
	s.Stage(policy, results)
	for i, result := range results {
		s.Line("result%d = %s;", i, s.Value(result))
	}
	s.Line("}")
	return s.String()
}
