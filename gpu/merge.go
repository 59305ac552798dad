package gpu

import (
	"github.com/weald-sim/weald/kernels/contract"
	"github.com/weald-sim/weald/kernels/contract/dispatch"
	"github.com/weald-sim/weald/kernels/fixed"
)

// mergeAndDeliver has the host change the sums of one result, which start at a word of b.sums, and queues their rounding.
// All that came before is finished first, so after a failure there is no merge.
func (b *Backend) mergeAndDeliver(merge contract.Merge, one delivery, at int) {
	result, owners := one.results[0], one.owners.Or(one.into[0].Rows.Count).Len()
	words := make([]uint32, dispatch.SumWords*owners)
	for first, piece := range inPieces(words) {
		b.stage(len(piece), func(op *operation) { b.fetch(op, &b.sums, at+first, piece, nil) })
	}
	if b.Finish() != nil {
		return
	}
	isSum, sums := result.Reduction.IsSum(), make([]fixed.Wide, owners)
	for owner := range sums {
		sums[owner] = wide(sumWords(words[dispatch.SumWords*owner:]), isSum)
	}
	merge(result, sums)
	for owner, sum := range sums {
		*(*sumWords)(words[dispatch.SumWords*owner:]) = narrow(sum, isSum)
	}
	for first, piece := range inPieces(words) {
		b.stage(len(piece), func(*operation) { b.commands = append(b.commands, b.upload(b.sums.buffer, at+first, piece)) })
	}
	b.queue(func(op *operation) { b.deliver(op, one, at) })
}

// sumWords is a fixed.Words as it lies in memory.
type sumWords = [dispatch.SumWords]uint32

func wide(words sumWords, isSum bool) fixed.Wide {
	if !isSum {
		return fixed.Wide{Upper: int64(words[0])}
	}
	sum := fixed.Split(int64(words[0]))
	sum.Upper += (int64(words[2])<<32 | int64(words[1])) << (32 - fixed.LimbBits)
	return sum
}

// narrow undoes wide.
func narrow(sum fixed.Wide, isSum bool) sumWords {
	if !isSum {
		return sumWords{uint32(sum.Upper)}
	}
	carried := fixed.Split(sum.Lower)
	upper := sum.Upper + carried.Upper
	return sumWords{uint32(upper<<fixed.LimbBits | carried.Lower), uint32(upper >> (32 - fixed.LimbBits)), uint32(upper >> (64 - fixed.LimbBits))}
}
