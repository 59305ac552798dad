package engine_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/weald-sim/weald/engine"
	. "github.com/weald-sim/weald/engine/internal/testrules"
	"github.com/weald-sim/weald/kernels"
)

// linking is the rows and their owners, before and after a Link.
type linking struct{ Rows, Owners, RowsAfter, OwnersAfter []Plant }

func TestLinkReadsAndAddsToOwners(t *testing.T) {
	agree(t, func(st *stage) (got [3]linking) {
		rng := rand.New(rand.NewPCG(st.Seed, 4))
		// Some owners have ended, some rows name none, and some an ID that differs in its high word alone.
		st.step(st.first, DriftPass(st.first, 0), DriftPass(st.second, 0))
		leaves := engine.NewTable[Plant](st.World)
		rows := st.sow(st.World, st.plants+st.others, 5)
		for i := range rows {
			rows[i].Owner = kernels.ID{Low: rng.Uint32N(uint32(2*len(rows) + 1)), High: rng.Uint32N(9) / 8}
		}
		st.must(leaves.Add(rows...))
		for i, owners := range []*engine.Table[Plant]{leaves, st.second, st.first} {
			got[i] = linking{Rows: must(leaves.Rows()), Owners: must(owners.Rows())}
			got[i].RowsAfter, got[i].OwnersAfter = st.step(leaves, FeedPass(leaves, owners)), must(owners.Rows())
		}
		return got
	}, func(t *testing.T, _ sowing, got [3]linking) {
		for i, l := range got {
			l.check(t, i == 0)
		}
	})
}

func (l linking) check(t *testing.T, oneTable bool) {
	owners, rowsOf := byID(l.Owners), map[kernels.ID][]Plant{}
	for _, row := range l.Rows {
		rowsOf[row.Owner] = append(rowsOf[row.Owner], row)
	}
	asOwner := func(want *Plant, got Plant) {
		var leans sum
		var lowest extreme[float32]
		var most extreme[int32]
		want.Kinds = 0
		for _, row := range rowsOf[want.ID] {
			leans.add(float64(row.Lean.X))
			want.Kinds += row.Kind
			lowest.lower(row.Size)
			most.raise(-row.Kind)
		}
		want.Sum, want.Lowest, want.Most = leans.settle(got.Sum), lowest.value, most.value
	}

	survivors := slices.DeleteFunc(slices.Clone(l.Rows), func(row Plant) bool { return row.Kind == 0 && owners[row.Owner] == Plant{} })
	same(t, "rows", len(l.RowsAfter), len(survivors))
	for i, want := range survivors {
		owner, found := owners[want.Owner]
		if want.Size, want.East, want.Marked = owner.Size, owner.Sum, found; oneTable {
			asOwner(&want, l.RowsAfter[i])
		}
		same(t, "row", l.RowsAfter[i], want)
	}
	for i, want := range l.Owners {
		if !oneTable {
			asOwner(&want, l.OwnersAfter[i])
			same(t, "owner", l.OwnersAfter[i], want)
		}
	}
}

func TestLinkReadsAndAddsToCells(t *testing.T) {
	type drinking struct {
		Rows  []Plant
		Cells []float32
	}
	agree(t, func(st *stage) (got [2]drinking) {
		for i, r := range st.rasters() {
			field := st.field(r)
			got[i] = drinking{st.step(st.second, DrinkPass(st.second, field)), must(field.Cells())}
		}
		return got
	}, func(t *testing.T, s sowing, got [2]drinking) {
		for i, r := range s.rasters() {
			sums := make([]float32, len(r.cells)) // of quarters, so exact
			for row, want := range s.others {
				p := got[i].Rows[row]
				cell := int(p.Least)*r.Columns + int(p.Most)
				if x, y := s.metres(want.Pos); !slices.Contains(r.under(s.geometry, x, y, 0), cell) {
					t.Fatalf("(%g, %g) is not in column %d, row %d", x, y, p.Most, p.Least)
				}
				want.Sum, want.Most, want.Least = r.cells[cell], p.Most, p.Least
				same(t, "row", p, want)
				sums[cell] += want.Size
			}
			for cell, want := range sums {
				same(t, "cell", got[i].Cells[cell], want)
			}
		}
	})
}
