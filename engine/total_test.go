package engine_test

import (
	"slices"
	"testing"

	. "github.com/weald-sim/weald/engine/internal/testrules"
)

func TestTotalByKey(t *testing.T) {
	keys := [...]int{1, 7, 1500}
	agree(t, func(st *stage) (got [len(keys)][]Summary) {
		for i, count := range keys {
			got[i] = slices.Repeat([]Summary{{Sum: 1, Lowest: -1, Count: 1, Most: 9}}, count)
			st.step(st.first, SummarisePass(st.second, got[i], int32(count)))
		}
		return got
	}, func(t *testing.T, s sowing, got [len(keys)][]Summary) {
		for i, count := range keys {
			groups := make([][]Plant, count)
			for _, p := range s.others {
				groups[int(p.Count)%count] = append(groups[int(p.Count)%count], p)
			}
			for key, group := range groups {
				same(t, "summary", got[i][key], summarise(group, got[i][key]))
			}
		}
	})
}

func summarise(plants []Plant, got Summary) (want Summary) {
	var leans, coarse sum
	var highest, lowest extreme[float32]
	var most, least extreme[int32]
	for _, p := range plants {
		leans.add(float64(p.Lean.X))
		coarse.add(float64(p.Size) * 0x1p30)
		highest.raise(p.Lean.X)
		lowest.lower(p.Size)
		want.Count++
		want.Kinds -= p.Kind
		if p.Marked {
			most.raise(-p.Kind)
			least.lower(p.Kind)
		}
		want.Histogram[p.Kind%4]++
	}
	want.Sum, want.Coarse = leans.settle(got.Sum), coarse.settle(got.Coarse)
	want.Highest, want.Lowest, want.Most, want.Least = highest.value, lowest.value, most.value, least.value
	return want
}

func TestTotalOfCells(t *testing.T) {
	agree(t, func(st *stage) (got Summary) {
		st.step(st.first, SummariseCellsPass(st.field(st.rasters()[0]), &got))
		return got
	}, func(t *testing.T, s sowing, got Summary) {
		r := s.rasters()[0]
		want := Summary{Count: int32(len(r.cells)), Most: int32(r.Columns - 1)}
		for i, value := range r.cells {
			want.Sum += value // of sixteenths, so exact
			want.Kinds += int32(i / r.Columns)
		}
		same(t, "summary", got, want)
	})
}
