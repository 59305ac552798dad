package gpu_test

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/weald-sim/weald/bench"
	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/gpu"
	"github.com/weald-sim/weald/gpu/internal/vk"
	"github.com/weald-sim/weald/kernels/contract/dispatch"
)

func on(device gpu.Info) engine.Hardware {
	return engine.Hardware{Backend: engine.GPU, Device: strconv.Itoa(device.Number)}
}

// workloadOf returns a case of weald bench. With a radius, it replaces the case's own.
func workloadOf(t *testing.T, name string, rows int, radius float64) bench.Workload {
	c, err := bench.FindCase(name)
	if err != nil {
		t.Fatal(err)
	}
	workload, err := c.Generate(rows, 1, true)
	if err != nil {
		t.Fatal(err)
	}
	if radius > 0 {
		workload.Radius = radius
	}
	return workload
}

// digestOf runs a workload once.
func digestOf(t *testing.T, workload bench.Workload, hardware engine.Hardware) (string, error) {
	trial, err := workload.Open(hardware)
	if err != nil {
		return "", err
	}
	defer trial.Close()
	if err := errors.Join(trial.Load(), trial.Pass(t.Context())); err != nil {
		return "", err
	}
	return trial.Digest()
}

func checkAgainstTheCPU(t *testing.T, workload bench.Workload, hardware engine.Hardware) {
	t.Helper()
	want, err := digestOf(t, workload, engine.Hardware{Backend: engine.CPU})
	got, problem := digestOf(t, workload, hardware)
	if err = errors.Join(err, problem); err != nil || got != want {
		t.Errorf("%s: got %s, want %s; %v", workload.Name, got, want, err)
	}
}

func TestASlowDeviceGetsLittleAtATime(t *testing.T) {
	// No GPU takes fewer instructions than leastForAPair, whatever the back end believes.
	const rows, allowance, leastForAPair = 3000, 40_000_000, 40
	gpu.OnEachDevice(t, func(t *testing.T, device gpu.Info) {
		for name, radius := range map[string]float64{"even": 1e4, "mixed": 0, "leaves": 0} {
			submissions := gpu.Slow(t, device, allowance)
			checkAgainstTheCPU(t, workloadOf(t, name, rows, radius), on(device))
			if least := int64(rows * rows * leastForAPair / allowance); radius > 0 && submissions() < least {
				t.Errorf("all pairs of %d rows went in %d submissions, and not %d or more", rows, submissions(), least)
			}
		}
	})
}

func TestASearchDoesWithoutRecordsThatNoBufferHolds(t *testing.T) {
	const rows = 30_000
	gpu.OnEachDevice(t, func(t *testing.T, device gpu.Info) {
		gpu.Shrink(t, device, func(d *vk.Info) { d.LargestBuffer = 4 * dispatch.RecordWords * rows })
		checkAgainstTheCPU(t, workloadOf(t, "even", rows, 0), on(device))
	})
}

func TestWorldsShareADevicesMemoryWithinItsLimits(t *testing.T) {
	gpu.OnEachDevice(t, func(t *testing.T, device gpu.Info) {
		gpu.Shrink(t, device, func(d *vk.Info) { d.Memory = 4_000_000 })
		workload := workloadOf(t, "even", 30_000, 0)
		for worlds := range 20 {
			trial, err := workload.Open(on(device))
			if err == nil {
				defer trial.Close()
				err = trial.Load()
			}
			if err != nil {
				if worlds == 0 || !errors.Is(err, engine.ErrNoRoom) || !strings.Contains(err.Error(), "this program's worlds hold") {
					t.Errorf("after %d worlds: %v", worlds, err)
				}
				return
			}
		}
		t.Error("they all fitted")
	})
}

func TestADevicesLimitsAreKept(t *testing.T) {
	gpu.OnEachDevice(t, func(t *testing.T, device gpu.Info) {
		for words, shrink := range map[string]func(*vk.Info){
			"its largest buffer is of 100 kB": func(d *vk.Info) { d.LargestBuffer = 100_000 },
			"it allows 6 buffers":             func(d *vk.Info) { d.MostBuffers = 6 },
			"more":                            func(d *vk.Info) { d.Memory = 500_000 },
		} {
			t.Run(words, func(t *testing.T) {
				gpu.Shrink(t, device, shrink)
				_, err := digestOf(t, workloadOf(t, "even", 30_000, 0), on(device))
				if !errors.Is(err, engine.ErrNoRoom) || !strings.Contains(fmt.Sprint(err), words) {
					t.Errorf("got %v", err)
				}
				if _, moves := (engine.Hardware{}).After(err); !moves {
					t.Errorf("auto would not go on after %v", err)
				}
			})
		}
	})
}
