package ranks

import "slices"

// Gather returns the values of every rank, on every rank. T holds no pointers.
func Gather[T any](t *Team, values ...T) ([][]T, error) {
	return Exchange(t, slices.Repeat([][]T{values}, t.Size()))
}

// ToLeader is like [Gather], but only rank 0 gets the values.
func ToLeader[T any](t *Team, values ...T) ([][]T, error) {
	out := make([][]T, t.Size())
	out[0] = values
	return Exchange(t, out)
}

// FromLeader returns the values of rank 0 on every rank.
func FromLeader[T any](t *Team, values ...T) ([]T, error) {
	if !t.Leads() {
		values = nil
	}
	all, err := Gather(t, values...)
	if err != nil {
		return nil, err
	}
	return all[0], nil
}

// Combine replaces each value with the combination of its like on all ranks, which have as many.
// They are combined in the order of the ranks.
func Combine[T any](t *Team, values []T, combine func(a, b T) T) error {
	if t.Size() == 1 {
		return nil
	}
	// A long list is dealt out, so that no rank gets a copy of it from each of the others.
	const few = 1 << 12
	isLong := len(values)*t.Size() > few
	out := slices.Repeat([][]T{values}, t.Size())
	for rank := 0; isLong && rank < t.Size(); rank++ {
		out[rank] = values[len(values)*rank/t.Size() : len(values)*(rank+1)/t.Size()]
	}
	in, err := exchange(t, out, len(values))
	if err != nil {
		return err
	}
	combined := slices.Clone(in[0])
	for _, others := range in[1:] {
		for i, other := range others {
			combined[i] = combine(combined[i], other)
		}
	}
	in = [][]T{combined}
	if isLong {
		in, err = Gather(t, combined...)
	}
	copy(values, slices.Concat(in...))
	return err
}

// Sum adds whole numbers, for [Combine]. A sum of floats would depend on the number of ranks.
func Sum[T ~int | ~int32 | ~int64 | ~uint32 | ~uint64](a, b T) T { return a + b }
