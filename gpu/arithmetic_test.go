package gpu

import (
	"maps"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/weald-sim/weald/gpu/internal/own"
	"github.com/weald-sim/weald/gpu/internal/sources"
	"github.com/weald-sim/weald/gpu/internal/vk"
	"github.com/weald-sim/weald/internal/compiler/glsl"
	"github.com/weald-sim/weald/kernels/contract"
)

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

func TestADeviceWhoseArithmeticDiffersIsRefused(t *testing.T) {
	onEachDevice(t, func(t *testing.T, info Info) {
		PassFor(t, info, vk.Discrete)
		sum := operations[0].apply
		operations[0].apply = func(a, b float32) float32 { return sum(a, -b) }
		defer func() { operations[0].apply = sum }()
		if _, err := New(info.Number, 0); err == nil || !strings.Contains(err.Error(), "cannot be trusted") {
			t.Errorf("got %v", err)
		}
	})
}

// No software driver fuses a multiply-add, so here it is given one that is worked out in integers.
func TestTheShortWaysAreRightWithAnExactFma(t *testing.T) {
	onEachDevice(t, func(t *testing.T, info Info) {
		d := backendOn(t, info).device
		if !info.Software || !d.HasInt64 {
			t.Skip("it is for a software driver with 64-bit integers")
		}
		short := arithmetic{careful: true, fused: true}
		if err := (&device{Device: d.Device, arithmetic: short}).proveShortWays(); err == nil {
			t.Error("the proof holds without a fused multiply-add")
		}

		useExactFma(t, own.Probe{}, own.Prove{})
		Shrink(t, info, func(d *vk.Info) { d.HasInt64 = false }) // narrow offsets would declare that type again
		fused := &device{Device: d.Device, arithmetic: short}
		if err := fused.checkArithmetic(1 << 18); err != nil {
			t.Error(err)
		}
		if err := fused.proveShortWays(); err != nil {
			t.Error(err)
		}
	})
}

// useExactFma compiles some of the back end's shaders again with testdata/fma.glsl, for the rest of a test.
func useExactFma(t *testing.T, shaders ...any) {
	if _, err := exec.LookPath("glslangValidator"); err != nil && os.Getenv("WEALD_REQUIRE_SPIRV_TOOLS") == "" {
		t.Skip(err)
	}
	all, err := sources.Read("shaders")
	if err != nil {
		t.Fatal(err)
	}
	fma, err := os.ReadFile("testdata/fma.glsl")
	if err != nil {
		t.Fatal(err)
	}
	const version, library = "#version 460\n", `#include "arithmetic.glsl"`
	change := strings.NewReplacer(version, version+"#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require\n", library, string(fma)+library)
	usual, changed := ownShaders, maps.Clone(ownShaders())
	for name, source := range all {
		for _, arguments := range shaders {
			if !strings.HasPrefix(name, own.Name(arguments)+"-") {
				continue
			}
			if changed[name], err = glsl.Compile([]byte(change.Replace(source))); err != nil {
				t.Fatal(err)
			}
		}
	}
	ownShaders = func() contract.Shaders { return changed }
	t.Cleanup(func() { ownShaders = usual })
}
