package engine_test

import (
	"math"
	"testing"

	"github.com/weald-sim/weald/engine"
	. "github.com/weald-sim/weald/engine/internal/testrules"
	"github.com/weald-sim/weald/kernels"
)

type birth struct {
	parent kernels.ID
	rank   int32
}

func TestSpawnFillsAndGrowsAnotherTable(t *testing.T) {
	factors := []int32{1, 0, 9}
	agree(t, func(st *stage) []Seed {
		seeds := engine.NewTable[Seed](st.World)
		var passes []engine.Pass
		for _, factor := range factors {
			passes = append(passes, ScatterPass(st.first, seeds, factor))
		}
		st.step(st.first, passes...)
		return must(seeds.Rows())
	}, func(t *testing.T, s sowing, got []Seed) {
		missing, parents, luck := map[birth]int{}, byID(s.plants), 0.0
		for _, parent := range s.plants {
			for _, factor := range factors {
				for rank := range parent.Kind * factor {
					if rank%3 != 2 {
						missing[birth{parent.ID, rank}]++
					}
				}
			}
		}
		for i, seed := range got {
			parent := parents[seed.Parent]
			same(t, "seed", seed, Seed{Row: kernels.Row{ID: seed.ID, Pos: parent.Pos}, Parent: parent.ID, Rank: seed.Rank, Size: parent.Size, Luck: seed.Luck})
			same(t, "IDs are new and ascend", parents[seed.ID] == Plant{} && (i == 0 || got[i-1].ID.Less(seed.ID)), true)
			missing[birth{seed.Parent, seed.Rank}]--
			luck += float64(seed.Luck) - 0.5
		}
		for _, count := range missing {
			same(t, "seeds missing", count, 0)
		}
		if math.Abs(luck) > 5*math.Sqrt(float64(len(got))/12) {
			t.Errorf("%d seeds drew %g more than their due", len(got), luck)
		}
	})
}

func TestSpawnUpdatesAndEndsParents(t *testing.T) {
	agree(t, func(st *stage) (got [3][2][]Plant) {
		got[0] = [2][]Plant{st.step(st.first, SplitPass(st.first, st.second)), must(st.second.Rows())}
		got[1][0] = st.step(st.second, SplitPass(st.second, st.second))
		got[2][0] = st.step(st.first, SplitPass(st.first, st.first))
		return got
	}, func(t *testing.T, s sowing, got [3][2][]Plant) {
		checkSplit(t, s, s.plants, s.others, append(got[0][0], got[0][1]...))
		checkSplit(t, s, got[0][1], nil, got[1][0])
		checkSplit(t, s, got[0][0], nil, got[2][0])
	})
}

// checkSplit accounts for every row after a Split: parents, their children, and bystanders in the children's table.
func checkSplit(t *testing.T, s sowing, parents, bystanders, got []Plant) {
	after, children := byID(got), map[birth]Plant{}
	same(t, "different IDs", len(after), len(got))
	for _, want := range bystanders {
		same(t, "bystander", after[want.ID], want)
		delete(after, want.ID)
	}
	for _, parent := range parents {
		want := parent
		if want.Size = want.Size/2 + 1; want.Kind == 3 {
			want = Plant{}
		}
		same(t, "parent", after[parent.ID], want)
		delete(after, parent.ID)
	}
	for _, child := range after {
		children[birth{child.Owner, child.Kind}] = child
	}
	accounted := 0
	for _, parent := range parents {
		x, y, slack, inside := s.moved(parent)
		for rank := int32(0); parent.Marked && rank < parent.Kind; rank++ {
			child, born := children[birth{parent.ID, rank}]
			if !inside.allows(born) || born && !s.isAt(child.Pos, x, y, slack) {
				t.Fatalf("child %d of %+v should be at (%g, %g), but born is %t, at %v", rank, parent, x, y, born, child.Pos)
			}
			if born {
				same(t, "child", child, Plant{Row: child.Row, Owner: parent.ID, Kind: rank, Reach: parent.Reach, Size: parent.Size / 2, Outcome: Outcome{Marked: true}})
				accounted++
			}
		}
	}
	same(t, "children", len(after), accounted)
}

// Siblings are alike and in one place, and their IDs differ in both words.
func TestTiesBetweenChildrenGoToTheLowerID(t *testing.T) {
	type ties struct {
		Children, Largest []Plant
		Claims            covering
	}
	agree(t, func(st *stage) (got ties) {
		st.must(st.second.Clear())
		got.Children = st.step(st.second, SplitPass(st.first, st.second))
		got.Claims = st.cover(false, func(t *engine.Table[Plant], l *engine.Lattice) engine.Pass { return ClaimPass(t, Dome{}, l) })[1]
		got.Largest = st.step(st.second, LargestPass(st.second, st.second, float32(st.reach)))
		return got
	}, func(t *testing.T, s sowing, got ties) {
		checkClaims(t, s, got.Children, Dome{}, leaning, got.Claims)
		s.plants = got.Claims.Plants
		checkNear(t, s, s.plants, got.Largest, s.sharedReach, expectLargest)
	})
}
