// Package cpu is the back end that runs generated vector code on goroutines.
package cpu

import (
	"fmt"
	"runtime"
	"slices"
	"time"
	"unsafe"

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
	if runtime.GOARCH == "amd64" && cpuid.CPU.Supports(cpuid.AVX2, cpuid.POPCNT, cpuid.BMI2) {
		isas = append(isas, contract.AVX2)
		if cpuid.CPU.Supports(cpuid.AVX512F, cpuid.AVX512DQ) {
			isas = append(isas, contract.AVX512)
		}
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
	// wide is scratch for sums.
	wide    []int64
	account *contract.Account
	err     error
}

// worker holds what one goroutine needs to itself.
type worker struct {
	call contract.Call
	jobs []int32
	runs []contract.Run
	// listed is how many of the call's Candidates belong to its jobs.
	listed   int
	sieve    contract.Sieve
	counts   []int32
	unsorted []uint32
	sums     []int64
	tested   int64
	_        [64]byte // keeps neighbours off its cache lines
}

// New returns a back end that may use the given number of threads and bytes.
func New(isa contract.ISA, threads int, memoryLimit int64) *Backend {
	b := &Backend{isa: isa, pool: newPool(threads), memory: memory{limit: memoryLimit, frees: map[unsafe.Pointer]func(){}}}
	for range threads {
		b.workers = append(b.workers, &worker{})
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

// prepare returns the Call that a launch's workers start from.
func (b *Backend) prepare(launch contract.Launch) contract.Call {
	return contract.Call{Buffers: b.allWords(launch.Buffers), Uniforms: launch.Uniforms, Faults: grow(&b.memory, &b.faults, stateOf(launch.Rows).capacity)}
}

// bind readies a worker to call a kernel.
func (w *worker) bind(call *contract.Call) *contract.Call {
	w.call.Buffers, w.call.Uniforms, w.call.Faults = call.Buffers, call.Uniforms, call.Faults
	return &w.call
}

// failed reports whether a kernel has recorded a fault.
func (b *Backend) failed() bool {
	return slices.ContainsFunc(b.workers, func(w *worker) bool { return w.call.Failed != 0 })
}

// Map implements contract.Backend.
func (b *Backend) Map(launch contract.Launch, part contract.Part) {
	b.do(func() {
		first, end := 0, launch.Rows.Count
		switch part {
		case contract.OldRows:
			end = stateOf(launch.Rows).firstNew
		case contract.NewRows:
			first = stateOf(launch.Rows).firstNew
		}
		shared, code := b.prepare(launch), launch.Kernel.Code[b.isa]
		b.split(end-first, kernelRows, func(w *worker, from, to int) {
			call := w.bind(&shared)
			call.From, call.To = int32(first+from), int32(first+to)
			code(call)
		})
		if b.failed() {
			b.err = launch.Blame(b.faults[:end])
		}
	})
}
