package schedule

import (
	"slices"
	"testing"

	"github.com/weald-sim/weald/internal/compiler/ir"
	"github.com/weald-sim/weald/internal/compiler/ir/irtest"
	"github.com/weald-sim/weald/kernels/contract"
)

// player runs a block for a few lanes, as a vector unit would. The values of a branch that it skips are random.
type player struct {
	*testing.T
	*irtest.Graph
	// memory has each lane's words, which its stores overwrite.
	memory []map[contract.Binding]uint32
	// left has what each loop left in each lane's variables.
	left    map[*ir.Node][][]uint32
	skipped int
}

func (p *player) read(lane irtest.Values, nodes ...*ir.Node) (words []uint32) {
	for _, n := range nodes {
		if _, known := lane[n]; !known && n.Op != ir.Const {
			p.Fatalf("%s is read before its step", new(ir.Printer).Line(n))
		}
		words = append(words, lane.Of(n))
	}
	return words
}

func (p *player) play(block Block, lanes []irtest.Values) {
	for _, step := range block {
		switch {
		case step.Node == nil:
			p.branch(step, lanes)
		case step.Node.Op == ir.Loop:
			p.loop(step, lanes)
		default:
			for i, lane := range lanes {
				lane[step.Node] = p.do(step.Node, i, [3]uint32(append(p.read(lane, step.Node.Args...), 0, 0, 0)))
			}
		}
	}
}

func (p *player) do(n *ir.Node, lane int, args [3]uint32) uint32 {
	switch n.Op {
	case ir.Load, ir.Uniform:
		return p.memory[lane][n.Ref]
	case ir.After:
		if p.left[n.Args[0]] == nil {
			return p.poison(n)
		}
		return p.left[n.Args[0]][lane][n.Imm]
	case ir.Store:
		if args[1] == 1 {
			p.memory[lane][n.Ref] = args[0]
		}
		return 0
	}
	return irtest.Apply(n.Op, n.Imm, args)
}

func (p *player) poison(n *ir.Node) uint32 {
	if n.Type == ir.Bool {
		return p.Uint32N(2)
	}
	return p.Uint32()
}

func (p *player) branch(step Step, lanes []irtest.Values) {
	if slices.ContainsFunc(lanes, func(lane irtest.Values) bool { return (p.read(lane, step.If.Node)[0] == 1) == step.If.Is }) {
		p.play(step.Body, lanes)
		return
	}
	p.skipped++
	for _, n := range step.Body.Nodes() {
		delete(p.left, n)
		for _, lane := range lanes {
			lane[n] = p.poison(n)
		}
	}
}

// loop stops after the most turns that a drawn loop takes, since one that starts from poison may take any number.
func (p *player) loop(step Step, lanes []irtest.Values) {
	n, going, variables := step.Node, make([]uint32, len(lanes)), make([][]uint32, len(lanes))
	for i, lane := range lanes {
		lane[n], going[i], variables[i] = 0, p.read(lane, n.Args...)[0], p.read(lane, n.Starts()...)
	}
	for turns := 0; turns < 4 && slices.Contains(going, 1); turns++ {
		turn := make([]irtest.Values, len(lanes))
		for i := range turn {
			turn[i] = irtest.Values{}
			for _, outer := range n.Args {
				turn[i][outer] = lanes[i].Of(outer)
			}
			for v, carried := range n.Body.Vars {
				turn[i][carried] = variables[i][v]
			}
		}
		p.play(step.Body, turn)
		for i, lane := range turn {
			if going[i] == 1 {
				going[i], variables[i] = p.read(lane, n.Body.Again)[0], p.read(lane, n.Body.Next...)
			}
		}
	}
	p.left[n] = variables
}

// drawStores overwrites some of the columns that the graph reads, one of them only under a uniform condition.
func drawStores(g *irtest.Graph) (stores []*ir.Node) {
	g.Grow(20 + g.IntN(60))
	for word := range 3 {
		value, when := g.Any(ir.Type(word)), g.Bool(true)
		if word == 0 {
			when = g.As(ir.Bool, g.Read(ir.Uniform, contract.Binding{From: contract.FromParams, Word: int(ir.Bool)}))
		}
		stores = append(stores, g.Store(contract.Binding{From: contract.FromColumn, Word: 3 + word}, g.Word(value), g.Any(ir.Bool), when))
	}
	return stores
}

func checkPlan(t *testing.T, seed uint64) (skipped int) {
	g := irtest.NewGraph(seed)
	stores := drawStores(g)
	blocks := []Block{Policy{Varying: 1 + g.IntN(12), Uniform: 1 + g.IntN(3), Likely: g.Any(ir.Bool), Interleave: seed%2 == 0}.Plan(stores, nil)}
	if seed%3 == 0 {
		blocks = blocks[0].Stages(12)
	}
	for range 4 {
		rows := g.Rows(1 + g.IntN(3))
		p, lanes := &player{T: t, Graph: g, left: map[*ir.Node][][]uint32{}}, []irtest.Values{}
		for i, row := range rows {
			p.memory, lanes = append(p.memory, map[contract.Binding]uint32{}), append(lanes, irtest.Values{})
			for leaf, word := range row {
				p.memory[i][leaf.Ref] = word
			}
		}
		p.play(slices.Concat(blocks...), lanes)
		for i, row := range rows {
			for _, store := range stores {
				want := row.Of(g.Read(ir.Load, store.Ref))
				if row.Of(store.Args[1])&row.Of(store.Args[2]) == 1 {
					want = row.Of(store.Args[0])
				}
				if got := p.memory[i][store.Ref]; got != want {
					t.Fatalf("seed %d: lane %d has %#x in word %d, want %#x", seed, i, got, store.Ref.Word, want)
				}
			}
		}
		skipped += p.skipped
	}
	return skipped
}

func TestWhatIsSkippedNeverMatters(t *testing.T) {
	const graphs = 2000
	skipped := 0
	for seed := range uint64(graphs) {
		skipped += checkPlan(t, seed)
	}
	if skipped < 4*graphs {
		t.Errorf("only %d branches were skipped", skipped)
	}
}

func TestOnlyCostlyWorkGetsABranch(t *testing.T) {
	b := ir.NewBuilder()
	x := b.Do(ir.ToFloat, b.Leaf(ir.Index))
	isLarge, root := b.Do(ir.FLess, b.Float(9), x), b.Do(ir.Sqrt, x)
	for _, c := range []struct {
		policy   Policy
		branches bool
	}{
		{Policy{Varying: root.Cost()}, true}, {Policy{Varying: root.Cost() + 1}, false}, {Policy{Varying: 1, Likely: isLarge}, false},
	} {
		block := c.policy.Plan([]*ir.Node{b.Do(ir.Select, isLarge, root, x)}, nil)
		if got := slices.ContainsFunc(block, func(s Step) bool { return s.If == Condition{isLarge, true} && s.Body[0].Node == root }); got != c.branches {
			t.Errorf("with %+v, the root has a branch: %t", c.policy, got)
		}
	}
}
