package irtest

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/weald-sim/weald/internal/compiler/ir"
	"github.com/weald-sim/weald/kernels/contract"
)

// Graph is one that is being drawn.
type Graph struct {
	*ir.Builder
	*rand.Rand
	// Made, if it is set, is told of each operation that was asked for, and of the node that the builder gave.
	Made func(op ir.Op, args []*ir.Node, n *ir.Node)

	leaves map[*ir.Node]ir.Type
	order  []*ir.Node
	pools  [ir.None][]*ir.Node
	depth  int
}

var (
	floats = []float64{0, 0, 1, 1, -1, 2, 0.5, 3, -7.25, 0x1p-126, -0x1.000002p-126, 0x1p-100, 0x1p-64, 0x1p127, -3e38, math.Inf(1), math.Inf(-1), math.NaN()}
	wholes = []uint32{0, 0, 1, 2, 3, 7, 25, 31, 32, 33, 1<<31 - 1, 1 << 31, 1<<32 - 1}

	types = map[byte]ir.Type{'i': ir.Int, 'f': ir.Float, 'b': ir.Bool}
	// operations are listed by the types of their arguments.
	operations = []struct {
		args string
		ops  []ir.Op
	}{
		{"ff", []ir.Op{ir.FAdd, ir.FSub, ir.FMul, ir.FDiv, ir.FMin, ir.FMax}}, {"ff", []ir.Op{ir.FAdd, ir.FMul, ir.FLess, ir.FLessEq, ir.FEqual}},
		{"f", []ir.Op{ir.Sqrt, ir.Floor, ir.Canonical}}, {"i", []ir.Op{ir.ToFloat}},
		{"ii", []ir.Op{ir.Add, ir.Sub, ir.Mul, ir.And, ir.Or, ir.Xor, ir.ShiftLeft, ir.ShiftRight, ir.ShiftSigned}},
		{"ii", []ir.Op{ir.Min, ir.Max, ir.MinUnsigned, ir.MaxUnsigned, ir.Less, ir.LessUnsigned, ir.Equal}},
		{"bb", []ir.Op{ir.Both, ir.Either, ir.Unless}}, {"bb", []ir.Op{ir.Both, ir.Unless}}, {"b", []ir.Op{ir.Not}},
		{"bii", []ir.Op{ir.Select}}, {"bff", []ir.Op{ir.Select}}, {"bbb", []ir.Op{ir.Select}},
	}
)

func one[T any](g *Graph, options []T) T { return options[g.IntN(len(options))] }

// NewGraph starts with a few columns and uniforms of each type.
func NewGraph(seed uint64) *Graph {
	g := &Graph{Builder: ir.NewBuilder(), Rand: rand.New(rand.NewPCG(seed, 0)), leaves: map[*ir.Node]ir.Type{}}
	for word := range 9 {
		leaf, typ := g.Read(ir.Load, contract.Binding{From: contract.FromColumn, Word: word}), ir.Type(word%3)
		if word < 3 {
			leaf = g.Read(ir.Uniform, contract.Binding{From: contract.FromParams, Word: word})
		}
		g.leaves[leaf], g.order = typ, append(g.order, leaf)
		g.add(g.As(typ, leaf))
	}
	return g
}

func (g *Graph) word(typ ir.Type) uint32 {
	return [...]uint32{ir.Int: one(g, wholes), ir.Float: math.Float32bits(float32(one(g, floats))), ir.Bool: g.Uint32N(2)}[typ]
}

// Rows returns the leaves of some rows, which share their uniforms. Their columns are finite.
func (g *Graph) Rows(count int) (rows []Values) {
	for row := range count {
		rows = append(rows, Values{})
		for _, leaf := range g.order {
			word := g.word(g.leaves[leaf])
			for leaf.Op == ir.Load && g.leaves[leaf] == ir.Float && word>>23&0xff == 0xff {
				word = g.word(ir.Float)
			}
			if rows[row][leaf] = word; leaf.IsUniform {
				rows[row][leaf] = rows[0][leaf]
			}
		}
	}
	return rows
}

func (g *Graph) add(n *ir.Node) {
	if n.Op != ir.Const {
		g.pools[n.Type] = append(g.pools[n.Type], n)
	}
}

// Any returns a constant or a node that was drawn, most often a late one.
func (g *Graph) Any(typ ir.Type) *ir.Node {
	pool := g.pools[typ]
	switch g.IntN(6) {
	case 0:
		return g.Const(typ, g.word(typ))
	case 1, 2:
		return one(g, pool)
	}
	return one(g, pool[max(len(pool)-3, 0):])
}

// Grow draws more operations, some of them loops.
func (g *Graph) Grow(count int) {
	for range count {
		if g.depth < 2 && g.IntN(25) == 0 {
			g.loop()
			continue
		}
		kind := one(g, operations)
		op, args := one(g, kind.ops), []*ir.Node{}
		for _, letter := range []byte(kind.args) {
			args = append(args, g.Any(types[letter]))
		}
		if op == ir.FDiv { // the sign of zero would show
			args[1] = g.Do(ir.Canonical, args[1])
		}
		if args[0].Type == ir.Float && g.IntN(6) == 0 { // drop its sign, or turn it
			change := g.IntN(2)
			args[0] = g.As(ir.Float, g.Do([]ir.Op{ir.And, ir.Xor}[change], g.Word(args[0]), g.Builder.Int(math.MaxInt32+change)))
		}
		n := g.Do(op, args...)
		if g.add(n); g.Made != nil && g.depth == 0 {
			g.Made(op, args, n)
		}
	}
}

// loop draws one of at most four turns.
func (g *Graph) loop() {
	outer, enter, starts := g.pools, g.Any(ir.Bool), []*ir.Node{g.Do(ir.And, g.Any(ir.Int), g.Builder.Int(3))}
	for range 1 + g.IntN(3) {
		starts = append(starts, g.Any(ir.Type(g.IntN(3))))
	}
	g.depth++
	body := &ir.Body{Depth: g.depth}
	for typ := range g.pools {
		g.pools[typ] = slices.Clone(g.pools[typ])
	}
	for _, start := range starts {
		g.add(g.Carry(body, start.Type))
	}
	g.Grow(10)
	body.Next = []*ir.Node{g.Do(ir.Add, body.Vars[0], g.Builder.Int(1))}
	for _, start := range starts[1:] {
		body.Next = append(body.Next, g.Any(start.Type))
	}
	body.Again = g.Do(ir.Both, g.Do(ir.Less, body.Vars[0], g.Builder.Int(3)), g.Any(ir.Bool))
	g.pools, g.depth = outer, g.depth-1
	loop := g.Loop(body, enter, starts)
	for i := range starts {
		g.add(g.After(loop, i))
	}
}

// Same reports whether two words are the same value. The sign of zero and the kind of NaN do not count.
func Same(typ ir.Type, a, b uint32) bool {
	x, y := float64(math.Float32frombits(a)), float64(math.Float32frombits(b))
	return a == b || typ == ir.Float && (x == y || math.IsNaN(x) && math.IsNaN(y))
}
