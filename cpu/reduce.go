package cpu

import (
	"math"
	"slices"
	"sync/atomic"
	"unsafe"

	"github.com/weald-sim/weald/kernels/contract"
	"github.com/weald-sim/weald/kernels/fixed"
)

const (
	// fewOwners is how many owners a task can keep its own results for.
	fewOwners = 1024
	// ways is how many counters take turns for one owner, since neighbours often share it and would wait for each other.
	ways = 4
)

// reducer holds one result for all owners: the two words of a fixed.Wide, or a rank and a blank.
type reducer struct {
	contract.Result
	isSum bool
	// first is the owner whose words come first.
	first uint32
	wide  []int64
}

// Reduce implements contract.Backend.
func (b *Backend) Reduce(reduce contract.Reduce) {
	b.do(func() {
		rows := reduce.Owner.Rows.Own.Or(reduce.Owner.Rows.Count)
		owners := b.words(reduce.Owner)[rows.First:rows.End]
		for i, result := range reduce.Results {
			terms, count := b.words(reduce.Terms[i])[rows.First:], reduce.Into[i].Rows.Count
			r := b.newReducers([]contract.Result{result}, reduce.Owners.Or(count))[0]
			b.split(len(owners), copyRows, func(w *worker, first, end int) {
				w.sums = slices.Grow(w.sums[:0], copyRows)[:copyRows]
				if count <= fewOwners {
					r.addByOwner(w.sums[:ways*count], owners[first:end], terms[first:end])
				} else {
					r.addByRun(owners[first:end], r.widen(w.sums[:end-first], terms[first:end]))
				}
			})
			b.deliver(r, reduce.Into[i], reduce.Merge, reduce.Blame)
			if b.err != nil {
				return
			}
		}
	})
}

// newReducers returns some that last until it is next called.
func (b *Backend) newReducers(results []contract.Result, span contract.Span) (reducers []reducer) {
	owners := span.Len()
	wide := grow(&b.memory, &b.wide, 2*owners*len(results))[:2*owners*len(results)]
	erase(b, wide)
	for i, result := range results {
		reducers = append(reducers, reducer{Result: result, isSum: result.Reduction.IsSum(), first: uint32(span.First), wide: wide[2*owners*i:][:2*owners]})
	}
	return reducers
}

func (r reducer) widen(values []int64, terms []uint32) []int64 {
	switch r.Reduction {
	case contract.FloatSum:
		perUnit := math.Ldexp(1, -r.Quantum)
		for i, term := range as[float32](terms) {
			values[i] = fixed.Quanta(term, perUnit)
		}
	case contract.IntSum:
		for i, term := range as[int32](terms) {
			values[i] = int64(term)
		}
	default:
		for i, rank := range terms {
			values[i] = int64(rank)
		}
	}
	return values
}

func (r reducer) combine(a, b int64) int64 {
	if r.isSum {
		return a + b
	}
	return max(a, b)
}

func (r reducer) addByOwner(partial []int64, owners, terms []uint32) {
	clear(partial)
	switch terms = terms[:len(owners)]; r.Reduction {
	case contract.FloatSum:
		perUnit := math.Ldexp(1, -r.Quantum)
		for i, owner := range owners {
			if at := ways*uint(owner) + uint(i)%ways; at < uint(len(partial)) {
				partial[at] += fixed.Quanta(math.Float32frombits(terms[i]), perUnit)
			}
		}
	case contract.IntSum:
		for i, owner := range owners {
			if at := ways*uint(owner) + uint(i)%ways; at < uint(len(partial)) {
				partial[at] += int64(int32(terms[i]))
			}
		}
	default:
		for i, owner := range owners {
			if at := ways * uint(owner); at < uint(len(partial)) {
				partial[at] = max(partial[at], int64(terms[i]))
			}
		}
	}
	for owner := range len(partial) / ways {
		parts := partial[ways*owner:]
		r.add(uint32(owner), parts[0]+parts[1]+parts[2]+parts[3])
	}
}

// addByRun combines neighbouring rows of one owner before it touches shared memory.
func (r reducer) addByRun(owners []uint32, values []int64) {
	var partial int64
	for i, owner := range owners {
		partial = r.combine(partial, values[i])
		if i+1 == len(owners) || owners[i+1] != owner {
			r.add(owner, partial)
			partial = 0
		}
	}
}

func (r reducer) add(owner uint32, value int64) {
	if value == 0 || owner == contract.NoOwner {
		return
	}
	words := r.wide[2*int(owner-r.first):]
	if r.isSum {
		parts := fixed.Split(value)
		atomic.AddInt64(&words[0], parts.Upper)
		atomic.AddInt64(&words[1], parts.Lower)
		return
	}
	for old := atomic.LoadInt64(&words[0]); old < value && !atomic.CompareAndSwapInt64(&words[0], old, value); {
		old = atomic.LoadInt64(&words[0])
	}
}

// deliver writes the finished results to their column.
func (b *Backend) deliver(r reducer, into *contract.Buffer, merge contract.Merge, blame contract.Blame) {
	sums := unsafe.Slice((*fixed.Wide)(unsafe.Pointer(unsafe.SliceData(r.wide))), len(r.wide)/2)
	if merge != nil {
		merge(r.Result, sums)
	}
	column, faults := b.words(into)[r.first:], b.codes(into.Rows)[r.first:]
	quantum := float32(math.Ldexp(1, r.Quantum))
	kind := fixed.Kind{Sum: r.isSum, Float: r.Reduction.IsFloat(), Lowest: r.Reduction.IsLowest(), Keep: r.Start == contract.Keeping}
	b.split(len(sums), copyRows, func(w *worker, first, end int) {
		for owner := first; owner < end; owner++ {
			sum := sums[owner]
			if bits, ok := fixed.Finish(sum.Settled(), uint32(sum.Upper), column[owner], kind, quantum); ok {
				column[owner] = bits
			} else {
				faults[owner], w.call.Failed = r.Overflow, 1
			}
		}
	})
	if b.failed() {
		b.err = blame(b.faults[:into.Rows.Count])
	}
}
