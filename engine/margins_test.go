package engine_test

import (
	"testing"
	"unsafe"

	"github.com/weald-sim/weald/engine"
	. "github.com/weald-sim/weald/engine/internal/testrules"
	"github.com/weald-sim/weald/engine/ranks"
)

// Across ranks these passes get only the lines of a field that lie near their rows. Each has a field of its own, so that none finds another's.
func TestFieldsAreReadNearRows(t *testing.T) {
	agree(t, func(st *stage) (got [2][]Plant) {
		for i, r := range st.rasters() {
			lattice := must(st.NewLattice(engine.LatticeConfig{Spacing: st.spacing}))
			got[i] = st.step(st.first, ProbePass(st.first, st.field(r), float32(st.reach)), NearGroundPass(st.first, st.second, st.field(r)), TowerPass(st.first, st.field(r), lattice))
		}
		return got
	}, func(t *testing.T, s sowing, got [2][]Plant) {
		for i, r := range s.rasters() {
			for row, sown := range s.plants {
				x, y, slack, _ := s.moved(sown)
				same(t, "value", got[i][row].North, r.at(s.geometry, x, y, slack, got[i][row].North))
			}
		}
	})
}

func TestFieldsAreReadUnderCellsAndOwnersThatAreGone(t *testing.T) {
	sameOnRanks(t, engine.Hardware{}, func(hardware engine.Hardware) (got Summary) {
		s := scene{Config: closed(60, 90, 0, 0), plants: 100}
		st, r := s.stage(t, hardware), s.rasters()[0]
		var want float32
		for _, value := range r.cells {
			want += value
		}
		coarse := must(st.NewField(engine.Raster{Columns: 1, Rows: 3}))
		for _, p := range st.step(st.first, VisitPass(st.first, st.second, st.field(r)), WeighPass(st.field(r), &got, st.field(r))) {
			same(t, "value at the origin", p.North, r.cells[0])
		}
		same(t, "sum", got.Sum, want)
		st.step(st.first, WeighPass(coarse, &got, st.field(r)))
		return got
	})
}

func TestAReadBeyondTheReachFails(t *testing.T) {
	st := queue(t, engine.Hardware{}, func(p *Plant) { p.Lean.Y = 1.01 })
	field := st.field(raster{engine.Raster{Columns: 1, Rows: 2}, []float32{1, 2}})
	st.step(st.first, ProbePass(st.first, field, 1.01))
	refused(t, st.Step(t.Context(), ProbePass(st.first, field, 1)), "id 1501: it reads a field beyond its reach")
}

func TestRanksExchangeOnlyTheirBorders(t *testing.T) {
	const side, size = 400, 4
	onRanks(t, size, func(team *ranks.Team) {
		st := scene{Config: torus(side, side), plants: 40_000, reach: 1}.stage(t, engine.Hardware{Threads: 1, Profile: true, Ranks: team})
		field := must(st.NewField(engine.Raster{Columns: side, Rows: side}))
		lattice := must(st.NewLattice(engine.LatticeConfig{Spacing: 0.5, Pool: 2}))
		passes := []engine.Pass{
			NearOwnPass(st.first, st.first), ClaimPass(st.first, Dome{}, lattice), DrinkPass(st.first, field),
			ProbePass(st.first, field, 1), ProbePass(st.first, lattice.Left(), 1), NearGroundPass(st.first, st.first, field),
		}
		st.must(st.Step(t.Context(), passes...))
		st.TakeCosts()
		before := team.Traffic()
		st.must(st.Step(t.Context(), passes...))
		var charged int64
		for _, cost := range st.TakeCosts() {
			charged += cost.Sent
		}
		same(t, "bytes in the profile", charged, team.Traffic().Bytes-before.Bytes)
		// A rank's band of one field alone has 160 kB, and its rows 800 kB.
		if charged == 0 || charged > 130_000 {
			t.Errorf("rank %d sent %d bytes", team.Rank(), charged)
		}
	})
}

func TestTurnoverBringsNoRankAllTheRows(t *testing.T) {
	const plants = 20_000
	onRanks(t, 8, func(team *ranks.Team) {
		st := scene{Config: torus(100, 100), plants: plants, reach: 30}.stage(t, engine.Hardware{Threads: 1, Ranks: team})
		before := team.Traffic().Bytes
		st.must(st.first.Watch())
		sent := team.Traffic().Bytes - before
		st.must(st.Step(t.Context(), DriftPass(st.first, 0), SplitPass(st.first, st.first), SortPass(st.first, st.first)))
		before = team.Traffic().Bytes
		born, died, err := st.first.Own().Turnover()
		st.must(err)
		if sent += team.Traffic().Bytes - before; sent > 8*plants/2 {
			t.Errorf("rank %d sent %d bytes, which is more than half of the IDs", team.Rank(), sent)
		}
		gains := []int{len(born) - len(died)}
		st.must(ranks.Combine(team, gains, ranks.Sum))
		same(t, "rows", plants+gains[0], st.first.Len())
	})
}

func TestOneFarReachBringsRowsToOneRankOnly(t *testing.T) {
	const size, plants = 8, 8000
	onRanks(t, size, func(team *ranks.Team) {
		st := scene{Config: closed(100, 100, 0, 0), plants: plants, reach: 0.5}.stage(t, engine.Hardware{Threads: 1, Ranks: team})
		st.must(st.first.Add(Plant{Row: st.At(50, 1), Reach: 200}))
		same(t, "neighbours", st.step(st.first, NearOwnPass(st.first, st.first))[plants].Count, plants)
		before := team.Traffic().Bytes
		st.must(st.Step(t.Context(), NearOwnPass(st.first, st.first)))
		if sent, own := team.Traffic().Bytes-before, int64(unsafe.Sizeof(Plant{}))*plants/size; sent > 3*own/2 {
			t.Errorf("rank %d sent %d bytes, and its rows have %d", team.Rank(), sent, own)
		}
	})
}
