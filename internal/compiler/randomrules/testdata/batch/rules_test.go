package batch

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/engine/enginetest"
	"github.com/weald-sim/weald/kernels"
	"github.com/weald-sim/weald/kernels/contract"
)

type table = contract.Table[Case]

// program is a random function, what it means, and the one kind of pass that runs it.
type program struct {
	rule, meaning func(a, b Words, p *Params, list []Words) Words
	gather        func(s *Sums, r, a, b Words)
	reach         []string
	torus         bool

	each       func(table, *Params, []Words) engine.Pass
	near, best func(table, table, *Params, []Words) engine.Pass
	cover      func(table, *Params, []Words, contract.Lattice) engine.Pass
	total      func(table, *Sums, *Params, []Words) engine.Pass
}

// Rows stand on so many spots to the metre. No two are half the world apart.
const side, spots = 5, 5

func (p program) world(t *testing.T, hardware engine.Hardware) *engine.World {
	return enginetest.NewWorld(t, engine.Config{Width: side, Height: side, Torus: p.torus, Hardware: hardware})
}

// trial is a program with its arguments, and what it must give.
type trial struct {
	program
	t     *testing.T
	space kernels.Space
	p     Params
	list  []Words
	// others is nil where a Near's rows meet each other.
	rows, others, want []Case
	totals             Sums
	// failing lists the rows that raise a fault.
	failing []int
}

const rounds = 4

// trials returns a trial for each round in which no row fails, and perhaps a last in which some do.
func (p program) trials(t *testing.T) (trials []trial) {
	world := p.world(t, engine.Hardware{Backend: engine.CPU})
	var failure []trial
	for round := range rounds {
		tr := p.newTrial(t, world, round)
		if tr.want, tr.totals, tr.failing = tr.expect(); tr.failing != nil {
			failure, tr.rows = []trial{tr}, slices.Clone(tr.rows)
			for _, row := range slices.Backward(tr.failing) {
				tr.rows = slices.Delete(tr.rows, row, row+1)
			}
			tr.want, tr.totals, tr.failing = tr.expect()
		}
		trials = append(trials, tr)
	}
	return append(trials, failure...)
}

func (p program) newTrial(t *testing.T, world *engine.World, round int) trial {
	rng, mild := rand.New(rand.NewPCG(1, uint64(round))), round%2 == 0
	tr := trial{program: p, t: t, space: world.Space(), p: drawParams(rng, mild), list: make([]Words, [rounds]int{16, 5, 17, 20}[round])}
	tr.p.B = [2]bool{round < 2, round%3 == 0}
	for i := range tr.list {
		tr.list[i] = draw(rng, mild)
	}
	switch {
	case p.each != nil || p.total != nil:
		tr.rows = drawCases(rng, 550+round, round >= 2)
	case p.cover == nil && round == rounds-1: // more candidates than are visited between two settlings
		tr.rows, tr.others = drawCases(rng, 7, false), drawCases(rng, 600, true)
	default:
		tr.rows = drawCases(rng, 37+round, round >= 2)
	}
	for _, cases := range [][]Case{tr.rows, tr.others} {
		for i := 0; i < len(cases) && p.cover == nil; i++ {
			cases[i].Row = world.At(float64(rng.IntN(side*spots))/spots, float64(rng.IntN(side*spots))/spots)
		}
	}
	return tr
}

// run returns the rows as they were added, and the table and totals that the pass leaves.
func (tr trial) run(t *testing.T, world *engine.World) (added []Case, cases *engine.Table[Case], totals Sums, err error) {
	cases = engine.NewTable[Case](world)
	others := cases
	if tr.others != nil {
		others = engine.NewTable[Case](world)
	}
	lattice, err := world.NewLattice(engine.LatticeConfig{Spacing: 1})
	must(t, errors.Join(err, cases.Add(tr.rows...), others.Add(tr.others...)))
	added, err = cases.Rows()
	must(t, err)

	var pass engine.Pass
	switch p, list := disguised(tr.p, tr.list); {
	case tr.each != nil:
		pass = tr.each(cases, p, list)
	case tr.near != nil:
		pass = tr.near(cases, others, p, list)
	case tr.best != nil:
		pass = tr.best(cases, others, p, list)
	case tr.total != nil:
		pass = tr.total(cases, &totals, p, list)
	default:
		pass = tr.cover(cases, p, list, lattice)
	}
	err = world.Run(t.Context(), pass)
	return added, cases, totals, err
}

func must(t *testing.T, err error) {
	if t.Helper(); err != nil {
		t.Fatal(err)
	}
}

func (tr trial) check(t *testing.T, world *engine.World) {
	added, cases, totals, err := tr.run(t, world)
	if errors.Is(err, engine.ErrCPUOnly) {
		t.Skip(err)
	}
	if tr.failing != nil {
		if failure, ok := errors.AsType[*engine.RuleError](err); !ok || failure.ID != added[tr.failing[0]].ID {
			t.Fatalf("got %v, want a failure of %+v", err, added[tr.failing[0]])
		}
		return
	}
	must(t, err)
	got, err := cases.Rows()
	if err != nil || len(got) != len(tr.want) {
		t.Fatal(len(got), "rows:", err)
	}
	if totals != tr.totals {
		t.Fatalf("with a list of %d, the totals are\n%+v, want\n%+v", len(tr.list), totals, tr.totals)
	}
	for i, want := range tr.want {
		want.ID = added[i].ID
		if slices.ContainsFunc(got[i].Result.F[:], func(x float32) bool { return math.Float32bits(x) == 1<<31 }) {
			t.Fatalf("row %d has a -0", i)
		}
		if got[i] != want {
			t.Fatalf("with parameters %v and a list of %d:\n got %+v\nwant %+v", tr.p.Words, len(tr.list), got[i], want)
		}
	}
}

func TestRandomRules(t *testing.T) {
	trials := make([][]trial, len(programs))
	for i, program := range programs {
		trials[i] = program.trials(t)
	}
	if comparedWithGo < 100*len(programs) {
		t.Errorf("only %d calls kept within Go's own meaning", comparedWithGo)
	}
	checkAll := func(t *testing.T, hardware engine.Hardware) {
		for i, program := range programs {
			t.Run(fmt.Sprint("rule", i), func(t *testing.T) {
				world := program.world(t, hardware)
				for _, tr := range trials[i] {
					tr.check(t, world)
				}
			})
		}
	}
	enginetest.OnEachDevice(t, checkAll)
	enginetest.OnRanks(t, 3, checkAll)
}
