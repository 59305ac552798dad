package launch

import (
	"strconv"
	"strings"
	"testing"

	"github.com/weald-sim/weald/engine"
)

func TestTasksTakeTheGPUsInTurn(t *testing.T) {
	devices := []engine.Device{{Choice: engine.Choice{Backend: engine.CPU, Device: "a processor"}}}
	for number, name := range []string{"integrated", "Big 100", "hidden", "Big 100", "software", "Small 20"} {
		d := engine.Device{Choice: engine.Choice{Backend: engine.GPU, Device: name, Software: name == "software"}, SharesMemory: name == "integrated"}
		if d.Hardware.Device = strconv.Itoa(number); name == "hidden" {
			d.Problem = "the job leaves it out"
		}
		devices = append(devices, d)
	}
	for wanted, want := range map[string]string{"": "1 3 5 1", "big": "1 3 1 3", "100": "1 3 1 3", "0": "0 0 0 0", "1": "1 1 1 1", "soft": "soft soft soft soft"} {
		var got []string
		for seat := range 4 {
			got = append(got, Task{Neighbours: 4, Seat: seat}.GPUAmong(devices, wanted))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("with --device %q they take %q, want %s", wanted, got, want)
		}
	}
}
