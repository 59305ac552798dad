package gpu

import (
	"math"
	"slices"

	"github.com/weald-sim/weald/gpu/internal/own"
	"github.com/weald-sim/weald/kernels/contract"
	"github.com/weald-sim/weald/kernels/contract/dispatch"
)

const deliverCost, resultsPerDispatch = 16 * wordCost, 256

// Reduce implements contract.Backend.
func (b *Backend) Reduce(reduce contract.Reduce) {
	if len(reduce.Results) == 0 {
		return
	}
	b.queue(func(op *operation) {
		const rowsEach = 16
		rows, owners := b.rows(reduce.Owner.Rows), b.rows(reduce.Into[0].Rows)
		faults, size := b.mayFail(op, reduce.Into[0].Rows, reduce.Blame), dispatch.SumWords*owners.most
		first := 0
		for results := range slices.Chunk(reduce.Results, max(1, min(resultsPerDispatch, 1<<24/max(size, 1)))) {
			sums := dispatch.Address(b.clearedSums(len(results) * size))
			arguments := own.Reduce{Owners: owners.count(), Count: rows.count(), Owner: b.input(reduce.Owner), Faults: faults}
			for i, result := range results {
				arguments.Results = append(arguments.Results, b.describe(result, reduce.Terms[first+i], dispatch.Output(sums.Plus(i*size)), reduce.Into[first+i]))
			}
			b.dispatchLayers(pieces(rows.most, rowsEach), len(results), rowsEach*atomicCost, arguments)
			b.dispatchLayers(owners.most, len(results), deliverCost, own.Deliver(arguments))
			first += len(results)
		}
	})
}

// clearedSums returns scratch that is all zero, and clears some other spans in the same dispatch.
func (b *Backend) clearedSums(words int, others ...own.Span) dispatch.Output {
	sums := dispatch.Output(b.scratch(&b.sums, words))
	b.clear(append(others, own.Span{Target: sums, Count: words})...)
	return sums
}

func (b *Backend) describe(result contract.Result, terms *contract.Buffer, sums dispatch.Output, into *contract.Buffer) own.Result {
	r := result.Reduction
	return own.Result{
		Terms: b.input(terms), Sums: sums, Column: b.output(into),
		IsSum: r.IsSum(), IsFloat: r.IsFloat(), IsLowest: r.IsLowest(), Keeps: result.Start == contract.Keeping,
		Quantum: float32(math.Ldexp(1, result.Quantum)), Overflow: result.Overflow,
	}
}
