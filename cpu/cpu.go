// Package cpu is the back end that runs generated vector code on goroutines.
package cpu

import (
	"fmt"
	"runtime"
	"slices"
	"time"
	"unsafe"

	"github.com/weald-sim/weald/cpu/internal/chores"

	"github.com/klauspost/cpuid/v2"
	"github.com/weald-sim/weald/kernels/contract"
)

// Name returns the processor's name.
func Name() string {
	if cpuid.CPU.BrandName == "" {
		return runtime.GOARCH + " processor"
	}
	return cpuid.CPU.BrandName
}

// ISAs lists the instruction sets that this processor runs, slowest first.
func ISAs() []contract.ISA {
	isas := []contract.ISA{contract.Portable}
	if runtime.GOARCH == "amd64" && cpuid.CPU.Supports(cpuid.AVX2, cpuid.FMA3, cpuid.POPCNT, cpuid.BMI2) {
		isas = append(isas, contract.AVX2)
		if cpuid.CPU.Supports(cpuid.AVX512F, cpuid.AVX512DQ) {
			isas = append(isas, contract.AVX512)
		}
	}
	if runtime.GOARCH == "arm64" {
		isas = append(isas, contract.NEON)
	}
	return isas
}

// FindISA returns the instruction set with a name, or for "" the fastest.
func FindISA(name string) (contract.ISA, error) {
	for _, isa := range slices.Backward(ISAs()) {
		if name == "" || name == isa.String() {
			return isa, nil
		}
	}
	return 0, fmt.Errorf("instruction set %q is not one that this processor runs: %v", name, ISAs())
}

// Backend implements contract.Backend. It does each operation at once.
type Backend struct {
	isa     contract.ISA
	pool    *pool
	workers []*worker
	memory
	// faults has a code for each row, and is all zero until one fails.
	faults []uint32
	// order lists where the rows of a rearranged table come from.
	order []uint32
	// vectors has the contract.Call.Vectors of each of an operation's launches.
	vectors [][]uint32
	// wide is scratch for sums.
	wide []int64
	// careful marks the kernels that have underflowed.
	careful map[*contract.Kernel]bool
	account *contract.Account
	err     error
}

// worker holds what one goroutine needs to itself.
type worker struct {
	chores.Doer
	call contract.Call
	jobs []int32
	runs []contract.Run
	// listed is how many candidates its jobs have.
	listed   int
	contests map[*contract.Kernel]*contest
	counts   []int32
	unsorted []uint32
	sums     []int64
	// octaves is its part of a census.
	octaves [512]octave
	// buffers are the call's, where windows stand in for some.
	buffers, windows [][]uint32
	// patched lists the words of the call's Patches that are not zero.
	patched []*uint32
	_       [64]byte // keeps neighbours off its cache lines
}

// New returns a back end that may use the given number of threads and bytes.
func New(isa contract.ISA, threads int, memoryLimit int64) *Backend {
	b := &Backend{isa: isa, pool: newPool(threads), careful: map[*contract.Kernel]bool{}, memory: memory{limit: memoryLimit, frees: map[unsafe.Pointer]func(){}}}
	for range threads {
		b.workers = append(b.workers, &worker{Doer: chores.NewDoer(isa), call: contract.Call{Picks: chores.Picks[isa]}, contests: map[*contract.Kernel]*contest{}})
	}
	return b
}

// Finish implements contract.Backend.
func (b *Backend) Finish() error { return b.err }

// Measure implements contract.Backend.
func (b *Backend) Measure(account *contract.Account) { b.account = account }

// Close implements contract.Backend.
func (b *Backend) Close() {
	b.pool.close()
	for first := range b.frees {
		b.free(first)
	}
	*b = Backend{}
}

// do runs an operation, unless one has failed, and charges its time.
func (b *Backend) do(operation func()) {
	if b.err != nil {
		return
	}
	start := time.Now()
	operation()
	if b.account != nil {
		b.account.Time += time.Since(start)
	}
}

// Map implements contract.Backend.
func (b *Backend) Map(launch contract.Launch, part contract.Part) {
	b.do(func() {
		own := launch.Rows.Own.Or(launch.Rows.Count)
		first, end := own.First, own.End
		switch part {
		case contract.OldRows:
			end = stateOf(launch.Rows).firstNew
		case contract.NewRows:
			first = stateOf(launch.Rows).firstNew
		}
		shared, code := b.prepare(launch, 0), launch.Kernel.Code[b.isa]
		shifters := newShifters(launch.Shifts, shared.buffers)
		b.split(end-first, kernelRows, func(w *worker, from, to int) {
			call := w.bind(shared)
			call.From, call.To, call.Turns = int32(first+from), int32(first+to), int32(pieces(to-from, b.isa.Lanes()))
			if len(shifters) > 0 {
				w.mapShifted(code, shifters)
			} else {
				code(call)
			}
		})
		if b.failed() {
			b.err = launch.Blame(b.faults[:end])
		}
	})
}
