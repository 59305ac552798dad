package gpu

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/weald-sim/weald/gpu/internal/sources"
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

func TestWorldsShareTheirDevice(t *testing.T) {
	onEachDevice(t, func(t *testing.T, info Info) {
		if first, second := backendOn(t, info), backendOn(t, info); first.device != second.device {
			t.Error("it was opened twice")
		}
	})
}

func TestAColumnTravelsInPieces(t *testing.T) {
	words := make([]uint32, transferWords+5)
	for i := range words {
		words[i] = uint32(i)
	}
	onEachDevice(t, func(t *testing.T, info Info) {
		b := backendOn(t, info)
		column := b.newBuffer(len(words))
		b.Write(column, 0, words)
		if err := b.Finish(); err != nil {
			t.Fatal(err)
		}
		if got, err := b.Read(column); err != nil || !slices.Equal(got, words) {
			t.Error("it came back changed;", err)
		}
	})
}

func TestAColumnIsFetchedOnceUntilItChanges(t *testing.T) {
	onEachDevice(t, func(t *testing.T, info Info) {
		b := backendOn(t, info)
		column := b.newBuffer(1)
		for word := range uint32(2) {
			b.Write(column, 0, []uint32{word})
			err := b.Finish()
			before := b.device.submissions.Load()
			for range 3 {
				if got, problem := b.Read(column); err != nil || problem != nil || got[0] != word {
					t.Fatalf("got %v, want %d; %v, %v", got, word, err, problem)
				}
			}
			if submissions := b.device.submissions.Load() - before; submissions != 1 {
				t.Errorf("three reads took %d submissions", submissions)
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
