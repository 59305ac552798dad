package engine

import (
	"cmp"
	"fmt"
	"math"
	"math/bits"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/weald-sim/weald/engine/bulk"
	"github.com/weald-sim/weald/kernels"
	"github.com/weald-sim/weald/kernels/contract"
)

// Neighbour is a row near a point.
type Neighbour struct {
	// Index is the row's place in its [Columns].
	Index int
	ID    kernels.ID
	// Distance is in metres; on a torus, to the row's nearest image.
	Distance float64
}

// Near appends the rows within a radius of a point in map coordinates, which may lie
// outside the world. The nearest comes first, and the lower ID wins a tie, so every back end
// gives the same list. Keep the Columns for many queries: after the first few it builds an index.
func (c *Columns[T]) Near(found []Neighbour, x, y, radius float64) ([]Neighbour, error) {
	c.lease.check()
	switch {
	case c.err != nil:
		return found, c.err
	case !(math.Abs(x) <= math.MaxFloat32 && math.Abs(y) <= math.MaxFloat32):
		return found, fmt.Errorf("(%g, %g) is no place on a map", x, y)
	case !(radius >= 0):
		return found, fmt.Errorf("the radius is %g m, but must be zero or more", radius)
	}
	before, q := len(found), c.lease.world.query(x, y, radius)
	found = c.finder.find(found, q, c.words[contract.PosX], c.words[contract.PosY])
	near := found[before:]
	for i := range near {
		near[i].ID = c.ID(near[i].Index)
	}
	slices.SortFunc(near, func(a, b Neighbour) int {
		if a.Distance < b.Distance {
			return -1
		} else if a.Distance > b.Distance {
			return 1
		}
		return cmp.Compare(a.ID.Uint64(), b.ID.Uint64())
	})
	return found, nil
}

// query is a disc, in the steps that positions count.
type query struct {
	x, y                 stretch
	limit, metresPerStep float64
}

// stretch is a query's extent along an axis.
type stretch struct {
	centre, radius float64
	// lap is the side of a torus, or +Inf.
	lap float64
}

func (w *World) query(x, y, radius float64) query {
	const slack = 1 + 1e-9 // so that a row exactly at the radius counts
	scale, size := w.stepsPerMetre(), w.space.Size()
	radius = float64(radius*scale) * slack
	q := query{
		x:     stretch{w.steps(x-w.config.OriginX, size.X), radius, math.Inf(1)},
		y:     stretch{w.steps(y-w.config.OriginY, size.Y), radius, math.Inf(1)},
		limit: radius * radius, metresPerStep: 1 / scale,
	}
	if w.config.Torus {
		q.x.lap, q.y.lap = float64(size.X), float64(size.Y)
	}
	return q
}

func (s *stretch) squared(to uint32) float64 {
	d := math.Abs(float64(to) - s.centre)
	if around := s.lap - d; around < d {
		d = around
	}
	return float64(d * d)
}

// ranges returns the first and last steps of the stretch's one or two parts. A part may be empty.
func (s *stretch) ranges() [2][2]int64 {
	const furthest = math.MaxInt32
	whole := func(x float64) int64 { return int64(max(-furthest, min(x, furthest))) }
	first, last, lap, none := whole(s.centre-s.radius), whole(s.centre+s.radius), whole(s.lap), [2]int64{0, -1}
	switch {
	case lap == furthest || first >= 0 && last < lap:
		return [2][2]int64{{max(first, 0), last}, none}
	case last-first >= lap-1:
		return [2][2]int64{{0, lap}, none}
	case first < 0:
		return [2][2]int64{{0, last}, {first + lap, lap}}
	}
	return [2][2]int64{{0, last - lap}, {first, lap}}
}

func (q *query) test(found []Neighbour, row int, x, y uint32) []Neighbour {
	if squared := q.x.squared(x) + q.y.squared(y); squared <= q.limit {
		return append(found, Neighbour{Index: row, Distance: math.Sqrt(squared) * q.metresPerStep})
	}
	return found
}

// finder tests every row for the first queries, which is cheaper than an index unless more follow.
type finder struct {
	scans  atomic.Int32
	built  sync.Once
	strips strips
}

func (f *finder) find(found []Neighbour, q query, xs, ys []uint32) []Neighbour {
	const scansPerIndex = 12
	if f.scans.Load() < scansPerIndex {
		f.scans.Add(1)
		for row, x := range xs {
			if q.x.squared(x) <= q.limit {
				found = q.test(found, row, x, ys[row])
			}
		}
		return found
	}
	f.built.Do(func() { f.strips = newStrips(xs, ys) })
	return f.strips.find(found, q)
}

// strips holds rows in strips from south to north, each in order from west to
// east. Strips have about as many rows each, so they are thin where rows are clumped.
type strips struct {
	// of gives the strip for y >> shift.
	of    []uint32
	shift int
	// starts has the first entry of each strip, and then the end of the last.
	starts       []int
	xs, ys, rows []uint32
}

func newStrips(xs, ys []uint32) strips {
	var north uint32
	for _, y := range ys {
		north = max(north, y)
	}
	s := strips{shift: max(0, bits.Len32(north)-bits.Len(uint(len(ys)))), starts: []int{0}}
	s.of = make([]uint32, north>>s.shift+1)
	for _, y := range ys {
		s.of[y>>s.shift]++
	}
	full, end := 4*int(math.Sqrt(float64(len(ys)))), 0
	for band, count := range s.of {
		if end-s.starts[len(s.starts)-1] > full {
			s.starts = append(s.starts, end)
		}
		s.of[band], end = uint32(len(s.starts)-1), end+int(count)
	}
	s.starts = append(s.starts, end)

	places := bulk.Keys{Low: make([]uint32, len(xs)), High: make([]uint32, len(xs))}
	for row, y := range ys {
		places.Low[row], places.High[row] = xs[row]<<2, s.of[y>>s.shift] // the shift spreads the keys evenly
	}
	s.rows, s.xs, s.ys = bulk.Threads(1).Order(places), places.Low, places.High
	for i, row := range s.rows {
		s.xs[i], s.ys[i] = xs[row], ys[row]
	}
	return s
}

func (s *strips) find(found []Neighbour, q query) []Neighbour {
	across, next, lastBand := q.x.ranges(), uint32(0), int64(len(s.of)-1)
	for _, up := range q.y.ranges() {
		if up[0] > up[1] || up[0]>>s.shift > lastBand {
			continue
		}
		// On a torus, both parts may touch one strip.
		for next = max(next, s.of[up[0]>>s.shift]); next <= s.of[min(up[1]>>s.shift, lastBand)]; next++ {
			start, end := s.starts[next], s.starts[next+1]
			for _, part := range across {
				if part[0] > part[1] {
					continue
				}
				skipped, _ := slices.BinarySearch(s.xs[start:end], uint32(part[0]))
				for i := start + skipped; i < end && int64(s.xs[i]) <= part[1]; i++ {
					found = q.test(found, int(s.rows[i]), s.xs[i], s.ys[i])
				}
			}
		}
	}
	return found
}
