package run

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/files"
	"github.com/weald-sim/weald/models"
)

// fallback lets a run go on on the CPU, if the GPU that auto took for it is lost or becomes full.
// A run over ranks stops instead, since the CPU would hold up all the others.
type fallback struct {
	hardware engine.Hardware
	// first is how the run began. It is kept on a GPU, in case there is no checkpoint to go back to.
	first *Options
	// Moved, if not nil, is told what happened to the GPU, and the step from which the run goes on.
	Moved func(cause error, step int)
}

// openOn opens a model on some hardware, or if its GPU gives out meanwhile, on the CPU.
func (f *fallback) openOn(hardware engine.Hardware, open func(engine.Hardware) (models.Model, error)) (models.Model, error) {
	model, err := open(hardware)
	if next, goesOn := hardware.After(err); goesOn && hardware.Ranks.Size() == 1 {
		hardware = next
		model, err = open(hardware)
	}
	f.hardware = hardware
	return model, err
}

// fallBack takes the run back to its last saved state, on the CPU, if that can mend an error. Otherwise it returns the error.
// The steps since then come out as they did before, so the files that they left are only written again.
func (r *Run) fallBack(ctx context.Context, cause error) error {
	next, goesOn := r.hardware.After(cause)
	if !goesOn || r.isSpread() || r.Model.Engine().Choice().Backend != engine.GPU {
		return cause
	}
	ctx = context.WithoutCancel(ctx) // a run that is interrupted meanwhile must still have a state to save
	if err := r.awaitWriting(); err != nil {
		return errors.Join(cause, err)
	}
	r.Model.Close()
	r.hardware = next
	failed := r.Model
	if err := r.goBack(ctx); err != nil {
		if r.Model == nil {
			r.Model = failed // for Close
		}
		return fmt.Errorf("%w\nNor could the CPU go on: %w", cause, err)
	}
	if r.Moved != nil {
		r.Moved(cause, r.step())
	}
	return nil
}

func (r *Run) goBack(ctx context.Context) (err error) {
	if r.saved != noCheckpoint {
		return withCheckpoint(ctx, nil, filepath.Join(r.folder.path, checkpointFile), func(checkpoint *engine.Checkpoint, n note) error {
			return r.load(ctx, checkpoint, n, nil, r.hardware)
		})
	}
	o := *r.first
	if o.Hardware = r.hardware; o.Origin != nil { // its file has been closed
		if o.Origin, err = OpenOrigin(ctx, nil, r.catalogue, o.Origin.Path); err != nil {
			return err
		}
		defer o.Origin.Close()
		if o.Origin.Branching != *r.From {
			return fmt.Errorf("%s has changed since the run branched from it", o.Origin.Path)
		}
	}
	if r.Model, err = o.open(ctx); err != nil {
		return err
	}
	r.history = o.history()
	r.Summary = files.SummaryHeader(r.Model)
	if err := r.rewindJournals(-1); err != nil {
		return err
	}
	return r.observe()
}
