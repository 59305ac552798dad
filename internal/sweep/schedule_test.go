package sweep

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/internal/launch"
)

var (
	eightCores = Processor{Hardware: engine.Hardware{Backend: engine.CPU}, Slots: 8, Memory: 8e9}
	oneGPU     = Processor{Hardware: engine.Hardware{Backend: engine.GPU}, Slots: gpuSlots, Memory: 4e9}
)

func runsOf(count, rows int) (runs []*Run) {
	for range count {
		runs = append(runs, &Run{Treatment: &Treatment{rows: rows, steps: 1000}})
	}
	return runs
}

// trial is what the scheduler did with runs that each take a second of a make-believe clock.
type trial struct {
	seconds  float64
	last     map[*Run]engine.Hardware
	failures []error
}

func try(t *testing.T, runs []*Run, on []Processor, outcome func(*Run, engine.Hardware) error) trial {
	got := trial{last: map[*Run]engine.Hardware{}}
	synctest.Test(t, func(t *testing.T) {
		var mutex sync.Mutex
		threads, memory, ended, began := 0, map[engine.Backend]int64{}, map[*Run]int{}, time.Now()
		use := func(r *Run, h engine.Hardware, sign int) {
			mutex.Lock()
			defer mutex.Unlock()
			got.last[r], threads = h, threads+sign*h.Threads
			if memory[h.Backend] += int64(sign) * h.MemoryLimit; threads > 8 || memory[engine.CPU] > 8e9 || memory[engine.GPU] > 4e9 {
				t.Errorf("%d threads and %v bytes are in use", threads, memory)
			}
		}
		schedule(t.Context(), runs, on, func(_ context.Context, r *Run, h engine.Hardware) (*result, error) {
			use(r, h, 1)
			defer use(r, h, -1)
			time.Sleep(time.Second)
			return nil, outcome(r, h)
		}, func(r *Run, _ *result, err error) {
			mutex.Lock()
			defer mutex.Unlock()
			if ended[r]++; err != nil {
				got.failures = append(got.failures, err)
			}
		})
		got.seconds = time.Since(began).Seconds()
		if slices.ContainsFunc(runs, func(r *Run) bool { return ended[r] != 1 }) {
			t.Error("not every run ended once")
		}
	})
	return got
}

func succeed(*Run, engine.Hardware) error { return nil }

func TestSlotsFollowTheSizeAndNumberOfRuns(t *testing.T) {
	for _, c := range []struct{ count, rows, threads, seconds int }{{80, 100, 1, 10}, {2, 1e6, 4, 1}, {1, 1e6, 8, 1}, {16, 1e7, 3, 8}, {3, 1e9, 8, 3}} {
		runs := runsOf(c.count, c.rows)
		if got := try(t, runs, []Processor{eightCores}, succeed); got.last[runs[0]].Threads != c.threads || got.seconds != float64(c.seconds) {
			t.Errorf("%+v: %d threads each, and %g s", c, got.last[runs[0]].Threads, got.seconds)
		}
	}
}

func TestARunThatOutgrowsItsMemoryGetsMore(t *testing.T) {
	runs := runsOf(20, 100)
	needs := map[*Run]int64{runs[3]: 3e9, runs[4]: 8e9, runs[5]: 9e9}
	got := try(t, runs, []Processor{eightCores}, func(r *Run, h engine.Hardware) error {
		if needs[r] > h.MemoryLimit {
			return fmt.Errorf("%w for %d", engine.ErrNoRoom, needs[r])
		}
		return nil
	})
	if fmt.Sprint(got.failures) != "[not enough memory for 9000000000]" {
		t.Errorf("the failures are %v", got.failures)
	}
}

func TestAGPUTakesLargeRunsAndTheCPUThoseThatItFails(t *testing.T) {
	runs, both := slices.Concat(runsOf(1, 1e8), runsOf(2, 1e6), runsOf(30, 100)), []Processor{eightCores, oneGPU}
	got := try(t, runs, both, succeed)
	for i, r := range runs {
		if onGPU := got.last[r].Backend == engine.GPU; i == 1 && !onGPU || onGPU && r.rows != 1e6 {
			t.Errorf("run %d, of %d rows, was on the %s", i, r.rows, got.last[r].Backend)
		}
	}
	lost := func(_ *Run, h engine.Hardware) error {
		return map[engine.Backend]error{engine.GPU: errors.New("the device is lost")}[h.Backend]
	}
	if got := try(t, runs, both, lost); got.failures != nil {
		t.Errorf("beside a CPU: %v", got.failures)
	}
	if got := try(t, runs, both[1:], lost); len(got.failures) != len(runs) {
		t.Errorf("alone, it failed %d runs", len(got.failures))
	}
}

func TestTasksOnOneMachineShareIt(t *testing.T) {
	device := func(number, name string, software bool) engine.Device {
		return engine.Device{Choice: engine.Choice{Backend: engine.GPU, Device: name, Software: software}, Hardware: engine.Hardware{Device: number}, Memory: 12}
	}
	for _, c := range []struct {
		wanted           engine.Hardware
		chosen           string
		seat, neighbours int
		want             string
	}{
		{engine.Hardware{}, "", 0, 1, "0:12 1:12 2:12 "},
		{engine.Hardware{}, "", 0, 2, "0:12 2:12 "},
		{engine.Hardware{}, "", 4, 6, "1:6 "},
		{engine.Hardware{Device: "1"}, "big", 2, 3, "1:4 "},
		{engine.Hardware{Device: "bi"}, "big", 0, 1, "0:12 1:12 "},
		{engine.Hardware{Device: "3"}, "soft", 0, 1, ""},
		{engine.Hardware{Backend: engine.GPU, Device: "3"}, "soft", 0, 1, "3:12 "},
	} {
		devices, got := []engine.Device{{}, device("0", "big", false), device("1", "big", false), device("2", "small", false), device("3", "soft", true)}, ""
		for _, p := range gpusOf(devices, c.wanted, engine.Choice{Device: c.chosen}, launch.Task{Seat: c.seat, Neighbours: c.neighbours}) {
			got += fmt.Sprintf("%s:%d ", p.Hardware.Device, p.Memory)
		}
		if got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestAnIntegratedGPUsMemoryComesOutOfTheTasks(t *testing.T) {
	gpus := []engine.Device{
		{Hardware: engine.Hardware{Backend: engine.GPU}, Memory: 4e9},
		{Hardware: engine.Hardware{Backend: engine.GPU}, Memory: 32e9, SharesMemory: true},
	}
	for wanted, want := range map[engine.Hardware]string{
		{HostMemory: 8e9}:                      "3e+09 4e+09 3e+09 ",
		{HostMemory: 8e9, MemoryLimit: 4e9}:    "1.5e+09 4e+09 1.5e+09 ",
		{HostMemory: 8e9, Backend: engine.GPU}: "4e+09 6e+09 ",
	} {
		got := ""
		for _, p := range divide(wanted, gpus) {
			got += fmt.Sprint(float64(p.Memory), " ")
		}
		if got != want {
			t.Errorf("%+v: got %s, want %s", wanted, got, want)
		}
	}
	got := try(t, runsOf(3, 100), divide(engine.Hardware{HostMemory: 8e9, Threads: 2}, gpus[1:]), func(_ *Run, h engine.Hardware) error {
		return map[bool]error{true: engine.ErrNoRoom}[h.MemoryLimit < 6e9]
	})
	if got.failures != nil {
		t.Errorf("runs that need all the memory do not get the GPU's part back: %v", got.failures)
	}
}
