package launch

import (
	"slices"
	"strconv"
	"strings"

	"github.com/weald-sim/weald/engine"
)

// GPUAmong returns the [engine.Hardware].Device that gives each task on a machine a GPU of its own, as far as there are enough.
// They are the real GPUs whose names have the wanted part. If that is a number, or fits none of those, it stays.
func (t Task) GPUAmong(devices []engine.Device, wanted string) string {
	gpus := slices.DeleteFunc(slices.Clone(devices), func(d engine.Device) bool {
		return d.Backend != engine.GPU || d.Problem != "" || d.Software || !strings.Contains(strings.ToLower(d.Device), strings.ToLower(wanted))
	})
	if slices.ContainsFunc(gpus, func(d engine.Device) bool { return !d.SharesMemory }) { // an integrated one would hold up the cards
		gpus = slices.DeleteFunc(gpus, func(d engine.Device) bool { return d.SharesMemory })
	}
	if number, notNumber := strconv.Atoi(wanted); len(gpus) == 0 || notNumber == nil && number < 100 {
		return wanted
	}
	return gpus[t.Seat%len(gpus)].Hardware.Device
}
