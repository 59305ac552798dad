package ranks

import "slices"

// Gather returns the values of every rank, on every rank. It panics if T holds pointers, as strings and slices do.
func Gather[T any](t *Team, values ...T) ([][]T, error) { return gather(t, values, 0) }

// gather requires all ranks to give the same T and the same detail.
func gather[T any](t *Team, values []T, detail int) ([][]T, error) {
	if t.Size() == 1 {
		return [][]T{values}, nil
	}
	lengths, err := t.announceLengths(callOf("gather "+nameOf[T](), uint64(detail)), func(int) int { return len(values) })
	if err != nil {
		return nil, err
	}
	return passAround(t, values, lengths), nil
}

// passAround is Bruck's way to gather. A rank holds the values of itself and those after it, and doubles them
// in each round, so that among 1,024 it sends ten messages.
func passAround[T any](t *Team, values []T, lengths []int64) [][]T {
	size, after := t.Size(), func(ranks int) int { return (t.Rank() + ranks) % t.Size() }
	starts := make([]int64, size+1)
	for i := range size {
		starts[i+1] = starts[i] + lengths[after(i)]
	}
	all := make([]T, starts[size])
	copy(all, values)
	for held := 1; held < size; held *= 2 {
		more, out, in := min(held, size-held), make([][]byte, size), make([][]byte, size)
		out[after(size-held)], in[after(held)] = bytesOf(all[:starts[more]]), bytesOf(all[starts[held]:starts[held+more]])
		t.deliverBytes(out, in)
	}
	byRank := make([][]T, size)
	for i := range size {
		byRank[after(i)] = slices.Clip(all[starts[i]:starts[i+1]])
	}
	return byRank
}

// ToLeader is like [Gather], but only rank 0 gets the values. The others get an empty list for each rank.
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

// Combine replaces each value with the combination of those at its index on all ranks, which must give as many.
// They are combined in the order of the ranks, so only a combination such as [Sum] or a maximum is the same for any number of them.
func Combine[T any](t *Team, values []T, combine func(a, b T) T) error {
	if t.Size() == 1 {
		return nil
	}
	const few = 1 << 12
	if len(values)*t.Size() <= few {
		all, err := gather(t, values, len(values))
		if err == nil {
			copy(values, fold(all, combine))
		}
		return err
	}
	// A long list is dealt out, so that no rank gets a copy of it from each of the others.
	out := make([][]T, t.Size())
	for rank := range out {
		out[rank] = values[len(values)*rank/t.Size() : len(values)*(rank+1)/t.Size()]
	}
	dealt, err := exchange(t, out, len(values))
	if err != nil {
		return err
	}
	parts, err := Gather(t, fold(dealt, combine)...)
	copy(values, slices.Concat(parts...))
	return err
}

func fold[T any](lists [][]T, combine func(a, b T) T) []T {
	combined := slices.Clone(lists[0])
	for _, others := range lists[1:] {
		for i, other := range others {
			combined[i] = combine(combined[i], other)
		}
	}
	return combined
}

// Sum adds whole numbers, for [Combine]. A sum of floats would depend on the number of ranks.
func Sum[T ~int | ~int32 | ~int64 | ~uint32 | ~uint64](a, b T) T { return a + b }
