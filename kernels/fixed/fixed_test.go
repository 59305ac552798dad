package fixed

import (
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"
)

func (s Sum) exact() *big.Int {
	n := big.NewInt(int64(s.high))
	n.Lsh(n, LimbBits).Add(n, big.NewInt(int64(s.middle)))
	return n.Lsh(n, LimbBits).Add(n, big.NewInt(int64(s.low)))
}

func TestFloatSumsAreExactInLanesAndOnTheHost(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for trial := range 600 {
		exponent := [...]int{DefaultQuantum, -60, 40, 0}[trial%4]
		quantum, perUnit := float32(math.Ldexp(1, exponent)), math.Ldexp(1, -exponent)
		var lanes Sum
		var host Wide
		want, width, bias := new(big.Int), rng.IntN(45), float64(trial%3)
		for range 1 + rng.IntN(4) {
			terms := min(rng.Int32N(2*SettleEvery), SettleEvery)
			for range terms {
				// Halves test ties, and the largest trials sit at the ends of the range.
				quanta := math.Round(math.Ldexp(4*rng.Float64()-2*bias, width)) / 2
				term := float32(max(-0x1p44, min(quanta, 0x1p44-0x1p22))) * quantum
				want.Add(want, big.NewInt(int64(math.RoundToEven(float64(term)*perUnit))))
				lanes.Add(term, quantum)
				part := Split(Quanta(term, perUnit))
				host = Wide{host.Upper + part.Upper, host.Lower + part.Lower}
			}
			lanes.Settle(terms, quantum)
		}
		if lanes.exact().Cmp(want) != 0 || host.Settled().exact().Cmp(want) != 0 {
			t.Fatalf("trial %d: lanes have %v and the host %v, want %v", trial, lanes.exact(), host.Settled().exact(), want)
		}
		exact, _ := want.Float64()
		if got, ok := lanes.Float(quantum); !ok || math.Abs(float64(got)*perUnit-exact) > 0x1.8p-23*math.Abs(exact) {
			t.Fatalf("trial %d: %v quanta became %g (%t)", trial, want, float64(got)*perUnit, ok)
		}
	}
}

func TestTermsOutOfRangeAreNoticed(t *testing.T) {
	for term, want := range map[float32]bool{
		0: true, 1e-30: true, 1_048_575: true, -1_048_576: true, 1_048_576: false, -1_048_577: false, -1e7: false, -4_194_304: false,
		math.MaxFloat32: false, float32(math.Inf(1)): false, float32(math.Inf(-1)): false, float32(math.NaN()): false,
	} {
		if InRange(term, 0x1p-24) != want {
			t.Errorf("InRange(%g) is not %t", term, want)
		}
	}
}

func TestWholeSumsFitOrSaySo(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	choices := []int32{math.MaxInt32, math.MinInt32, -math.MaxInt32, 1, -1, 0, 1 << 22, -1 << 22}
	for trial := range 5000 {
		var sum Sum
		var want int64
		for i := range 1 + rng.IntN(1<<(trial%11)) {
			term := choices[rng.IntN(len(choices))]
			want += int64(term)
			if sum.AddInt(term); (i+1)%SettleEvery == 0 {
				sum.Carry()
			}
		}
		sum.Carry()
		if got, ok := sum.Int(); ok != (want == int64(int32(want))) || ok && int64(got) != want || Split(want).Settled() != sum {
			t.Fatalf("%d became %d (%t)", want, got, ok)
		}
	}
}

func TestRanksKeepTheOrderAndLeaveZeroFree(t *testing.T) {
	var floats []uint32
	for _, x := range []float32{-math.MaxFloat32, -1, -0x1p-126, 0, 0x1p-126, 1, math.MaxFloat32} {
		floats = append(floats, math.Float32bits(x))
	}
	for float, ascending := range map[bool][]uint32{true: floats, false: {1<<31 + 1, 1<<32 - 1, 0, 1, 1<<31 - 2}} {
		for _, lowest := range []bool{false, true} {
			last := uint32(0)
			for _, bits := range ascending {
				rank, ok := Rank(bits, float, lowest)
				if !ok || rank <= last || Unrank(rank, float, lowest) != bits {
					t.Errorf("%#x (float %t, lowest %t) has rank %#x after %#x", bits, float, lowest, rank, last)
				}
				last = rank
			}
			slices.Reverse(ascending)
		}
	}
	for _, c := range []struct {
		bits          uint32
		float, lowest bool
	}{{1 << 31, false, false}, {1<<31 - 1, false, true}, {0x7f800000, true, true}, {0xffc00000, true, false}} {
		if _, ok := Rank(c.bits, c.float, c.lowest); ok {
			t.Errorf("%+v has a rank", c)
		}
	}
}
