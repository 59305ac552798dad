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
		columns, err := t.read()
		if err != nil {
			return "", err
		}
		for len(columns) > contract.RowColumns && (t.isBlank(len(columns)-1) || allZero(columns[len(columns)-1])) {
			columns = columns[:len(columns)-1] // so that a model can gain columns and keep its digests
		}
		var total hashSum
		for _, part := range bulk.Gather(w.Threads(), t.rows.Count, taskRows, func(from, to int) hashSum { return sumRows(columns, from, to, t.grid != nil) }) {
			total.add(part)
		}
		for _, word := range []uint64{uint64(t.rows.Count), total.low, total.high} {
			summary = binary.LittleEndian.AppendUint64(summary, word)
		}
	}
	digest := sha256.Sum256(summary)
	return hex.EncodeToString(digest[:16]), nil
}

// hashSum is a sum of hashes, in 128 bits.
type hashSum struct{ low, high uint64 }

func (s *hashSum) add(term hashSum) {
	var carry uint64
	s.low, carry = bits.Add64(s.low, term.low, 0)
	s.high += term.high + carry
}

// sumRows adds the hashes of some rows. Cells have no ID, so their number goes into the hash.
func sumRows(columns [][]uint32, from, to int, numbered bool) (sum hashSum) {
	const piece = 1024
	for first := from; first < to; first += piece {
		var room [piece]uint64
		hashes := room[:min(piece, to-first)]
		for i := 0; numbered && i < len(hashes); i++ {
			hashes[i] = mix(uint64(first + i))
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
