package engine

import (
	"slices"
	"sort"

	"github.com/weald-sim/weald/kernels"
	"github.com/weald-sim/weald/kernels/contract"
)

type span = contract.Span

// bands shares the places from south to north among the ranks. Places are steps of a position, or lines of cells or points.
type bands struct {
	// edges has each rank's first place, and then the end of the last. A band may be empty.
	edges []int
	// wraps says that the last place is followed by the first.
	wraps bool
}

func evenBands(space kernels.Space, count int) bands {
	places := int(space.Size().Y)
	if !space.Torus() {
		places++ // a row can stand on the northern edge
	}
	b := evenly(places, count)
	b.wraps = space.Torus()
	return b
}

func evenly(places, count int) (b bands) {
	for rank := range count + 1 {
		b.edges = append(b.edges, places*rank/count)
	}
	return b
}

func (b bands) of(rank int) span { return span{First: b.edges[rank], End: b.edges[rank+1]} }

func (b bands) places() int { return b.edges[len(b.edges)-1] }

// owner returns the rank whose band has a place.
func (b bands) owner(place int) int { return sort.SearchInts(b.edges, place+1) - 1 }

// standIns returns the places that stand for some which may lie beyond an end: those that they wrap to, or else the nearest.
func (b bands) standIns(s span) (first, second span) {
	places := b.places()
	switch {
	case s.Len() <= 0:
		return first, second
	case !b.wraps:
		return span{First: min(max(s.First, 0), places-1), End: min(max(s.End, 1), places)}, second
	case s.Len() >= places:
		return span{End: places}, second
	}
	start := (s.First%places + places) % places
	return span{First: start, End: min(start+s.Len(), places)}, span{End: max(start+s.Len()-places, 0)}
}

// split calls visit with each rank's part of the places that stand for some. It may come to a rank twice.
func (b bands) split(s span, visit func(rank int, part span)) {
	first, second := b.standIns(s)
	for _, rest := range [...]span{first, second} {
		for rest.Len() > 0 {
			rank := b.owner(rest.First)
			part := overlap(rest, b.of(rank))
			visit(rank, part)
			rest.First = part.End
		}
	}
}

// distance returns how far a place lies from a rank's band.
func (b bands) distance(rank, place int) int {
	own := b.of(rank)
	apart := max(own.First-place, place-own.End+1, 0)
	if b.wraps {
		return min(apart, b.places()-own.Len()+1-apart)
	}
	return apart
}

// linesOf gives each line of a grid to the rank whose band has its centre, or is nearest to it.
func (b bands) linesOf(grid kernels.Grid) bands {
	lines := bands{edges: slices.Clone(b.edges), wraps: grid.Number(0, -1) != 0}
	for rank, edge := range b.edges {
		lines.edges[rank] = sort.Search(int(grid.Rows), func(line int) bool { return int(grid.Centre(0, int32(line)).Y) >= edge })
	}
	lines.edges[0], lines.edges[len(b.edges)-1] = 0, int(grid.Rows)
	return lines
}

func overlap(a, b span) span {
	first := max(a.First, b.First)
	return span{First: first, End: max(min(a.End, b.End), first)}
}

func widened(s span, by int) span { return span{First: s.First - by, End: s.End + by} }

func scaled(s span, by int) span { return span{First: s.First * by, End: s.End * by} }

// ownBand returns the steps of Y that this rank's rows lie in, once they are at home.
func (w *World) ownBand() span { return w.bands.of(w.Ranks().Rank()) }
