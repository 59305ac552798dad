package engine_test

import (
	"cmp"
	"math"
	"testing"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/engine/enginetest"
	. "github.com/weald-sim/weald/engine/internal/testrules"
	"github.com/weald-sim/weald/kernels"
)

// covering is what one Cover gave.
type covering struct {
	Raster engine.Raster
	Plants []Plant
	Left   []float32
}

// cover runs a pass over each table. In a closed world, the second's lattice sticks out on one side and falls short on others.
func (st *stage) cover(jitter bool, pass func(*engine.Table[Plant], *engine.Lattice) engine.Pass) (got [2]covering) {
	for i, table := range []*engine.Table[Plant]{st.first, st.second} {
		config := engine.LatticeConfig{Spacing: st.spacing, Pool: st.pool, Jitter: jitter}
		if i == 1 && !st.Torus {
			config.Extent = engine.Extent{Left: st.OriginX - st.Width/4, Bottom: st.OriginY + st.Height/5, Width: st.Width * 0.9, Height: st.Height / 2}
		}
		lattice, err := st.NewLattice(config)
		st.must(err)
		got[i] = covering{Raster: lattice.Raster(), Plants: st.step(table, pass(table, lattice))}
		if st.pool > 0 {
			got[i].Left = must(lattice.Left().Cells())
		}
	}
	return got
}

// bid is one image of a disc over one point.
type bid struct {
	row          int
	value, slack float64
	covers       verdict
}

// outline says where a plant's disc lies, and how far it is swept to either side.
type outline func(Plant) (radius float32, centre, sweep kernels.Offset)

func upright(p Plant) (radius float32, centre, sweep kernels.Offset) { return p.Reach, centre, sweep }
func leaning(p Plant) (radius float32, centre, sweep kernels.Offset) { return p.Reach, p.Lean, sweep }
func swept(p Plant) (radius float32, centre, sweep kernels.Offset) {
	return p.Reach / 2, centre, p.Lean
}

// fromSegment returns the distance to the segment from -end to end.
func fromSegment(east, north, endX, endY float64) float64 {
	part := max(-1, min((east*endX+north*endY)/max(endX*endX+endY*endY, 1e-300), 1))
	return math.Hypot(east-part*endX, north-part*endY)
}

// bids lists the bids for each point that has any, in the order of their rows.
func (g geometry) bids(r engine.Raster, plants []Plant, dome Dome, of outline) map[[2]int][]bid {
	bids := map[[2]int][]bid{}
	width, height := r.Width/float64(r.Columns), r.Height/float64(r.Rows)
	for i, p := range plants {
		x, y := g.metres(p.Pos)
		reach, centre, sweep := of(p)
		radius, endX, endY := float64(reach), float64(sweep.X), float64(sweep.Y)
		wide, high := radius+math.Abs(endX), radius+math.Abs(endY)
		x, y = x+float64(centre.X)-(r.Left-g.OriginX), y+float64(centre.Y)-(r.Bottom-g.OriginY)
		slack := 3*g.step + 1e-6*(2*g.reach+width+height)
		for row := int((y-high)/height) - 2; radius > 0 && row < int((y+high)/height)+2; row++ {
			for column := int((x-wide)/width) - 2; column < int((x+wide)/width)+2; column++ {
				east, north := (float64(column)+0.5)*width-x, (float64(row)+0.5)*height-y
				point := [2]int{(column%r.Columns + r.Columns) % r.Columns, (row%r.Rows + r.Rows) % r.Rows}
				covers := judge(radius-fromSegment(east, north, endX, endY), slack)
				if covers != no && (g.Torus || point == [2]int{column, row}) {
					slope := float64(dome.Slope)
					bids[point] = append(bids[point], bid{i, float64(p.Size) - slope*(east+2*north), slope * (3*slack + 1e-6*g.reach), covers})
				}
			}
		}
	}
	return bids
}

// tally is a count of points, of which some are uncertain.
type tally struct{ sure, unsure int }

func (c *tally) add(v verdict) {
	switch v {
	case yes:
		c.sure++
	case either:
		c.unsure++
	}
}

func (c tally) settle(got int32) int32 { return int32(max(c.sure, min(int(got), c.sure+c.unsure))) }

// checkLeft compares the field of what is left with the points that are held, and returns their number in it.
func (c covering) checkLeft(t *testing.T, pool int, held map[[2]int]verdict) (total int) {
	t.Helper()
	cells := make([]tally, len(c.Left))
	for point, v := range held {
		cells[point[1]/pool*(c.Raster.Columns/pool)+point[0]/pool].add(v)
	}
	for i, left := range c.Left {
		points := (1 - left) * float32(pool*pool)
		same(t, "points held in a cell", points, float32(cells[i].settle(int32(points))))
		total += int(points)
	}
	return total
}

func (s scene) domes() [2]Dome {
	return [2]Dome{{Exponent: 1}, {Slope: float32(0.3 / cmp.Or(s.reach, 1)), Exponent: 2.5}}
}

func TestCoverGivesEachPointToTheHighestBid(t *testing.T) {
	agree(t, func(st *stage) (got [2][2]covering) {
		for i, dome := range st.domes() {
			got[i] = st.cover(false, func(t *engine.Table[Plant], l *engine.Lattice) engine.Pass { return ClaimPass(t, dome, l) })
		}
		return got
	}, func(t *testing.T, s sowing, got [2][2]covering) {
		for i, dome := range s.domes() {
			checkClaims(t, s, s.plants, dome, leaning, got[i][0])
			checkClaims(t, s, s.others, dome, leaning, got[i][1])
		}
	})
}

func TestASweptDiscCoversThePointsThatItPassesOver(t *testing.T) {
	agree(t, func(st *stage) [2]covering {
		return st.cover(false, func(t *engine.Table[Plant], l *engine.Lattice) engine.Pass { return TrailPass(t, l) })
	}, func(t *testing.T, s sowing, got [2]covering) {
		checkClaims(t, s, s.plants, Dome{}, swept, got[0])
		checkClaims(t, s, s.others, Dome{}, swept, got[1])
	})
}

func checkClaims(t *testing.T, s sowing, plants []Plant, dome Dome, of outline, got covering) {
	taken, held := make([]tally, len(plants)), map[[2]int]verdict{}
	for point, bids := range s.bids(got.Raster, plants, dome, of) {
		best := bid{value: math.Inf(-1)}
		for _, b := range bids {
			if plants[b.row].Kind != 0 && b.covers == yes && b.value > best.value {
				best = b
			}
		}
		rivals := map[int]bool{}
		for _, b := range bids {
			// Level bids are exact, so a tie between them must go to the lower ID.
			if plants[b.row].Kind != 0 && (b.value+b.slack > best.value-best.slack || b.value == best.value && b.row <= best.row) {
				rivals[b.row], held[point] = true, max(either, best.covers)
			}
		}
		for row := range rivals {
			if len(rivals) == 1 {
				taken[row].add(held[point])
			} else {
				taken[row].add(either)
			}
		}
	}
	total := 0
	for i, want := range plants {
		want.Count = taken[i].settle(got.Plants[i].Count)
		same(t, "row", got.Plants[i], want)
		total += int(want.Count)
	}
	if s.pool > 0 {
		same(t, "points taken and points not left", total, got.checkLeft(t, s.pool, held))
	}
}

func TestCoverSharesPointsInProportion(t *testing.T) {
	agree(t, func(st *stage) (got [2][2]covering) {
		for i, dome := range st.domes() {
			got[i] = st.cover(false, func(t *engine.Table[Plant], l *engine.Lattice) engine.Pass { return SharePass(t, &dome, l) })
		}
		return got
	}, func(t *testing.T, s sowing, got [2][2]covering) {
		for i, dome := range s.domes() {
			checkShares(t, s, s.plants, dome, got[i][0])
			checkShares(t, s, s.others, dome, got[i][1])
		}
	})
}

func checkShares(t *testing.T, s sowing, plants []Plant, dome Dome, got covering) {
	const quantum = 0x1p-19
	shares, covered, held := make([]sum, len(plants)), make([]tally, len(plants)), map[[2]int]verdict{}
	weight := func(value float64) float64 { return math.Pow(max(value, 0), float64(dome.Exponent)) }
	var total sum
	for point, bids := range s.bids(got.Raster, plants, dome, upright) {
		// A share lies between its least weight over the most of all, and the reverse.
		var least, most float64
		for i, b := range bids {
			bids[i].covers = min(b.covers, judge(b.value, b.slack))
			least, most = least+weight(b.value-b.slack)*float64(bids[i].covers/yes), most+weight(b.value+b.slack)
		}
		for _, b := range bids {
			covered[b.row].add(b.covers)
			if held[point] = max(held[point], b.covers); b.covers != no {
				low, high := weight(b.value-b.slack)*float64(b.covers/yes)/most, min(1, weight(b.value+b.slack)/least)
				shares[b.row].value += (low + high) / 2
				shares[b.row].slack += (high-low)/2 + quantum + 4e-6*high
				total.slack += quantum
			}
		}
	}
	for i, want := range plants {
		want.Sum, want.Kinds = shares[i].settle(got.Plants[i].Sum), covered[i].settle(got.Plants[i].Kinds)
		same(t, "row", got.Plants[i], want)
		total.value += float64(want.Sum)
	}
	if s.pool > 0 {
		points := float32(got.checkLeft(t, s.pool, held))
		same(t, "points shared and points not left", total.settle(points), points)
	}
}

func TestPhotonsBalanceExactly(t *testing.T) {
	agree(t, func(st *stage) [2]covering {
		st.pool = max(st.pool, 1)
		return st.cover(true, func(t *engine.Table[Plant], l *engine.Lattice) engine.Pass { return InterceptPass(t, 0.4, l) })
	}, func(t *testing.T, _ sowing, got [2]covering) {
		for _, c := range got {
			sent, arrived := float64(c.Raster.Columns*c.Raster.Rows), 0.0
			for _, p := range c.Plants {
				arrived += float64(p.Count)
			}
			for _, left := range c.Left {
				arrived += float64(left) * (sent / float64(len(c.Left)))
			}
			same(t, "photons", arrived, sent)
		}
	})
}

func TestJitterGivesSmallCrownsTheirDueOnAverage(t *testing.T) {
	const steps, radius, opacity = 400, 0.4, 0.5
	enginetest.OnEachDevice(t, func(t *testing.T, hardware engine.Hardware) {
		st := scene{Config: torus(8, 8)}.stage(t, hardware)
		// Unshifted points would always miss the first pair and always hit the second. The taller of a pair shades the other.
		for _, at := range []float64{0, 4.5} {
			st.must(st.first.Add(Plant{Row: st.At(at, at), Reach: radius, Size: 2}, Plant{Row: st.At(at, at), Reach: radius, Size: 1}))
		}
		pass := InterceptPass(st.first, opacity, must(st.NewLattice(engine.LatticeConfig{Spacing: 1, Jitter: true})))
		hits := map[kernels.ID]float64{}
		for range steps {
			for _, p := range st.step(st.first, pass) {
				hits[p.ID] += float64(p.Count)
			}
		}
		for _, p := range must(st.first.Rows()) {
			want := steps * math.Pi * radius * radius * opacity * math.Pow(1-opacity, float64(2-p.Size))
			if math.Abs(hits[p.ID]-want) > 3*math.Sqrt(want) {
				t.Errorf("crown %d caught %g photons, want about %.0f", p.ID.Uint64(), hits[p.ID], want)
			}
		}
	})
}
