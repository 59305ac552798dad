package cpu

import (
	"math"
	"math/bits"
	"slices"

	"github.com/weald-sim/weald/kernels/contract"
)

// Sort implements contract.Backend. It deals the rows out to blocks, and then
// sorts each block, which fits in the cache, by segment.
func (b *Backend) Sort(sort contract.Sort) {
	b.do(func() {
		ix, count := stateIn[index](&sort.Index.State), sort.X.Rows.Count
		keys := keys{x: b.words(sort.X), y: b.words(sort.Y), reach: b.words(sort.Reach)}
		census := b.census(keys.reach, count, sort.Area.Discs)
		habit := contract.Habit{Lanes: b.isa.Lanes(), MostStrips: 1 << 16, MostBlocks: 1 << 18}
		ix.lay(sort.Area, census, contract.NewLayout(sort.Area, census, habit))

		capacity := stateOf(sort.X.Rows).capacity
		entries := grow(&b.memory, &b.wide, capacity)
		ix.order = grow(&b.memory, &b.order, capacity)
		b.deal(ix, keys, entries[:count])
		b.sortBlocks(ix, entries)

		b.rearrange(sort.Move, count, func(to, from []uint32, first, end int) { gather(to[first:end], from, ix.order[first:]) })
		var originals, copies [][]uint32
		for i := range sort.Copy {
			originals, copies = append(originals, b.words(sort.Copy[i])), append(copies, b.words(sort.Copies[i]))
		}
		if len(copies) > 0 {
			b.split(ix.searchable(), copyRows, func(_ *worker, first, end int) {
				for i := range copies {
					gather(copies[i][first:end], originals[i], ix.order[first:])
				}
			})
		}
	})
}

// roomy rounds up a count that changes from step to step, so that its memory seldom has to.
func roomy(count int) int { return 1 << bits.Len(uint(count)) }

// searchable returns the number of rows that were not left out.
func (ix *index) searchable() int { return int(ix.blockStarts[ix.blocks-1]) }

type keys struct{ x, y, reach []uint32 }

func (b *Backend) census(reach []uint32, count int, discs bool) *contract.Census {
	var census contract.Census
	if reach == nil {
		census[0].Rows = uint32(count)
		return &census
	}
	type tally [512]struct{ rows, largest uint32 }
	parts := make([]tally, b.parts(count))
	b.each(len(parts), func(_ *worker, part int) {
		octaves := &parts[part]
		for _, word := range reach[part*count/len(parts) : (part+1)*count/len(parts)] {
			octave := &octaves[word>>23]
			if octave.rows++; word > octave.largest {
				octave.largest = word
			}
		}
	})
	for part := range parts {
		for octave := range census {
			entry, positive := &census[octave], parts[part][octave]
			entry.Rows, entry.Largest = entry.Rows+positive.rows, max(entry.Largest, math.Float32frombits(positive.largest))
			if !discs {
				census[0].Rows += parts[part][256+octave].rows
			}
		}
	}
	return &census
}

// parts returns how many equal parts to count rows in.
func (b *Backend) parts(count int) int { return max(1, min(len(b.workers), count/copyRows)) }

// deal fills entries block by block. An entry is a row, and above it how far across its block it lies.
func (b *Backend) deal(ix *index, keys keys, entries []int64) {
	count, parts := len(entries), b.parts(len(entries))
	cursors := make([][]int32, parts)
	b.each(parts, func(_ *worker, part int) {
		cursors[part] = b.workers[part].counters(ix.blocks)
		ix.dealRows(keys, part*count/parts, (part+1)*count/parts, cursors[part], nil)
	})
	starts, total := grow(&b.memory, &ix.blockStarts, roomy(ix.blocks+1)), int32(0)
	for block := range ix.blocks {
		starts[block] = uint32(total)
		for _, cursor := range cursors {
			cursor[block], total = total, total+cursor[block]
		}
	}
	starts[ix.blocks] = uint32(total)
	b.each(parts, func(_ *worker, part int) {
		ix.dealRows(keys, part*count/parts, (part+1)*count/parts, cursors[part], entries)
	})
}

// dealRows advances each row's block's cursor, and writes the row's entry there if there are entries.
func (ix *index) dealRows(keys keys, first, end int, cursors []int32, entries []int64) {
	c, y := &ix.classes[0], keys.y[first:end]
	for i, x := range keys.x[first:end] {
		if keys.reach != nil {
			c = &ix.classes[ix.classOf[keys.reach[first+i]>>23]]
		}
		block, across := c.along(x)
		cursor := &cursors[c.FirstBlock+c.strip(y[i])*c.BlocksPerStrip+block]
		if entries != nil {
			entries[*cursor] = int64(across)<<32 | int64(first+i)
		}
		*cursor++
	}
}

// counters returns zeroed scratch.
func (w *worker) counters(count int) []int32 {
	w.counts = slices.Grow(w.counts[:0], count+contract.Padding)[:count]
	clear(w.counts)
	return w.counts
}

func (b *Backend) sortBlocks(ix *index, entries []int64) {
	blocks := ix.blocks - 1
	segments, _ := ix.segments(blocks)
	grow(&b.memory, &ix.segmentStarts, len(entries)>>ix.thinning+roomy(ix.blocks))
	ix.segmentStarts[segments] = uint32(ix.searchable())
	b.split(blocks, pieces(blocks, 1+ix.searchable()/copyRows), func(w *worker, first, end int) {
		for block := first; block < end; block++ {
			ix.sortBlock(w, block, entries[ix.blockStarts[block]:ix.blockStarts[block+1]])
		}
	})
}

func (ix *index) sortBlock(w *worker, block int, entries []int64) {
	first, count := ix.segments(block)
	cursors := w.counters(int(count))
	for _, entry := range entries {
		cursors[segmentAt(uint32(entry>>32), count)]++
	}
	starts, total := ix.segmentStarts[first:][:count], ix.blockStarts[block]
	for segment, rows := range cursors {
		starts[segment], cursors[segment] = total, int32(total)
		total += uint32(rows)
	}
	order := ix.order
	for _, entry := range entries {
		cursor := &cursors[segmentAt(uint32(entry>>32), count)]
		order[*cursor] = uint32(entry)
		*cursor++
	}
}
