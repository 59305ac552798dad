package engine_test

import (
	"math"
	"slices"
	"testing"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/engine/enginetest"
	. "github.com/weald-sim/weald/engine/internal/testrules"
	"github.com/weald-sim/weald/kernels"
)

type neighbour struct {
	*Plant
	east, north float64
}

// neighbours tests every pair. sure is false if one lies just beyond the radius, where either answer is right.
func (g geometry) neighbours(self *Plant, others []Plant, reach func(self, other *Plant) float64) (found []neighbour, sure bool) {
	for i := range others {
		other := &others[i]
		east, north := g.between(self.Pos, other.Pos)
		distance, radius := math.Sqrt(east*east+north*north), reach(self, other)
		switch {
		case other.ID == self.ID:
		case distance <= radius*(1+0x1p-24): // a radius such as 2.1 is rounded to a float32
			found = append(found, neighbour{other, east, north})
		case distance <= radius*(1+1e-6):
			return nil, false
		}
	}
	return found, true
}

// checkNear compares each row with what expect makes of its neighbours.
func checkNear(t *testing.T, s sowing, others, got []Plant, reach func(self, other *Plant) float64, expect func(want *Plant, got Plant, near []neighbour)) {
	t.Helper()
	same(t, "rows", len(got), len(s.plants))
	unsure := 0
	for i, want := range s.plants {
		near, sure := s.neighbours(&want, others, reach)
		if !sure {
			unsure++
			continue
		}
		expect(&want, got[i], near)
		same(t, "row", got[i], want)
	}
	if unsure > 2+len(got)/50 && s.pattern != gridded {
		t.Fatalf("the oracle is unsure of %d rows in %d", unsure, len(got))
	}
}

func expectMeeting(want *Plant, got Plant, near []neighbour) {
	var weights, east sum
	var highest extreme[float64]
	var lowest extreme[float32]
	var most extreme[int32]
	want.Count, want.Kinds = int32(len(near)), 0
	for _, n := range near {
		want.Kinds -= n.Kind
		weights.add(float64(n.Size) / (1 + math.Hypot(n.east, n.north)))
		east.add(n.east)
		highest.raise(n.north)
		lowest.lower(n.Size)
		if n.Marked {
			most.raise(-n.Kind)
		}
	}
	want.Sum, want.East, want.Highest = weights.settle(got.Sum), east.settle(got.East), nearly(highest.value).settle(got.Highest)
	want.Lowest, want.Most = lowest.value, most.value
}

func ownReach(p *Plant) float64 { return max(0, float64(p.Reach)) }

func (s scene) sharedReach(_, _ *Plant) float64 { return float64(float32(s.reach)) }

func TestNearSumsAndExtremes(t *testing.T) {
	agree(t, func(st *stage) (got [4][2][]Plant) {
		for across, other := range []*engine.Table[Plant]{st.first, st.second} {
			for kind, pass := range []engine.Pass{
				NearSharedPass(st.first, other, float32(st.reach)), NearOwnPass(st.first, other), NearOtherPass(st.first, other), NearBothPass(st.first, other),
			} {
				got[kind][across] = st.step(st.first, pass)
			}
		}
		return got
	}, func(t *testing.T, s sowing, got [4][2][]Plant) {
		for kind, reach := range []func(self, other *Plant) float64{
			s.sharedReach,
			func(self, _ *Plant) float64 { return ownReach(self) },
			func(_, other *Plant) float64 { return ownReach(other) },
			func(self, other *Plant) float64 { return ownReach(self) + ownReach(other) + 0.25 },
		} {
			t.Log("kind of reach", kind)
			checkNear(t, s, s.plants, got[kind][0], reach, expectMeeting)
			checkNear(t, s, s.others, got[kind][1], reach, expectMeeting)
		}
	})
}

func expectLargest(want *Plant, got Plant, near []neighbour) {
	best := neighbour{Plant: &Plant{}}
	for _, n := range near { // in the order of their IDs
		if n.Kind != 0 && n.Size > best.Size {
			best = n
		}
	}
	want.Owner, want.North, want.Marked = best.ID, nearly(best.north).settle(got.North), best.ID != kernels.ID{}
}

func TestNearKeepsTheBestAndTiesGoToTheLowerID(t *testing.T) {
	agree(t, func(st *stage) [2][]Plant {
		return [2][]Plant{
			st.step(st.first, LargestPass(st.first, st.first, float32(st.reach))),
			st.step(st.first, LargestPass(st.first, st.second, float32(st.reach))),
		}
	}, func(t *testing.T, s sowing, got [2][]Plant) {
		for i, others := range [][]Plant{s.plants, s.others} {
			checkNear(t, s, others, got[i], s.sharedReach, expectLargest)
		}
	})
}

func TestNearReadsTheStateFromBeforeThePass(t *testing.T) {
	agree(t, func(st *stage) [3][]Plant {
		gossip := GossipPass(st.first, st.first)
		return [3][]Plant{st.sown, st.step(st.first, gossip), st.step(st.first, gossip)}
	}, func(t *testing.T, s sowing, got [3][]Plant) {
		for step := range 2 {
			s.plants = got[step]
			checkNear(t, s, s.plants, got[step+1], func(_, other *Plant) float64 { return ownReach(other) }, func(want *Plant, got Plant, near []neighbour) {
				var lowest extreme[float32]
				for _, n := range near {
					lowest.lower(n.Reach)
				}
				// Least is a sum of bytes drawn evenly, whose deviation is 74 each.
				count := float64(len(near))
				want.Reach, want.Least = lowest.value, int32(sum{127.5 * count, 6 * 74 * math.Sqrt(count)}.settle(float32(got.Least)))
			})
		}
	})
}

func TestNearReachesAsFarAsAnExpressionOfEachRowThatTakesPart(t *testing.T) {
	// The table is sorted for one case when the next comes.
	cases := [...]struct {
		far   float64
		small float32
		idle  int32
	}{{0.5, 0, -1}, {2, 2, 3}, {1, 9, 0}}
	agree(t, func(st *stage) (got [2][len(cases)][]Plant) {
		for across, other := range []*engine.Table[Plant]{st.first, st.second} {
			for i, c := range cases {
				got[across][i] = st.step(st.first, NearWorkedOutPass(st.first, other, float32(c.far*st.reach), c.small, c.idle))
			}
		}
		return got
	}, func(t *testing.T, s sowing, got [2][len(cases)][]Plant) {
		for across, others := range [][]Plant{s.plants, s.others} {
			for i, c := range cases {
				theirs := func(other *Plant) float32 { return min(other.Reach, float32(c.far*s.reach)) * other.Size / 6 }
				checkNear(t, s, others, got[across][i], func(self, other *Plant) float64 {
					if self.Kind == c.idle || other.Size <= c.small {
						return -1
					}
					return float64(max(self.Reach/2+self.Lean.X/self.Size/8, 0)) + float64(max(theirs(other), 0)) + 0.125
				}, func(want *Plant, _ Plant, near []neighbour) {
					var highest extreme[float32]
					want.Count, want.Kinds = int32(len(near)), 0
					for _, n := range near {
						want.Kinds -= n.Kind
						highest.raise(theirs(n.Plant))
					}
					want.Highest = highest.value
				})
			}
		}
	})
}

func TestACostlyRuleGivesEachRowItsOwnPairs(t *testing.T) {
	agree(t, func(st *stage) []Fan {
		fans, rows := engine.NewTable[Fan](st.World), []Fan{}
		for _, p := range st.sown {
			rows = append(rows, Fan{Row: kernels.Row{Pos: p.Pos}, Reach: p.Reach, Size: p.Size})
		}
		st.must(fans.Add(rows...))
		st.must(st.Step(t.Context(), SectorsPass(fans, st.second)))
		return must(fans.Rows())
	}, func(t *testing.T, s sowing, got []Fan) {
		for i, fan := range got {
			near, sure := s.neighbours(&s.plants[i], s.others, func(self, _ *Plant) float64 { return ownReach(self) })
			var sectors [len(fan.Sectors)]sum
			want := Fan{Row: fan.Row, Reach: fan.Reach, Size: fan.Size}
			for _, n := range near {
				want.Sectors = Fan{}.Sectors
				Sectors(&want, *n.Plant)
				for sector, term := range want.Sectors {
					sectors[sector].add(float64(term))
				}
			}
			for sector := range sectors {
				want.Sectors[sector] = sectors[sector].settle(fan.Sectors[sector])
			}
			if sure {
				same(t, "row", fan, want)
			}
		}
	})
}

// NEON finds such a product only by starting the pass again, which must count nothing twice.
func TestAProductThatRoundsUpToTheLeastNumberCounts(t *testing.T) {
	const nearlyOne, nearlyLeast = 1 - 0x1p-23, 0x1.000002p-126
	enginetest.OnEachDevice(t, func(t *testing.T, hardware engine.Hardware) {
		st := queue(t, hardware, func(p *Plant) { p.Size, p.Lean.X = nearlyOne, nearlyLeast })
		cells := must(st.NewField(engine.Raster{Columns: 3002, Rows: 2}))
		st.must(cells.Set(slices.Repeat([]float32{nearlyLeast}, 3002*2)))
		st.must(st.Step(t.Context(), NearFadePass(st.first, st.first), FadePass(st.first, cells)))
		rows := must(st.first.Rows())
		same(t, "the sum over neighbours", rows[1500].East, 1)
		same(t, "the sum over cells", rows[1500].Sum, 4)
		same(t, "the sum of products that underflow", rows[10].Sum, 0)
		same(t, "rows over a cell", must(cells.Cells())[1500], 3)
	})
}
