package cpu

import (
	"runtime"
	"sync/atomic"
	"time"
)

// How many rows make one task. A table with no more than that runs on the
// calling goroutine, and assembly, which cannot be preempted, returns soon.
const (
	kernelRows = 2048
	copyRows   = 8192
)

// pool is a set of goroutines that help the caller. A step is dozens of short
// parallel loops, so helpers stay awake for a moment between them.
type pool struct {
	job  atomic.Pointer[job]
	wake []chan struct{}
}

type job struct {
	run   func(thread, task int)
	tasks int64
	next  atomic.Int64
	done  atomic.Int64
}

const wakefulness = 100 * time.Microsecond

func newPool(threads int) *pool {
	p := &pool{wake: make([]chan struct{}, threads-1)}
	for i := range p.wake {
		p.wake[i] = make(chan struct{}, 1)
		go p.help(i+1, p.wake[i])
	}
	return p
}

func (p *pool) help(thread int, wake <-chan struct{}) {
	for range wake {
		for idle := time.Now(); time.Since(idle) < wakefulness; {
			if j := p.job.Load(); j != nil && j.next.Load() < j.tasks {
				j.work(thread)
				idle = time.Now()
			}
		}
	}
}

func (j *job) work(thread int) {
	var done int64
	for task := j.next.Add(1) - 1; task < j.tasks; task = j.next.Add(1) - 1 {
		j.run(thread, int(task))
		done++
	}
	j.done.Add(done)
}

func (p *pool) run(tasks int, run func(thread, task int)) {
	j := &job{run: run, tasks: int64(tasks)}
	p.job.Store(j)
	for _, wake := range p.wake[:min(len(p.wake), tasks-1)] {
		select {
		case wake <- struct{}{}:
		default:
		}
	}
	j.work(0)
	for waiting := time.Now(); j.done.Load() < j.tasks; {
		if time.Since(waiting) > wakefulness {
			runtime.Gosched() // there may be more helpers than cores
		}
	}
	p.job.Store(nil)
}

func (p *pool) close() {
	for _, wake := range p.wake {
		close(wake)
	}
}

// each runs tasks in parallel, and waits for them.
func (b *Backend) each(tasks int, run func(w *worker, task int)) {
	if tasks > 1 && len(b.workers) > 1 {
		b.pool.run(tasks, func(thread, task int) { run(b.workers[thread], task) })
		return
	}
	for task := range tasks {
		run(b.workers[0], task)
	}
}

// split runs over [0, count) in parallel, in pieces of the given size.
func (b *Backend) split(count, size int, run func(w *worker, from, to int)) {
	b.each(pieces(count, size), func(w *worker, task int) { run(w, task*size, min(count, (task+1)*size)) })
}

func pieces(count, size int) int { return (count + size - 1) / size }
