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
		ix, count := contract.StateIn[index](&sort.Index.State), sort.X.Rows.Count
		keys := keys{x: b.words(sort.X), y: b.words(sort.Y), reach: b.words(sort.Reach)}
		census, leftOut := b.census(keys.reach, count, sort.Area.Discs)
		habit := contract.Habit{Lanes: b.isa.Lanes(), MostStrips: 1 << 16, MostBlocks: 1 << 18}
		ix.lay(sort.Area, census, leftOut, contract.NewLayout(sort.Area, census, habit))

		rows := stateOf(sort.X.Rows)
		ix.order = grow(&b.memory, &b.order, rows.capacity)
		grow(&b.memory, &ix.segmentStarts, rows.capacity>>ix.thinning+roomy(ix.blocks))
		b.deal(ix, keys, grow(&b.memory, &rows.spare, rows.capacity)[:count])

		// Sorting the blocks reads X, which comes first, so it moves that column too.
		sorted := false
		move := func(to, from []uint32) {
			if !sorted {
				b.sortBlocks(ix, to, from)
				sorted = true
				return
			}
			b.split(ix.searchable(), copyRows, func(w *worker, first, end int) { w.Gather(to[first:end], from, ix.order[first:]) })
		}
		b.rearrange(sort.Move, move)
		for i, column := range sort.Copy {
			move(b.words(sort.Copies[i]), b.words(column))
		}
	})
}

// roomy rounds up a count that changes from step to step, so that its memory seldom has to.
func roomy(count int) int { return 1 << bits.Len(uint(count)) }

// searchable returns the number of rows that were not left out.
func (ix *index) searchable() int { return int(ix.blockStarts[ix.blocks-1]) }

type keys struct{ x, y, reach []uint32 }

// octave tallies the reaches that have one sign and exponent.
type octave struct {
	rows    [ways]uint32
	largest uint32
}

func (o *octave) count() uint32 { return o.rows[0] + o.rows[1] + o.rows[2] + o.rows[3] }

// census also returns how many of the rows that it counts are [contract.LeftOut].
func (b *Backend) census(reach []uint32, count int, discs bool) (census *contract.Census, leftOut uint32) {
	census = new(contract.Census)
	if reach == nil {
		census[0].Rows = uint32(count)
		return census, 0
	}
	parts := b.workers[:b.parts(count)]
	b.each(len(parts), func(_ *worker, part int) {
		octaves := &parts[part].octaves
		clear(octaves[:])
		for i, word := range reach[part*count/len(parts) : (part+1)*count/len(parts)] {
			octave := &octaves[word>>23]
			if octave.rows[uint(i)%ways]++; word > octave.largest {
				octave.largest = word
			}
		}
	})
	for _, part := range parts {
		leftOut += part.octaves[contract.LeftOut>>23].count()
		for octave := range census {
			entry, positive := &census[octave], part.octaves[octave]
			entry.Rows, entry.Largest = entry.Rows+positive.count(), max(entry.Largest, math.Float32frombits(positive.largest))
			if !discs {
				census[0].Rows += part.octaves[256+octave].count()
			}
		}
	}
	return census, leftOut
}

// parts returns how many equal parts to count rows in.
func (b *Backend) parts(count int) int { return max(1, min(len(b.workers), count/copyRows)) }

// deal lists the rows block by block in the index's order. It has a word of scratch for each row.
func (b *Backend) deal(ix *index, keys keys, blocks []uint32) {
	count, parts := len(blocks), b.parts(len(blocks))
	cursors := make([][]int32, parts)
	b.each(parts, func(w *worker, part int) {
		cursors[part] = b.workers[part].counters(ix.blocks)
		ix.countBlocks(w, cursors[part], blocks[:(part+1)*count/parts], keys, part*count/parts)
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
		listRows(ix.order, cursors[part], blocks[:(part+1)*count/parts], part*count/parts)
	})
}

// Rows that were sorted before mostly lie in hands that share a block, and such a hand is dealt out whole.
// Only its first row then has its block written down, with the mark inOneBlock.
const hand, inOneBlock = 64, 1 << 31

// countBlocks finds the blocks of the rows from first on, and counts them.
func (ix *index) countBlocks(w *worker, counts []int32, blocks []uint32, keys keys, first int) {
	// Without reaches there is one class, so any column will do.
	columns := [3][]uint32{keys.x, keys.y, keys.x}
	if keys.reach != nil {
		columns[2] = keys.reach
	}
	for ; first < len(blocks); first += hand {
		end := min(first+hand, len(blocks))
		if end-first == hand {
			e := w.Extremes(&columns, first, end)
			if block := ix.blockOf(e[0], e[2], e[4]); block == ix.blockOf(e[1], e[3], e[5]) {
				blocks[first], counts[block] = block|inOneBlock, counts[block]+hand
				continue
			}
		}
		ix.countEach(counts, blocks[first:end], columns[0][first:end], columns[1][first:end], columns[2][first:end])
	}
}

func (ix *index) blockOf(x, y, reach uint32) uint32 {
	return ix.classes[ix.classOf[reach>>23]].block(x, y)
}

//go:noinline
func (ix *index) countEach(counts []int32, blocks, x, y, reach []uint32) {
	x, y, reach = x[:len(blocks)], y[:len(blocks)], reach[:len(blocks)]
	classes, classOf := ix.classes, &ix.classOf
	for i := range blocks {
		block := classes[classOf[reach[i]>>23]].block(x[i], y[i])
		blocks[i] = block
		counts[block]++
	}
}

// listRows puts the rows from first on at their blocks' cursors.
func listRows(order []uint32, cursors []int32, blocks []uint32, first int) {
	for ; first < len(blocks); first += hand {
		if block := blocks[first] ^ inOneBlock; block < inOneBlock {
			rows := (*[hand]uint32)(order[cursors[block]:])
			for i := range rows {
				rows[i] = uint32(first + i)
			}
			cursors[block] += hand
			continue
		}
		for i, block := range blocks[first:min(first+hand, len(blocks))] {
			order[cursors[block]] = uint32(first + i)
			cursors[block]++
		}
	}
}

// counters returns zeroed scratch.
func (w *worker) counters(count int) []int32 {
	w.counts = slices.Grow(w.counts[:0], count+contract.Padding)[:count]
	clear(w.counts)
	return w.counts
}

// sortBlocks sorts each block's part of the order by segment, and x into sortedX.
func (b *Backend) sortBlocks(ix *index, sortedX, x []uint32) {
	blocks := ix.blocks - 1
	b.split(blocks, pieces(blocks, 1+ix.searchable()/copyRows), func(w *worker, first, end int) {
		for block := first; block < end; block++ {
			ix.sortBlock(w, block, sortedX, x)
		}
	})
	segments, _ := ix.segments(blocks)
	ix.segmentStarts[segments] = uint32(ix.searchable())
}

func (ix *index) sortBlock(w *worker, block int, sortedX, x []uint32) {
	first, count := ix.segments(block)
	start, end := ix.blockStarts[block], ix.blockStarts[block+1]
	order, size := ix.order[start:end], int(end-start)
	w.unsorted = slices.Grow(w.unsorted[:0], 3*size)
	rows, xs, segments := w.unsorted[:size], w.unsorted[size:2*size], w.unsorted[2*size:3*size]
	copy(rows, order)
	w.Gather(xs, x, rows)

	cursors := w.counters(int(count))
	ix.classAt(block).countSegments(cursors, segments, xs)
	starts, total := ix.segmentStarts[first:][:len(cursors)], int32(0)
	for segment, inSegment := range cursors {
		starts[segment], cursors[segment] = start+uint32(total), total
		total += inSegment
	}
	place(order, sortedX[start:end], rows, xs, segments, cursors)
}

// The loops of a sort are kept apart, so that each has all the registers.
//
//go:noinline
func (c *class) countSegments(counts []int32, segments, xs []uint32) {
	scale := class{scaleX: c.scaleX}
	for i, x := range xs[:len(segments)] {
		_, across := scale.along(x)
		segment := segmentAt(across, uint32(len(counts)))
		segments[i] = segment
		counts[segment]++
	}
}

//go:noinline
func place(order, sortedX, rows, xs, segments []uint32, cursors []int32) {
	sortedX, rows, xs = sortedX[:len(order)], rows[:len(segments)], xs[:len(segments)]
	for i, segment := range segments {
		at := cursors[segment]
		cursors[segment] = at + 1
		order[at], sortedX[at] = rows[i], xs[i]
	}
}
