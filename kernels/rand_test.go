package kernels

import (
	"math"
	"slices"
	"testing"
)

func TestHashGivesRandom123sKnownAnswers(t *testing.T) {
	for _, c := range []struct{ counter, key, want ID }{
		{ID{}, ID{}, ID{0x6b200159, 0x99ba4efe}},
		{ID{0xffffffff, 0xffffffff}, ID{0xffffffff, 0xffffffff}, ID{0x1cb996fc, 0xbb002be7}},
		{ID{0x243f6a88, 0x85a308d3}, ID{0x13198a2e, 0x03707344}, ID{0xc4923a9c, 0x483df7a0}},
	} {
		if got := Hash(c.key, c.counter); got != c.want {
			t.Errorf("got %x, want %x", got, c.want)
		}
	}
}

func TestDrawsFollowTheirDistributions(t *testing.T) {
	const draws = 40_000
	even := func(x float64) float64 { return x }
	space := NewSpace(900, 3, true)
	for name, c := range map[string]struct {
		draw       func(*Rand) float64
		cumulative func(float64) float64
	}{
		"Float":    {func(r *Rand) float64 { return float64(r.Float()) }, even},
		"low bits": {func(r *Rand) float64 { return float64(r.Uint32()&0xffff) / 0x10000 }, even},
		"Below":    {func(r *Rand) float64 { return float64(r.Below(1.7e9)) / 1.7e9 }, even},
		"Anywhere": {func(r *Rand) float64 { return float64(space.Metres(space.Anywhere(r)).Y) / 3 }, even},
		"Normal":   {func(r *Rand) float64 { return float64(r.Normal()) }, func(x float64) float64 { return math.Erfc(-x/math.Sqrt2) / 2 }},
		"Direction": {func(r *Rand) float64 {
			d := r.Direction()
			return math.Atan2(float64(d.Y), float64(d.X))/(2*math.Pi) + 0.5
		}, even},
		// The larger of independent draws has this distribution.
		"three in turn": {func(r *Rand) float64 { return float64(max(r.Float(), r.Float(), r.Float())) }, func(x float64) float64 { return x * x * x }},
	} {
		one := NewRand(ID{1, 2}, ID{})
		for source, stream := range map[string]func(i int) *Rand{
			"one stream": func(int) *Rand { return &one },
			"many rows":  func(i int) *Rand { return new(NewRand(ID{3, 4}, NewID(uint64(i)))) },
		} {
			values := make([]float64, draws)
			for i := range values {
				values[i] = c.draw(stream(i))
			}
			slices.Sort(values)
			distance := 0.0
			for i, x := range values {
				distance = max(distance, math.Abs(c.cumulative(x)-(float64(i)+0.5)/draws))
			}
			// Kolmogorov and Smirnov's statistic passes 1.95 once in a thousand.
			if statistic := distance * math.Sqrt(draws); !(statistic < 1.95) {
				t.Errorf("%s, from %s: the statistic is %.2f", name, source, statistic)
			}
		}
	}
}

func TestWholeDrawsHaveTheRightOdds(t *testing.T) {
	const draws = 40_000
	rng := NewRand(ID{5, 6}, ID{})
	for name, c := range map[string]struct {
		draw func() int32
		odds map[int32]float64
	}{
		"Below(1)":     {func() int32 { return rng.Below(1) }, map[int32]float64{0: 1}},
		"Below(3)":     {func() int32 { return rng.Below(3) }, map[int32]float64{0: 1. / 3, 1: 1. / 3, 2: 1. / 3}},
		"Round(4)":     {func() int32 { return rng.Round(4) }, map[int32]float64{4: 1}},
		"Round(-1.25)": {func() int32 { return rng.Round(-1.25) }, map[int32]float64{-2: 0.25, -1: 0.75}},
	} {
		counts := map[int32]float64{}
		for range draws {
			counts[c.draw()]++
		}
		for value, count := range counts {
			if p := c.odds[value]; math.Abs(count-draws*p) > 4*math.Sqrt(draws*p*(1-p)) {
				t.Errorf("%s gave %d in %g of %d draws", name, value, count, draws)
			}
		}
	}
}

func TestBroodWorksAsPlainGo(t *testing.T) {
	var brood Brood[int32]
	for child, birth := range brood.Add(4) {
		if *child = birth.Rank; birth.Rank == 1 {
			birth.Drop()
		}
	}
	if !slices.Equal(brood.Rows, []int32{0, 2, 3}) {
		t.Errorf("got %v", brood.Rows)
	}
}
