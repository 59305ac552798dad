package sweep

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
)

// ErrInterrupted is the error of a sweep whose context ended.
var ErrInterrupted = errors.New("interrupted")

// Work says how a task does its runs.
type Work struct {
	Store      Store
	Processors []Processor
	// Leads is as in a [Duty].
	Leads bool
	// StateBytes is the room on the disk for the last states of all the sweep's runs, of which each has an equal part.
	StateBytes int64
	// Ended is called for one run at a time, with nil or why it failed here.
	Ended func(*Run, error)
}

type worker struct {
	*Sweep
	Work
	states     states
	statesLost atomic.Int64
}

// Do does runs and keeps their results, and returns the number whose last states were not kept. A failed run stops no other.
// The error is for what stops them all: the context's end, or a folder that cannot be written.
func (s *Sweep) Do(ctx context.Context, runs []*Run, work Work) (statesLost int, err error) {
	if len(runs) == 0 {
		return 0, nil
	}
	w := &worker{Sweep: s, Work: work}
	if w.states, err = work.Store.states(); err != nil {
		return 0, err
	}
	working, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	var reporting sync.Mutex
	schedule(working, runs, work.Processors, w.simulate, func(r *Run, done *result, failure error) {
		var err error
		if failure != nil {
			err = work.Store.saveFailure(r, failure)
		} else if done != nil {
			err = work.Store.save(r, done)
		}
		if err != nil {
			stop(err)
			return
		}
		reporting.Lock()
		defer reporting.Unlock()
		work.Ended(r, failure)
	})
	if ctx.Err() != nil {
		return 0, ErrInterrupted
	}
	return int(w.statesLost.Load()), context.Cause(working)
}
