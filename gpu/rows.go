package gpu

import (
	"math/bits"
	"slices"

	"github.com/weald-sim/weald/gpu/internal/own"
	"github.com/weald-sim/weald/kernels/contract"
	"github.com/weald-sim/weald/kernels/contract/dispatch"
)

// scan plans an exclusive prefix sum. It fills in how the values are shared out.
func (b *Backend) scan(s own.Scan) {
	const mostGroups, tile, mostAlone = 1024, 4 * dispatch.Group, 8
	tiles := pieces(s.Most+1, tile)
	if tiles > mostAlone { // else one workgroup is done sooner than a second dispatch has started
		tiles = pieces(tiles, mostGroups)
	}
	s.Share, s.Shares = tiles*tile, dispatch.Output(b.scratch(&b.shares, mostGroups))
	groups, cost := pieces(s.Most+1, s.Share), (tiles+1)*16*wordCost
	if groups > 1 {
		b.dispatchOwn(groups*dispatch.Group, cost, own.Share(s))
	}
	b.dispatchOwn(groups*dispatch.Group, cost, s)
}

// scatteredCost is the work of copying a word to or from a place of its own, which moves a whole line of cache.
const scatteredCost = 16 * wordCost

const columnsPerDispatch = 512

// gather copies columns in the order of b.order, and sets newCount, if it is not 0, to count.
func (b *Backend) gather(most int, count dispatch.Word, newCount dispatch.Output, columns []own.Column) {
	for some := range slices.Chunk(columns, columnsPerDispatch) {
		b.dispatchOwn(most, len(some)*scatteredCost,
			own.Gather{Count: count, NewCount: newCount, Order: dispatch.Input(b.order.address()), ColumnCount: len(some), Columns: some})
	}
}

// replaceBySpares has spares take the places of columns, and returns the copies that must fill them.
func (b *Backend) replaceBySpares(op *operation, columns []*contract.Buffer) (copies []own.Column) {
	for i, column := range columns {
		rows, old := b.rows(column.Rows), b.memoryOf(column)
		if i == len(rows.spares) {
			rows.spares = append(rows.spares, &memory{})
		}
		spare := rows.spares[i]
		b.grow(spare, rows.capacity) // it may hold a column again, if an earlier operation halts
		copies = append(copies, own.Column{Source: dispatch.Input(old.address()), Target: dispatch.Output(spare.address())})
		swap := func() { *old, *spare = *spare, *old }
		swap()
		op.undo = append(op.undo, swap)
	}
	return copies
}

// scanRows plans a scan of a value for each row, and returns where its total will be.
func (b *Backend) scanRows(rows *rowsState, values dispatch.Output, into dispatch.Address, listsZeros bool) dispatch.Word {
	total := b.controlWord(dispatch.ScanTotal)
	b.scan(own.Scan{
		Values: values, Offsets: dispatch.Output(into), Total: dispatch.Output(total),
		Count: rows.count(), Most: rows.most, ListsZeros: listsZeros,
	})
	return dispatch.Word(total)
}

// listUnmarked plans a list in b.order of the rows whose mark is zero, and returns where their count will be.
func (b *Backend) listUnmarked(rows *rowsState, marks dispatch.Output) dispatch.Word {
	return b.scanRows(rows, marks, b.grow(&b.order, rows.capacity), true)
}

func (b *Backend) removeMarked(op *operation, rows *rowsState, marks dispatch.Output, columns []*contract.Buffer) {
	survivors := b.listUnmarked(rows, marks)
	b.gather(rows.most, survivors, dispatch.Output(rows.control), b.replaceBySpares(op, columns))
}

// Remove implements contract.Backend.
func (b *Backend) Remove(dead *contract.Buffer, columns []*contract.Buffer) {
	b.queue(func(op *operation) { b.removeMarked(op, b.rows(dead.Rows), b.output(dead), columns) })
}

// Expand implements contract.Backend.
func (b *Backend) Expand(counts, parent, rank *contract.Buffer) {
	b.queue(func(op *operation) {
		parents, children := b.rows(counts.Rows), b.rows(parent.Rows)
		offsets := b.scratch(&b.keys, parents.capacity)
		born := b.scanRows(parents, b.output(counts), offsets, false)
		b.dispatchOwn(1, wordCost, own.Append{Rows: dispatch.Output(children.control), Children: born, Capacity: children.capacity})
		op.supply = func(count uint32) { b.reserve(parent.Rows, int(count)) }

		parentCount := parents.count()
		if parents == children {
			parentCount = children.firstNew()
		}
		children.most, children.mostNew = children.capacity, children.capacity
		b.dispatchOwn(children.mostNew, 32*wordCost, own.Children{
			FirstNew: children.firstNew(), Children: born, Parents: parentCount, Offsets: dispatch.Input(offsets), Parent: b.output(parent), Rank: b.output(rank),
		})
	})
}

// Find implements contract.Backend, with a hash table of the owners.
func (b *Backend) Find(names, ids [2]*contract.Buffer, owner *contract.Buffer) {
	inputs := func(id [2]*contract.Buffer) [2]dispatch.Input {
		return [2]dispatch.Input{b.input(id[0]), b.input(id[1])}
	}
	b.queue(func(*operation) {
		rows, owners := b.rows(owner.Rows), b.rows(ids[0].Rows)
		size := bits.Len(uint(2*owners.most + 1))
		slots := dispatch.Output(b.scratch(&b.keys, 1<<size))
		b.clear(own.Span{Target: slots, Count: 1 << size})
		find := own.Find{Count: owners.count(), Name: inputs(ids), ID: inputs(ids), Slots: slots, SlotBits: size}
		b.dispatchOwn(owners.most, atomicCost, find)
		find.Count, find.Name, find.Owner = rows.count(), inputs(names), b.output(owner)
		b.dispatchOwn(rows.most, 4*scatteredCost, find)
	})
}
