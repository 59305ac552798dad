package ir_test

import (
	"strings"
	"testing"

	"github.com/weald-sim/weald/internal/compiler/ir"
	"github.com/weald-sim/weald/internal/compiler/ir/irtest"
	"github.com/weald-sim/weald/kernels/contract"
)

var column = contract.Binding{From: contract.FromColumn, Arg: 1, Word: 4}

// sample is a sound Near with a loop.
type sample struct {
	*ir.Kernel
	own, loop *ir.Node
	body      *ir.Body
}

func newSample() sample {
	k := &ir.Kernel{Builder: ir.NewBuilder(), Name: "sample", Shape: contract.NearShape, Vars: 9, Banks: []ir.Bank{{First: 1, Length: 8}}}
	own, body := k.Read(ir.Load, column), &ir.Body{Depth: 1}
	counter := k.Carry(body, ir.Int)
	body.Next, body.Again = []*ir.Node{k.Do(ir.Add, counter, own)}, k.Do(ir.Less, counter, k.Int(9))
	loop := k.Loop(body, k.Bool(true), []*ir.Node{k.Int(0)})
	k.Guard, k.Buffers = k.Leaf(ir.Distinct, k.Int(0)), []contract.Binding{column}
	k.Visit = []*ir.Node{k.Effect(ir.Set, 0, k.After(loop, 0)), k.Effect(ir.AddAt, 1, own, own, k.Int(8))}
	k.End = []*ir.Node{k.Store(column, k.Var(0), k.Leaf(ir.Live), k.Bool(true))}
	return sample{Kernel: k, own: own, loop: loop, body: body}
}

func (s sample) visit(effect *ir.Node) { s.Visit = append(s.Visit, effect) }
func (s sample) set(value *ir.Node)    { s.visit(s.Effect(ir.Set, 0, value)) }

func (s sample) raw(op ir.Op, typ ir.Type, imm uint32, args ...*ir.Node) *ir.Node {
	return s.Node(ir.Node{Op: op, Type: typ, Imm: imm, Args: args})
}

func TestVerifyRefusesEachKindOfFault(t *testing.T) {
	if err := ir.Verify(newSample().Kernel); err != nil {
		t.Fatal(err)
	}
	for i, c := range []struct {
		cause string
		spoil func(sample)
	}{
		{"has a guard", func(s sample) { s.Guard = nil }},
		{"has a guard", func(s sample) { s.Guard = s.own }},
		{"has a guard", func(s sample) { s.Shape = contract.MapShape }},
		{"no meaning there", func(s sample) { s.set(s.Leaf(ir.PointX)) }},
		{"no meaning there", func(s sample) { s.Settle = []*ir.Node{s.Effect(ir.Set, 0, s.own)} }},
		{"no meaning there", func(s sample) { s.End = s.Visit }},
		{"no meaning there", func(s sample) { s.Share = []*ir.Node{s.own} }},
		{"outside the loop", func(s sample) { s.set(s.body.Vars[0]) }},
		{"must take (ii) and give i", func(s sample) { s.set(s.raw(ir.Add, ir.Int, 0, s.own)) }},
		{"must take (i) and give f", func(s sample) { s.set(s.raw(ir.ToFloat, ir.Int, 0, s.own)) }},
		{"argument 0 is of the wrong type", func(s sample) { s.set(s.Float(1)) }},
		{"argument 2 is of the wrong type", func(s sample) { s.set(s.raw(ir.Select, ir.Int, 0, s.Guard, s.own, s.Float(1))) }},
		{"no such variable", func(s sample) { s.set(s.Var(9)) }},
		{"no such variable", func(s sample) { s.visit(s.Effect(ir.Set, 9, s.own)) }},
		{"no such bank", func(s sample) { s.visit(s.Effect(ir.MaxAt, 1, s.own, s.own, s.Int(7))) }},
		{"no such bank", func(s sample) { s.visit(s.Effect(ir.AddAt, 1, s.own, s.own, s.own)) }},
		{"no such shared word", func(s sample) { s.set(s.raw(ir.Shared, ir.Int, 0)) }},
		{"no such shared word", func(s sample) { s.Share = []*ir.Node{s.Float(1)}; s.set(s.raw(ir.Shared, ir.Int, 0)) }},
		{"the same for all rows", func(s sample) { s.End[0] = s.Store(column, s.own, s.Bool(true), s.Leaf(ir.Live)) }},
		{"no such variable of a loop", func(s sample) { s.set(s.raw(ir.After, ir.Int, 1, s.loop)) }},
		{"has no slot", func(s sample) { s.set(s.Read(ir.Other, contract.Binding{From: contract.FromColumn})) }},
		{"needs a condition", func(s sample) { s.body.Again = s.own }},
		{"needs a condition", func(s sample) { s.loop.Args[0] = s.own }},
		{"needs a condition", func(s sample) { s.body.Next = nil }},
		{"changes its type", func(s sample) { s.body.Next[0] = s.body.Again }},
		{"a loop that it is not in", func(s sample) { s.body.Next[0] = s.Carry(&ir.Body{Depth: 1}, ir.Int) }},
		{"not among its arguments", func(s sample) { s.body.Next[0] = s.Leaf(ir.Index) }},
	} {
		s := newSample()
		c.spoil(s)
		if err := ir.Verify(s.Kernel); err == nil || !strings.Contains(err.Error(), c.cause) || !strings.Contains(err.Error(), "sample") {
			t.Errorf("case %d gives %v, want %q", i, err, c.cause)
		}
	}
}

func TestVerifyAcceptsWhatTheBuilderMakes(t *testing.T) {
	for seed := range uint64(200) {
		g := irtest.NewGraph(seed)
		g.Grow(80)
		k := &ir.Kernel{Builder: g.Builder, Shape: contract.MapShape, End: []*ir.Node{g.Store(column, g.Word(g.Any(ir.Float)), g.Any(ir.Bool), g.Bool(true))}}
		if err := ir.Verify(k); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
	}
}
