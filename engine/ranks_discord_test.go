package engine_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/engine/enginetest"
	. "github.com/weald-sim/weald/engine/internal/testrules"
	"github.com/weald-sim/weald/engine/ranks"
	"github.com/weald-sim/weald/kernels"
)

// These tests have one rank of three meet what the others do not.
const oddOne = 1

var errOdd = errors.New("the disk is full")

// oddFile fails on that rank once it is broken.
type oddFile struct {
	io.ReaderAt
	team     *ranks.Team
	isBroken bool
}

func (f *oddFile) problem() error {
	if f.isBroken && f.team.Rank() == oddOne {
		return errOdd
	}
	return nil
}

func (f *oddFile) Write(bytes []byte) (int, error) { return len(bytes), f.problem() }

func (f *oddFile) ReadAt(bytes []byte, at int64) (int, error) {
	if err := f.problem(); err != nil {
		return 0, err
	}
	return f.ReaderAt.ReadAt(bytes, at)
}

func TestARefusalOnOneRankIsOneOnAll(t *testing.T) {
	onRanks(t, 3, func(team *ranks.Team) {
		st, file := meadow.stage(t, engine.Hardware{Threads: 1, Ranks: team}), &oddFile{team: team, isBroken: true}
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		if team.Rank() == oddOne {
			cancel()
		}
		// Binding these makes room for a slice and for totals.
		passes := []engine.Pass{FailPass(st.first, NoFault, []int32{1}), SummarisePass(st.first, make([]Summary, 3), 3)}
		same(t, "is cancelled", errors.Is(st.Step(ctx, passes...), context.Canceled), true)
		if team.Leads() {
			st.must(st.Check(passes...))
		}
		refused(t, st.Save(t.Context(), file, nil), errOdd.Error())
		refused(t, st.first.Update([]kernels.ID{{Low: 1}}, func(int, *Plant) error { return file.problem() }), errOdd.Error())
		st.must(st.Step(t.Context(), passes...))

		var saved bytes.Buffer
		st.must(st.Save(t.Context(), &saved, nil))
		file.ReaderAt, file.isBroken = bytes.NewReader(saved.Bytes()), false
		checkpoint := must(engine.ReadCheckpointTogether(t.Context(), team, file, int64(saved.Len())))
		file.isBroken = true
		refused(t, st.Load(t.Context(), checkpoint), errOdd.Error())
		st.must(team.Agree(nil))
	})
}

func TestACheckpointHasTheLeadersNote(t *testing.T) {
	for _, tables := range []int{0, 1} {
		file := new(sharedFile)
		onRanks(t, 3, func(team *ranks.Team) {
			world := must(engine.NewWorld(engine.Config{Width: 1, Height: 1, Hardware: engine.Hardware{Threads: 1, Ranks: team}}))
			defer world.Close()
			for range tables {
				same(t, "adding", engine.NewTable[Plant](world).AddBlank(9), nil)
			}
			same(t, "saving", world.SaveTogether(t.Context(), file, []byte("note"[team.Rank():])), nil)
		})
		saved := file.bytes
		same(t, "note", string(must(engine.ReadCheckpoint(t.Context(), bytes.NewReader(saved), int64(len(saved)))).Note), "note")
	}
}

func TestRanksThatAreOutOfStepAreTold(t *testing.T) {
	for name, call := range map[string]func(st *stage, odd int) error{
		"rows":    func(st *stage, odd int) error { return st.first.AddBlank(5 + odd) },
		"cells":   func(st *stage, odd int) error { return second(st.NewField(engine.Raster{Columns: 1, Rows: 5 + odd})) },
		"setting": func(st *stage, odd int) error { return st.Step(t.Context(), DriftPass(st.first, float32(odd))) },
		"slice": func(st *stage, odd int) error {
			return st.Step(t.Context(), FailPass(st.first, NoFault, []int32{int32(odd)}))
		},
		"table": func(st *stage, odd int) error {
			return st.Step(t.Context(), DrawPass([]*engine.Table[Plant]{st.first, st.second}[odd]))
		},
		"seed": func(st *stage, odd int) error {
			config := st.World.Config()
			config.Seed = uint64(odd)
			return second(engine.NewWorld(config))
		},
		"reading alone": func(st *stage, odd int) error {
			if odd == 1 {
				return second(st.first.Rows())
			}
			return st.Step(t.Context())
		},
	} {
		err := ranks.InProcess(3, func(team *ranks.Team) error {
			st := meadow.stage(t, engine.Hardware{Threads: 1, Ranks: team})
			refused(t, call(st, team.Rank()%2), "out of step")
			return nil
		})
		if err == nil || !strings.Contains(err.Error(), "out of step") {
			t.Errorf("%s: the team ended with %v", name, err)
		}
	}
}

func TestAWorldThatRunsOutOfRoomOnOneRankEndsOnAll(t *testing.T) {
	onRanks(t, 3, func(team *ranks.Team) {
		hardware := engine.Hardware{Threads: 1, Ranks: team}
		if team.Rank() == oddOne {
			hardware.MemoryLimit = 100_000
		}
		st := scene{Config: torus(60, 90), plants: 30}.stage(t, hardware)
		// The engine finds room for this slice, but the back end does not.
		err := st.Step(t.Context(), FailPass(st.first, NoFault, make([]int32, 5000)))
		same(t, "lacks room", errors.Is(err, engine.ErrNoRoom), true)
		same(t, "the next error", st.Check(), err)
	})
}

func TestAFieldThatIsTooLargeLeavesTheRanksAtWork(t *testing.T) {
	enginetest.OnEachDevice(t, func(t *testing.T, hardware engine.Hardware) {
		onRanks(t, 2, func(team *ranks.Team) {
			spread := hardware
			spread.Ranks, spread.MemoryLimit = team, 40<<20
			st := meadow.stage(t, spread)
			// A GPU would need room for both halves.
			rows := map[engine.Backend]int{engine.CPU: 16_000, engine.GPU: 8000}[hardware.Backend]
			same(t, "lacks room", errors.Is(second(st.NewField(engine.Raster{Columns: 1000, Rows: rows})), engine.ErrNoRoom), true)
			st.step(st.first, DrawPass(st.first))
		})
	})
}
