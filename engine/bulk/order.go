package bulk

import (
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

func (k *Keys) entry(row int) entry {
	e := entry{low: k.Low[row], row: uint32(row)}
	if k.High != nil {
		e.high = k.High[row]
	}
	return e
}

// entry takes 12 bytes, where a uint64 would pad it to 16.
type entry struct{ low, high, row uint32 }

func (e entry) key() uint64 { return uint64(e.high)<<32 | uint64(e.low) }

// Order lists the rows by their keys. It deals them into piles that fit in a cache, and then sorts each pile.
func (t Threads) Order(keys Keys) []uint32 {
	entries, starts := t.deal(keys)
	order := Make[uint32](len(entries))
	t.SplitAmong(len(starts)-1, 1, func() func(int, int) {
		var s sorter
		return func(pile, next int) {
			first, end := starts[pile], starts[next]
			s.sort(entries[first:end])
			for i, e := range entries[first:end] {
				order[first+i] = e.row
			}
			if keys.Tie != nil {
				settleTies(entries[first:end], order[first:end], keys.Tie)
			}
		}
	})
	return order
}

func settleTies(sorted []entry, rows []uint32, tie func(a, b uint32) int) {
	for from, to := 0, 1; from < len(sorted); from, to = to, to+1 {
		for to < len(sorted) && sorted[to].key() == sorted[from].key() {
			to++
		}
		if to-from > 1 {
			slices.SortFunc(rows[from:to], tie)
		}
	}
}

// piles divides keys by their number of bits, and then evenly. So IDs that are counted and IDs that are hashed both spread out.
type piles struct {
	count   int
	octaves [65]struct{ first, shift, mask uint32 }
}

// pilesFor gives each octave piles in proportion to its share of a sample.
func pilesFor(keys Keys) *piles {
	const rowsPerPile, mostSamples = 1 << 13, 1 << 12
	p, stride := &piles{}, len(keys.Low)/mostSamples+1
	var rows [len(p.octaves)]uint
	for row := 0; row < len(keys.Low); row += stride {
		rows[bits.Len64(keys.entry(row).key())] += uint(stride)
	}
	for length := range p.octaves {
		octave, free := &p.octaves[length], max(length-1, 0)
		used := min(bits.Len(rows[length]/rowsPerPile), free)
		octave.first, octave.shift, octave.mask = uint32(p.count), uint32(free-used), 1<<used-1
		p.count += 1 << used
	}
	return p
}

func (p *piles) of(key uint64) uint32 {
	octave := &p.octaves[bits.Len64(key)]
	return octave.first + uint32(key>>(octave.shift&63))&octave.mask
}

// deal returns the rows pile by pile, and where each pile starts, with the end of the last.
func (t Threads) deal(keys Keys) (entries []entry, starts []int) {
	const leastShare = 1 << 15
	count, p := len(keys.Low), pilesFor(keys)
	share := max(count/(2*t.Count())+1, leastShare)
	places := Gather(t, count, share, func(from, to int) []uint32 {
		sizes := make([]uint32, p.count)
		for row := from; row < to; row++ {
			sizes[p.of(keys.entry(row).key())]++
		}
		return sizes
	})
	starts = make([]int, p.count+1)
	for pile := range p.count {
		place := uint32(starts[pile])
		for _, own := range places {
			own[pile], place = place, place+own[pile]
		}
		starts[pile+1] = int(place)
	}
	entries = Make[entry](count)
	t.Split(count, share, func(from, to int) {
		own := places[from/share]
		for row := from; row < to; row++ {
			e := keys.entry(row)
			place := &own[p.of(e.key())]
			entries[*place] = e
			*place++
		}
	})
	return entries, slices.Compact(starts)
}

// sorter holds scratch memory. ends is a stack, with a part for each call of sort that is under way.
type sorter struct {
	copied []entry
	ends   []uint32
}

// fewEntries are best sorted by insertion.
const fewEntries = 24

// sort spreads entries by the leading bits of their keys. Those are mostly even, which leaves little to compare.
func (s *sorter) sort(entries []entry) {
	if len(entries) > fewEntries {
		s.spread(entries)
	}
	for i := 1; i < len(entries); i++ {
		e, place := entries[i], i
		for ; place > 0 && entries[place-1].key() > e.key(); place-- {
			entries[place] = entries[place-1]
		}
		entries[place] = e
	}
}

// spread leaves no entry further than fewEntries from its place.
func (s *sorter) spread(entries []entry) {
	const mostBits = 16
	lowest, highest := uint64(math.MaxUint64), uint64(0)
	for _, e := range entries {
		lowest, highest = min(lowest, e.key()), max(highest, e.key())
	}
	if lowest == highest {
		return
	}
	shift := max(0, bits.Len64(highest-lowest)-min(bits.Len(uint(len(entries)))+1, mostBits)) & 63
	below := len(s.ends)
	s.ends = append(s.ends, make([]uint32, (highest-lowest)>>shift+1)...)
	ends := s.ends[below:]
	for _, e := range entries {
		ends[(e.key()-lowest)>>shift]++
	}
	var start, largest uint32
	for i, size := range ends {
		ends[i], start, largest = start, start+size, max(largest, size)
	}
	s.copied = append(s.copied[:0], entries...)
	for _, e := range s.copied {
		end := &ends[(e.key()-lowest)>>shift]
		entries[*end] = e
		*end++
	}
	if largest > fewEntries {
		start = 0
		for _, end := range ends {
			if end-start > fewEntries {
				s.spread(entries[start:end])
			}
			start = end
		}
	}
	s.ends = s.ends[:below]
}
