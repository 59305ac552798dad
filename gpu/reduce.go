package gpu

import (
	"math"
	"slices"

	"github.com/weald-sim/weald/gpu/internal/own"
	"github.com/weald-sim/weald/kernels/contract"
	"github.com/weald-sim/weald/kernels/contract/dispatch"
)

const deliverCost, resultsPerDispatch = 16 * wordCost, 256

// delivery is results on their way to their columns. Their sums lie one after another in b.sums.
type delivery struct {
	results []contract.Result
	into    []*contract.Buffer
	// owners is nil for all the rows of the columns.
	owners *contract.Span
	blame  contract.Blame
}

func (d delivery) part(first, end int) delivery {
	d.results, d.into = d.results[first:end], d.into[first:end]
	return d
}

// Reduce implements contract.Backend.
func (b *Backend) Reduce(reduce contract.Reduce) {
	if len(reduce.Results) == 0 {
		return
	}
	rows := snapshot(reduce.Owner.Rows.Own)
	all := delivery{results: reduce.Results, into: reduce.Into, owners: snapshot(reduce.Owners), blame: reduce.Blame}
	if reduce.Merge != nil {
		b.flush() // for the count of the owners
		for i := range all.results {
			one := all.part(i, i+1)
			b.queue(func(*operation) { b.addTerms(reduce.Owner, rows, reduce.Terms[i:], one) })
			b.mergeAndDeliver(reduce.Merge, one, 0)
		}
		return
	}
	b.queue(func(op *operation) {
		const mostWords = 1 << 24
		size := dispatch.SumWords * b.extent(all.into[0].Rows, all.owners).most
		atOnce := max(1, min(resultsPerDispatch, mostWords/max(size, 1)))
		for first := 0; first < len(all.results); first += atOnce {
			some := all.part(first, min(first+atOnce, len(all.results)))
			b.addTerms(reduce.Owner, rows, reduce.Terms[first:], some)
			b.deliver(op, some, 0)
		}
	})
}

// addTerms plans the sums of a delivery, from the terms of some rows.
func (b *Backend) addTerms(owner *contract.Buffer, span *contract.Span, terms []*contract.Buffer, d delivery) {
	const rowsEach = 16
	rows, owners := b.extent(owner.Rows, span), b.extent(d.into[0].Rows, d.owners)
	ofRows := func(column *contract.Buffer) dispatch.Input {
		return dispatch.Input(b.addressOf(column).Plus(rows.first))
	}
	b.clearedSums(len(d.results) * dispatch.SumWords * owners.most)
	reduce := own.Reduce{Owners: owners.count, FirstOwner: owners.first, Count: rows.count, Owner: ofRows(owner), Results: b.describe(d, owners, 0)}
	for i := range reduce.Results {
		reduce.Results[i].Terms = ofRows(terms[i])
	}
	b.dispatchLayers(pieces(rows.most, rowsEach), len(d.results), rowsEach*atomicCost, reduce)
}

// deliver plans the rounding of sums, which start at a word of b.sums, into their columns.
func (b *Backend) deliver(op *operation, d delivery, at int) {
	if len(d.results) == 0 {
		return
	}
	owners := b.extent(d.into[0].Rows, d.owners)
	faults := dispatch.Address(b.mayFail(op, d.into[0].Rows, d.blame)).Plus(owners.first)
	for results := range slices.Chunk(b.describe(d, owners, at), resultsPerDispatch) {
		b.dispatchLayers(owners.most, len(results), deliverCost, own.Deliver{Owners: owners.count, Faults: dispatch.Output(faults), Results: results})
	}
}

// clearedSums returns scratch that is all zero, and clears some other spans in the same dispatch.
func (b *Backend) clearedSums(words int, others ...own.Span) dispatch.Output {
	sums := dispatch.Output(b.scratch(&b.sums, words))
	b.clear(append(others, own.Span{Target: sums, Count: words})...)
	return sums
}

// describe leaves out the terms.
func (b *Backend) describe(d delivery, owners extent, at int) (results []own.Result) {
	for i, result := range d.results {
		r := result.Reduction
		results = append(results, own.Result{
			Sums:   dispatch.Output(b.sums.address().Plus(at + i*dispatch.SumWords*owners.most)),
			Column: dispatch.Output(b.addressOf(d.into[i]).Plus(owners.first)),
			IsSum:  r.IsSum(), IsFloat: r.IsFloat(), IsLowest: r.IsLowest(), Keeps: result.Start == contract.Keeping,
			Quantum: float32(math.Ldexp(1, result.Quantum)), Overflow: result.Overflow,
		})
	}
	return results
}
