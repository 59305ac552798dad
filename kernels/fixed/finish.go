package fixed

import "math"

// Kind says how a result's terms are combined.
type Kind struct {
	// Sum is false for an extreme.
	Sum, Float, Lowest bool
	// Keep counts the column's old value as one more term.
	Keep bool
}

// Finish returns the bits of a result, from its settled sum or the rank of its extreme, and whether they are sound.
// Every back end finishes its results with it.
func Finish(sum Sum, rank, old uint32, kind Kind, quantum float32) (bits uint32, ok bool) {
	if !kind.Sum {
		if oldRank, _ := Rank(old, kind.Float, kind.Lowest); kind.Keep && oldRank >= rank {
			return old, true
		}
		return Unrank(rank, kind.Float, kind.Lowest), true
	}
	if kind.Float {
		value, ok := sum.Float(quantum)
		if kind.Keep {
			value = float32(value) + math.Float32frombits(old)
			ok = ok && -math.MaxFloat32 <= value && value <= math.MaxFloat32
		}
		return math.Float32bits(value), ok
	}
	if kind.Keep {
		sum.AddInt(int32(old))
		sum.Carry()
	}
	value, ok := sum.Int()
	return uint32(value), ok
}

// Words is a signed number of quanta in 96 bits, as a GPU adds them up. The rank of an extreme lies in Low.
type Words struct{ Low, Middle, High uint32 }

// TermWords rounds a term that is in range.
func TermWords(term, quantum float32) Words {
	var s Sum
	s.Add(term, quantum)
	s.Settle(1, quantum)
	return Words{Low: uint32(s.low | s.middle<<LimbBits), Middle: uint32(s.middle>>(32-LimbBits) | s.high<<(2*LimbBits-32)), High: uint32(s.high >> (64 - 2*LimbBits))}
}

// FinishWords is [Finish] for a sum in Words.
func FinishWords(w Words, old uint32, kind Kind, quantum float32) (bits uint32, ok bool) {
	sum := Sum{
		low:    int32(w.Low & limbMask),
		middle: int32((w.Low>>LimbBits | w.Middle<<(32-LimbBits)) & limbMask),
		high:   int32(w.Middle>>(2*LimbBits-32) | w.High<<(64-2*LimbBits)),
	}
	return Finish(sum, w.Low, old, kind, quantum)
}
