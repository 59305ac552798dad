// Package enginetest runs a test on every instruction set and Vulkan device of the machine.
//
//	func TestGrowth(t *testing.T) {
//		enginetest.OnEachDevice(t, func(t *testing.T, hardware engine.Hardware) {
//			world := enginetest.NewWorld(t, engine.Config{Width: 100, Height: 100, Hardware: hardware})
//			...
//		})
//	}
package enginetest

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/weald-sim/weald/engine"
)

// RequireVulkan names the environment variable that holds the least number of
// usable Vulkan devices. With fewer, tests fail where they would skip.
const RequireVulkan = "WEALD_REQUIRE_VULKAN"

var devices = sync.OnceValues(engine.Devices)

// OnEachDevice runs a subtest for each instruction set, portable first, and then
// for each usable Vulkan device. They are named like avx2 and vulkan/llvmpipe.
// It fails if any of the program's rules has changed since it was generated.
// Opening a world on Vulkan takes a while, so give it fewer random cases:
// its hardware's Backend is [engine.GPU].
func OnEachDevice(t *testing.T, test func(t *testing.T, hardware engine.Hardware)) {
	t.Helper()
	if err := stale(); err != nil {
		t.Fatal(err)
	}
	all, problem := devices()
	vulkan := 0
	for _, device := range all {
		name := device.ISA
		if device.Problem != "" {
			problem = errors.Join(problem, fmt.Errorf("%s: %s", device.Device, device.Problem))
			continue
		}
		if device.Backend == engine.GPU {
			model, _, _ := strings.Cut(device.Device, " (")
			name = "vulkan/" + model
			vulkan++
		}
		t.Run(name, func(t *testing.T) { test(t, device.Hardware) })
	}
	if err := checkRequired(os.Getenv(RequireVulkan), vulkan); err != nil {
		t.Error(errors.Join(err, problem))
	} else if vulkan == 0 {
		t.Run("vulkan", func(t *testing.T) { t.Skip(problem) })
	}
}

func checkRequired(setting string, found int) error {
	required, err := strconv.Atoi(cmp.Or(setting, "0"))
	switch {
	case err != nil:
		return fmt.Errorf("%s is %q, but must be a number of devices", RequireVulkan, setting)
	case found < required:
		return fmt.Errorf("%s asks for %d usable Vulkan devices, but there are %d", RequireVulkan, required, found)
	}
	return nil
}

// T is the part of [testing.TB] that property-testing libraries also offer.
type T interface {
	Helper()
	Cleanup(func())
	Fatal(args ...any)
}

// NewWorld returns a world that is closed when the test ends.
func NewWorld(t T, config engine.Config) *engine.World {
	t.Helper()
	world, err := engine.NewWorld(config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(world.Close)
	return world
}
