package bulk

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
)

// Keys are 64-bit numbers in two columns, one for each row.
type Keys struct {
	// High may be nil.
	Low, High []uint32
	// Tie compares rows that have the same key. If it is nil, they stay in their order.
	Tie func(a, b uint32) int
}

func (k *Keys) of(row int) uint64 {
	if k.High == nil {
		return uint64(k.Low[row])
	}
	return uint64(k.High[row])<<32 | uint64(k.Low[row])
}

// compare is for the rows that their entries do not tell apart.
func (k *Keys) compare(a, b uint32) int {
	order := cmp.Compare(k.of(int(a)), k.of(int(b)))
	if order == 0 && k.Tie != nil {
		order = k.Tie(a, b)
	}
	return cmp.Or(order, cmp.Compare(a, b))
}

// entry has a row in its lower half, and in its upper the 32 bits of the key that follow those which chose its pile.
type entry = uint64

// Order lists the rows by their keys. It deals them into piles that fit in a cache, and then sorts each pile.
func (t Threads) Order(keys Keys) []uint32 {
	entries, starts := t.deal(keys)
	order := Make[uint32](len(entries))
	t.SplitAmong(len(starts)-1, 1, func() func(int, int) {
		var s sorter
		return func(pile, next int) {
			first, end := starts[pile], starts[next]
			keys.list(s.sorted(entries[first:end]), order[first:end])
		}
	})
	return order
}

// list takes the rows out of sorted entries, and settles their ties.
func (k *Keys) list(sorted []entry, rows []uint32) {
	for from, to := 0, 1; from < len(sorted); from, to = to, to+1 {
		for rows[from] = uint32(sorted[from]); to < len(sorted) && sorted[to]>>32 == sorted[from]>>32; to++ {
			rows[to] = uint32(sorted[to])
		}
		if to-from > 1 {
			slices.SortFunc(rows[from:to], k.compare)
		}
	}
}

// piles divides keys by their number of bits, and then evenly. So IDs that are counted and IDs that are hashed both spread out.
type piles struct {
	count   int
	octaves [65]octave
}

// octave has the keys of one length. Multiplying one by lift drops its leading 1, and brings the bits after it to the top.
type octave struct {
	lift         uint64
	first, count uint64
}

// pilesFor gives each octave piles in proportion to its share of a sample.
func pilesFor(keys Keys) *piles {
	const rowsPerPile, mostSamples = 1 << 11, 1 << 12
	p, stride := &piles{}, len(keys.Low)/mostSamples+1
	var rows [len(p.octaves)]uint
	for row := 0; row < len(keys.Low); row += stride {
		rows[bits.Len64(keys.of(row))] += uint(stride)
	}
	for length := range p.octaves {
		count := 1 << min(bits.Len(rows[length]/rowsPerPile), max(length-1, 0))
		p.octaves[length] = octave{lift: 1 << (65 - length), first: uint64(p.count), count: uint64(count)}
		p.count += count
	}
	return p
}

// of returns a key's pile, and at the top of rest, its bits that follow.
func (p *piles) of(key uint64) (pile, rest uint64) {
	o := &p.octaves[bits.Len64(key)]
	pile, rest = bits.Mul64(key*o.lift, o.count)
	return o.first + pile, rest
}

// deal returns the rows pile by pile, and where each pile starts, with the end of the last.
func (t Threads) deal(keys Keys) (entries []entry, starts []int) {
	const leastShare = 1 << 15
	count, p := len(keys.Low), pilesFor(keys)
	share := max(count/(2*t.Count())+1, leastShare)
	places := Gather(t, count, share, func(from, to int) []uint32 { return p.sizes(keys, from, to) })
	starts = make([]int, p.count+1)
	for pile := range p.count {
		place := uint32(starts[pile])
		for _, own := range places {
			own[pile], place = place, place+own[pile]
		}
		starts[pile+1] = int(place)
	}
	entries = Make[entry](count)
	t.Split(count, share, func(from, to int) { p.fill(entries, places[from/share], keys, from, to) })
	return entries, slices.Compact(starts)
}

func (p *piles) sizes(keys Keys, from, to int) []uint32 {
	sizes := make([]uint32, p.count)
	for row := from; row < to; row++ {
		pile, _ := p.of(keys.of(row))
		sizes[pile]++
	}
	return sizes
}

func (p *piles) fill(entries []entry, places []uint32, keys Keys, from, to int) {
	for row := from; row < to; row++ {
		pile, rest := p.of(keys.of(row))
		place := places[pile]
		entries[place], places[pile] = rest&^math.MaxUint32|uint64(row), place+1
	}
}

// sorter holds scratch memory. ends is a stack, with a part for each call of spread that is under way.
type sorter struct {
	spare []entry
	ends  []uint32
}

// fewEntries are best sorted by insertion.
const fewEntries = 24

// sorted spreads entries by their leading bits. Those are mostly even, which leaves little to compare. The result is valid until the next call.
func (s *sorter) sorted(entries []entry) []entry {
	if len(entries) > fewEntries {
		s.spare = slices.Grow(s.spare[:0], len(entries))[:len(entries)]
		s.spread(entries, s.spare, 0, math.MaxUint64)
		entries = s.spare
	}
	for i := 1; i < len(entries); i++ {
		e, place := entries[i], i
		for ; place > 0 && entries[place-1] > e; place-- {
			entries[place] = entries[place-1]
		}
		entries[place] = e
	}
	return entries
}

// spread moves entries, which lie within two bounds, so that none is further than fewEntries from its place.
func (s *sorter) spread(from, to []entry, lowest, highest uint64) {
	const mostBits = 16
	shift := max(0, bits.Len64(highest-lowest)-min(bits.Len(uint(len(from)))+1, mostBits)) & 63
	below := len(s.ends)
	s.ends = append(s.ends, make([]uint32, (highest-lowest)>>shift+1)...)
	ends := s.ends[below:]
	for _, e := range from {
		ends[(e-lowest)>>shift]++
	}
	var start, largest uint32
	for i, size := range ends {
		ends[i], start, largest = start, start+size, max(largest, size)
	}
	for _, e := range from {
		end := &ends[(e-lowest)>>shift]
		to[*end] = e
		*end++
	}
	if largest > fewEntries {
		start = 0
		for _, end := range ends {
			if crowd := from[start:end]; len(crowd) > fewEntries {
				copy(crowd, to[start:end])
				s.spread(crowd, to[start:end], slices.Min(crowd), slices.Max(crowd))
			}
			start = end
		}
	}
	s.ends = s.ends[:below]
}
