package main

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"sort"
)

// neighbours has the mean number for each stem, in the case of weald bench that runs a kernel: even, and nci.
var neighbours = map[string]float64{"hegyi": math.Pi * 3.2 * 3.2, "NCI": math.Pi * 10 * 10 / 10, "NCIInUnits": math.Pi * 10 * 10 / 10}

// forAWarpOf returns the instructions that 32 rows take together, or 0 for a kernel without a case.
func (c loopCounts) forAWarpOf(kernel string) int {
	if neighbours[kernel] == 0 {
		return 0
	}
	t := simulate(neighbours[kernel])
	if c.sift == 0 { // every candidate is visited
		return c.once + int(float64(c.strip)*stripsSearched+float64(c.visit)*t.candidates)
	}
	return c.once + int(float64(c.strip)*stripsSearched+float64(c.chunk)*t.chunks+float64(c.sift)*t.fours+float64(c.visit)*t.hits)
}

// turns counts those of each loop. A warp takes as many as its busiest row.
type turns struct{ candidates, chunks, fours, hits float64 }

// At these densities a strip is as high as the reach, and a block a quarter as wide.
const stripsSearched, blocksInReach = 3, 4

type point struct{ x, y float64 }

// simulate returns the mean turns of the warps in the middle of three strips of random stems. The reach is 1.
func simulate(neighbours float64) (mean turns) {
	const width, lanes = 4000, 32
	rng := rand.New(rand.NewPCG(1, 2))
	var strips [stripsSearched][]point
	for range int(stripsSearched * width * neighbours / math.Pi) {
		p := point{width * rng.Float64(), stripsSearched * rng.Float64()}
		strips[int(p.y)] = append(strips[int(p.y)], p)
	}
	for _, strip := range strips {
		slices.SortFunc(strip, func(a, b point) int { return cmp.Compare(a.x, b.x) })
	}
	warps := slices.Collect(slices.Chunk(strips[1], lanes))
	for _, warp := range warps {
		t, count := warpTurns(warp, strips), float64(len(warps))
		mean = turns{mean.candidates + t.candidates/count, mean.chunks + t.chunks/count, mean.fours + t.fours/count, mean.hits + t.hits/count}
	}
	return mean
}

func warpTurns(warp []point, strips [stripsSearched][]point) (t turns) {
	const chunkRows = 32
	var longest [stripsSearched]int
	var mostFours [stripsSearched][]int
	for _, p := range warp {
		hits := -1 // a row does not visit itself
		for s, strip := range strips {
			first, end := rowsNear(p, s, strip)
			longest[s] = max(longest[s], end-first)
			for _, other := range strip[first:end] {
				if math.Hypot(other.x-p.x, other.y-p.y) <= 1 {
					hits++
				}
			}
			for chunk, first := 0, first&^3; first < end; chunk, first = chunk+1, first+chunkRows {
				if chunk == len(mostFours[s]) {
					mostFours[s] = append(mostFours[s], 0)
				}
				mostFours[s][chunk] = max(mostFours[s][chunk], (min(end-first, chunkRows)+3)/4)
			}
		}
		t.hits = max(t.hits, float64(hits))
	}
	for _, rows := range longest {
		t.candidates += float64(rows)
	}
	for _, fours := range slices.Concat(mostFours[:]...) {
		t.chunks, t.fours = t.chunks+1, t.fours+float64(fours)
	}
	return t
}

// rowsNear returns the rows of a strip's blocks that a circle touches.
func rowsNear(p point, number int, strip []point) (first, end int) {
	gap := max(math.Abs(float64(number)+0.5-p.y)-0.5, 0)
	sideways := math.Sqrt(1 - gap*gap)
	rowAt := func(block float64) int {
		return sort.Search(len(strip), func(i int) bool { return strip[i].x*blocksInReach >= block })
	}
	return rowAt(math.Floor((p.x - sideways) * blocksInReach)), rowAt(math.Floor((p.x+sideways)*blocksInReach) + 1)
}
