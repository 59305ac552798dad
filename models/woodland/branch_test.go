package woodland

import (
	"bytes"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/engine/enginetest"
)

func saved(t *testing.T, w *Woodland) *engine.Checkpoint {
	t.Helper()
	var file bytes.Buffer
	if err := w.World.Save(t.Context(), &file, nil); err != nil {
		t.Fatal(err)
	}
	return must(engine.ReadCheckpoint(t.Context(), bytes.NewReader(file.Bytes()), int64(file.Len())))
}

// branched returns a woodland that goes on from another with a change.
func branched(t *testing.T, from *Woodland, hardware engine.Hardware, change func(c *Config)) *Woodland {
	t.Helper()
	c := detached(from.config)
	change(&c)
	w := must(Branch(t.Context(), must(c.After(from.config, from.World.Steps())), from.config, saved(t, from), hardware))
	t.Cleanup(w.Close)
	return w
}

func TestABranchWithoutAChangeIsTheUnbrokenRun(t *testing.T) {
	for _, c := range []Config{allOn(), sized(1000)} {
		trunk := runTo(t, start(t, c, onCPU), 4)
		want := must(runTo(t, start(t, c, onCPU), 8).World.Digest())
		enginetest.OnEachDevice(t, func(t *testing.T, hardware engine.Hardware) {
			w := branched(t, trunk, hardware, func(c *Config) {
				if c.Environment.Elevation.given() {
					c.Environment.Elevation.Raster = Raster{File: "gone.asc"}
				}
			})
			if got := must(runTo(t, w, 8).World.Digest()); got != want {
				t.Errorf("the digest is %s, want %s", got, want)
			}
		})
	}
}

func TestABranchWithNewEventsIsARunThatAlwaysHadThem(t *testing.T) {
	future := func(c *Config) {
		c.Species = append(c.Species, cherry())
		c.Events = append([]Event{{Kind: Introduce, Year: 5, Species: "cherry", Plants: 30}, {Kind: Warm, Year: 6, Degrees: number(2)}}, c.Events...)
	}
	whole := busy()
	future(&whole)
	got := runTo(t, branched(t, runTo(t, start(t, busy(), onCPU), 4), onCPU, future), 8)
	if must(got.World.Digest()) != must(runTo(t, start(t, whole, onCPU), 8).World.Digest()) {
		t.Error("the two differ")
	}
}

func TestABranchsClimateGoesOnFromWhereItStood(t *testing.T) {
	c := sized(200)
	c.Environment.Temperature = Layer{Value: number(8), Trend: 0.1}
	c.Events = []Event{{Kind: Warm, Year: 2, Degrees: number(0.5)}}
	trunk := runTo(t, start(t, c, onCPU), 10) // at 9.5 °C
	for name, future := range map[string]struct {
		change   func(c *Config)
		inYear12 float64
	}{
		"no change":       {func(*Config) {}, 9.7},
		"a steeper trend": {func(c *Config) { c.Environment.Temperature.Trend = 1 }, 11.5},
		"no trend":        {func(c *Config) { c.Environment.Temperature.Trend = 0 }, 9.5},
		"no events":       {func(c *Config) { c.Events = nil }, 9.7},
		"a series":        {func(c *Config) { c.Environment.Temperature.Yearly = []float32{-1, -3} }, 6.7},
	} {
		// A branch of the branch must change nothing more.
		w := runTo(t, branched(t, runTo(t, branched(t, trunk, onCPU, future.change), 11), onCPU, future.change), 12)
		if got := must(w.present(temperature)).Cells[0]; !near(float64(got), future.inYear12, 1e-5) {
			t.Errorf("with %s it is %g °C, want %g", name, got, future.inYear12)
		}
	}
}

func TestABranchCanSwitchProcessesOnAndOff(t *testing.T) {
	trunk := runTo(t, start(t, busy(), onCPU), 3)
	before := must(trunk.Plants.Rows())

	plain := runTo(t, branched(t, trunk, onCPU, func(c *Config) { c.Grazers.Density, c.Environment, c.Evolution = 0, Environment{}, nil }), 4)
	if slices.ContainsFunc(must(plain.Plants.Rows()), func(p Plant) bool { return p.Hardship != 0 || p.Genes != Genes{} }) || plain.Herd != nil {
		t.Error("hardship, genes or grazers outlast their processes")
	}
	if grazed := branched(t, plain, onCPU, func(c *Config) { c.Grazers.Density = 100 }); grazed.Herd.Grazers.Len() != 30 {
		t.Errorf("%d grazers are released on 0.3 ha", grazed.Herd.Grazers.Len())
	}

	other := branched(t, trunk, onCPU, func(c *Config) { c.Evolution = []Evolving{c.Evolution[1], {Name: "dispersal", Variation: 0.2}} })
	var squares float64
	for i, p := range must(other.Plants.Rows()) {
		if squares += float64(p.Genes[1] * p.Genes[1]); p.Genes[0] != before[i].Genes[1] {
			t.Fatalf("the genes %v become %v", before[i].Genes, p.Genes)
		}
	}
	if deviation := math.Sqrt(squares / float64(len(before))); !near(deviation, 0.2, 0.1) {
		t.Errorf("a new gene varies by %g", deviation)
	}
}

func TestABarrierInABranchClosesADefaultTorus(t *testing.T) {
	trunk := runTo(t, start(t, sized(800), onCPU), 3)
	w := branched(t, trunk, onCPU, func(c *Config) { c.Environment.Barrier.Places = []Place{{Left: 10, Width: 5, Height: 40}} })
	if w.World.Config().Torus || !slices.Equal(must(w.GroundLight.Cells()), must(trunk.GroundLight.Cells())) {
		t.Error("it is still a torus, or its ground light is lost")
	}
	runTo(t, w, 5)
}

func TestABranchMayLightItsGroundInAnotherWay(t *testing.T) {
	trunk := runTo(t, start(t, sized(5000), onCPU), 3)
	atPoints := runTo(t, branched(t, trunk, onCPU, func(c *Config) { c.Light.Ground = GroundPoints }), 4)
	if got, want := atPoints.Plants.Len(), runTo(t, trunk, 4).Plants.Len(); !near(float64(got), float64(want), 0.03) {
		t.Errorf("it has %d plants, and the trunk %d", got, want)
	}
}

func TestABranchRefusesWhatCannotFollow(t *testing.T) {
	for want, change := range map[string]func(c *Config){
		"world runs from":                 func(c *Config) { c.World.Width++ },
		"species must begin with":         func(c *Config) { c.Species[1], c.Species[2] = c.Species[2], c.Species[1] },
		"so the event would never happen": func(c *Config) { c.Events = append(c.Events, Event{Kind: Clear, Year: 10}) },
		"cannot be joined":                func(c *Config) { c.World.Torus = true },
		"has its herd already":            func(c *Config) { c.Grazers.Density++ },
	} {
		c := busy()
		change(&c)
		if _, err := c.After(busy(), 10); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
