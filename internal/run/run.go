// Package run takes a scenario to its last step, and keeps its results and checkpoints in a folder.
//
// If the hardware has ranks, all make the same calls. After an error, they must call nothing but Close before their team's End.
package run

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/engine/ranks"
	"github.com/weald-sim/weald/files"
	"github.com/weald-sim/weald/models"
)

// Run is a scenario under way, which must be closed.
type Run struct {
	Scenario *files.Scenario
	Model    models.Model
	// WillDraw says that Draw will follow Finish, which then closes the model and starts on the pictures while the disk catches up.
	WillDraw bool

	history
	fallback
	catalogue files.Catalogue
	folder    *folder
	stems     stems
	journals  journals
	// saved is the step of the last checkpoint, or noCheckpoint, and savedAt its time.
	saved   int
	savedAt time.Time
	// writing is nil if nothing has been started in the background since the last wait.
	writing *writing
	drawing *drawing
	watch   Watch
}

// history is what a run knows beyond its scenario and its world.
type history struct {
	// Name is the scenario's, and StemMap the file of first plants, if any.
	Name, StemMap string
	Labels        []files.Label
	From          *Branching
	Summary       []byte
	PlantSteps    int64
	Stepping      time.Duration
}

// Options says what to start, and where.
type Options struct {
	Name     string
	Scenario *files.Scenario
	// Stand, if not nil, holds the first plants.
	Stand *files.MappedStand
	// Origin, if not nil, is the checkpoint to branch from, and has given the Scenario.
	Origin *Origin
	// Inputs are the files that it starts from, besides those that the scenario names.
	Inputs   []string
	Hardware engine.Hardware
	// Folder is for the results. If it is empty, a fresh one is made.
	Folder    string
	Overwrite bool
	Watch     Watch
}

// Start sets a scenario up. If it is refused, no file has been touched.
func Start(ctx context.Context, o Options) (_ *Run, err error) {
	if err := o.checkScenarios(); err != nil {
		return nil, err
	}
	if err := o.checkFolder(stems{}); err != nil { // before the time that a model takes to start
		return nil, err
	}
	if err := o.Hardware.Ranks.Lead(o.Scenario.Output.CheckTools); err != nil {
		return nil, err
	}
	r := &Run{Scenario: o.Scenario, catalogue: o.Scenario.Catalogue(), history: o.history(), saved: noCheckpoint, watch: o.Watch}
	r.Model, err = r.openOn(o.Hardware, func(hardware engine.Hardware) (models.Model, error) {
		o.Hardware = hardware
		return o.open(ctx)
	})
	if errors.Is(err, context.Canceled) {
		return nil, ErrInterrupted
	}
	if err != nil {
		return nil, err
	}
	if err := r.takeFolder(o); err != nil {
		r.Model.Close()
		return nil, err
	}
	if r.Model.Engine().Choice().Backend == engine.GPU {
		r.first = &o
	}
	r.Summary = files.SummaryHeader(r.Model)
	if err := r.fallBack(ctx, r.observe()); err != nil {
		r.Close()
		return nil, err
	}
	return r, nil
}

func (r *Run) takeFolder(o Options) (err error) {
	if r.stems, err = stemsOf(r.Model); err != nil {
		return err
	}
	if err := o.checkFolder(r.stems); err != nil {
		return err
	}
	r.folder, err = newFolder(r.team(), o.Folder, r.stems.withEarlier(o.Folder).names(), o.Overwrite)
	return err
}

// checkScenarios catches ranks that were given other arguments, or that see other files under the same names.
func (o Options) checkScenarios() error {
	if o.Hardware.Ranks.Size() == 1 {
		return nil
	}
	text, err := o.Scenario.TOML()
	if err != nil {
		return err
	}
	return checkAlike(o.Hardware.Ranks, text, "the scenario is not the same on all ranks: give them the same arguments, and files that they share")
}

// checkAlike gives all ranks an error with the complaint, unless they have the same bytes.
func checkAlike(team *ranks.Team, own []byte, complaint string) error {
	leaders, err := ranks.FromLeader(team, own...)
	if err != nil {
		return err
	}
	if !bytes.Equal(own, leaders) {
		err = errors.New(complaint)
	}
	return team.Agree(err)
}

func (o Options) checkFolder(own stems) error {
	if o.Folder == "" {
		return nil
	}
	return o.Hardware.Ranks.Lead(func() error {
		names := own.withEarlier(o.Folder).names()
		if err := names.checkSpares(o.Folder, slices.Concat(o.Inputs, o.Scenario.Inputs())); err != nil || o.Overwrite {
			return err
		}
		return names.checkUnused(o.Folder)
	})
}

func (o Options) history() history {
	switch {
	case o.Origin != nil:
		past := o.Origin.history
		return history{Name: o.Name, StemMap: past.StemMap, Labels: past.Labels, From: &o.Origin.Branching}
	case o.Stand != nil:
		return history{Name: o.Name, StemMap: o.Stand.Source, Labels: o.Stand.Labels}
	}
	return history{Name: o.Name}
}

func (o Options) open(ctx context.Context) (models.Model, error) {
	defer o.Watch.begin(StartUp)()
	if o.Origin != nil {
		return o.Origin.Open(ctx, o.Scenario, o.Hardware)
	}
	return o.Stand.Open(ctx, o.Scenario, o.Hardware)
}

// Folder returns the path of the run's folder.
func (r *Run) Folder() string { return r.folder.path }

// Close frees the world and the folder.
func (r *Run) Close() {
	_ = r.awaitWriting() // Finish has reported what matters
	r.drawing.abandon()
	r.Model.Close()
	r.folder.close()
}

// Finish takes the remaining steps, calling stepped after each, and writes the results.
// If the context ends first, it saves a checkpoint and returns an error.
func (r *Run) Finish(ctx context.Context, stepped func()) (*Record, error) {
	for {
		record, err := r.finish(ctx, stepped)
		if err == nil {
			return record, nil
		}
		if err := r.fallBack(ctx, err); err != nil {
			return nil, r.stopped(err)
		}
	}
}

func (r *Run) finish(ctx context.Context, stepped func()) (*Record, error) {
	for r.goesOn() {
		if r.team().Any(ctx.Err() != nil) {
			return nil, r.interrupt()
		}
		if err := r.advance(ctx); err != nil {
			return nil, err
		}
		stepped()
	}
	return r.writeResults(ctx)
}

// ErrInterrupted says that a context has ended a run, on any of its ranks.
var ErrInterrupted = errors.New("interrupted")

// interrupt saves the present step, unless a snapshot before it could not be written.
func (r *Run) interrupt() error {
	err := r.awaitWriting()
	if err == nil {
		err = r.save()
	}
	return errors.Join(ErrInterrupted, err)
}

func (r *Run) team() *ranks.Team { return r.hardware.Ranks }

func (r *Run) isSpread() bool { return r.team().Size() > 1 }

func (r *Run) step() int { return r.Model.Engine().Steps() }

func (r *Run) goesOn() bool { return r.step() < r.Scenario.Steps && r.Model.Ending() == "" }

func (r *Run) advance(ctx context.Context) error {
	plants, began, end := r.Model.Population(), time.Now(), r.watch.begin(Step)
	if err := r.Model.Step(context.WithoutCancel(ctx)); err != nil {
		return err
	}
	end()
	r.PlantSteps += int64(plants)
	r.Stepping += time.Since(began)
	return r.observe()
}

// observe starts to write what is due at this step. The checkpoint comes last, so that none is ahead of its snapshots.
func (r *Run) observe() error {
	output := r.Scenario.Output
	r.Summary = files.AppendSummary(r.Summary, r.Model)
	if err := cmp.Or(r.heedWriting(), r.keepJournals()); err != nil {
		return err
	}
	if output.SnapshotEvery > 0 && r.step()%output.SnapshotEvery == 0 {
		if err := r.takeSnapshot(); err != nil {
			return err
		}
	}
	if !r.isCheckpointDue() {
		return nil
	}
	// On a slow disk, the last one may only now be finished.
	if err := r.awaitWriting(); err != nil || !r.isCheckpointDue() {
		return err
	}
	return r.startSaving()
}

func (r *Run) isCheckpointDue() bool {
	every := r.Scenario.Output.CheckpointSeconds
	return every > 0 && r.team().Any(time.Since(r.savedAt).Seconds() >= every)
}

// stopped lets the files that are under way be finished, and adds to an error how to go on.
func (r *Run) stopped(err error) error {
	if err = errors.Join(err, r.awaitWriting()); r.saved == noCheckpoint {
		return err
	}
	return &resumable{err, r.saved, r.folder.path}
}

// resumable is an error after which a run can go on.
type resumable struct {
	cause  error
	step   int
	folder string
}

func (e *resumable) Error() string {
	return fmt.Sprintf("%v\nStep %d is saved. Go on from it with: weald run --resume \"%s\"", e.cause, e.step, e.folder)
}

func (e *resumable) Unwrap() error { return e.cause }

// Cause returns a run's error without its advice on how to go on.
func Cause(err error) error {
	if stop, ok := errors.AsType[*resumable](err); ok {
		return stop.cause
	}
	return err
}
