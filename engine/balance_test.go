package engine_test

import (
	"testing"

	"github.com/weald-sim/weald/engine"
	. "github.com/weald-sim/weald/engine/internal/testrules"
	"github.com/weald-sim/weald/engine/ranks"
	"github.com/weald-sim/weald/kernels"
)

func holdsItsShare(t *testing.T, table *engine.Table[Plant]) {
	t.Helper()
	if own, team := table.Own().Len(), table.World().Ranks(); own*team.Size() > 3*table.Len()/2 {
		t.Errorf("rank %d of %d has %d of %d rows", team.Rank(), team.Size(), own, table.Len())
	}
}

func TestRowsThatNeverMeetAreSharedOutToo(t *testing.T) {
	for _, wasSearched := range []bool{false, true} {
		sameOnRanks(t, engine.Hardware{}, func(hardware engine.Hardware) string {
			st := scene{Config: torus(100, 100)}.stage(t, hardware)
			st.must(st.first.Add(Plant{Row: st.At(1, 1), Kind: 1}))
			if wasSearched {
				st.must(st.Run(t.Context(), SortPass(st.first, st.first)))
			}
			seeds := engine.NewTable[Seed](st.World)
			st.must(st.Run(t.Context(), ScatterPass(st.first, seeds, 3000)))
			for i := range 9 { // each doubles the plants, and no step ends
				ids := engine.Collect(must(st.first.View()), func(p *Plant, id *kernels.ID) { *id = p.ID })
				st.must(st.first.Update(ids, func(_ int, p *Plant) error {
					p.Kind, p.Lean.Y, p.Marked = 1, 0.1*float32(int(1)<<i), true
					return nil
				}))
				st.must(st.Run(t.Context(), SplitPass(st.first, st.first)))
			}
			if own := seeds.Own().Len(); own*st.Ranks().Size() > 3*seeds.Len()/2 {
				t.Errorf("a rank has %d of %d seeds", own, seeds.Len())
			}
			for range 4 {
				st.must(st.Step(t.Context()))
			}
			holdsItsShare(t, st.first)
			return must(st.Digest())
		})
	}
}

func TestRowsThatAreYetToBePlacedMoveNoBand(t *testing.T) {
	onRanks(t, 4, func(team *ranks.Team) {
		st := meadow.stage(t, engine.Hardware{Threads: 1, Ranks: team})
		st.must(st.second.AddBlank(10 * meadow.plants))
		st.must(st.Run(t.Context(), SortPass(st.first, st.first)))
		holdsItsShare(t, st.first)
	})
}
