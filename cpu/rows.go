package cpu

import (
	"math/bits"
	"sync/atomic"

	"github.com/weald-sim/weald/kernels/contract"
)

// rearrange gives columns new contents, which move writes. Each goes where the one
// before it came from, which is still in the cache, so a table needs only one spare.
func (b *Backend) rearrange(columns []*contract.Buffer, move func(to, from []uint32)) {
	for _, column := range columns {
		rows, old := stateOf(column.Rows), b.words(column)
		move(grow(&b.memory, &rows.spare, rows.capacity), old)
		*contract.StateIn[[]uint32](&column.State), rows.spare = rows.spare, old
	}
}

// offsets returns where each piece's output begins, and then where the last one's ends.
func (b *Backend) offsets(count int, sizeOf func(w *worker, first, end int) int) []int {
	starts := make([]int, pieces(count, copyRows)+1)
	b.split(count, copyRows, func(w *worker, first, end int) { starts[first/copyRows+1] = sizeOf(w, first, end) })
	for i := 1; i < len(starts); i++ {
		starts[i] += starts[i-1]
	}
	return starts
}

// Remove implements contract.Backend.
func (b *Backend) Remove(dead *contract.Buffer, columns []*contract.Buffer) {
	b.do(func() {
		count, marks := dead.Rows.Count, b.words(dead)
		starts := b.offsets(count, func(w *worker, first, end int) int { return w.Zeros(atLeast(&w.unsorted, copyRows), marks[first:end]) })
		if starts[len(starts)-1] == count {
			return
		}
		b.rearrange(columns, func(to, from []uint32) {
			b.split(count, copyRows, func(w *worker, first, _ int) {
				w.Compress(to[starts[first/copyRows]:starts[first/copyRows+1]], from[first:], marks[first:])
			})
		})
		dead.Rows.Count = starts[len(starts)-1]
	})
}

// Expand implements contract.Backend.
func (b *Backend) Expand(counts, parent, rank *contract.Buffer) {
	b.do(func() {
		broods, children := b.words(counts)[:counts.Rows.Count], parent.Rows
		starts := b.offsets(len(broods), func(_ *worker, first, end int) int { return sum(broods[first:end]) })
		firstNew := children.Count
		stateOf(children).firstNew = firstNew
		if b.Resize(children, firstNew+starts[len(starts)-1]); b.err != nil {
			return
		}
		parents, ranks := b.words(parent)[firstNew:], b.words(rank)[firstNew:]
		b.split(len(broods), copyRows, func(_ *worker, first, end int) {
			from, to := starts[first/copyRows], starts[first/copyRows+1]
			numberChildren(parents[from:to], ranks[from:to], broods[first:end], first)
		})
	})
}

func sum(words []uint32) (total int) {
	i := 0
	for ; i < len(words)-3; i += 4 {
		total += int(words[i]) + int(words[i+1]) + (int(words[i+2]) + int(words[i+3]))
	}
	for _, word := range words[i:] {
		total += int(word)
	}
	return total
}

// numberChildren has no branch on a brood's size, which would be unpredictable:
// each parent marks where its children would begin, and the last mark there stands.
func numberChildren(parents, ranks, broods []uint32, first int) {
	clear(parents)
	at := 0
	for i, brood := range broods {
		if at == len(parents) {
			break
		}
		parents[at] = uint32(first + i + 1)
		at += int(brood)
	}
	var parent, rank uint32
	for i, mark := range parents {
		if rank++; mark != 0 {
			parent, rank = mark-1, 0
		}
		parents[i], ranks[i] = parent, rank
	}
}

// Find implements contract.Backend, with a hash table of the owners.
func (b *Backend) Find(names, ids [2]*contract.Buffer, owner *contract.Buffer) {
	b.do(func() {
		owners, low, high := ids[0].Rows.Count, b.words(ids[0]), b.words(ids[1])
		size := bits.Len(uint(2 * owners))
		slots, mask := grow(&b.memory, &b.order, 1<<size)[:1<<size], uint32(1)<<size-1
		home := func(low, high uint32) uint32 { return (low ^ high) * 0x9e3779b1 >> (32 - size) }
		// A slot has a row's number plus one, and a mark if another row has the same ID.
		const hasTwin = 1 << 31
		isOther := func(slot, idLow, idHigh uint32) bool {
			return low[slot&^hasTwin-1] != idLow || high[slot&^hasTwin-1] != idHigh
		}
		erase(b, slots)
		b.split(owners, copyRows, func(_ *worker, first, end int) {
			for row := first; row < end; row++ {
				for slot := home(low[row], high[row]); !atomic.CompareAndSwapUint32(&slots[slot], 0, uint32(row+1)); slot = (slot + 1) & mask {
					if !isOther(atomic.LoadUint32(&slots[slot]), low[row], high[row]) {
						atomic.OrUint32(&slots[slot], hasTwin)
						break
					}
				}
			}
		})

		nameLow, nameHigh, found := b.words(names[0]), b.words(names[1]), b.words(owner)
		b.split(owner.Rows.Count, copyRows, func(_ *worker, first, end int) {
			for row := first; row < end; row++ {
				// Rows of one owner tend to follow each other.
				if row > first && nameLow[row] == nameLow[row-1] && nameHigh[row] == nameHigh[row-1] {
					found[row] = found[row-1]
					continue
				}
				slot := home(nameLow[row], nameHigh[row])
				for slots[slot] != 0 && isOther(slots[slot], nameLow[row], nameHigh[row]) {
					slot = (slot + 1) & mask
				}
				found[row] = uint32(max(int32(slots[slot]), 0) - 1) // an empty or marked slot gives NoOwner
			}
		})
	})
}
