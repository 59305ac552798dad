package ir_test

import (
	"strings"
	"testing"

	"github.com/weald-sim/weald/internal/compiler/ir"
	"github.com/weald-sim/weald/kernels/contract"
)

func TestPrinterNamesNodesAsItMeetsThem(t *testing.T) {
	s := newSample()
	scaled := s.Do(ir.FMul, s.Do(ir.ToFloat, s.Do(ir.Xor, s.own, s.Int(1<<20))), s.Float(0.25))
	store := s.Store(contract.Binding{From: contract.FromFresh, Word: 2}, s.Do(ir.Add, s.Word(scaled), s.Var(3)), s.raw(ir.Shared, ir.Bool, 5), s.Bool(true))
	printer := ir.Printer{Label: func(ref contract.Binding) string { return map[contract.Binding]string{column: "tree.Age"}[ref] }}
	var got strings.Builder
	for _, n := range ir.Order([]*ir.Node{store}, func(n *ir.Node) bool { return n.Op == ir.Const || n.Op == ir.Shared }) {
		got.WriteString("\n" + printer.Line(n))
	}
	const want = `
v1 = load tree.Age
v2 = xor v1 0x100000
v3 = to-float v2
v4 = fmul v3 0.25
v5 = bits v4
v6 = var #3
v7 = add v5 v6
store fresh[0.2] v7 s5 true`
	if got.String() != want {
		t.Errorf("got%s\nwant%s", &got, want)
	}
}

func TestEachOperationHasANameOfItsOwn(t *testing.T) {
	taken := map[string]bool{"": true}
	for op := range ir.Fail + 1 {
		if taken[op.String()] {
			t.Errorf("operation %d is called %q", op, op)
		}
		taken[op.String()] = true
	}
}
