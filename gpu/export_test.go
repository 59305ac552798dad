package gpu

import (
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
