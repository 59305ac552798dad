package gpu_test

import (
	"errors"
	"strconv"
	"strings"
	"testing"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/gpu"
	"github.com/weald-sim/weald/gpu/internal/vk"
)

// Only a card is timed when it is opened, tried on the short ways, polled, warmed up, or weighed by auto.
func TestWhatOnlyACardIsAskedToDo(t *testing.T) {
	gpu.OnEachDevice(t, func(t *testing.T, device gpu.Info) {
		gpu.PassFor(t, device, vk.Integrated)
		t.Run("auto gives it a trial", func(t *testing.T) {
			long := engine.Hardware{Device: strconv.Itoa(device.Number), Work: engine.Work{Rows: 5000, Steps: 1e7}}
			world, err := engine.NewWorld(engine.Config{Width: 1, Height: 1, Hardware: long})
			if err != nil {
				t.Fatal(err)
			}
			defer world.Close()
			if reason := world.Choice().Reason; !strings.Contains(reason, "in a short trial") {
				t.Error(reason)
			}
		})
		t.Run("bench keeps it warm", func(t *testing.T) {
			workload := workloadOf(t, "even", 2000, 0)
			want, err := workload.Measure(t.Context(), engine.Hardware{Backend: engine.CPU})
			got, problem := workload.Measure(t.Context(), on(device))
			if err = errors.Join(err, problem); err != nil || got.Software || got.Digest != want.Digest {
				t.Errorf("got %+v, want the digest %s; %v", got, want.Digest, err)
			}
		})
	})
}

func TestALostDeviceStopsItsWorldsAndIsOpenedAfresh(t *testing.T) {
	gpu.OnEachDevice(t, func(t *testing.T, device gpu.Info) {
		workload := workloadOf(t, "even", 2000, 0)
		trial, err := workload.Open(on(device))
		if err != nil {
			t.Fatal(err)
		}
		defer trial.Close()
		if err := trial.Load(); err != nil {
			t.Fatal(err)
		}
		gpu.Lose(t, device)
		checkAgainstTheCPU(t, workload, on(device))
		err = trial.Pass(t.Context())
		if _, moves := (engine.Hardware{}).After(err); !moves || !errors.Is(err, gpu.ErrGaveOut) {
			t.Errorf("auto would not go on after %v", err)
		}
	})
}
