package sweep

import (
	"context"
	"errors"
	"time"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/files"
	"github.com/weald-sim/weald/internal/run"
	"github.com/weald-sim/weald/models"
)

// result is what is kept of a run. Fields may be added, but none may change, since kept files of every version must open.
type result struct {
	Digest string
	About  models.About
	// Measures name the summary's columns after the step. Their values are of no use.
	Measures []models.Measure
	// Summary has a line of CSV for each step, as a run's summary.csv has.
	Summary []byte
	// Version and Settings say what made it, for when that is no longer the sweep's. The oldest files lack them.
	Version  string
	Settings []string
}

var errChanged = errors.New("the scenario, or a file that it names, has changed since the sweep began")

// lookEvery is how often a run asks whether another task has ended it.
const lookEvery = 2 * time.Second

// simulate takes a run on from the furthest state that is kept of it. It returns no result if another task ends the run first.
func (w *worker) simulate(ctx context.Context, r *Run, hardware engine.Hardware) (*result, error) {
	if w.endedElsewhere(r) {
		return nil, nil
	}
	start, err := w.inputs.load(r.settings, r.Seed)
	if err != nil {
		return nil, err
	}
	if start.fingerprint != r.fingerprint || start.scenario.Steps != r.steps {
		return nil, errChanged
	}
	u, err := w.states.resume(ctx, r, start, hardware)
	if err != nil {
		return nil, err
	}
	defer u.model.Close()

	looked, every := time.Now(), start.scenario.Output.CheckpointSeconds
	for u.step() < r.steps && u.model.Ending() == "" {
		if ctx.Err() != nil {
			return nil, errors.Join(ctx.Err(), u.save())
		}
		if every > 0 && time.Since(u.savedAt).Seconds() >= every {
			if err := u.save(); err != nil {
				return nil, err
			}
		}
		if time.Since(looked) > lookEvery {
			if w.endedElsewhere(r) {
				return nil, nil
			}
			looked = time.Now()
		}
		// A step that was cut short could not be saved.
		if err := u.model.Step(context.WithoutCancel(ctx)); err != nil {
			return nil, err
		}
		u.summary = files.AppendSummary(u.summary, u.model)
	}
	digest, err := u.model.Engine().Digest()
	if err != nil {
		return nil, err
	}
	if err := u.saveEnd(w.StateBytes / int64(len(w.Treatments)*w.Replicates)); err != nil {
		w.statesLost.Add(1)
	}
	return &result{Digest: digest, About: u.model.About(), Measures: u.model.Summary(), Summary: u.summary, Version: run.Version(), Settings: r.settings}, nil
}

// endedElsewhere heeds a failure only in the task that leads, which has removed those of earlier tries.
func (w *worker) endedElsewhere(r *Run) bool {
	_, notDone := w.Store.load(r)
	return notDone == nil || w.Leads && exists(w.Store.failedFile(r))
}
