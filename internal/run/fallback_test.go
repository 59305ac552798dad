package run

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/engine/enginetest"
)

// cramped starts a run on a GPU that has room for its first steps, but not for all.
func cramped(t *testing.T, gpu engine.Hardware, settings []string) *Run {
	o := options(t, t.TempDir(), settings...)
	o.Hardware = gpu
	trial, err := Start(t.Context(), o)
	if err == nil {
		defer trial.Close()
		err = errors.Join(trial.advance(t.Context()), trial.advance(t.Context()))
	}
	if err != nil {
		t.Fatal(err)
	}
	o.Hardware.MemoryLimit, _ = trial.Model.Engine().Memory()
	o.Folder = t.TempDir()
	r, err := Start(t.Context(), o)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestARunGoesOnOnTheCPUWhenItsGPUGivesOut(t *testing.T) {
	enginetest.OnEachDevice(t, func(t *testing.T, hardware engine.Hardware) {
		if hardware.Backend != engine.GPU {
			return
		}
		for name, setting := range map[string]string{"from a checkpoint": "output.checkpoint_seconds=1e-9", "from the start": "output.checkpoint_seconds=0"} {
			t.Run(name, func(t *testing.T) {
				settings := []string{"plants=500", "density=0.05", "steps=7", setting} // a sparse wood, which multiplies
				plain, r := started(t, t.TempDir(), settings...), cramped(t, hardware, settings)
				r.hardware = engine.Hardware{} // as if auto had chosen the device, which it never does if that is software
				movedAt := -1
				r.Moved = func(_ error, step int) { movedAt = step }

				want, got := finished(t, plain), finished(t, r)
				if movedAt < 0 || (movedAt > 0) != (name == "from a checkpoint") || got.Backend != engine.CPU {
					t.Errorf("it moved at step %d, and ended on %s", movedAt, got.Backend)
				}
				wanted, _ := os.ReadFile(filepath.Join(plain.Folder(), summaryFile))
				summary, err := os.ReadFile(filepath.Join(r.Folder(), summaryFile))
				if got.Digest != want.Digest || got.PlantSteps != want.PlantSteps || err != nil || string(summary) != string(wanted) {
					t.Errorf("got %s after %d plant-steps, want %s after %d; %v\n%s", got.Digest, got.PlantSteps, want.Digest, want.PlantSteps, err, summary)
				}
			})
		}
	})
}
