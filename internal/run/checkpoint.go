package run

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"time"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/files"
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

// save writes a checkpoint, and the summary so far.
func (r *Run) save() error {
	if r.saved == r.step() {
		return nil
	}
	return r.saveAgain()
}

func (r *Run) saveAgain() error {
	if err := r.writeState(checkpointFile, r.history); err != nil {
		return err
	}
	r.saved, r.savedAt = r.step(), time.Now()
	return r.folder.writeBytes(summaryFile, r.Summary)
}

// writeState saves the world, with the scenario and as much of the run's history as is given.
func (r *Run) writeState(name string, past history) error {
	scenario, err := r.Scenario.TOML()
	if err != nil {
		return err
	}
	text, err := json.Marshal(note{ScenarioTOML: string(scenario), Plants: r.Model.Population(), history: past})
	if err != nil {
		return err
	}
	ctx := context.Background() // an interrupted run is saved too
	return r.folder.write(name, func(w io.Writer) error { return r.Model.Engine().Save(ctx, w, text) })
}

// Resume takes up the run in a folder at its checkpoint. If lastStep is not nil, the run ends there instead.
func Resume(ctx context.Context, path string, lastStep *int, hardware engine.Hardware) (*Run, error) {
	file := filepath.Join(path, checkpointFile)
	if !exists(file) {
		return nil, fmt.Errorf("there is nothing to resume: %s does not exist", file)
	}
	folder, err := lockFolder(path)
	if err != nil {
		return nil, err
	}
	r := &Run{folder: folder, savedAt: time.Now()}
	err = withCheckpoint(ctx, file, func(checkpoint *engine.Checkpoint, n note) error {
		return r.load(ctx, checkpoint, n, lastStep, hardware)
	})
	if err != nil {
		folder.close()
		return nil, fmt.Errorf("cannot resume from %s: %w", file, err)
	}
	if err = r.Scenario.Output.CheckTools(); err == nil {
		err = r.reopen(lastStep != nil)
	}
	if err != nil {
		r.Close()
		return nil, err
	}
	return r, nil
}

// reopen leaves nothing in the folder that is ahead of the checkpoint, or that says that the run is over when it is not.
func (r *Run) reopen(hasNewEnd bool) error {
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
	if r.Scenario, err = files.ParseSavedScenario([]byte(n.ScenarioTOML), settings...); err != nil {
		return err
	}
	if r.Scenario.Steps < checkpoint.Steps {
		return fmt.Errorf("it is at step %d, which is past --steps %d", checkpoint.Steps, r.Scenario.Steps)
	}
	r.history, r.saved = n.history, checkpoint.Steps
	hardware.Work = engine.Work{Rows: n.Plants, Steps: r.Scenario.Steps - checkpoint.Steps}
	r.Model, err = r.Scenario.Settings.Load(ctx, checkpoint, hardware)
	return err
}
