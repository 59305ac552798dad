package modeller

import (
	"math"
	"slices"
	"testing"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/engine/enginetest"
	"github.com/weald-sim/weald/kernels"
)

func TestDiffusionKeepsItsMass(t *testing.T) {
	enginetest.OnEachDevice(t, func(t *testing.T, hardware engine.Hardware) {
		for torus, want := range map[bool][]float32{true: {500, 125, 125, 125, 0, 0, 125, 0, 0}, false: {750, 125, 0, 125, 0, 0, 0, 0, 0}} {
			p := newPlot(t, engine.Config{Hardware: hardware, Torus: torus})
			field := must(p.NewField(engine.Raster{Columns: 3, Rows: 3}))
			p.must(field.Set([]float32{0: 1000, 8: 0}))
			p.step(diffusePass(field, field))
			p.same(must(field.Cells()), want)
		}
	})
}

// likeGo checks that a pass does to each row what a call of its rule does.
func likeGo[T any](p plot, table *engine.Table[T], pass engine.Pass, rule func(*T)) {
	p.Helper()
	rows := must(table.Rows())
	p.step(pass)
	for i, got := range must(table.Rows()) {
		rule(&rows[i])
		p.same(got, rows[i])
	}
}

func TestPlacesBeyondTheEdgesAreAsInPlainGo(t *testing.T) {
	enginetest.OnEachDevice(t, func(t *testing.T, hardware engine.Hardware) {
		for _, torus := range []bool{false, true} {
			p := newPlot(t, engine.Config{Hardware: hardware, Torus: torus})
			field := kernels.Field{Grid: must(p.Grid(p.soil.Raster())), Cells: []float32{1, 2, 4}}
			tiling := must(kernels.NewTiling(p.Space(), kernels.Hexagonal, 5, 4))
			p.must(p.soil.Set(field.Cells))
			for i := int32(-60); i <= 60; i++ {
				p.must(p.trees.Add(Plant{Kind: i * i * i / 50, Uptake: float32(i % 7 * 40)}))
			}
			likeGo(p, p.trees, probePass(p.trees, p.soil, tiling), func(tree *Plant) { probe(tree, field, p.Space(), tiling) })
		}
	})
}

func TestALinkKeepsOrReplacesCellsOnlyWhenTold(t *testing.T) {
	onEachDevice(t, func(p plot) {
		p.must(p.trees.Add(Plant{Uptake: 1}))
		p.must(p.soil.Set([]float32{100, 100, 100}))
		for _, p := range []plot{p.resumed(), p} {
			p.fails(p.try(drinkPass(p.trees, p.soil)), "the host put in soil.Value", "//weald:keep soil.Value", "//weald:replace soil.Value")
			p.step(drainPass(p.trees, p.soil))
			p.same(must(p.soil.Cells()), []float32{99, 100, 100})

			p = p.resumed()
			p.fails(p.try(drinkPass(p.trees, p.soil)), "rule modeller.drain put")
			p.step(drainPass(p.trees, p.soil), drainPass(p.trees, p.soil))
			p.same(must(p.soil.Cells()), []float32{97, 100, 100})
			p.step(tallyPass(p.trees, p.soil))
			p.same(must(p.soil.Cells()), []float32{1, 0, 0})
		}
	})
}

func TestALinkIsRefusedJustWhereItWouldWipe(t *testing.T) {
	type passes = []engine.Pass
	cases := []struct {
		name, wiped string
		prepare     func(plot) passes
	}{
		{"its own results", "", func(p plot) passes { return passes{feedPass(p.leaves, p.trees), drinkPass(p.trees, p.soil)} }},
		{"rows added with zeros", "", func(p plot) passes { p.must(p.trees.Add(Plant{Uptake: 1})); return nil }},
		{"a field set to zero", "", func(p plot) passes {
			p.step(rainPass(p.soil))
			p.must(p.soil.Set(make([]float32, 3)))
			return nil
		}},
		{"zeros that rules have put", "", func(p plot) passes { return passes{rainPass(p.soil), dryPass(p.soil), spendPass(p.trees)} }},
		{"children with zeros", "", func(p plot) passes { return passes{sowPass(p.trees, p.trees, false)} }},
		{"a branch that is switched off", "", func(p plot) passes { return passes{burnPass(p.leaves, true), burnPass(p.trees, false)} }},
		{"a table that was cleared", "", func(p plot) passes {
			p.step(burnPass(p.trees, true))
			p.must(p.trees.Clear())
			return nil
		}},
		{"Add", "the host", func(p plot) passes { p.must(p.trees.Add(Plant{Store: 1})); return nil }},
		{"AddKeyed", "the host", func(p plot) passes { p.must(p.trees.AddKeyed(kernels.NewID(1), 2, Plant{Store: 1})); return nil }},
		{"an Each of cells", "modeller.rain", func(p plot) passes { return passes{rainPass(p.soil)} }},
		{"an Each", "modeller.burn", func(p plot) passes { return passes{burnPass(p.trees, true)} }},
		{"a Near", "modeller.trace", func(p plot) passes { return passes{tracePass(p.trees, p.leaves)} }},
		{"a Spawn", "modeller.sow", func(p plot) passes { return passes{sowPass(p.leaves, p.trees, true)} }},
		{"another Link", "modeller.hoard", func(p plot) passes { return passes{hoardPass(p.leaves, p.trees)} }},
		{"a Cover", "modeller.bask", func(p plot) passes {
			return passes{baskPass(p.trees, must(p.NewLattice(engine.LatticeConfig{Spacing: 1})))}
		}},
	}
	for _, c := range cases {
		for _, when := range []string{"in the same step", "a step later", "after a checkpoint"} {
			t.Run(c.name+" "+when, func(t *testing.T) {
				p := newPlot(t, engine.Config{})
				p.must(p.trees.Add(Plant{Uptake: 1}))
				p.must(p.leaves.Add(Plant{Uptake: 1, Owner: kernels.NewID(1)}))
				p.step(feedPass(p.leaves, p.trees), drinkPass(p.trees, p.soil))
				before := c.prepare(p)
				if when != "in the same step" {
					p.step(before...)
					before = nil
				}
				if when == "after a checkpoint" {
					p = p.resumed()
				}
				digest := must(p.Digest())
				err := p.try(append(before, feedPass(p.leaves, p.trees), drinkPass(p.trees, p.soil))...)
				if c.wiped == "" {
					p.must(err)
					return
				}
				p.fails(err, "would wipe", c.wiped+" put in")
				p.same(must(p.Digest()), digest)
			})
		}
	}

	p := newPlot(t, engine.Config{})
	p.must(p.trees.Add(Plant{Top: 1}))
	p.fails(p.try(outgrowPass(p.leaves, p.trees)), "//weald:keep tree.Top")
	p.fails(p.try(drinkPass(p.trees, p.soil), drinkPass(p.leaves, p.soil)), "for another table", "//weald:keep soil.Value")
}

func TestKeptResultsBuildOnTheOldValue(t *testing.T) {
	onEachDevice(t, func(p plot) {
		// Store has digits both finer than the quantum and beyond the largest term. The last tree has no leaves.
		trees := []Plant{
			{Row: p.At(10, 10), Store: 3e7, Top: 9, Low: 9, N: -5}, {Row: p.At(20, 10), Store: 0.5, Top: -9, Low: -9, N: math.MaxInt32 - 100},
			{Row: p.At(30, 10), Store: 1e-12, Top: -3, Low: 3, N: 7},
		}
		p.must(p.trees.Add(trees...))
		for i, uptake := range []float32{4, -2, 6, -8} {
			p.must(p.leaves.Add(Plant{Row: p.At(float64(10+i%2*10), 10.5), Owner: kernels.NewID(uint64(1 + i%2)), Uptake: uptake, Kind: int32(i)}))
		}
		want := must(p.trees.Rows())
		for step := range 4 {
			p = p.resumed()
			p.step([]engine.Pass{hoardPass(p.leaves, p.trees), hoardNearPass(p.trees, p.leaves)}[step%2])
			for i, leaf := range must(p.leaves.Rows()) {
				gather(&want[i%2], leaf)
			}
			p.same(must(p.trees.Rows()), want)
		}

		p.step(meetPass(p.trees, p.leaves))
		want[0].N, want[1].N = want[0].N+2, want[1].N+1
		want[0].Top, want[1].Top, want[2].Top = 6, -2, 0
		p.same(must(p.trees.Rows()), want)

		p.must(p.leaves.Add(Plant{Row: p.At(20, 10), Owner: kernels.NewID(2), Kind: 100}))
		other := p.resumed()
		p.fails(p.try(hoardPass(p.leaves, p.trees)), "id 2: the sum N overflows")
		p.fails(other.try(hoardNearPass(other.trees, other.leaves)), "id 2: the sum N overflows")
	})
}

func TestAQuantumKeepsSmallTerms(t *testing.T) {
	onEachDevice(t, func(p plot) {
		p.must(p.trees.Add(Plant{}))
		p.must(p.leaves.Add(slices.Repeat([]Plant{{Uptake: 2e-8}}, 1000)...))
		p.step(tallyPass(p.leaves, p.soil), tracePass(p.trees, p.leaves))
		for _, sum := range []float32{must(p.soil.Cells())[0], must(p.trees.Rows())[0].Store} {
			if math.Abs(float64(sum)-2e-5) > 1000*0x1p-41 {
				p.Errorf("a thousand terms of 2e-8 sum to %g", sum)
			}
		}
		p.must(p.leaves.Add(Plant{Uptake: 100}))
		p.fails(p.try(tallyPass(p.leaves, p.soil)), "beyond ±16", "//weald:quantum -24")
	})
}

func TestACoverThatOnlyReadsItsCells(t *testing.T) {
	onEachDevice(t, func(p plot) {
		p.must(p.soil.Set([]float32{1, 2, 4}))
		p.must(p.trees.Add(Plant{Row: p.At(70, 50)}))
		p.step(tastePass(p.trees, p.soil))
		p.same(must(p.trees.Rows())[0].Store, float32(6))
	})
}
