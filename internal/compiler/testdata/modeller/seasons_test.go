package modeller

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/kernels"
)

func TestLoopsAreAsInPlainGo(t *testing.T) {
	year := Year{Base: 5}
	for day := range year.Temperature {
		year.Temperature[day] = float32(8 - 14*math.Cos(float64(day)/58))
	}
	onEachDevice(t, func(p plot) {
		for i := range int32(364) {
			p.must(p.trees.Add(Plant{Kind: 1 + i, Uptake: float32(i*i) / 30}))
			p.must(p.leaves.Add(Plant{Kind: i%50*5 - 4}))
		}
		for range 2 { // the pass reads its parameters afresh
			likeGo(p, p.trees, warmPass(p.trees, &year), func(tree *Plant) { warm(tree, &year) })
			year.Temperature[364]++
		}
		for _, days := range [][]float32{year.Temperature[:], year.Temperature[180:197], nil} {
			likeGo(p, p.trees, budPass(p.trees, days), func(tree *Plant) { bud(tree, days) })
		}
		likeGo(p, p.trees, halvePass(p.trees), halve)
		likeGo(p, p.leaves, nestPass(p.leaves), nest)
		likeGo(p, p.leaves, squarePass(p.leaves), square)
		likeGo(p, p.leaves, swapPass(p.leaves), swap)
	})
}

func TestAnEndlessLoopIsARuleError(t *testing.T) {
	onEachDevice(t, func(p plot) {
		p.must(p.trees.Add(Plant{Kind: 27}, Plant{Kind: 0, N: 5}, Plant{Kind: math.MaxInt32}))
		other := p.resumed()
		p.fails(p.try(halvePass(p.trees)), "id 2: its loops took over 60000 turns", "for n := p.Kind", "Kind = 0, N = 5")
		p.fails(other.try(nestPass(other.trees)), "id 3: its loops took over 60000 turns")
	})
}

func TestDistributionsGiveTheBitsOfPlainGo(t *testing.T) {
	onEachDevice(t, func(p plot) {
		rng, table := rand.New(rand.NewPCG(1, 1)), engine.NewTable[Draws](p.World)
		rows := make([]Draws, 5000)
		for i := range rows {
			rows[i] = Draws{
				Key: kernels.NewID(rng.Uint64()), Mean: float32(math.Pow(10, 13*rng.Float64()-3)),
				Trials: rng.Int32() >> rng.IntN(32), Chance: float32(math.Pow(rng.Float64(), float64(rng.IntN(9)))),
			}
		}
		rows[0].Mean, rows[1].Trials, rows[2].Chance = math.MaxFloat32, -1, 2
		p.must(table.Add(rows...))
		likeGo(p, table, drawPass(table), draw)
	})
}

func TestAColumnStaysBlankWhileItsBranchIsOff(t *testing.T) {
	onEachDevice(t, func(p plot) {
		const rows = 1000
		p.must(p.trees.AddBlank(rows))
		var sizes []int
		for _, fire := range []bool{false, true, false} {
			likeGo(p, p.trees, burnPass(p.trees, fire), func(tree *Plant) { burn(tree, fire) })
			sizes = append(sizes, p.checkpoint().Len()/(4*rows))
		}
		p.same(sizes, []int{4, 5, 5}) // half an ID, X, Y and Top; then Store too
	})
}

func TestIndexedResultsAreAsInPlainGo(t *testing.T) {
	onEachDevice(t, func(p plot) {
		// Masses are in eighths, so that their sums are exact in any order. No offset is within a rounding of the reach.
		rng, watchers := rand.New(rand.NewPCG(1, 2)), engine.NewTable[Watcher](p.World)
		plants := make([]Plant, 20_000)
		for i := range plants {
			plants[i] = Plant{
				Row: p.At(float64(rng.IntN(48))/4, float64(rng.IntN(48))/4), Kind: rng.Int32N(kinds - 1), N: rng.Int32N(3), Uptake: float32(rng.IntN(800)-300) / 8,
			}
		}
		p.must(p.trees.Add(plants...))
		for i := range 40 {
			p.must(watchers.Add(Watcher{Row: p.At(float64(i)/2+0.1, 5.1), Tally: Tally{Mass: [kinds]float32{kinds - 1: 7}}}))
		}
		likeGo(p, watchers, watchPass(watchers, p.trees), func(w *Watcher) {
			w.Tally = Tally{}
			for _, plant := range plants {
				if p.Space().Between(w.Pos, plant.Pos).Length() <= 3 {
					watch(w, plant)
				}
			}
		})

		got, want := []Tally{3: {Stems: [kinds]int32{1}}}, make([]Tally, 4)
		for _, plant := range plants {
			census(plant, &want[plant.N])
		}
		p.step(censusPass(p.trees, got))
		p.same(got, want)
	})
}

func TestAnIndexBeyondAnArrayOfResultsIsARuleError(t *testing.T) {
	for _, kind := range []int32{-1, kinds} {
		onEachDevice(t, func(p plot) {
			p.must(p.trees.Add(Plant{}, Plant{Kind: kind}))
			other, watchers := p.resumed(), engine.NewTable[Watcher](p.World)
			p.must(watchers.AddBlank(1))
			p.fails(p.try(watchPass(watchers, p.trees)), "Watcher with id 3", "t.Mass[kind] += mass")
			p.fails(other.try(censusPass(other.trees, make([]Tally, 1))), "Plant with id 2", "t.Mass[kind] += mass")
		})
	}
}
