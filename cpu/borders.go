package cpu

import (
	"math"
	"slices"

	"github.com/weald-sim/weald/kernels/contract"
)

// Largest implements contract.Borders.
func (b *Backend) Largest(values *contract.Buffer) float32 {
	words, count := b.words(values), values.Rows.Count
	parts := make([]float32, 1+pieces(count, copyRows))
	b.split(count, copyRows, func(w *worker, from, to int) { parts[from/copyRows] = w.largest(words[from:to]) })
	return slices.Max(parts)
}

// largest returns the greatest of some floats, or 0. Positive floats order as their bits do.
func (w *worker) largest(floats []uint32) float32 {
	_, high := w.Bounds(floats)
	return math.Float32frombits(uint32(max(high, 0)))
}

// Beyond implements contract.Borders. Rows lie much in order of place, so most stretches of them are passed over whole.
func (b *Backend) Beyond(band contract.Band, places, reaches *contract.Buffer) []uint32 {
	const stretch = 512
	at, reach, count := b.words(places), b.words(reaches), places.Rows.Count
	parts := make([][]uint32, pieces(count, copyRows))
	b.split(count, copyRows, func(w *worker, from, to int) {
		var rows []uint32
		for first := from; first < to; first += stretch {
			end, furthest := min(first+stretch, to), float32(0)
			if reach != nil {
				furthest = w.largest(reach[first:end])
			}
			if low, high := w.Bounds(at[first:end]); band.Holds(low, furthest) && band.Holds(high, furthest) {
				continue
			}
			for row := first; row < end; row++ {
				var far float32
				if reach != nil {
					far = math.Float32frombits(reach[row])
				}
				if !band.Holds(int32(at[row]), far) {
					rows = append(rows, uint32(row))
				}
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
