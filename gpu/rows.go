package gpu

import (
	"math/bits"
	"slices"

	"github.com/weald-sim/weald/gpu/internal/vk"
	"github.com/weald-sim/weald/kernels/contract"
)

// scan is an exclusive prefix sum, which writes one more offset than it reads values.
type scan struct {
	values, offsets, total address
	// count, if not 0, is where the number of values is. It is at most `most`.
	count address
	most  int
	// zeros counts the values that are zero, rather than adding them up.
	zeros bool
}

func (b *Backend) scan(s scan) {
	const mostGroups, tile = 1024, 4 * vk.GroupSize
	share := pieces(pieces(s.most+1, mostGroups), tile) * tile
	shares := b.scratch(&b.shares, mostGroups)
	for _, name := range []string{"share", "scan"} {
		b.dispatch(shader{name: name}, pieces(s.most+1, share)*vk.GroupSize, s.values, s.offsets, shares, s.total, s.count, s.most, share, s.zeros)
	}
}

// gather copies columns in the order of b.order, and sets newCount, if it is not 0, to count.
func (b *Backend) gather(most int, count, newCount address, from, to []*memory) {
	const columnsPerDispatch = 512
	for first := 0; first < len(from); first += columnsPerDispatch {
		var pairs []uint32
		for i := first; i < min(first+columnsPerDispatch, len(from)); i++ {
			pairs = b.appendArgument(b.appendArgument(pairs, from[i].address()), to[i].address())
		}
		b.dispatch(shader{name: "gather"}, most, count, newCount, b.order.address(), len(pairs)/4, pairs)
	}
}

// rearrange gathers columns into spares, which then take their places.
func (b *Backend) rearrange(op *operation, columns []*contract.Buffer, count, newCount address) {
	if len(columns) == 0 {
		return
	}
	rows, old := b.rows(columns[0].Rows), b.memoriesOf(columns)
	for len(rows.spares) < len(columns) {
		rows.spares = append(rows.spares, &memory{})
	}
	spares := slices.Clone(rows.spares[:len(columns)])
	for _, spare := range spares {
		b.grow(spare, rows.capacity) // it may hold a column again, if an earlier operation halts
	}
	b.gather(rows.most, count, newCount, old, spares)
	swap := func() {
		for i := range old {
			*old[i], *spares[i] = *spares[i], *old[i]
		}
	}
	swap()
	op.undo = append(op.undo, swap)
}

func (b *Backend) memoriesOf(buffers []*contract.Buffer) []*memory {
	memories := make([]*memory, len(buffers))
	for i, buffer := range buffers {
		memories[i] = b.memoryOf(buffer)
	}
	return memories
}

// Remove implements contract.Backend.
func (b *Backend) Remove(dead *contract.Buffer, columns []*contract.Buffer) {
	b.queue(func(op *operation) {
		rows, survivors := b.rows(dead.Rows), b.controlWord(totalWord)
		offsets, order := b.scratch(&b.keys, rows.capacity), b.grow(&b.order, rows.capacity)
		b.scan(scan{values: b.addressOf(dead), offsets: offsets, total: survivors, count: rows.count(), most: rows.most, zeros: true})
		b.dispatch(shader{name: "survivors"}, rows.most, rows.count(), dead, offsets, order)
		b.rearrange(op, columns, survivors, rows.count())
	})
}

// Expand implements contract.Backend.
func (b *Backend) Expand(counts, parent, rank *contract.Buffer) {
	b.queue(func(op *operation) {
		parents, children, born := b.rows(counts.Rows), b.rows(parent.Rows), b.controlWord(totalWord)
		offsets := b.scratch(&b.keys, parents.capacity)
		b.scan(scan{values: b.addressOf(counts), offsets: offsets, total: born, count: parents.count(), most: parents.most})
		b.dispatch(shader{name: "append"}, 1, children.count(), born, children.capacity)
		op.supply = func(count uint32) { b.reserve(parent.Rows, int(count)) }

		parentCount := parents.count()
		if parents == children {
			parentCount = children.firstNew()
		}
		children.most, children.mostNew = children.capacity, children.capacity
		b.dispatch(shader{name: "children"}, children.mostNew, children.firstNew(), born, parentCount, offsets, parent, rank)
	})
}

// Find implements contract.Backend, with a hash table of the owners.
func (b *Backend) Find(names, ids [2]*contract.Buffer, owner *contract.Buffer) {
	b.queue(func(*operation) {
		rows, owners := b.rows(owner.Rows), b.rows(ids[0].Rows)
		size := bits.Len(uint(2*owners.most + 1))
		slots := b.scratch(&b.keys, 1<<size)
		b.clear(slots, 1<<size)
		b.dispatch(shader{name: "find"}, owners.most, owners.count(), ids[0], ids[1], ids[0], ids[1], slots, size, address(0))
		b.dispatch(shader{name: "find"}, rows.most, rows.count(), names[0], names[1], ids[0], ids[1], slots, size, owner)
	})
}
