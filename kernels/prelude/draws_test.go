package prelude

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/weald-sim/weald/kernels"
)

func nth(r kernels.Rand, n int) uint32 {
	for range n {
		r.Uint32()
	}
	return r.Uint32()
}

// independent tests by chi-square that pairs of words fill a square evenly, in their highest bits, their lowest, and their difference.
func independent(t *testing.T, name string, pair func(i, j uint32) (a, b uint32)) {
	t.Helper()
	const side, bins = 512, 1 << 10
	var counts [4][bins]float64
	for n := range uint32(side * side) {
		a, b := pair(n%side, n/side)
		for view, bin := range [...]uint32{a>>27<<5 | b>>27, a&31<<5 | b&31, (a - b) >> 22, (a ^ b) >> 8 % bins} {
			counts[view][bin]++
		}
	}
	for view, counted := range counts {
		const expected = side * side / bins
		statistic := 0.0
		for _, count := range counted {
			statistic += (count - expected) * (count - expected) / expected
		}
		if p := (distuv.ChiSquared{K: bins - 1}).Survival(statistic); min(p, 1-p) < 1e-5 {
			t.Errorf("%s, view %d: chi-square is %.0f in %d bins", name, view, statistic, bins)
		}
	}
}

func TestDrawsForPointsAreIndependent(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 1))
	for _, apart := range [][3]uint32{
		{1, 0, 0}, {0, 1, 0}, {1, 1, 0}, {1, 1<<32 - 1, 0}, {2, 0, 0}, {0, 2, 0}, {3, 2, 0}, {64, 0, 0}, {0, 64, 0}, {4096, 0, 0}, {1 << 16, 0, 0}, {1 << 20, 0, 0},
		{0, 0, 1}, {0, 0, 2}, {0, 0, 16}, {1, 0, 1}, {0, 1, 1},
	} {
		key, row := kernels.NewID(rng.Uint64()), kernels.NewID(1)
		independent(t, fmt.Sprint("points and draws apart by ", apart), func(x, y uint32) (a, b uint32) {
			return nth(PointRand(key, row, x, y), 0), nth(PointRand(key, row, x+apart[0], y+apart[1]), int(apart[2]))
		})
	}
	key := kernels.NewID(rng.Uint64())
	independent(t, "consecutive rows at one point", func(x, y uint32) (a, b uint32) {
		return nth(PointRand(key, kernels.ID{Low: 1}, x, y), 0), nth(PointRand(key, kernels.ID{Low: 2}, x, y), 0)
	})
}

func TestDrawsForNeighboursAreIndependent(t *testing.T) {
	key := kernels.NewID(rand.New(rand.NewPCG(3, 2)).Uint64())
	draw := func(self, other uint32, n int) uint32 {
		return nth(JointRand(key, kernels.ID{Low: self}, kernels.ID{Low: other}), n)
	}
	const far = 1000
	for name, pair := range map[string]func(i, j uint32) (a, b uint32){
		"both orders":        func(i, j uint32) (a, b uint32) { return draw(i, far+j, 0), draw(far+j, i, 0) },
		"the next neighbour": func(i, j uint32) (a, b uint32) { return draw(i, j, 0), draw(i, j+1, 0) },
		"the next row":       func(i, j uint32) (a, b uint32) { return draw(i, j, 0), draw(i+1, j, 0) },
		"the next draw":      func(i, j uint32) (a, b uint32) { return draw(i, j, 0), draw(i, j, 1) },
		"the draw after":     func(i, j uint32) (a, b uint32) { return draw(i, j, 0), draw(i, j, 2) },
		// A pair's words are the sums of its rows', so those of these four cancel until they are mixed.
		"two rows with two neighbours": func(i, j uint32) (a, b uint32) {
			return draw(i, j, 0) + draw(far+i, far+j, 0), draw(i, far+j, 0) + draw(far+i, j, 0)
		},
	} {
		independent(t, name, pair)
	}
	stream := JointRand(key, kernels.ID{Low: 1}, kernels.ID{Low: 2})
	independent(t, "one long stream", func(uint32, uint32) (a, b uint32) { return stream.Uint32(), stream.Uint32() })
}
