package enginetest

import (
	"testing"

	"github.com/weald-sim/weald/engine"
)

func TestEachDeviceIsTheOneAskedFor(t *testing.T) {
	OnEachDevice(t, func(t *testing.T, hardware engine.Hardware) {
		choice := NewWorld(t, engine.Config{Width: 1, Height: 1, Hardware: hardware}).Choice()
		if choice.Backend != hardware.Backend || choice.Backend == engine.CPU && choice.ISA != hardware.ISA {
			t.Errorf("asked for %+v, got %+v", hardware, choice)
		}
	})
}

func TestTooFewVulkanDevicesIsAFailure(t *testing.T) {
	for setting, enough := range map[string]bool{"": true, "0": true, "1": true, "2": false, "yes": false} {
		if err := checkRequired(setting, 1); (err == nil) != enough {
			t.Errorf("%q with one device: %v", setting, err)
		}
	}
}
