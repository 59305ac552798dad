package gpu

import (
	"fmt"
	"testing"

	"github.com/weald-sim/weald/gpu/internal/vk"
)

// OnEachDevice lets the tests that need the engine use onEachDevice.
var OnEachDevice = onEachDevice

// Slow has a device pass for one that does so much work in a submission. It returns a count of its submissions from now.
func Slow(t *testing.T, info Info, work int64) (submissions func() int64) {
	d := backendOn(t, info).device
	measured, before := d.measured, d.submissions.Load()
	set := func(work int64) {
		d.measured = work
		d.allowance.Store(work)
	}
	set(work)
	t.Cleanup(func() { set(measured) })
	return func() int64 { return d.submissions.Load() - before }
}

// Shrink has a device pass for one with other limits.
func Shrink(t *testing.T, info Info, change func(*vk.Info)) {
	d := backendOn(t, info).device
	before := d.Info
	change(&d.Info)
	t.Cleanup(func() { d.Info = before })
}

// PassFor has a device be opened afresh, and a software driver pass for a kind of card.
func PassFor(t *testing.T, info Info, kind vk.Kind) {
	asItIs := backendOn(t, info).device
	delete(opened.devices, info.Number)
	if info.Software {
		vk.Alter(info.Number, func(d *vk.Info) { d.Kind = kind })
	}
	t.Cleanup(func() {
		if d := opened.devices[info.Number]; d != nil {
			d.Close()
		}
		opened.devices[info.Number] = asItIs
		vk.Alter(info.Number, func(d *vk.Info) { d.Kind = asItIs.Kind })
	})
	if devices, _ := Devices(); devices[info.Number].Problem != "" {
		t.Skip(devices[info.Number].Problem)
	}
}

// Lose reports the loss of a device as a submission would, since no test can make a driver lose one.
func Lose(t *testing.T, info Info) {
	_ = backendOn(t, info).device.note(fmt.Errorf("running: %w", vk.ErrLost))
}
