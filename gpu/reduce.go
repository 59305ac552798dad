package gpu

import (
	"math"
	"slices"

	"github.com/weald-sim/weald/kernels/contract"
	"github.com/weald-sim/weald/kernels/scalar"
)

// sumWords is the size of one owner's sum in progress.
const sumWords = 3

// Reduce implements contract.Backend.
func (b *Backend) Reduce(reduce contract.Reduce) {
	if len(reduce.Results) == 0 {
		return
	}
	b.queue(func(op *operation) {
		const resultsPerDispatch, rowsEach = 256, 16
		rows, owners := b.rows(reduce.Owner.Rows), b.rows(reduce.Into[0].Rows)
		faults, size := b.mayFail(op, reduce.Into[0].Rows, reduce.Blame), sumWords*owners.most
		first := 0
		for results := range slices.Chunk(reduce.Results, max(1, min(resultsPerDispatch, 1<<24/max(size, 1)))) {
			sums := b.scratch(&b.sums, len(results)*size)
			args := []any{owners.count(), rows.count(), reduce.Owner, faults}
			for i, result := range results {
				args = append(args, b.describe(result, b.addressOf(reduce.Terms[first+i]), sums.plus(i*size), reduce.Into[first+i]))
			}
			b.clear(sums, len(results)*size)
			b.dispatchLayers(shader{name: "reduce"}, pieces(rows.most, rowsEach), len(results), args...)
			b.dispatchLayers(shader{name: "deliver"}, owners.most, len(results), args...)
			first += len(results)
		}
	})
}

// describe returns a result's arguments, as results.glsl names them.
func (b *Backend) describe(result contract.Result, terms, sums address, into *contract.Buffer) (words []uint32) {
	r := result.Reduction
	kind := scalar.Pick(r.IsSum(), 1, 0) | scalar.Pick(r.IsFloat(), 2, 0) | scalar.Pick(r.IsLowest(), 4, 0) | scalar.Pick(result.Start == contract.Keeping, 8, 0)
	for _, arg := range []any{terms, sums, into, kind, float32(math.Ldexp(1, result.Quantum)), int(result.Overflow)} {
		words = b.appendArgument(words, arg)
	}
	return words
}
