package run

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/engine/ranks"
	"github.com/weald-sim/weald/files"
	"github.com/weald-sim/weald/models"
)

// State is a file that holds a model at one step: a run's checkpoint, or one of its snapshots.
type State struct {
	Path string
	Step int
	// snapshot says that Step comes from the name. A checkpoint may go on to a later one at any time.
	snapshot bool
}

// States lists a folder's states in the order of their steps, each step once. The path may also be that of one state.
func States(ctx context.Context, path string) ([]State, error) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s does not exist: name the folder that weald run wrote", path)
	} else if err != nil {
		return nil, err
	}
	var states []State
	if info.IsDir() {
		if states, err = snapshotStates(path); err != nil {
			return nil, err
		}
		folder := path
		if path = filepath.Join(folder, checkpointFile); !exists(path) && len(states) > 0 {
			return states, nil
		} else if !exists(path) {
			return nil, fmt.Errorf("%s holds no saved state: a run leaves one unless output.checkpoint_seconds and output.snapshot_every are both 0", folder)
		}
	}
	err = withCheckpoint(ctx, nil, path, func(checkpoint *engine.Checkpoint, _ note) error {
		states = append(states, State{Path: path, Step: checkpoint.Steps})
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, err)
	}
	slices.SortStableFunc(states, func(a, b State) int { return a.Step - b.Step })
	return slices.CompactFunc(states, func(a, b State) bool { return a.Step == b.Step }), nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

func snapshotStates(folder string) (states []State, err error) {
	entries, err := os.ReadDir(folder)
	for _, entry := range entries {
		if match := commonNames.any.FindStringSubmatch(entry.Name()); match != nil && match[2] != "" {
			step, _ := strconv.Atoi(match[2])
			states = append(states, State{filepath.Join(folder, entry.Name()), step, true})
		}
	}
	return states, err
}

// Open loads the state, and returns its scenario's name too. It does not disturb a run that is under way.
func (s State) Open(ctx context.Context, catalogue files.Catalogue, hardware engine.Hardware) (model models.Model, name string, err error) {
	err = withCheckpoint(ctx, nil, s.Path, func(checkpoint *engine.Checkpoint, n note) error {
		if checkpoint.Steps != s.Step && s.snapshot {
			return fmt.Errorf("it holds step %d, not %d, as its name says", checkpoint.Steps, s.Step)
		}
		scenario, err := catalogue.ParseSaved([]byte(n.ScenarioTOML))
		if err == nil {
			name = n.Name
			model, err = scenario.Settings.Load(ctx, checkpoint, hardware)
		}
		return err
	})
	if err != nil {
		return nil, "", fmt.Errorf("cannot read %s: %w", s.Path, err)
	}
	return model, name, nil
}

// withCheckpoint keeps a checkpoint's file open while it is used.
func withCheckpoint(ctx context.Context, team *ranks.Team, path string, use func(*engine.Checkpoint, note) error) error {
	saved, err := openSaved(ctx, team, path)
	if err != nil {
		return err
	}
	defer saved.Close()
	return use(saved.checkpoint, saved.note)
}

// savedFile is a checkpoint whose file is open, and must be closed.
type savedFile struct {
	file       *os.File
	size       int64
	checkpoint *engine.Checkpoint
	note
}

func openSaved(ctx context.Context, team *ranks.Team, path string) (s *savedFile, err error) {
	s = &savedFile{}
	if s.file, err = os.Open(path); err != nil {
		return nil, err
	}
	if s.size, err = s.file.Seek(0, io.SeekEnd); err == nil {
		s.checkpoint, err = engine.ReadCheckpointTogether(ctx, team, s.file, s.size)
	}
	if err == nil {
		s.note, err = readNote(s.checkpoint)
	}
	if err != nil {
		s.Close()
		return nil, err
	}
	if !team.Leads() {
		s.Labels = files.WithoutTexts(s.Labels)
	}
	return s, nil
}

// Close closes the file.
func (s *savedFile) Close() { _ = s.file.Close() } // it is only read
