package gpu

import (
	"math"
	"slices"

	"github.com/weald-sim/weald/gpu/internal/own"
	"github.com/weald-sim/weald/kernels/contract"
	"github.com/weald-sim/weald/kernels/contract/dispatch"
)

// wordFrom plans some work and runs it. The work returns where it leaves its one word in the control block.
func (b *Backend) wordFrom(work func() (controlWord int)) uint32 {
	word := []uint32{0}
	b.queue(func(op *operation) { b.fetch(op, &b.control, work(), word, nil) })
	b.flush()
	return word[0]
}

// Largest implements contract.Borders.
func (b *Backend) Largest(values *contract.Buffer) float32 {
	const rowsEach = 16
	return math.Float32frombits(b.wordFrom(func() int {
		rows := b.rows(values.Rows)
		largest := own.Largest{Count: rows.count(), Values: b.input(values), Result: dispatch.Output(b.controlWord(dispatch.Greatest))}
		b.dispatchOwn(pieces(rows.most, rowsEach), rowsEach*wordCost+atomicCost, largest)
		return dispatch.Greatest
	}))
}

// Beyond implements contract.Borders.
func (b *Backend) Beyond(band contract.Band, places, reaches *contract.Buffer) []uint32 {
	count := b.wordFrom(func() int {
		rows := b.rows(places.Rows)
		marks := dispatch.Output(b.scratch(&b.ranks, rows.capacity))
		b.dispatchOwn(rows.most, 4*wordCost, own.Within{
			Count: rows.count(), Places: b.input(places), Reaches: b.input(reaches), Marks: marks,
			Low: int(band.Low), High: int(band.High), Scale: band.Scale,
		})
		b.listUnmarked(rows, marks)
		return dispatch.ScanTotal
	})
	rows, _ := b.read(&b.order, int(count)) // Finish reports a failure
	return rows
}

// Pick implements contract.Borders.
func (b *Backend) Pick(from []*contract.Buffer, rows, words []uint32) {
	b.inParcels(len(from), rows, words, func(op *operation, p parcel) {
		columns := make([]own.Column, len(from))
		for i, column := range from {
			columns[i] = own.Column{Source: b.input(column), Target: dispatch.Output(p.column(i))}
		}
		b.gather(p.rows, b.number(p.rows), 0, columns)
		for i, picked := range p.words {
			b.fetch(op, &b.keys, i*p.rows, picked, nil)
		}
	})
}

// Put implements contract.Borders.
func (b *Backend) Put(to []*contract.Buffer, rows, words []uint32) {
	b.inParcels(len(to), rows, words, func(_ *operation, p parcel) {
		targets := make([]dispatch.Output, len(to))
		for i, column := range to {
			targets[i] = b.output(column)
		}
		b.scatter(p, targets...)
	})
}

// Drop implements contract.Borders.
func (b *Backend) Drop(from []*contract.Buffer, rows []uint32) {
	if len(rows) == 0 {
		return
	}
	table := from[0].Rows
	if kept := table.Count - len(rows); int(rows[0]) == kept { // they are the last, so no other moves
		b.Resize(table, kept)
		return
	}
	marks := func() dispatch.Output { return dispatch.Output(b.scratch(&b.ranks, b.rows(table).capacity)) }
	b.queue(func(*operation) { b.clear(own.Span{Target: marks(), Count: table.Count}) })
	b.inParcels(1, rows, slices.Repeat([]uint32{1}, len(rows)), func(_ *operation, p parcel) { b.scatter(p, marks()) })
	b.queue(func(op *operation) { b.removeMarked(op, b.rows(table), marks(), from) })
	b.flush()
}

// parcel is the words of some rows on their way to or from the device. There, b.order lists the rows and b.keys has room for the words.
type parcel struct {
	rows  int
	first dispatch.Address
	// words are on the host, column by column.
	words [][]uint32
}

func (p parcel) column(i int) dispatch.Address { return p.first.Plus(i * p.rows) }

// inParcels runs an operation for some rows at a time, which bounds what is staged.
func (b *Backend) inParcels(columns int, rows, words []uint32, plan func(*operation, parcel)) {
	most := max(transferWords/(columns+1), 1)
	for first := 0; first < len(rows) && columns > 0; first += most {
		p := parcel{rows: min(most, len(rows)-first)}
		for column := range columns {
			p.words = append(p.words, words[column*len(rows)+first:][:p.rows])
		}
		b.queue(func(op *operation) {
			b.scratch(&b.order, p.rows)
			b.commands = append(b.commands, b.upload(b.order.buffer, 0, rows[first:][:p.rows]))
			p.first = b.scratch(&b.keys, columns*p.rows)
			plan(op, p)
		})
		b.flush()
	}
}

// scatter plans the copying of a parcel's words from the host to their rows.
func (b *Backend) scatter(p parcel, targets ...dispatch.Output) {
	b.commands = append(b.commands, b.upload(b.keys.buffer, 0, slices.Concat(p.words...)))
	columns := make([]own.Column, len(targets))
	for i, target := range targets {
		columns[i] = own.Column{Source: dispatch.Input(p.column(i)), Target: target}
	}
	for some := range slices.Chunk(columns, columnsPerDispatch) {
		b.dispatchLayers(p.rows, len(some), scatteredCost, own.Scatter{Count: p.rows, Order: dispatch.Input(b.order.address()), Columns: some})
	}
}
