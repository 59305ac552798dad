package batch

import (
	"math"
	"math/rand/v2"
	"slices"
)

var (
	awkwardFloats = []float32{
		0, 0, 1, 0.5, 1.5, 2.5, 1 - 0x1p-24, 1 + 0x1p-23, 0x1p-126, 0x1.000002p-126, 0x1.fffffep-126, 0x1p-63, 0x1.fffffep-64, 1e-20, 1e-30,
		0x1p23, 0x1p24, 0x1.fffffep30, 0x1p31, 0x1p32, 1e20, math.MaxFloat32, 88.7, 87.3,
	}
	awkwardWholes = []uint32{0, 0, 1, 2, 31, 32, 33, 1<<24 + 1, 1<<31 - 1, 1 << 31, 1<<31 + 129, 1<<32 - 129, 1<<32 - 1}
)

// draw gives mild words, on which Go's meaning mostly holds, or awkward ones.
func draw(rng *rand.Rand, mild bool) (w Words) {
	whole := func() uint32 {
		if mild {
			return rng.Uint32N(40)
		}
		return [...]uint32{awkwardWholes[rng.IntN(len(awkwardWholes))], rng.Uint32(), rng.Uint32() >> rng.IntN(32), -rng.Uint32N(9)}[rng.IntN(4)]
	}
	for i := range w.F {
		if w.F[i] = 10 * rng.Float32(); !mild {
			anyNormal := math.Float32frombits(1<<23 + rng.Uint32N(254<<23))
			w.F[i] = flush([...]float32{w.F[i], anyNormal, awkwardFloats[rng.IntN(len(awkwardFloats))]}[min(rng.IntN(4), 2)] * float32(1-2*rng.IntN(2)))
		}
	}
	for i := range w.I {
		w.I[i], w.U[i], w.B[i%2] = int32(whole()), whole(), rng.IntN(2) == 0
	}
	return w
}

// drawReach never gives a sum that is within rounding of a distance between two rows.
func drawReach(rng *rand.Rand) float32 { return (float32(rng.IntN(20)) - 1.75) / spots }

func drawParams(rng *rand.Rand, mild bool) (p Params) {
	p.Words, p.Gap = draw(rng, mild), (float32(5+rng.IntN(15))+0.25)/spots
	for i := range p.Days {
		w := draw(rng, mild)
		p.Days[i], p.Kinds[i%3], p.Entries[i%20] = w.F[0], w, Entry{w.F[1], w.I[0], w.U[0], w.B[0]}
	}
	return p
}

// drawCases gives rows that all differ, or long runs of rows that are much alike, and so mostly take the same branches.
func drawCases(rng *rand.Rand, count int, alike bool) []Case {
	cases := make([]Case, count)
	for i := range cases {
		c := Case{A: draw(rng, i%3 == 0), B: draw(rng, i%3 == 0), Reach: drawReach(rng)}
		if alike && i%50 > 0 && rng.IntN(30) > 0 {
			last, word := cases[i-1], rng.IntN(4)
			last.A.F[word], last.B.U[word%3] = c.A.F[word], c.B.U[word%3]
			c.A, c.B = last.A, last.B
		}
		cases[i] = c
	}
	return cases
}

// disguised returns arguments whose zeros are -0 or subnormal, which a rule must not notice.
func disguised(p Params, list []Words) (*Params, []Words) {
	disguise := func(floats []float32) {
		for i, x := range floats {
			if x == 0 {
				floats[i] = math.Float32frombits([...]uint32{1 << 31, 5, 1<<31 + 1<<22}[i%3])
			}
		}
	}
	list = slices.Clone(list)
	for i := range list {
		disguise(list[i].F[:])
	}
	disguise(p.F[:])
	disguise(p.Days[:])
	return &p, list
}
