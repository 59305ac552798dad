// Package bulk helps host code through millions of rows: it shares loops among cores, sorts by key and allocates large slices.
package bulk

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Threads is the most goroutines that work may keep busy.
type Threads int

// AllCores is as many as the process may use.
const AllCores Threads = 0

// Count returns the number of goroutines.
func (t Threads) Count() int {
	if t == AllCores {
		return runtime.GOMAXPROCS(0)
	}
	return int(t)
}

// Split works through the range from 0 to a length, in pieces that start in order. A single piece stays on the calling goroutine.
// A panic in any piece comes to the caller, who can recover from it.
func (t Threads) Split(length, piece int, work func(from, to int)) {
	t.SplitAmong(length, piece, func() func(from, to int) { return work })
}

// SplitAmong is like [Threads.Split] for workers with memory of their own. Each goroutine calls start once for its worker.
func (t Threads) SplitAmong(length, piece int, start func() (work func(from, to int))) {
	if length <= 0 {
		return
	}
	var taken atomic.Int64
	next := func() int { return int(taken.Add(1)-1) * piece }
	serve := func() {
		work := start()
		for from := next(); from < length; from = next() {
			work(from, min(from+piece, length))
		}
	}
	var helpers sync.WaitGroup
	var panicked atomic.Pointer[any]
	for range min(t.Count()-1, (length-1)/piece) {
		helpers.Go(func() {
			defer func() {
				if cause := recover(); cause != nil {
					panicked.Store(&cause)
				}
			}()
			serve()
		})
	}
	func() {
		defer helpers.Wait() // after a panic too, since the work may use memory that the caller then frees
		serve()
	}()
	if cause := panicked.Load(); cause != nil {
		panic(*cause)
	}
}

// Gather is like [Threads.Split], and returns what each piece gave, in their order.
func Gather[T any](t Threads, length, piece int, work func(from, to int) T) []T {
	results := make([]T, (length+piece-1)/piece)
	t.Split(length, piece, func(from, to int) { results[from/piece] = work(from, to) })
	return results
}

// InStretches is like [Threads.Split], for stretches that fit in the fastest cache. It gives each one room of its length to work in.
func InStretches[V any](t Threads, length int, work func(from int, room []V)) {
	const stretch, piece = 512, 1 << 14
	t.SplitAmong(length, piece, func() func(from, to int) {
		room := make([]V, min(stretch, length))
		return func(from, to int) {
			for ; from < to; from += stretch {
				work(from, room[:min(stretch, to-from)])
			}
		}
	})
}
