package cpu

import (
	"slices"

	"github.com/weald-sim/weald/cpu/internal/chores"
	"github.com/weald-sim/weald/kernels/contract"
)

// prepared is a launch with its memory found.
type prepared struct {
	*contract.Kernel
	buffers                   [][]uint32
	uniforms, vectors, faults []uint32
}

// prepare readies the first launch of an operation, or a later one.
func (b *Backend) prepare(launch contract.Launch, number int) *prepared {
	p := &prepared{
		Kernel: launch.Kernel, buffers: b.allWords(launch.Buffers), uniforms: launch.Uniforms,
		faults: b.codes(launch.Rows),
	}
	if b.isa == contract.Portable {
		return p
	}
	if number == len(b.vectors) {
		b.vectors = append(b.vectors, nil)
	}
	lanes := b.isa.Lanes()
	p.vectors = atLeast(&b.vectors[number], lanes*(1+len(p.uniforms)+len(p.Constants)))
	next := p.vectors[copy(p.vectors, chores.LaneNumbers[:lanes]):]
	for _, word := range slices.Concat(p.uniforms, p.Constants) {
		for lane := range lanes {
			next[lane] = word
		}
		next = next[lanes:]
	}
	return p
}

// atLeast makes scratch long enough. If it has to, it starts again from zeros.
func atLeast(scratch *[]uint32, words int) []uint32 {
	if cap(*scratch) < words {
		*scratch = chores.Aligned(words)
	}
	*scratch = (*scratch)[:cap(*scratch)]
	return *scratch
}

// bind readies a worker to call a kernel.
func (w *worker) bind(p *prepared) *contract.Call {
	call := &w.call
	call.Buffers, call.Uniforms, call.Vectors, call.Faults = p.buffers, p.uniforms, p.vectors, p.faults
	if p.vectors != nil {
		atLeast(&call.Scratch, p.Scratch*contract.MostLanes)
		atLeast(&call.Candidates, p.CandidateWords)
	}
	return call
}

// failed reports whether a kernel has recorded a fault.
func (b *Backend) failed() bool {
	return slices.ContainsFunc(b.workers, func(w *worker) bool { return w.call.Failed != 0 })
}

// pardon forgets the faults.
func (b *Backend) pardon() {
	clear(b.faults)
	for _, w := range b.workers {
		w.call.Failed = 0
	}
}
