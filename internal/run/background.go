package run

import (
	"cmp"
	"runtime"
	"runtime/debug"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
)

// writing is a batch of files that are written from copies while the run goes on. A run has one at a time,
// so it holds no more than one copy of its plants, and no checkpoint is ahead of its snapshots.
type writing struct {
	done chan struct{}
	// checkpoint is the step that the batch saves, or noCheckpoint.
	checkpoint int
	// copies counts the tables that are still held in memory. The disk may take much longer over them. It may be nil.
	copies *sync.WaitGroup
	// err and ended can be read once done is closed.
	err   error
	ended time.Time
}

const noCheckpoint = -1

// startWriting runs the writes side by side. The batch before must have been awaited.
// Ranks exchange as they write, so they do one after another, and have finished when it returns.
func (r *Run) startWriting(checkpoint int, writes ...func() error) {
	w, isLarge := &writing{done: make(chan struct{}), checkpoint: checkpoint}, r.Model.Population() >= manyPlants
	r.writing = w
	if r.isSpread() {
		defer r.watch.begin("writing files together")()
		for _, write := range writes {
			w.err = cmp.Or(w.err, write())
		}
		close(w.done)
		if w.ended = time.Now(); isLarge {
			debug.FreeOSMemory()
		}
		return
	}
	var group errgroup.Group
	for _, write := range writes {
		group.Go(write)
	}
	go func() {
		defer close(w.done)
		w.err, w.ended = group.Wait(), time.Now()
		if isLarge {
			runtime.GC() // so that the next copy takes its place
		}
	}()
}

// manyPlants is the number from which a copy is worth a collection of its own.
const manyPlants = 200_000

// awaitWriting returns when no file is being written.
func (r *Run) awaitWriting() error {
	w := r.writing
	if w == nil {
		return nil
	}
	defer r.watch.begin("waiting for files")()
	<-w.done
	if r.writing = nil; w.err == nil && w.checkpoint != noCheckpoint {
		r.saved, r.savedAt = w.checkpoint, w.ended
	}
	return w.err
}

// awaitCopies returns when the batch under way has freed the memory of its tables.
func (r *Run) awaitCopies() {
	if w := r.writing; w != nil && w.copies != nil {
		defer r.watch.begin("waiting for files")()
		if w.copies.Wait(); r.Model.Population() >= manyPlants {
			runtime.GC()
		}
	}
}

// heedWriting is like awaitWriting, but leaves a batch that is under way.
func (r *Run) heedWriting() error {
	if r.writing == nil {
		return nil
	}
	select {
	case <-r.writing.done:
		return r.awaitWriting()
	default:
		return nil
	}
}
