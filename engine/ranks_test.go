package engine_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"testing"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/engine/enginetest"
	. "github.com/weald-sim/weald/engine/internal/testrules"
	"github.com/weald-sim/weald/engine/ranks"
	"github.com/weald-sim/weald/kernels"
)

// sameOnRanks checks that every rank of some teams gets what one process does, and returns that.
func sameOnRanks[R any](t *testing.T, hardware engine.Hardware, play func(engine.Hardware) R) R {
	hardware.Threads = 1
	want := play(hardware)
	for _, size := range []int{2, 3, 7} {
		onRanks(t, size, func(team *ranks.Team) {
			spread := hardware
			spread.Ranks = team
			if got := play(spread); !reflect.DeepEqual(got, want) {
				t.Errorf("rank %d of %d differs from one process at %s", team.Rank(), size, difference(reflect.ValueOf(got), reflect.ValueOf(want)))
			}
		})
		if hardware.Backend == engine.GPU {
			break
		}
	}
	return want
}

var meadow = scene{Config: torus(60, 90), plants: 900, others: 50, reach: 3}

func TestRanksReportTheErrorThatOneProcessDoes(t *testing.T) {
	for _, pass := range []func(*stage) engine.Pass{fail(ZeroDivisor), failNear, failBid, failTotal, failChild(false)} {
		text := sameOnRanks(t, engine.Hardware{}, func(hardware engine.Hardware) string {
			st := meadow.stage(t, hardware)
			st.must(st.first.Update([]kernels.ID{{Low: 500}, {Low: 90}, {Low: 701}}, func(_ int, p *Plant) error { zeros(p); return nil }))
			st.step(st.first, DriftPass(st.second, 0), SortPass(st.first, st.first))
			// Some ranks go on to the second pass, which fails for lower IDs.
			err := st.Step(t.Context(), pass(st), FailPass(st.first, SliceIndex, nil))
			same(t, "the next error", st.Step(t.Context()), err)
			failure, _ := errors.AsType[*engine.RuleError](err)
			same(t, "the error's text", fmt.Sprint(failure), err.Error())
			same(t, "rows", st.first.Len() > 0, true)
			return err.Error()
		})
		refused(t, errors.New(text), "failed in step 1")
	}
}

// A guest lacks the neighbour whose term makes its sum fit.
func TestAGuestsPartialSumRaisesNothing(t *testing.T) {
	enginetest.OnEachDevice(t, func(t *testing.T, hardware engine.Hardware) {
		sums := sameOnRanks(t, hardware, func(hardware engine.Hardware) (sums []int32) {
			st := scene{Config: closed(10, 10, 0, 0)}.stage(t, hardware)
			const large = 1<<30 + 1
			for _, p := range [][3]float64{{4.3, 4.9, large}, {5.7, 4.9, large}, {5, 5.2, 0}, {5, 6.1, -large}, {1, 5.2, 0}, {9, 4.9, 0}} {
				st.must(st.first.Add(Plant{Row: st.At(p[0], p[1]), Reach: 1, Kind: 1, Outcome: Outcome{Most: int32(p[2])}}))
			}
			for _, p := range st.step(st.first, failNear(st)) {
				sums = append(sums, p.Count)
			}
			return sums
		})
		same(t, "sums", fmt.Sprint(sums), fmt.Sprint([]int32{0, 0, 1<<30 + 1, 0, 0, 0}))
	})
}

func TestAContextCancelledOnOneRankStopsAll(t *testing.T) {
	onRanks(t, 3, func(team *ranks.Team) {
		st := meadow.stage(t, engine.Hardware{Threads: 1, Ranks: team})
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		if team.Rank() == 1 {
			cancel()
		}
		same(t, "is cancelled", errors.Is(st.Step(ctx, IdlePass(st.first)), context.Canceled), true)
		st.must(st.Step(t.Context(), IdlePass(st.first)))
	})
}

func TestTheHostChangesASpreadWorld(t *testing.T) {
	type outcome struct {
		Added, Rows, Born, Died []Plant
		Cells, Lines            []float32
		Refusal, Digest         string
		Count                   int
	}
	got := sameOnRanks(t, engine.Hardware{}, func(hardware engine.Hardware) (got outcome) {
		st := meadow.stage(t, hardware)
		field := st.field(st.rasters()[0])
		st.must(st.first.Watch())
		st.step(st.first, DriftPass(st.first, 1), SplitPass(st.first, st.first), NearGroundPass(st.first, st.first, field))
		rows := must(st.first.Rows())
		st.must(st.first.Update([]kernels.ID{rows[7].ID, rows[300].ID}, func(i int, p *Plant) error {
			p.Pos.Y, p.Owner = int32(i), p.ID
			return nil
		}))
		st.must(st.first.Remove(rows[0].ID, rows[len(rows)-1].ID))
		got.Refusal = st.first.Remove(rows[1].ID, rows[0].ID).Error()
		got.Added = []Plant{{Row: st.At(1, 1), Kind: 2}, {Row: st.At(2, 80)}}
		st.must(st.first.Add(got.Added...))
		first, end := field.OwnLines()
		columns := field.Raster().Columns
		lines := must(field.Lines(first, end))
		for i := range lines {
			lines[i] += float32(first*columns + i)
		}
		st.must(field.SetLines(first, lines))
		got.Rows = st.step(st.first, NearGroundPass(st.first, st.first, field), FeedPass(st.first, st.first))
		got.Cells, got.Lines, got.Count, got.Digest = must(field.Cells()), must(field.Lines(1, 2)), st.first.Len(), must(st.Digest())
		same(t, "lines", fmt.Sprint(got.Lines), fmt.Sprint(got.Cells[columns:2*columns]))
		var err error
		got.Born, got.Died, err = st.first.Turnover()
		st.must(err)
		return got
	})
	same(t, "rows", got.Count, meadow.plants+len(got.Born)-len(got.Died))
}

func TestBandsFollowTheRows(t *testing.T) {
	const size = 5
	onRanks(t, size, func(team *ranks.Team) {
		st := scene{Config: closed(10, 1000, 0, 0)}.stage(t, engine.Hardware{Threads: 1, Ranks: team})
		cells := make([]float32, 2*100)
		for i := range cells {
			cells[i] = float32(i / 2)
		}
		field := st.field(raster{engine.Raster{Columns: 2, Rows: 100}, cells})
		plants := make([]Plant, 5000)
		for i := range plants {
			plants[i] = Plant{Row: st.At(5, 0.005+float64(i)/100), Kind: 1, Lean: kernels.Offset{Y: 100}}
		}
		st.must(st.first.Add(plants...))
		for step := range 9 { // the front moves in the first six
			if step < 6 {
				st.must(st.Run(t.Context(), DriftPass(st.first, 0)))
			}
			st.must(st.Step(t.Context(), SamplePass(st.first, field), SortPass(st.first, st.first)))
			if own := st.first.Own().Len(); (step == 0 || step == 8) && (own < 900 || own > 1100) {
				t.Errorf("after step %d, rank %d has %d of the rows", step, team.Rank(), own)
			}
		}
		for i, p := range must(st.first.Rows()) {
			same(t, "value under the row", p.Sum, float32(60+i/1000))
		}
		same(t, "cells", fmt.Sprint(must(field.Cells())), fmt.Sprint(cells))
	})
}

func TestAnIDThatSeveralRowsHaveNamesNone(t *testing.T) {
	enginetest.OnEachDevice(t, func(t *testing.T, hardware engine.Hardware) {
		found := sameOnRanks(t, hardware, func(hardware engine.Hardware) (found []bool) {
			st := scene{Config: closed(10, 100, 0, 0)}.stage(t, hardware)
			for _, owner := range [][2]float64{{1, 95}, {1, 5}, {2, 50}, {3, 20}, {3, 20.1}} {
				st.must(st.second.AddKeyed(kernels.NewID(uint64(owner[0])), 1, Plant{Row: st.At(1, owner[1])}))
			}
			owners := must(st.second.Rows())
			same(t, "in order", slices.IsSortedFunc(owners, func(a, b Plant) int { return st.second.Compare(&a, &b) }), true)
			idOf := func(key uint64) kernels.ID { return kernels.Hash(kernels.NewID(key), kernels.ID{}) }
			for y := 5.; y < 100; y += 45 {
				for key := range uint64(3) {
					st.must(st.first.Add(Plant{Row: st.At(2, y), Kind: 1, Owner: idOf(key + 1)}))
				}
			}
			for _, p := range st.step(st.first, FeedPass(st.first, st.second)) {
				found = append(found, p.Marked)
			}
			refused(t, st.second.Remove(idOf(1)), "since 2 have that id")
			return found
		})
		same(t, "found", fmt.Sprint(found), fmt.Sprint(slices.Repeat([]bool{false, true, false}, 3)))
	})
}

func TestACheckpointResumesOnAnyNumberOfRanks(t *testing.T) {
	open := func(team *ranks.Team, plants int) (*stage, []engine.Pass) {
		s := meadow
		s.plants = plants
		st := s.stage(t, engine.Hardware{Threads: 1, Ranks: team})
		field := st.field(st.rasters()[0])
		return st, []engine.Pass{DriftPass(st.first, 1), NearGroundPass(st.first, st.second, field), DrinkPass(st.first, field), DrawPass(st.first)}
	}
	alone, passes := open(nil, meadow.plants)
	alone.step(alone.first, passes...)
	alone.step(alone.first, passes...)
	want := must(alone.Digest())

	for _, sizes := range [][2]int{{1, 3}, {3, 1}, {2, 7}, {7, 2}} {
		file := new(sharedFile)
		onRanks(t, sizes[0], func(team *ranks.Team) {
			st, passes := open(team, meadow.plants)
			st.step(st.first, passes...)
			st.must(st.SaveTogether(t.Context(), file, []byte("note")))
		})
		saved := file.bytes
		onRanks(t, sizes[1], func(team *ranks.Team) {
			st, passes := open(team, 0)
			checkpoint := must(engine.ReadCheckpointTogether(t.Context(), team, bytes.NewReader(saved), int64(len(saved))))
			st.must(st.Load(t.Context(), checkpoint))
			st.step(st.first, passes...)
			same(t, "note and digest", string(checkpoint.Note)+must(st.Digest()), "note"+want)

			for at := 0; at < len(saved); at += 1 + min(at, len(saved)-at)/4 {
				flipped := slices.Clone(saved)
				flipped[at] ^= 1
				for _, spoilt := range [][]byte{flipped, saved[:at]} {
					if _, err := engine.ReadCheckpointTogether(t.Context(), team, bytes.NewReader(spoilt), int64(len(spoilt))); !errors.Is(err, engine.ErrDamaged) {
						t.Fatalf("%v ranks, at byte %d: %v", sizes, at, err)
					}
				}
			}
		})
	}
}
