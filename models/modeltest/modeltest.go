// Package modeltest checks that a model keeps the promises on which the commands rely.
package modeltest

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"testing"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/engine/enginetest"
	"github.com/weald-sim/weald/engine/ranks"
	"github.com/weald-sim/weald/models"
	"github.com/weald-sim/weald/models/keys"
)

// Check plays each of a model's scenarios for some steps, on every instruction set and Vulkan device. It fails unless
// all give the same world and summary, also when the run is saved halfway and taken up again, or spread over ranks.
func Check(t *testing.T, model models.Definition, steps int) {
	t.Helper()
	for _, scenario := range model.Scenarios {
		t.Run(scenario.Name, func(t *testing.T) { CheckSettings(t, scenario.Settings(), steps) })
	}
}

// CheckSettings is like [Check] for one scenario's settings, such as smaller ones.
func CheckSettings(t *testing.T, settings models.Settings, steps int) {
	t.Helper()
	portable := engine.Hardware{Backend: engine.CPU, ISA: "portable", Threads: 1}
	want, err := play(t, settings, portable, steps, noBreak)
	if err != nil {
		t.Fatal(err)
	}
	resumed, err := play(t, settings, engine.Hardware{}, steps, steps/2)
	if err != nil {
		t.Fatal(err)
	}
	enginetest.OnEachDevice(t, func(t *testing.T, hardware engine.Hardware) {
		got, err := play(t, settings, hardware, steps, noBreak)
		switch {
		case errors.Is(err, engine.ErrCPUOnly) && os.Getenv(enginetest.RequireVulkan) == "":
			t.Skip(err)
		case err != nil:
			t.Fatal(err)
		case got != want:
			t.Errorf("the run differs from the first: does the model draw numbers of its own, or depend on the order of Columns?\n got %s\nwant %s", got, want)
		}
	})
	if resumed != want && !t.Failed() {
		t.Errorf("a run that was saved and taken up again differs: does the model keep state outside its tables and fields?\n got %s\nwant %s", resumed, want)
	}
	if !t.Failed() {
		checkRanks(t, settings, steps, want)
	}
}

func checkRanks(t *testing.T, settings models.Settings, steps int, want string) {
	t.Helper()
	err := ranks.InProcess(3, func(team *ranks.Team) error {
		got, err := play(t, keys.Clone(settings), engine.Hardware{Backend: engine.CPU, Threads: 1, Ranks: team}, steps, noBreak)
		if err == nil && got != want {
			err = fmt.Errorf("it differs: does the model depend on the order of Columns, or read a table's Own rows?\n got %s\nwant %s", got, want)
		}
		return err
	})
	if err != nil {
		t.Errorf("a run over three ranks: %v", err)
	}
}

const noBreak = -1

// play returns the last digest and summary. At the break, it goes on from a checkpoint.
func play(t *testing.T, settings models.Settings, hardware engine.Hardware, steps, breakAt int) (outcome string, err error) {
	model, err := settings.Open(t.Context(), hardware)
	if err != nil {
		return "", err
	}
	defer func() { model.Close() }()
	for step := 0; step < steps && model.Ending() == ""; step++ {
		if step == breakAt {
			resumed, err := reload(t, settings, model, hardware)
			if err != nil {
				return "", fmt.Errorf("taking up a checkpoint: %w", err)
			}
			model.Close()
			model = resumed
		}
		if err := model.Step(t.Context()); err != nil {
			return "", err
		}
	}
	digest, err := model.Engine().Digest()
	return fmt.Sprint(digest, model.Summary()), err
}

func reload(t *testing.T, settings models.Settings, model models.Model, hardware engine.Hardware) (models.Model, error) {
	var saved bytes.Buffer
	if err := model.Engine().Save(t.Context(), &saved, nil); err != nil {
		return nil, err
	}
	checkpoint, err := engine.ReadCheckpoint(t.Context(), bytes.NewReader(saved.Bytes()), int64(saved.Len()))
	if err != nil {
		return nil, err
	}
	return settings.Load(t.Context(), checkpoint, hardware)
}
