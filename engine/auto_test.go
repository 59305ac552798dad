package engine

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/weald-sim/weald/gpu"
)

func TestAutoNeverTakesASoftwareDriver(t *testing.T) {
	for _, work := range []Work{{}, {Rows: 1000, Steps: 10}, {Rows: 100_000, Steps: 1_000_000}} {
		w, err := NewWorld(Config{Width: 1, Height: 1, Hardware: Hardware{Work: work}})
		if err != nil {
			t.Fatal(err)
		}
		if choice := w.Choice(); choice.Software || choice.Reason == "" || work.Rows <= 1000 && choice.Backend != CPU {
			t.Errorf("for %+v it chose %+v", work, choice)
		}
		w.Close()
	}
}

func TestAutoTakesAGPUOnlyIfItWouldFinishFirst(t *testing.T) {
	for _, c := range []struct {
		onCPU, onGPU time.Duration
		want         Backend
		reason       string
	}{
		{time.Minute, time.Second, GPU, "60.0 times as fast as the CPU"},
		{time.Minute, 2 * time.Minute, CPU, "2.0 times as fast as card"},
		{1200 * time.Millisecond, time.Second, CPU, "too short"},
	} {
		if got, reason := faster(c.onCPU, c.onGPU, "card"); got != c.want || !strings.Contains(reason, c.reason) {
			t.Errorf("%+v: chose %s because %s", c, got, reason)
		}
	}
}

func TestOnlyAutoGoesOnAfterAGPUGivesOut(t *testing.T) {
	lost := fmt.Errorf("step 3: %w", gpu.ErrGaveOut)
	if _, goesOn := (Hardware{Backend: GPU}).After(lost); goesOn {
		t.Error("a GPU that was asked for is given up")
	}
	if _, goesOn := (Hardware{}).After(&RuleError{}); goesOn {
		t.Error("a rule that failed is tried again")
	}
	next, goesOn := Hardware{Work: Work{Rows: 1e7, Steps: 1e3}}.After(lost)
	_, again := next.After(lost)
	w, err := NewWorld(Config{Width: 1, Height: 1, Hardware: next})
	if err != nil {
		t.Fatal(err)
	}
	defer w.Close()
	if choice := w.Choice(); !goesOn || again || choice.Backend != CPU || !strings.Contains(choice.Reason, "step 3") {
		t.Errorf("goes on: %t; a second time: %t; on %+v", goesOn, again, choice)
	}
}

func TestAGPUThatIsNotThereIsNamed(t *testing.T) {
	_, err := NewWorld(Config{Width: 1, Height: 1, Hardware: Hardware{Backend: GPU, Device: "no such card"}})
	want := "no such card"
	if _, noVulkan := Devices(); noVulkan != nil {
		want = noVulkan.Error()
	}
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, which lacks %q", err, want)
	}
}

func TestAWorldKeepsToItsPartOfTheMachinesMemory(t *testing.T) {
	given := Hardware{HostMemory: 5 << 20}
	w, err := NewWorld(Config{Width: 1, Height: 1, Hardware: given})
	if err != nil {
		t.Fatal(err)
	}
	defer w.Close()
	_, onCPU := w.backend.Memory()
	integrated, discrete := given.memoryOn(gpu.Info{Memory: 8 << 30, SharesMemory: true}), given.memoryOn(gpu.Info{Memory: 8 << 30})
	if onCPU != 5<<20 || integrated != 5<<19 || discrete != 8<<30 {
		t.Errorf("it may take %d bytes on the CPU, %d on an integrated GPU and %d on a discrete one", onCPU, integrated, discrete)
	}
}
