package randomrules

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/engine/enginetest"
	"github.com/weald-sim/weald/kernels"
	"github.com/weald-sim/weald/kernels/contract"
)

type table = contract.Table[Case]

// program is a random function, what it means, and the one kind of pass that runs it.
type program struct {
	rule, meaning func(a, b Words, p *Words, list []Words) Words

	each  func(table, *Words, []Words) engine.Pass
	near  func(table, table, *Words, []Words) engine.Pass
	cover func(table, *Words, []Words, contract.Lattice) engine.Pass
}

var (
	awkwardFloats = []float32{
		0, 0, 1, 0.5, 1.5, 2.5, 1 - 0x1p-24, 1 + 0x1p-23, 0x1p-126, 0x1.000002p-126, 0x1.fffffep-126, 0x1p-63, 0x1.fffffep-64, 1e-20, 1e-30,
		0x1p23, 0x1p24, 0x1.fffffep30, 0x1p31, 0x1p32, 1e20, math.MaxFloat32, 88.7, 87.3,
	}
	awkwardWholes = []uint32{0, 0, 1, 2, 31, 32, 33, 1<<24 + 1, 1<<31 - 1, 1 << 31, 1<<31 + 129, 1<<32 - 129, 1<<32 - 1}
)

// draw gives mild words, on which Go's meaning mostly holds, or awkward ones.
func draw(rng *rand.Rand, mild bool) (w Words) {
	whole := func() uint32 {
		if mild {
			return rng.Uint32N(40)
		}
		return [...]uint32{awkwardWholes[rng.IntN(len(awkwardWholes))], rng.Uint32(), rng.Uint32() >> rng.IntN(32), -rng.Uint32N(9)}[rng.IntN(4)]
	}
	for i := range w.F {
		if w.F[i] = 10 * rng.Float32(); !mild {
			anyNormal := math.Float32frombits(1<<23 + rng.Uint32N(254<<23))
			w.F[i] = flush([...]float32{w.F[i], anyNormal, awkwardFloats[rng.IntN(len(awkwardFloats))]}[min(rng.IntN(4), 2)] * float32(1-2*rng.IntN(2)))
		}
	}
	for i := range w.I {
		w.I[i], w.U[i], w.B[i%2] = int32(whole()), whole(), rng.IntN(2) == 0
	}
	return w
}

// trial is a program with its arguments, and the rows that it must give.
type trial struct {
	program
	p    Words
	list []Words
	// rows become want, and failing are those that raise a fault.
	rows, want, failing []Case
}

const side, soundRows = 6, 19

func newTrial(t *testing.T, program program, round int) *trial {
	rng := rand.New(rand.NewPCG(1, uint64(round)))
	tr := &trial{program: program, p: draw(rng, round%2 == 0), list: make([]Words, [...]int{16, 5, 17, 50}[round])}
	for i := range tr.list {
		tr.list[i] = draw(rng, round%2 == 0)
	}
	count := 37
	if tr.each != nil {
		count = 1500
	}
	for i := range count {
		c := Case{Row: kernels.Row{ID: kernels.NewID(uint64(len(tr.rows) + 1))}, A: draw(rng, i%3 == 0), B: draw(rng, i%3 == 0)}
		if fails(func() { tr.call(t, c.A, c.B) }) {
			tr.failing = append(tr.failing, c)
		} else {
			tr.rows = append(tr.rows, c)
		}
	}
	tr.want = append(tr.want, tr.rows...)
	switch {
	case tr.each != nil:
		for i, c := range tr.rows {
			tr.want[i].Result = tr.call(t, c.A, c.B).tamed()
		}
	case tr.near != nil:
		tr.expectNear(t)
	default:
		tr.expectCover(t)
	}
	return tr
}

// call returns the program's meaning, and checks that plain Go agrees wherever it should.
func (tr *trial) call(t *testing.T, a, b Words) Words {
	beyondGo = false
	want := tr.meaning(a, b, &tr.p, tr.list)
	if !beyondGo {
		comparedWithGo++
		if got := tr.rule(a, b, &tr.p, tr.list); got.tamed() != want.tamed() {
			t.Fatalf("for %v and %v, plain Go gives\n%v, but the meaning is\n%v", a, b, got, want)
		}
	}
	return want
}

var comparedWithGo int

func (tr *trial) expectNear(t *testing.T) {
	for i, c := range tr.rows {
		result := Words{F: [4]float32{-math.MaxFloat32, math.MaxFloat32}}
		for j, other := range tr.rows {
			if i != j {
				result.gather(tr.call(t, c.A, other.B))
			}
		}
		tr.want[i].Result = result
	}
}

func (tr *trial) expectCover(t *testing.T) {
	for point := range side * side {
		holder, highest := -1, float32(0)
		for i, c := range tr.rows {
			d := kernels.Offset{X: float32(point%side) + 0.5, Y: float32(point/side) + 0.5}
			if bid, ok := tr.call(t, c.A, c.B.at(d)).bid(); ok && (holder < 0 || bid > highest) {
				holder, highest = i, bid
			}
		}
		if holder >= 0 {
			tr.want[holder].Taken++
		}
	}
}

func (tr *trial) run(t *testing.T, world *engine.World, rows []Case) (*engine.Table[Case], error) {
	cases := engine.NewTable[Case](world)
	lattice, err := world.NewLattice(engine.LatticeConfig{Spacing: 1})
	if err := errors.Join(err, cases.Add(rows...)); err != nil {
		t.Fatal(err)
	}
	switch {
	case tr.each != nil:
		return cases, world.Run(t.Context(), tr.each(cases, &tr.p, tr.list))
	case tr.near != nil:
		return cases, world.Run(t.Context(), tr.near(cases, cases, &tr.p, tr.list))
	}
	return cases, world.Run(t.Context(), tr.cover(cases, &tr.p, tr.list, lattice))
}

func (tr *trial) check(t *testing.T, world *engine.World) {
	cases, err := tr.run(t, world, tr.rows)
	if err != nil {
		t.Fatal(err)
	}
	got, err := cases.Rows()
	if err != nil || len(got) != len(tr.want) {
		t.Fatal(len(got), "rows:", err)
	}
	for i, want := range tr.want {
		want.ID = got[i].ID
		for word, x := range got[i].Result.F {
			if x == 0 && math.Signbit(float64(x)) {
				t.Fatalf("word %d of row %d is -0", word, i)
			}
		}
		if got[i] != want {
			t.Fatalf("with parameters %v and a list of %d:\n got %+v\nwant %+v", tr.p, len(tr.list), got[i], want)
		}
	}
}

// checkFailure runs rows that pass and then rows that fail, of which the first must be blamed.
func (tr *trial) checkFailure(t *testing.T, world *engine.World) {
	rows := append(append([]Case{}, tr.rows[:min(soundRows, len(tr.rows))]...), tr.failing...)
	_, err := tr.run(t, world, rows)
	if failure, ok := errors.AsType[*engine.RuleError](err); !ok || failure.ID != rows[len(rows)-len(tr.failing)].ID {
		t.Fatalf("got %v, want a failure of %+v", err, rows[len(rows)-len(tr.failing)])
	}
}

func TestRandomRulesKeepTheirMeaningOnEveryTarget(t *testing.T) {
	trials := make([][4]*trial, len(programs))
	for i, program := range programs {
		for round := range trials[i] {
			trials[i][round] = newTrial(t, program, round)
		}
	}
	if comparedWithGo < 1000*len(programs) {
		t.Errorf("only %d calls kept within Go's own meaning", comparedWithGo)
	}
	enginetest.OnEachDevice(t, func(t *testing.T, hardware engine.Hardware) {
		for i, rounds := range trials {
			t.Run(fmt.Sprint("rule", i), func(t *testing.T) {
				world := enginetest.NewWorld(t, engine.Config{Width: side, Height: side, Hardware: hardware})
				for _, tr := range rounds {
					tr.check(t, world)
				}
				if tr := rounds[1]; len(tr.failing) > 0 {
					tr.checkFailure(t, world)
				}
			})
		}
	})
}
