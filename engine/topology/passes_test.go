package topology_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/engine/enginetest"
	. "github.com/weald-sim/weald/engine/topology"
	. "github.com/weald-sim/weald/engine/topology/internal/gridrules"
	"github.com/weald-sim/weald/kernels"
)

// plot is a world with a board laid over it, and two tables of plants.
type plot struct {
	*testing.T
	world         *engine.World
	board         Board
	tiling        kernels.Tiling
	first, second *engine.Table[Plant]
}

// tileOf finds a position's tile in 64 bits, without the Tiling.
func (p plot) tileOf(at kernels.Pos) Tile {
	size, columns := p.world.Space().Size(), int64(p.board.Columns)
	row := min(int64(at.Y)*int64(p.board.Rows)/int64(size.Y), int64(p.board.Rows)-1)
	var shift int64
	if p.board.Neighbourhood == Hexagonal {
		shift = []int64{1, -1}[row%2] * int64(size.X)
	}
	column := (4*(int64(at.X)*columns+int64(size.X))+shift)/(4*int64(size.X)) - 1
	if p.board.Wrapped {
		column = (column + columns) % columns
	}
	return Tile{Column: int32(max(0, min(column, columns-1))), Row: int32(row)}
}

// sow puts most plants within a step of a border, where they are furthest from their neighbours.
func (p plot) sow(table *engine.Table[Plant], count int, rng *rand.Rand) {
	size := p.world.Space().Size()
	coordinate := func(size, parts int32) int32 {
		if rng.IntN(3) == 0 {
			return rng.Int32N(size)
		}
		// Only the outermost parts of a large board are used, so that plants meet.
		border := (int64(parts) + 1 + rng.Int64N(41) - 20) % int64(parts+1)
		at := int32(max(border, -border)*int64(size)/int64(parts)) + rng.Int32N(3) - 1
		if p.board.Wrapped {
			return (at + size) % size
		}
		return max(0, min(at, size))
	}
	plants := make([]Plant, count)
	for i := range plants {
		plants[i].Pos = kernels.Pos{X: coordinate(size.X, 4*p.board.Columns), Y: coordinate(size.Y, p.board.Rows)}
		plants[i].Reach = []float32{0, 0, 0, 0, 0, 0, -1, 0.5, 1, 4}[rng.IntN(10)]
	}
	if err := table.Add(plants...); err != nil {
		p.Fatal(err)
	}
}

func (p plot) run(pass engine.Pass) []Plant {
	if err := p.world.Step(p.Context(), pass); err != nil {
		p.Fatal(err)
	}
	return must(p.first.Rows())
}

// check compares a pass with a test of all pairs.
func (p plot) check(pass engine.Pass, table *engine.Table[Plant], reach func(self, other float32) float32) {
	p.Helper()
	got, others := p.run(pass), must(table.Rows())
	for i := range others {
		others[i].Tile = p.tileOf(others[i].Pos)
	}
	for _, self := range got {
		var want Outcome
		tile := p.tileOf(self.Pos)
		for _, other := range others {
			if steps := p.board.Steps(tile, other.Tile); other.ID != self.ID && float32(steps) <= reach(self.Reach, other.Reach) {
				if east := p.world.Space().Between(self.Pos, other.Pos).X; want.Count == 0 || east > want.East {
					want.East = east
				}
				want.Count, want.IDs, want.Steps = want.Count+1, want.IDs+int32(other.ID.Low), want.Steps+steps
			}
		}
		if self.Outcome != want {
			p.Fatalf("%s on %v, reach %g: the plant at %v finds %+v, not %+v", pass.Rule.Name, p.board, pass.Reach(), self.Pos, self.Outcome, want)
		}
	}
}

func TestNearPassesOnGridsFindWhatAllPairsDoes(t *testing.T) {
	enginetest.OnEachDevice(t, exerciseBoards)
	enginetest.OnRanks(t, 3, exerciseBoards)
}

func exerciseBoards(t *testing.T, hardware engine.Hardware) {
	rng := rand.New(rand.NewPCG(5, 6))
	for _, shape := range []engine.Config{{Width: 1000, Height: 731.1}, {Width: 1000, Height: 731.1, Torus: true}, {Width: 2.0000001, Height: 17, Torus: true}} {
		shape.Hardware = hardware
		p := plot{T: t, world: enginetest.NewWorld(t, shape)}
		p.first, p.second = engine.NewTable[Plant](p.world), engine.NewTable[Plant](p.world)
		for _, p.board = range boards([2]int32{1 << 18, 1 << 18}, [2]int32{37, 24}, [2]int32{5, 42}, [2]int32{2, 2}) {
			if p.board.Wrapped == shape.Torus {
				p.exercise(rng)
			}
		}
	}
}

func (p plot) exercise(rng *rand.Rand) {
	p.tiling = must(kernels.NewTiling(p.world.Space(), p.board.Neighbourhood, p.board.Columns, p.board.Rows))
	succeed(p.first.Clear())
	succeed(p.second.Clear())
	p.sow(p.first, 200, rng)
	p.sow(p.second, 50, rng)
	// A table that is sorted for a reach in metres must not pass for one sorted for as many steps.
	_, spare := p.tiling.Stride()
	p.run(WithinMetresPass(p.first, p.first, spare))
	for _, steps := range []float32{0, 1, 2.5, 1e30} {
		p.check(WithinPass(p.first, p.first, p.tiling, steps), p.first, func(_, _ float32) float32 { return steps })
	}
	for _, others := range []*engine.Table[Plant]{p.first, p.second} {
		p.check(TouchingPass(p.first, others, &Params{Gap: 0.5, Grid: p.tiling}), others, func(self, other float32) float32 {
			return max(self, 0) + max(other, 0) + 0.5
		})
	}
	before := must(p.first.Rows())
	for i, plant := range p.run(SettlePass(p.first, p.tiling)) {
		if want := p.tileOf(before[i].Pos); plant.Tile != want || p.tileOf(plant.Pos) != want {
			p.Fatalf("on %v, the plant at %v in %v is put in %v, and moved to %v", p.board, before[i].Pos, want, plant.Tile, plant.Pos)
		}
	}
}

func TestAFullBoardGivesEachPlantTheNeighboursOfItsGrid(t *testing.T) {
	enginetest.OnEachDevice(t, func(t *testing.T, hardware engine.Hardware) {
		p := plot{T: t, world: enginetest.NewWorld(t, engine.Config{Width: 61, Height: 40, Torus: true, Hardware: hardware})}
		p.first = engine.NewTable[Plant](p.world)
		for neighbourhood, around := range map[Neighbourhood]int{Moore: 24, VonNeumann: 12, Hexagonal: 18} {
			tiling := must(kernels.NewTiling(p.world.Space(), neighbourhood, 61, 46))
			grid, plants := must(NewGrid(tiling.Board())), make([]Plant, 61*46)
			for i := range int32(len(plants)) {
				plants[i].Pos = tiling.Centre(Tile{Column: i % 61, Row: i / 61})
			}
			succeed(p.first.Clear())
			succeed(p.first.Add(plants...))
			plants = p.run(WithinPass(p.first, p.first, tiling, 2))
			for _, plant := range plants {
				succeed(grid.Add(int(plant.ID.Low), tiling.At(plant.Pos)))
			}
			for _, plant := range plants {
				near, ids := Neighbours(nil, grid, int(plant.ID.Low), 2), 0
				for _, n := range near {
					ids += n.ID
				}
				if len(near) != around || int(plant.Count) != around || int(plant.IDs) != ids {
					t.Fatalf("%v: the pass finds %+v, and the grid %v", neighbourhood, plant.Outcome, near)
				}
			}
		}
	})
}

func TestTilingsThatDoNotFitAreRefused(t *testing.T) {
	world := enginetest.NewWorld(t, engine.Config{Width: 1000, Height: 0.001, Torus: true})
	plants := engine.NewTable[Plant](world)
	tile := func(neighbourhood Neighbourhood, columns, rows int32) error {
		_, err := kernels.NewTiling(world.Space(), neighbourhood, columns, rows)
		return err
	}
	foreign := must(kernels.NewTiling(kernels.NewSpace(1000, 0.001, false), Moore, 3, 3))
	for cause, err := range map[string]error{
		"even number of rows":     tile(Hexagonal, 4, 3),
		"at most 262144 by 125":   tile(Moore, 4, 126),
		"-4 by 3":                 tile(Moore, -4, 3),
		"not made for this world": world.Step(t.Context(), WithinPass(plants, plants, foreign, 1)),
		"use kernels.NewTiling":   world.Step(t.Context(), TouchingPass(plants, plants, &Params{})),
		"it is nil":               world.Step(t.Context(), TouchingPass(plants, plants, nil)),
	} {
		if !strings.Contains(fmt.Sprint(err), cause) {
			t.Errorf("no %q in %v", cause, err)
		}
	}
}

// A full board, one step on each grid beside the circle that holds a square's eight neighbours.
func BenchmarkNearOnAGrid(b *testing.B) {
	const side = 1000
	world := enginetest.NewWorld(b, engine.Config{Width: side, Height: side, Torus: true})
	plants, rows := engine.NewTable[Plant](world), make([]Plant, side*side)
	time := func(name string, pass engine.Pass) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				succeed(world.Step(b.Context(), pass))
			}
		})
	}
	for _, neighbourhood := range neighbourhoods {
		tiling := must(kernels.NewTiling(world.Space(), neighbourhood, side, side))
		for i := range int32(len(rows)) {
			rows[i].Pos = tiling.Centre(Tile{Column: i % side, Row: i / side})
		}
		succeed(plants.Clear())
		succeed(plants.Add(rows...))
		if neighbourhood == Moore {
			time("circle", WithinMetresPass(plants, plants, 1.5))
		}
		time(neighbourhood.String(), AdjacentPass(plants, plants, tiling))
	}
}
