package woodland

import (
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"testing"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/engine/enginetest"
	"github.com/weald-sim/weald/models"
)

// busy has every process that draws random numbers at work.
func busy() Config {
	c := Default()
	c.Plants, c.World = 1500, World{Width: 60, Height: 50}
	c.Grazers.Density = 30
	c.Environment.Temperature = Layer{Value: number(9)}
	c.Evolution = Evolution().Evolution
	c.Events = []Event{
		{Kind: Thin, Year: 1, Every: 2, Fraction: number(0.2)},
		{Kind: Introduce, Year: 1, Every: 2, Species: "birch", Plants: 40, DBH: 12},
		{Kind: Storm, Year: 1, Every: 2, Gaps: number(10), GapRadius: 5},
	}
	return c
}

// idle has each process switched on at no strength.
var idle = map[string]func(c *Config){
	"a gene": func(c *Config) {
		c.Evolution = append(c.Evolution, Evolving{Name: "fecundity", Heritability: 1, Cost: 1, PaidBy: "growth"})
	},
	"a gene for temperature": func(c *Config) { c.Evolution = append(c.Evolution, Evolving{Name: "temperature"}) },
	"grazers": func(c *Config) {
		if c.Grazers.Density == 0 {
			c.Grazers.Density, c.Grazers.SeedlingChance, c.Grazers.SeedChance = 50, 0, 0
		}
	},
	"events": func(c *Config) {
		c.Events = slices.Concat([]Event{
			{Kind: Thin, Year: 1, Every: 2, Fraction: number(0)},
			{Kind: Storm, Year: 1, Every: 2, Gaps: number(0), GapRadius: 5},
			{Kind: Introduce, Year: 1, Every: 2, Species: "birch"},
			{Kind: Warm, Year: 1, Degrees: number(0)},
		}, c.Events)
	},
	"events that find nothing": func(c *Config) {
		c.Events = slices.Concat([]Event{
			{Kind: Thin, Year: 1, Every: 1, Fraction: number(0.5), MinDBH: number(1000)},
			{Kind: Storm, Year: 1, Every: 1, Gaps: number(10), GapRadius: 5, MinDBH: number(1000)},
		}, c.Events)
	},
	"an invader that is cleared at once": func(c *Config) {
		c.Species = append(c.Species, cherry())
		c.Events = slices.Concat([]Event{
			{Kind: Introduce, Year: 1, Every: 1, Species: "cherry", Plants: 30},
			{Kind: Clear, Year: 1, Every: 1, Species: "cherry"},
		}, c.Events)
	},
	"a slope that limits nothing": func(c *Config) {
		c.Environment.Elevation, c.Environment.LapseRate = Layer{West: number(0), East: number(500)}, number(0)
	},
	"a barrier without a closed cell": func(c *Config) {
		c.Environment.Barrier.Grid = &models.Grid{Raster: engine.Raster{Extent: c.extent(), Columns: 60, Rows: 50}, Cells: make([]float32, 3000)}
	},
}

// plantsAfter returns all that a woodland's future depends on, but for the count of grazers at each plant. A host adds a plant on the way.
func plantsAfter(t *testing.T, c Config, years int) string {
	t.Helper()
	w := runTo(t, start(t, c, onCPU), 2)
	must(w.AddPlants(t.Context(), Stem{X: 20, Y: 20, DBH: 30, Species: 2}))
	plants, seeds := must(runTo(t, w, years).Plants.Rows()), must(w.Seeds.Rows())
	for i := range plants {
		plants[i].Grazers = 0
	}
	for i := range seeds {
		seeds[i].Grazers = 0
	}
	return fmt.Sprint(plants, seeds, must(w.GroundLight.Cells()))
}

func TestAProcessAtNoStrengthChangesNothing(t *testing.T) {
	for name, without := range map[string]func(c *Config){
		"all else":   func(*Config) {},
		"no grazers": func(c *Config) { c.Grazers.Density = 0 },
		"nothing else": func(c *Config) {
			c.Grazers.Density, c.Environment, c.Evolution, c.Events = 0, Environment{}, nil, nil
		},
	} {
		control := busy()
		without(&control)
		want := plantsAfter(t, control, 6)
		for process, switchOn := range idle {
			c := detached(control)
			switchOn(&c)
			if plantsAfter(t, c, 6) != want {
				t.Errorf("with %s: %s changes the forest", name, process)
			}
		}
	}
}

func TestAGeneHasTheSameDrawsWhereverItIsListed(t *testing.T) {
	alone, second := busy(), busy()
	alone.Evolution = alone.Evolution[:1]
	second.Evolution = []Evolving{{Name: "fecundity"}, alone.Evolution[0]}
	want, got := must(runTo(t, start(t, alone, onCPU), 5).Plants.Rows()), must(runTo(t, start(t, second, onCPU), 5).Plants.Rows())
	for i := range got {
		got[i].Genes = Genes{got[i].Genes[1]}
	}
	if !slices.Equal(got, want) {
		t.Error("the forests differ")
	}
}

func TestAHeavierThinningTakesTheSamePlantsAndMore(t *testing.T) {
	_, _, light := undergo(t, busy(), Event{Kind: Thin, Fraction: number(0.3)})
	_, _, heavy := undergo(t, busy(), Event{Kind: Thin, Fraction: number(0.6)})
	for id := range heavy {
		if _, left := light[id]; !left {
			t.Fatalf("only the lighter thinning takes plant %v", id)
		}
	}
	if len(heavy) >= len(light) {
		t.Errorf("%d plants are left, against %d", len(heavy), len(light))
	}
}

func TestEveryProcessRunsAlikeOnEachDevice(t *testing.T) {
	want := must(runTo(t, start(t, busy(), onCPU), 3).World.Digest())
	enginetest.OnEachDevice(t, func(t *testing.T, hardware engine.Hardware) {
		if got := must(runTo(t, start(t, busy(), hardware), 3).World.Digest()); got != want {
			t.Errorf("the digest is %s, want %s", got, want)
		}
	})
}

// The race detector sees into portable kernels alone, and only a table of this size is shared among threads in every loop.
func TestThreadsThatShareEveryLoopGiveOneForest(t *testing.T) {
	state := func(threads int) (digest string, listings []models.Listing, scene models.Scene) {
		c := busy()
		c.Plants, c.World = 40_000, World{Width: 400, Height: 200}
		w := runTo(t, start(t, c, engine.Hardware{Backend: engine.CPU, ISA: "portable", Threads: threads}), 1)
		must(0, errors.Join(w.World.Save(t.Context(), io.Discard, nil), w.Sketch(&scene)))
		return must(w.World.Digest()), must(w.Listings()), scene
	}
	want, _, wantScene := state(1)
	if got, listings, scene := state(4); got != want || len(listings) == 0 || !reflect.DeepEqual(scene, wantScene) {
		t.Errorf("four threads give %s and one gives %s, or their pictures differ", got, want)
	}
}
