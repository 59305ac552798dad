// Package emit writes a kernel's code for Vulkan: GLSL, which glslang compiles to SPIR-V.
package emit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/weald-sim/weald/kernels/contract"
	"github.com/weald-sim/weald/kernels/ir"
)

var syntax = ir.Syntax{
	ir.Index: "index", ir.OtherIndex: "other", ir.Visits: "visits", ir.Var: "vars[$imm]",
	ir.End: "0x7fffffffu", ir.Top: "0x7fffffffu", // invocations past the end have already returned
	ir.ShiftX: "uint(shift.x)", ir.ShiftY: "uint(shift.y)", ir.PointX: "uint(point.x)", ir.PointY: "uint(point.y)",
	ir.Uniform: "UNIFORM($slot)", ir.Load: "BUFFER($slot)[index]", ir.Other: "BUFFER($slot)[other]",
	ir.Gather: "BUFFER($slot)[$0]", ir.Lookup: "BUFFER($slot)[$0 + 16 * $imm]",
	ir.Precedes: "$1 && precedes(Input(ADDRESS(BINDINGS + 2 * $low)), Input(ADDRESS(BINDINGS + 2 * $high)), $0 - 1)",

	ir.FAdd: "add($0, $1)", ir.FSub: "subtract($0, $1)", ir.FMul: "multiply($0, $1)", ir.FDiv: "divide($0, $1)",
	ir.FMin: "pick($0 < $1, $0, $1)", ir.FMax: "pick($0 > $1, $0, $1)",
	ir.Sqrt: "root($0)", ir.Floor: "floor($0)", ir.Canonical: "canonical($0)",
	ir.FLess: "$0 < $1", ir.FLessEq: "$0 <= $1", ir.FEqual: "$0 == $1",

	ir.Add: "$0 + $1", ir.Sub: "$0 - $1", ir.Mul: "$0 * $1", ir.And: "$0 & $1", ir.Or: "$0 | $1", ir.Xor: "$0 ^ $1",
	ir.ShiftLeft: "pick($1 < 32, $0 << ($1 & 31), 0u)", ir.ShiftRight: "pick($1 < 32, $0 >> ($1 & 31), 0u)",
	ir.ShiftSigned: "uint(int($0) >> min($1, 31))", ir.Rotate: "$0 << $imm | $0 >> 32 - $imm",
	ir.Min: "uint(min(int($0), int($1)))", ir.Max: "uint(max(int($0), int($1)))",
	ir.MinUnsigned: "min($0, $1)", ir.MaxUnsigned: "max($0, $1)",
	ir.Less: "int($0) < int($1)", ir.LessUnsigned: "$0 < $1", ir.Equal: "$0 == $1",

	ir.ToFloat: "float(int($0))", ir.Truncate: "uint(int($0))", ir.Bits: "floatBitsToUint($0)", ir.FromBits: "uintBitsToFloat($0)",
	ir.Both: "$0 && $1", ir.Either: "$0 || $1", ir.Unless: "$0 && !$1", ir.Not: "!$0", ir.Select: "pick($0, $1, $2)",
}

var typeNames = [...]string{ir.Int: "uint", ir.Float: "float", ir.Bool: "bool"}

type shader struct {
	strings.Builder
	*ir.Kernel
	// begun and perRun are the nodes that outlive a visit.
	begun, perRun []*ir.Node
	outer         map[*ir.Node]bool
}

// Shader returns a kernel as a compute shader. The loops come from the library that it includes.
func Shader(k *ir.Kernel) string {
	s := &shader{Kernel: k, outer: map[*ir.Node]bool{}}
	s.hoist()
	s.line("#version 460\n#include \"common.glsl\"\n#include \"arithmetic.glsl\"")
	s.line("const uint BUFFERS = %d, VARS = %d;\n#include \"%s.glsl\"\n", len(k.Buffers), k.Vars, k.Shape)
	for _, n := range slices.Concat(s.begun, s.perRun) {
		s.line("%s %s;", typeNames[n.Type], n)
	}
	s.function("void begin()", s.begun, func() {})
	if k.Shape != contract.MapShape {
		s.function("void beginRun()", s.perRun, func() {})
		s.visit()
		s.function("void settle()", s.needs(ir.Values(k.Settle)), func() { s.assign(k.Settle) })
	}
	s.function("void end()", s.needs(k.EndRoots()), s.store)
	return s.String() + "// Fingerprint with the library: " + Fingerprint([]byte(s.String())) + "\n"
}

// hoist finds what a search's visits share. An invocation stands for a row or a
// point, and all that depends on the visited row is per visit, unlike on the CPU.
func (s *shader) hoist() {
	const begun, perRun, perVisit = 0, 1, 2
	levels := map[*ir.Node]int{}
	leaves := map[ir.Op]int{ir.ShiftX: perRun, ir.ShiftY: perRun, ir.Other: perVisit, ir.OtherIndex: perVisit, ir.Var: perVisit}
	for _, n := range ir.Order(s.VisitRoots(), nil) {
		level := leaves[n.Op]
		for _, arg := range n.Args {
			level = max(level, levels[arg])
		}
		switch levels[n] = level; {
		case n.Op == ir.Const:
		case level == begun:
			s.begun, s.outer[n] = append(s.begun, n), true
		case level == perRun:
			s.perRun, s.outer[n] = append(s.perRun, n), true
		}
	}
}

func (s *shader) line(format string, args ...any) { fmt.Fprintf(s, format+"\n", args...) }

func (s *shader) needs(roots []*ir.Node) []*ir.Node {
	return ir.Order(roots, func(n *ir.Node) bool { return s.outer[n] })
}

func (s *shader) function(signature string, nodes []*ir.Node, finish func()) {
	s.line("\n%s {", signature)
	// Constants are local to each function, so that the compiler folds them.
	for _, n := range ir.Order(nodes, func(n *ir.Node) bool { return s.outer[n] && !slices.Contains(nodes, n) }) {
		s.define(n)
	}
	finish()
	s.line("}")
}

func (s *shader) define(n *ir.Node) {
	declaration := typeNames[n.Type] + " "
	switch {
	case s.outer[n]:
		declaration = ""
	case n.Op == ir.Const && n.Type != ir.Float:
		declaration = "const " + declaration
	}
	s.line("    %s%s = %s;", declaration, n, s.expression(n))
}

func (s *shader) expression(n *ir.Node) string {
	switch {
	case n.Op == ir.Const:
		return [...]string{
			ir.Int: fmt.Sprintf("%du", n.Imm), ir.Float: fmt.Sprintf("uintBitsToFloat(%#xu)", n.Imm), ir.Bool: fmt.Sprint(n.Imm == 1),
		}[n.Type]
	case n.Op == ir.FEqual && n.Args[0] == n.Args[1]:
		return fmt.Sprintf("isNumber(%s)", n.Args[0])
	}
	return syntax.Spell(s.Kernel, n)
}

func (s *shader) visit() {
	all := s.needs(s.VisitRoots())
	guarded := slices.Index(all, s.Guard) + 1
	s.function("bool visit()", all[:guarded], func() {
		s.line("    if (!%s) return false;", s.Guard)
		for _, n := range all[guarded:] {
			s.define(n)
		}
		s.assign(s.Visit)
		if len(s.Tallies) > 0 {
			s.line("    tally(%s, %s);", s.Tallies[0], s.Tallies[1])
		}
		if s.Shape == contract.CoverShape && s.Fault != nil {
			s.line("    if (%s != 0) fail(ORDER[other], %[1]s);", s.Fault)
		}
		s.line("    return true;")
	})
}

func (s *shader) assign(assigns []ir.Assign) {
	for _, assign := range assigns {
		s.line("    vars[%d] = %s;", assign.Var, assign.Value)
	}
}

func (s *shader) store() {
	for _, store := range s.Stores {
		s.line("    RESULT(%d)[index] = %s;", s.Buffer(store.To), store.Value)
	}
	if s.Shape != contract.CoverShape && s.Fault != nil {
		s.line("    fail(index, %s);", s.Fault)
	}
}
