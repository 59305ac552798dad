package cpu

import (
	"slices"

	"github.com/weald-sim/weald/kernels/contract"
	"github.com/weald-sim/weald/kernels/scalar"
)

// hastily does the work of a Near or Cover, which must be able to start afresh. NEON needs six instructions to round a product that
// nearly underflows as the other targets do. So a kernel takes that care only from the first time that it has underflowed.
func (b *Backend) hastily(k *contract.Kernel, work func()) {
	if b.isa != contract.NEON {
		work()
		return
	}
	for _, w := range b.workers {
		w.call.Careful, w.call.Underflowed = scalar.Mask(b.careful[k]), 0
		clear(w.call.Candidates) // idle lanes would take another kernel's whole numbers for tiny floats
	}
	work()
	if b.careful[k] || !slices.ContainsFunc(b.workers, func(w *worker) bool { return w.call.Underflowed != 0 }) {
		return
	}
	b.careful[k] = true
	if b.failed() {
		b.pardon()
	}
	for _, w := range b.workers {
		w.call.Tested, w.call.Found = 0, 0
	}
	b.hastily(k, work)
}
