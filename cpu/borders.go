package cpu

import (
	"math"
	"slices"

	"github.com/weald-sim/weald/kernels/contract"
)

// Largest implements contract.Borders.
func (b *Backend) Largest(values *contract.Buffer) float32 {
	words, count := as[int32](b.words(values)), values.Rows.Count
	parts := make([]int32, 1+pieces(count, copyRows))
	// Positive floats order as their bits do.
	b.split(count, copyRows, func(_ *worker, from, to int) { parts[from/copyRows] = slices.Max(words[from:to]) })
	return math.Float32frombits(uint32(slices.Max(parts)))
}

// Beyond implements contract.Borders.
func (b *Backend) Beyond(band contract.Band, places, reaches *contract.Buffer) []uint32 {
	at, reach, count := as[int32](b.words(places)), as[float32](b.words(reaches)), places.Rows.Count
	parts := make([][]uint32, pieces(count, copyRows))
	b.split(count, copyRows, func(_ *worker, from, to int) {
		var rows []uint32
		for row := from; row < to; row++ {
			var far float32
			if reach != nil {
				far = reach[row]
			}
			if !band.Holds(at[row], far) {
				rows = append(rows, uint32(row))
			}
		}
		parts[from/copyRows] = rows
	})
	return slices.Concat(parts...)
}

// Pick implements contract.Borders.
func (b *Backend) Pick(from []*contract.Buffer, rows, words []uint32) {
	columns := b.allWords(from)
	b.each(len(columns), func(_ *worker, i int) {
		column, picked := columns[i], words[i*len(rows):][:len(rows)]
		for j, row := range rows {
			picked[j] = column[row]
		}
	})
}

// Put implements contract.Borders.
func (b *Backend) Put(to []*contract.Buffer, rows, words []uint32) {
	for i, column := range b.allWords(to) {
		for j, row := range rows {
			column[row] = words[i*len(rows)+j]
		}
	}
}

// Drop implements contract.Borders. The rows between two that go are moved as one.
func (b *Backend) Drop(from []*contract.Buffer, rows []uint32) {
	if len(rows) == 0 {
		return
	}
	columns, table := b.allWords(from), from[0].Rows
	ends := append(slices.Clone(rows[1:]), uint32(table.Count))
	b.each(len(columns), func(_ *worker, i int) {
		column, to := columns[i], int(rows[0])
		for j, row := range rows {
			if row+1 < ends[j] {
				to += copy(column[to:], column[row+1:ends[j]])
			}
		}
	})
	table.Count -= len(rows)
}
