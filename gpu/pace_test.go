package gpu

import (
	"slices"
	"testing"
	"time"

	"github.com/weald-sim/weald/gpu/internal/vk"
	"github.com/weald-sim/weald/kernels/contract"
)

func TestSubmissionsKeepToTheAllowance(t *testing.T) {
	commands := []vk.Command{{Work: 60}, {Work: 40}, {Work: 1}, {Words: 100 / wordCost}, {Work: 500}, {Work: 99}}
	var counts []int
	for len(commands) > 0 {
		count, _ := oneSubmission(commands, 100)
		counts, commands = append(counts, count), commands[count:]
	}
	if want := []int{2, 2, 1, 1}; !slices.Equal(counts, want) {
		t.Errorf("got %v, want %v", counts, want)
	}
}

func TestADeviceThatSlowsDownGetsLessUntilItRecovers(t *testing.T) {
	const measured = 1 << 30
	d := &device{measured: measured}
	d.allowance.Store(measured)
	if d.adapt(measured, time.Second); d.mostWork() > measured/4 {
		t.Errorf("after a submission of a second it still gets %d", d.mostWork())
	}
	for range 100 {
		d.adapt(d.mostWork(), time.Millisecond)
	}
	if d.mostWork() != measured {
		t.Errorf("it recovers to %d, not %d", d.mostWork(), measured)
	}
}

func TestARuleWithLoopsGetsShortSlices(t *testing.T) {
	b := &Backend{slicings: map[*contract.Kernel]*slicing{}}
	k := &contract.Kernel{Demands: contract.Demands{VisitCost: 50 * contract.MostTurns}}
	s := b.slicingOf(k)
	if s.supply(100_000); s.cost(k) > serialCost || s.count*s.length < 100_000 {
		t.Errorf("%+v costs %d", s, s.cost(k))
	}
}

func TestEachDeviceCanBeMeasured(t *testing.T) {
	onEachDevice(t, func(t *testing.T, info Info) {
		d := &device{Device: backendOn(t, info).device.Device}
		if err := d.measurePace(); err != nil || d.measured <= 0 {
			t.Errorf("it does %d in a submission; %v", d.measured, err)
		}
		t.Logf("%.3g simple instructions in %v", float64(d.measured), submissionTime)
	})
}
