package run

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"time"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/engine/ranks"
	"github.com/weald-sim/weald/files"
	"github.com/weald-sim/weald/models"
)

// note is a run's part of a checkpoint. With it, the checkpoint needs no other file.
type note struct {
	ScenarioTOML string
	Plants       int
	history
	// Tags is what the first release had in place of Labels: the map's tree ids, from a column whose name it did not keep.
	Tags []string `json:",omitempty"`
}

func readNote(checkpoint *engine.Checkpoint) (n note, err error) {
	if err := json.Unmarshal(checkpoint.Note, &n); err != nil {
		return n, fmt.Errorf("weald run did not write it: %w", err)
	}
	if n.Tags != nil {
		n.Labels = []files.Label{{Name: "map_tree_id", Texts: n.Tags}}
	}
	return n, nil
}

// save writes a checkpoint and the summary so far, unless the step has them already.
func (r *Run) save() error {
	if r.saved == r.step() {
		return nil
	}
	return r.saveAgain()
}

func (r *Run) saveAgain() error {
	defer r.watch.begin("writing checkpoints")()
	if err := r.flushJournals(); err != nil {
		return err
	}
	if err := r.writeState(checkpointFile, r.noteWith(r.history)); err != nil {
		return err
	}
	r.saved, r.savedAt = r.step(), time.Now()
	return r.folder.writeBytes(summaryFile, r.Summary)
}

// saveEnd writes the summary, and the checkpoint if the run keeps one.
func (r *Run) saveEnd() error {
	if keepsOne := r.Scenario.Output.CheckpointSeconds > 0 || r.saved != noCheckpoint; keepsOne && r.saved != r.step() {
		return r.saveAgain()
	}
	return errors.Join(r.flushJournals(), r.folder.writeBytes(summaryFile, r.Summary))
}

// startSaving is like save, but works in the background if the run is alone, and memory has room for a copy of the state.
// The batch before must have been awaited.
func (r *Run) startSaving() error {
	// The state is under half of a world's memory, and the rest is scratch.
	if used, limit := r.Model.Engine().Memory(); used/2 > limit-used || r.isSpread() {
		return r.save()
	}
	defer r.watch.begin("copying the state")()
	state, err := r.Model.Engine().State()
	if err := cmp.Or(err, r.flushJournals()); err != nil {
		return err
	}
	n := r.noteWith(r.history)
	r.savedAt = time.Now()
	r.startWriting(r.step(), func() error {
		defer r.watch.beginInBackground("writing checkpoints")()
		if err := r.writeCopy(state, n); err != nil {
			return err
		}
		return r.folder.writeBytes(summaryFile, n.Summary)
	})
	return nil
}

// noteWith returns the note for this step, with as much of the run's history as is given. writeState adds the scenario.
func (r *Run) noteWith(past history) note { return note{Plants: r.Model.Population(), history: past} }

// with returns the note as a checkpoint holds it.
func (n note) with(scenario *files.Scenario) ([]byte, error) {
	text, err := scenario.TOML()
	if err != nil {
		return nil, err
	}
	n.ScenarioTOML = string(text)
	return json.Marshal(n)
}

// save writes a world with the note. That is the leader's, since each rank has its own clock.
func (n note) save(ctx context.Context, path string, scenario *files.Scenario, world *engine.World) error {
	team := world.Ranks()
	text, err := ranks.Ask(team, func() ([]byte, error) { return n.with(scenario) })
	if err != nil {
		return err
	}
	if team.Size() > 1 {
		return files.WriteInParts(team, path, func(w io.WriterAt) error { return world.SaveTogether(ctx, w, text) })
	}
	return files.WriteAtomically(path, func(w io.Writer) error { return world.Save(ctx, w, text) })
}

// writeState saves the world, even if the run has been interrupted.
func (r *Run) writeState(name string, n note) error {
	return n.save(context.Background(), filepath.Join(r.folder.path, name), r.Scenario, r.Model.Engine())
}

func (r *Run) writeCopy(state *engine.State, n note) error {
	text, err := n.with(r.Scenario)
	if err != nil {
		return err
	}
	return r.folder.write(checkpointFile, func(w io.Writer) error { return state.Save(context.Background(), w, text) })
}

// Resume takes up the run in a folder at its checkpoint. If lastStep is not nil, the run ends there instead.
func Resume(ctx context.Context, catalogue files.Catalogue, path string, lastStep *int, hardware engine.Hardware) (*Run, error) {
	file, team := filepath.Join(path, checkpointFile), hardware.Ranks
	nothing := fmt.Errorf("there is nothing to resume: %s does not exist", file)
	if !team.Any(exists(file) || exists(filepath.Join(path, lockFile))) {
		return nil, nothing
	}
	folder, err := lockFolder(team, path) // a run may be writing its first checkpoint
	if err != nil {
		return nil, err
	}
	if !team.Any(exists(file)) {
		folder.close()
		return nil, nothing
	}
	r := &Run{catalogue: catalogue, folder: folder, savedAt: time.Now()}
	err = withCheckpoint(ctx, team, file, func(checkpoint *engine.Checkpoint, n note) error {
		return r.load(ctx, checkpoint, n, lastStep, hardware)
	})
	if err != nil {
		folder.close()
		return nil, fmt.Errorf("cannot resume from %s: %w", file, err)
	}
	if err = team.Lead(r.Scenario.Output.CheckTools); err == nil {
		err = r.reopen(lastStep != nil)
	}
	if err != nil {
		r.Close()
		return nil, err
	}
	return r, nil
}

// reopen leaves nothing in the folder that is ahead of the checkpoint, or that says that the run is over when it is not.
func (r *Run) reopen(hasNewEnd bool) (err error) {
	if r.stems, err = stemsOf(r.Model); err != nil {
		return err
	}
	r.folder.names = r.stems.names()
	if r.goesOn() {
		if err := r.folder.removeEnding(); err != nil {
			return err
		}
	}
	if err := r.folder.removeSnapshotsAfter(r.step()); err != nil || !hasNewEnd {
		return err
	}
	return r.saveAgain()
}

func (r *Run) load(ctx context.Context, checkpoint *engine.Checkpoint, n note, lastStep *int, hardware engine.Hardware) (err error) {
	var settings []string
	if lastStep != nil {
		settings = append(settings, fmt.Sprint("steps=", *lastStep))
	}
	if r.Scenario, err = r.catalogue.ParseSaved([]byte(n.ScenarioTOML), settings...); err != nil {
		return err
	}
	if r.Scenario.Steps < checkpoint.Steps {
		return fmt.Errorf("it is at step %d, which is past --steps %d", checkpoint.Steps, r.Scenario.Steps)
	}
	r.history, r.saved = n.history, checkpoint.Steps
	hardware.Work = engine.Work{Rows: n.Plants, Steps: r.Scenario.Steps - checkpoint.Steps}
	r.Model, err = r.openOn(hardware, func(hardware engine.Hardware) (models.Model, error) {
		return r.Scenario.Settings.Load(ctx, checkpoint, hardware)
	})
	if err != nil {
		return err
	}
	r.Summary = files.WidenSummary(r.Summary, r.Model)
	return r.rewindJournals(checkpoint.Steps)
}
