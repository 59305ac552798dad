package gpu

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/weald-sim/weald/gpu/emit"
)

func TestArithmeticRoundsAsTheCPUDoes(t *testing.T) {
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
			d, err := open(info.Number)
			if err != nil {
				t.Fatal(err)
			}
			t.Logf("%+v", d.arithmetic)
			pairs := 1 << 23
			if info.Software {
				pairs = 1 << 18
			}
			// The careful shaders have to be right on every device, whichever it needs.
			for _, a := range []arithmetic{d.arithmetic, {careful: true}} {
				if err := (&device{Device: d.Device, arithmetic: a}).checkArithmetic(pairs); err != nil {
					t.Errorf("%+v: %v", a, err)
				}
			}
		})
	}
}

func TestShadersAreCurrent(t *testing.T) {
	recorded, err := os.ReadFile("shaders/fingerprints_gen.txt")
	if err != nil {
		t.Fatal(err)
	}
	names, _ := filepath.Glob("shaders/*.comp")
	var found string
	for _, name := range names {
		source, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		found += fmt.Sprintln(filepath.Base(name), emit.Fingerprint(source))
	}
	if found != string(recorded) {
		t.Error("a shader has changed since it was compiled: run go generate ./gpu")
	}
}
