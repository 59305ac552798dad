package engine

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"math/bits"

	"github.com/weald-sim/weald/engine/bulk"
	"github.com/weald-sim/weald/kernels/contract"
)

// Digest returns 32 hexadecimal digits that cover every column of every row and
// every cell of every field, but not the order in which rows happen to be kept.
func (w *World) Digest() (string, error) {
	if w.err != nil {
		return "", w.err
	}
	var summary []byte
	for _, t := range w.tables {
		total, err := t.sumOfHashes()
		if err != nil {
			return "", err
		}
		for _, word := range []uint64{uint64(t.total()), total.low, total.high} {
			summary = binary.LittleEndian.AppendUint64(summary, word)
		}
	}
	digest := sha256.Sum256(summary)
	return hex.EncodeToString(digest[:16]), nil
}

func (t *table) sumOfHashes() (total hashSum, err error) {
	w, own := t.world, t.rows.Own.Or(t.rows.Count)
	columns, err := t.readAll(t.readOwn)
	if err != nil {
		return total, err
	}
	counted := []int{len(columns)}
	for last := &counted[0]; *last > contract.RowColumns && (t.isBlank(*last-1) || allZero(columns[*last-1])); {
		*last-- // so that a model can gain columns and keep its digests
	}
	combine(w, counted, func(a, b int) int { return max(a, b) })
	var number func(row int) int
	if t.grid != nil {
		number = func(row int) int { return own.First + row }
	}
	for _, part := range bulk.Gather(w.Threads(), own.Len(), taskRows, func(from, to int) hashSum { return sumRows(columns[:counted[0]], from, to, number) }) {
		total.add(part)
	}
	totals := []hashSum{total}
	combine(w, totals, func(a, b hashSum) hashSum { a.add(b); return a })
	return totals[0], w.err
}

// hashSum is a sum of hashes, in 128 bits.
type hashSum struct{ low, high uint64 }

func (s *hashSum) add(term hashSum) {
	var carry uint64
	s.low, carry = bits.Add64(s.low, term.low, 0)
	s.high += term.high + carry
}

// sumRows adds the hashes of some rows. Cells have no ID, so their number goes into the hash.
func sumRows(columns [][]uint32, from, to int, number func(row int) int) (sum hashSum) {
	const piece = 1024
	for first := from; first < to; first += piece {
		var room [piece]uint64
		hashes := room[:min(piece, to-first)]
		for i := 0; number != nil && i < len(hashes); i++ {
			hashes[i] = mix(uint64(number(first + i)))
		}
		for _, column := range columns {
			for i, word := range column[first:][:len(hashes)] {
				hashes[i] = mix(hashes[i] ^ uint64(word))
			}
		}
		for _, hash := range hashes {
			sum.add(hashSum{hash, mix(hash)})
		}
	}
	return sum
}

// mix is the output function of SplitMix64, which maps words one to one.
func mix(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
