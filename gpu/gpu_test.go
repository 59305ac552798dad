package gpu

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/weald-sim/weald/gpu/internal/sources"
	"github.com/weald-sim/weald/gpu/internal/vk"
)

func onEachDevice(t *testing.T, test func(*testing.T, Info)) {
	devices, err := Devices()
	if err != nil && os.Getenv("WEALD_REQUIRE_VULKAN") == "" {
		t.Skip(err)
	} else if err != nil {
		t.Fatal(err)
	}
	for _, info := range devices {
		t.Run(info.Name, func(t *testing.T) {
			if info.Problem != "" {
				t.Skip(info.Problem)
			}
			test(t, info)
		})
	}
}

func backendOn(t *testing.T, info Info) *Backend {
	b, err := New(info.Number, 0)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(b.Close)
	return b
}

// No test can make a driver lose its device, so this one reports a loss as a submission would.
func TestALostDeviceIsOpenedAfresh(t *testing.T) {
	onEachDevice(t, func(t *testing.T, info Info) {
		var lost *device
		t.Run("while a world still holds it", func(t *testing.T) {
			if lost = backendOn(t, info).device; backendOn(t, info).device != lost {
				t.Error("two worlds do not share their device")
			}
			_ = lost.note(fmt.Errorf("running: %w", vk.ErrLost))
			if backendOn(t, info).device == lost {
				t.Error("a new world got the lost device")
			}
		})
		if err := backendOn(t, info).device.checkArithmetic(1000); err != nil {
			t.Error(err)
		}
	})
}

func TestArithmeticRoundsAsTheCPUDoes(t *testing.T) {
	onEachDevice(t, func(t *testing.T, info Info) {
		d := backendOn(t, info).device
		pairs := 1 << 23
		if info.Software {
			pairs = 1 << 18
		}
		// The careful shaders have to be right on every device, whichever it needs.
		ways := []arithmetic{d.arithmetic, {careful: true}}
		if d.fused {
			ways = append(ways, arithmetic{careful: true, fused: true})
		}
		t.Logf("VK_KHR_shader_fma: %t; checking %+v", d.HasShaderFma, ways)
		for _, a := range ways {
			if err := (&device{Device: d.Device, arithmetic: a}).checkArithmetic(pairs); err != nil {
				t.Errorf("%+v: %v", a, err)
			}
		}
	})
}

func TestShadersAreCurrent(t *testing.T) {
	all, err := sources.Read("shaders")
	if err != nil {
		t.Fatal(err)
	}
	if names, _ := filepath.Glob("shaders/*.comp"); len(names) != len(all) {
		t.Errorf("there are %d shaders, but package own describes %d", len(names), len(all))
	}
	if !all.AreIn("shaders/shaders_gen.gz") {
		t.Error("a shader has changed since it was compiled: run go generate ./gpu")
	}
}
