package engine_test

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"
	"testing"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/engine/enginetest"
	. "github.com/weald-sim/weald/engine/internal/testrules"
	"github.com/weald-sim/weald/kernels"
)

func refused(t *testing.T, err error, cause string) {
	if t.Helper(); err == nil || !strings.Contains(err.Error(), cause) {
		t.Errorf("got %v, want an error with %q", err, cause)
	}
}

func second[T any](_ T, err error) error { return err }

// queue has plants 1 to 3001 a metre apart, from east to west, so that sorting reverses
// them. They pass every rule of faults.go, until spoil changes plants 1501, 1502 and 2900.
func queue(t *testing.T, hardware engine.Hardware, spoil func(*Plant)) *stage {
	st := scene{Config: closed(3002, 2, 0, 0)}.stage(t, hardware)
	plants := make([]Plant, 3001)
	for i := range plants {
		plants[i] = Plant{Row: st.At(3001.5-float64(i), 0.5), Reach: 1, Size: 0.3, Kind: 1, Owner: kernels.NewID(uint64(1 + i/2*2))}
		if id := i + 1; id == 1501 || id == 1502 || id == 2900 {
			spoil(&plants[i])
		}
	}
	st.must(st.first.Add(plants...))
	return st
}

func zeros(p *Plant) { p.Reach, p.Kind = 0, 0 }
func huge(p *Plant)  { p.Most = math.MaxInt32/2 + 1 }

func fail(fault Fault) func(*stage) engine.Pass {
	return func(st *stage) engine.Pass { return FailPass(st.first, fault, []int32{5}) }
}

func failNear(st *stage) engine.Pass  { return FailNearPass(st.first, st.first) }
func failTotal(st *stage) engine.Pass { return FailTotalPass(st.first, make([]Summary, 3)) }

func failBid(st *stage) engine.Pass {
	return FailBidPass(st.first, must(st.NewLattice(engine.LatticeConfig{Spacing: 1})))
}

func failChild(drop bool) func(*stage) engine.Pass {
	return func(st *stage) engine.Pass { return FailChildPass(st.first, engine.NewTable[Seed](st.World), drop) }
}

func TestRuleErrorNamesTheRuleAndTheLowestID(t *testing.T) {
	const anyID = math.MaxUint64
	cases := []struct {
		rule, reason string
		id           uint64
		spoil        func(*Plant)
		pass         func(*stage) engine.Pass
	}{
		{"Fail", "Sum became NaN", 1501, zeros, fail(NotANumber)},
		{"Fail", "East became NaN or infinite", 1501, zeros, fail(Infinite)},
		{"Fail", "divided by zero", 1501, zeros, fail(ZeroDivisor)},
		{"Fail", "index of few", 1501, zeros, fail(ArrayIndex)},
		{"Fail", "index of list", 1501, zeros, fail(SliceIndex)},
		{"Fail", "outside the world", 1501, zeros, fail(Outside)},
		{"FailNear", "a term of Outcome.Sum is NaN", 1500, func(p *Plant) { p.Reach = 0 }, failNear},
		{"FailNear", "beyond ±1.05e+06", 1500, func(p *Plant) { p.Reach = 0x1p-20 }, failNear},
		{"FailNear", "divided by zero", 1500, zeros, failNear},
		{"FailNear", "Count overflows", 1500, func(p *Plant) { huge(p); p.Pos.X = 1502_00000 }, failNear},
		{"FailScore", "a score is NaN", 1500, zeros, func(st *stage) engine.Pass { return FailScorePass(st.first, st.first) }},
		{"FailBid", "bid is NaN", 1501, zeros, failBid},
		{"FailBid", "too wide", 1501, func(p *Plant) { p.Size = 1e9 }, failBid},
		{"Share", "exponent is negative", 1, zeros, func(st *stage) engine.Pass {
			return SharePass(st.first, &Dome{Exponent: -1}, must(st.NewLattice(engine.LatticeConfig{Spacing: 1})))
		}},
		{"FailChild", "Size became NaN", anyID, zeros, failChild(false)},
		{"Scatter", "number of children is negative", 1501, func(p *Plant) { p.Kind = -1 }, func(st *stage) engine.Pass {
			return ScatterPass(st.first, engine.NewTable[Seed](st.World), 1)
		}},
		{"Feed", "Kinds overflows", 1501, func(p *Plant) { p.Kind = math.MaxInt32 }, func(st *stage) engine.Pass { return FeedPass(st.first, st.first) }},
		{"FailTotal", "a term of Sum is NaN", 1501, zeros, failTotal},
		{"FailTotal", "key is outside", 1501, func(p *Plant) { p.Count = 3 }, failTotal},
		{"FailTotal", "key is outside", 1501, func(p *Plant) { p.Count = -1 }, failTotal},
		{"FailTotal", "Count overflows", 2, func(p *Plant) { huge(p); p.Count = 2 }, failTotal},
		{"FailCell", "Value became NaN", 4, zeros, func(st *stage) engine.Pass {
			return FailCellPass(st.field(raster{engine.Raster{Columns: 3, Rows: 2}, []float32{1, 1, 1, 1, 0, 0}}))
		}},
	}
	var childID kernels.ID
	enginetest.OnEachDevice(t, func(t *testing.T, hardware engine.Hardware) {
		for _, c := range cases {
			t.Run(c.rule+" "+c.reason, func(t *testing.T) {
				st := queue(t, hardware, c.spoil)
				st.step(st.first)
				err := st.Step(t.Context(), SortPass(st.first, st.first), c.pass(st), DriftPass(st.first, 1))
				failure, ok := errors.AsType[*engine.RuleError](err)
				if !ok {
					t.Fatalf("got %v, want a RuleError", err)
				}
				want := kernels.NewID(c.id)
				if c.id == anyID {
					childID = cmp.Or(childID, failure.ID)
					want = childID
				}
				same(t, "failure", fmt.Sprint(failure.Rule, failure.Step, failure.ID), fmt.Sprint("testrules."+c.rule, 1, want))
				refused(t, err, c.reason)
			})
		}
	})
}

func TestMaskedAndEndedRowsRaiseNothing(t *testing.T) {
	enginetest.OnEachDevice(t, func(t *testing.T, hardware engine.Hardware) {
		st := queue(t, hardware, zeros)
		same(t, "rows", len(st.step(st.first, fail(NoFault)(st), fail(Guarded)(st), failChild(true)(st))), 3001)
		same(t, "rows", len(st.step(st.first, fail(Ended)(st))), 2998)
		// The rows that would fail now lie past the table's end, in idle lanes.
		same(t, "rows", len(st.step(st.first, fail(NotANumber)(st), fail(ZeroDivisor)(st), failNear(st), failBid(st), failTotal(st))), 2998)

		// These are candidates, but out of reach; and their discs cover no point.
		st = queue(t, hardware, func(p *Plant) { zeros(p); p.Pos.Y = 1_99000 })
		st.must(st.second.Add(Plant{Row: st.At(1501.5, 0.5)}))
		st.step(st.first, FailNearPass(st.second, st.first), FailScorePass(st.second, st.first), failBid(st))
	})
}

func TestAFailedWorldRefusesAllUse(t *testing.T) {
	enginetest.OnEachDevice(t, func(t *testing.T, hardware engine.Hardware) {
		st, totals := queue(t, hardware, zeros), []Summary{{Count: -1}}
		field := st.field(raster{engine.Raster{Columns: 1, Rows: 1}, []float32{1}})
		must(st.ZeroField())
		failure := st.Step(t.Context(), SummarisePass(st.first, totals, 1), fail(Infinite)(st), fail(ZeroDivisor)(st))
		refused(t, failure, "rule testrules.Fail failed in step 0, for Plant with id 1501: Outcome.East")
		same(t, "totals", totals[0], Summary{Count: -1})
		uses := func() []error {
			return []error{
				st.Step(t.Context()), st.Run(t.Context()), st.first.Add(Plant{}), st.first.AddBlank(1), st.first.Clear(), field.Set([]float32{1}),
				second(st.Digest()), second(st.second.Rows()), second(field.Cells()), second(st.NewField(engine.Raster{Columns: 1, Rows: 1})),
				second(st.NewLattice(engine.LatticeConfig{Spacing: 1})), second(st.ZeroField()), second(st.Grid(engine.Raster{Columns: 1, Rows: 1})),
				second(st.Divisions()), st.first.Remove(), st.first.Columns().Err(), st.Check(), st.Save(t.Context(), io.Discard, nil),
			}
		}
		for _, err := range uses() {
			same(t, "error", err, failure)
		}
		same(t, "steps", st.Steps(), 0)
		st.Close()
		for _, err := range uses() {
			same(t, "error", err, engine.ErrClosed)
		}
	})
}

func TestTooManyRowsIsErrNoRoom(t *testing.T) {
	enginetest.OnEachDevice(t, func(t *testing.T, hardware engine.Hardware) {
		hardware.MemoryLimit = 100 << 20
		st := queue(t, hardware, zeros)
		before := must(st.Digest())
		for _, err := range []error{
			st.first.AddBlank(2e6), st.first.AddBlank(1 << 30), st.first.AddBlank(math.MaxInt),
			second(st.NewField(engine.Raster{Columns: 10_000, Rows: 10_000})),
		} {
			if !errors.Is(err, engine.ErrNoRoom) || strings.Contains(err.Error(), " -") || strings.Contains(err.Error(), " 0 B") {
				t.Errorf("got %v, want ErrNoRoom with a size", err)
			}
		}
		same(t, "digest after refusals", must(st.Digest()), before)

		// The second makes just over 2³² children.
		for _, factor := range []int32{10_000, 1<<32/2998 + 1} {
			st = queue(t, hardware, zeros)
			if err := st.Step(t.Context(), ScatterPass(st.first, engine.NewTable[Seed](st.World), factor)); !errors.Is(err, engine.ErrNoRoom) {
				t.Errorf("%d children each: got %v, want ErrNoRoom", factor, err)
			}
		}
	})
}

func TestADiscWithMorePointsThanAnInt32CountsFails(t *testing.T) {
	st := scene{Config: closed(1e5, 1e5, 0, 0)}.stage(t, engine.Hardware{Backend: engine.CPU})
	st.must(st.first.Add(Plant{Row: st.At(5e4, 5e4), Reach: 1, Size: 3e4}))
	refused(t, st.Step(t.Context(), failBid(st)), "too wide")
}
