package kernels

import "iter"

// Brood is where a Spawn rule puts the rows that one parent gives rise to.
type Brood[T any] struct {
	// Rows collects the children when the rule is called as plain Go. They
	// then start as zero values, with neither an ID nor the parent's position.
	Rows []T
}

// Birth is what a Spawn rule knows about one child.
type Birth struct {
	// Rand is the child's own stream.
	Rand
	// Rank counts the parent's children from 0.
	Rank int32

	dropped bool
}

// Drop discards the child, as for a seed that falls outside a closed world.
func (b *Birth) Drop() { b.dropped = true }

// Add gives rise to n rows, for a range loop to fill in. Each starts with an ID
// of its own, its parent's position, and zero in every other column. Children
// are filled in side by side, so the loop cannot change anything declared
// outside it.
func (b *Brood[T]) Add(n int32) iter.Seq2[*T, *Birth] {
	return func(yield func(*T, *Birth) bool) {
		for rank := range n {
			var child T
			birth := Birth{Rand: NewRand(ID{}, ID{Low: uint32(len(b.Rows)), High: uint32(rank)}), Rank: rank}
			if !yield(&child, &birth) {
				return
			}
			if !birth.dropped {
				b.Rows = append(b.Rows, child)
			}
		}
	}
}
