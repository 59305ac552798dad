package batch

import (
	"math"
	"slices"

	"github.com/weald-sim/weald/kernels"
)

// call returns the program's meaning, and checks that plain Go agrees wherever it should.
func (tr *trial) call(a, b Words) Words {
	beyondGo = false
	want := tr.meaning(a, b, &tr.p, tr.list)
	if !beyondGo {
		comparedWithGo++
		if got := tr.rule(a, b, &tr.p, tr.list); got.tamed() != want.tamed() {
			tr.t.Fatalf("for %v and %v, plain Go gives\n%v, but the meaning is\n%v", a, b, got, want)
		}
	}
	return want
}

var comparedWithGo int

// expect works out what a pass makes of the rows, and lists those that fail.
func (tr *trial) expect() (want []Case, totals Sums, failing []int) {
	want, totals = slices.Clone(tr.rows), noTerms()
	if tr.cover != nil {
		tr.expectCover(want)
		return want, Sums{}, nil
	}
	for i := range want {
		if c := &want[i]; fails(func() { tr.expectRow(c, i, &totals) }) {
			failing = append(failing, i)
		}
	}
	return want, totals.finished(), failing
}

func (tr *trial) expectRow(c *Case, row int, totals *Sums) {
	switch {
	case tr.each != nil:
		c.Result = tr.call(c.A, c.B).tamed()
	case tr.total != nil:
		tr.gather(totals, tr.call(c.A, c.B), c.A, c.B)
	default:
		tr.expectNear(c, row)
	}
}

func (tr *trial) expectNear(c *Case, row int) {
	others, sums, highest := tr.others, noTerms(), float32(math.Inf(-1))
	if others == nil {
		others = tr.rows
	}
	for i, other := range others {
		d, inReach := tr.pair(*c, other)
		if !inReach || tr.others == nil && i == row {
			continue
		}
		result := tr.call(c.A, other.B.seen(d))
		if tr.near != nil {
			tr.gather(&sums, result, c.A, other.B)
		} else if bid, ok := result.bid(); ok && bid > highest {
			c.Result, highest = result.tamed(), bid
		}
	}
	c.Sums = sums.finished()
}

func (tr *trial) pair(c, other Case) (d kernels.Offset, inReach bool) {
	reach := float32(0)
	for _, part := range tr.reach {
		switch part {
		case "c.Reach":
			reach += max(c.Reach, 0)
		case "other.Reach":
			reach += max(other.Reach, 0)
		default:
			reach += tr.p.Gap
		}
	}
	d = tr.space.Between(c.Pos, other.Pos)
	return d, math.Hypot(float64(d.X), float64(d.Y)) <= float64(reach)
}

func (tr *trial) expectCover(want []Case) {
	for point := range side * side {
		holder, highest := -1, float32(0)
		for i, c := range tr.rows {
			d := kernels.Offset{X: float32(point%side) + 0.5, Y: float32(point/side) + 0.5}
			if bid, ok := tr.call(c.A, c.B.at(d)).bid(); ok && (holder < 0 || bid > highest) {
				holder, highest = i, bid
			}
		}
		if holder >= 0 {
			want[holder].Taken++
		}
	}
}

// noTerms starts each extreme at a value that no term has.
func noTerms() (s Sums) {
	s.Highest, s.Lowest = float32(math.Inf(-1)), float32(math.Inf(1))
	for i := range 8 {
		s.Troughs[i], s.Cells[i/4][i%4].Peak = math.MaxInt32, s.Highest
	}
	return s
}

// finished puts zero in the extremes that had no term.
func (s Sums) finished() Sums {
	none := noTerms()
	zeroIf(&s.Highest, none.Highest)
	zeroIf(&s.Lowest, none.Lowest)
	for i := range 8 {
		zeroIf(&s.Troughs[i], math.MaxInt32)
		zeroIf(&s.Cells[i/4][i%4].Peak, none.Highest)
	}
	return s
}

func zeroIf[T float32 | int32](x *T, none T) {
	if *x == none {
		*x = 0
	}
}
