package ir_test

import (
	"math"
	"testing"

	"github.com/weald-sim/weald/internal/compiler/ir"
	"github.com/weald-sim/weald/internal/compiler/ir/irtest"
)

const graphs = 2000

func TestSimplerNodesHaveTheSameValues(t *testing.T) {
	simplified := 0
	for seed := range uint64(graphs) {
		g := irtest.NewGraph(seed)
		rows := g.Rows(6)
		g.Made = func(op ir.Op, args []*ir.Node, n *ir.Node) {
			if n.Op != op {
				simplified++
			}
			for _, row := range rows {
				var words [3]uint32
				for i, arg := range args {
					words[i] = row.Of(arg)
				}
				if got, want := row.Of(n), irtest.Apply(op, 0, words); !irtest.Same(n.Type, got, want) || op == ir.Canonical && got == 1<<31 {
					t.Fatalf("seed %d: %s of %#x became %s, which gives %#x for %#x", seed, op, words, new(ir.Printer).Line(n), got, want)
				}
			}
		}
		g.Grow(50)
	}
	if simplified < 5*graphs {
		t.Errorf("only %d nodes were simplified", simplified)
	}
}

func TestFactsHold(t *testing.T) {
	for seed := range uint64(graphs) {
		g := irtest.NewGraph(seed)
		rows := g.Rows(6)
		g.Made = func(_ ir.Op, _ []*ir.Node, n *ir.Node) {
			low, high, isNumber, isCanonical := n.Claims()
			for _, row := range rows {
				x := float64(math.Float32frombits(row.Of(n)))
				if isNumber && math.IsNaN(x) || x < float64(low) || x > float64(high) || isCanonical && x == 0 && math.Signbit(x) {
					t.Fatalf("seed %d: %s is %g, against %v", seed, new(ir.Printer).Line(n), x, []any{low, high, isNumber, isCanonical})
				}
			}
		}
		g.Grow(50)
	}
}

func TestARewriteKeepsValues(t *testing.T) {
	for seed := range uint64(graphs / 4) {
		g := irtest.NewGraph(seed)
		g.Grow(50)
		roots, row := []*ir.Node{g.Any(ir.Int), g.Any(ir.Float), g.Any(ir.Bool)}, g.Rows(1)[0]
		withConstants := g.NewRewriter(roots, func(n *ir.Node) *ir.Node {
			if n.Op == ir.Uniform {
				return g.Const(ir.Int, row.Of(n))
			}
			return nil
		})
		for _, root := range roots {
			if got, want := row.Of(withConstants.Node(root)), row.Of(root); !irtest.Same(root.Type, got, want) {
				t.Fatalf("seed %d: got %#x, want %#x", seed, got, want)
			}
		}
	}
}

func TestOnlyShiftsThatMeetBecomeARotation(t *testing.T) {
	g := irtest.NewGraph(0)
	x := g.Leaf(ir.Index)
	for left := range 34 {
		for right := range 34 {
			n := g.Do(ir.Or, g.Do(ir.ShiftLeft, x, g.Builder.Int(left)), g.Do(ir.ShiftRight, x, g.Builder.Int(right)))
			word := uint32(0x9e3779b1)
			if got := (irtest.Values{x: word}).Of(n); got != word<<left|word>>right {
				t.Errorf("shifts of %d and %d give %#x", left, right, got)
			}
		}
	}
}
