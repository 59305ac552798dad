package woodland

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"testing"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/engine/enginetest"
)

var onCPU = engine.Hardware{Backend: engine.CPU}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func sized(plants int) Config {
	c := Default()
	c.Plants = plants
	return c
}

func start(t *testing.T, c Config, hardware engine.Hardware) *Woodland {
	t.Helper()
	w, err := New(t.Context(), c, hardware)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(w.Close)
	return w
}

func runTo(t *testing.T, w *Woodland, year int) *Woodland {
	t.Helper()
	for w.World.Steps() < year {
		if err := w.Step(t.Context()); err != nil {
			t.Fatal(err)
		}
	}
	return w
}

// The digests are constants so that other processors and compiler settings are
// held to them too. They change with the rules or the built-in values, and with nothing else.
func TestOneSeedOneForest(t *testing.T) {
	const onTorus, withEdges = "469b935578dc18c8400ecb4efffe6321", "68e2a522e630629cffb8dee0ebf42ec1"
	check := func(t *testing.T, c Config, years int, hardware engine.Hardware, want string) {
		if got := must(runTo(t, start(t, c, hardware), years).World.Digest()); got != want {
			t.Errorf("the digest is %s, want %s", got, want)
		}
	}
	enginetest.OnEachDevice(t, func(t *testing.T, hardware engine.Hardware) {
		check(t, sized(2000), 50, hardware, onTorus)
		check(t, TreesAndHerbs(), 5, hardware, withEdges)
	})
	for _, threads := range []int{1, 2, 7} {
		for _, side := range []int{1, 8, 12} {
			t.Run(fmt.Sprintf("%d threads, %d segments", threads, side*side), func(t *testing.T) {
				check(t, sized(2000), 50, engine.Hardware{Backend: engine.CPU, Threads: threads, Segments: side}, onTorus)
			})
		}
	}
	t.Run("another seed", func(t *testing.T) {
		c := sized(2000)
		if c.Seed++; must(runTo(t, start(t, c, onCPU), 50).World.Digest()) == onTorus {
			t.Error("it gives the same forest")
		}
	})
}

func TestPopulationStaysWithinAFactorOfTwo(t *testing.T) {
	for seed := range uint64(2) {
		c := sized(5000)
		c.Seed = seed
		w := start(t, c, onCPU)
		for year := range 501 {
			if n := runTo(t, w, year).Plants.Len(); n < c.Plants/2 || n > 2*c.Plants {
				t.Fatalf("seed %d: %d plants became %d in year %d", seed, c.Plants, n, year)
			}
		}
	}
}

func TestTheBuiltInWoodIsBelievable(t *testing.T) {
	t.Parallel()
	w := start(t, sized(30_000), onCPU)
	for year := 0; year <= 250; year += 25 {
		all, _ := runTo(t, w, year).Census()
		if floor := meanGroundLight(w); all.BasalAreaPerHectare < 30 || all.BasalAreaPerHectare > 45 || floor < 0.02 || floor > 0.1 {
			t.Errorf("in year %d it has %.1f m²/ha, and %.3f of the light on its floor", year, all.BasalAreaPerHectare, floor)
		}
	}
	for _, tree := range trees() {
		if height := tree.Height(30); height < 20 || height > 24 {
			t.Errorf("a %s of 30 cm is %.1f m high", tree.Name, height)
		}
	}
}

func TestPioneersPersistInSmallGaps(t *testing.T) {
	t.Parallel()
	birches := func(gaps float32) float64 {
		c := sized(15_000)
		c.Events = []Event{{Kind: Storm, Year: 5, Every: 10, Gaps: &gaps, GapRadius: 15}}
		return measure(runTo(t, start(t, c, onCPU), 400), "stems_ha_birch")
	}
	if stormy, calm := birches(0.7), birches(0); stormy < 20 || calm > stormy/10 {
		t.Errorf("after 400 years a hectare has %g birches with gaps, and %g without", stormy, calm)
	}
}

func TestPioneersLeadAndShadeBearersFollow(t *testing.T) {
	for seed := range uint64(2) {
		c := sized(5000)
		c.Seed, c.Start = seed, BareGround
		w := start(t, c, onCPU)
		shareOf := func(year int, names ...string) (share float64) {
			all, bySpecies := runTo(t, w, year).Census()
			for _, name := range names {
				share += bySpecies[c.SpeciesIndex(name)].BasalAreaPerHectare / all.BasalAreaPerHectare
			}
			return share
		}
		early, late, followers := shareOf(25, "birch", "pine"), shareOf(400, "birch", "pine"), shareOf(400, "maple", "beech")
		if !(early > 0.5 && late < 0.1 && followers > 0.5) {
			t.Errorf("seed %d: pioneers hold %.2f of the basal area and then %.2f, when maple and beech hold %.2f", seed, early, late, followers)
		}
	}
}

func TestTheScenariosOfTheSegmentExperiments(t *testing.T) {
	all, bySpecies := start(t, FiveTrees(), onCPU).Census()
	if all.Plants != 147 || len(bySpecies) != 5 || slices.ContainsFunc(bySpecies, func(s Stand) bool { return s.Plants < 29 }) {
		t.Errorf("five-trees starts with %+v", bySpecies)
	}
	w := start(t, TreesAndHerbs(), onCPU)
	if first, last := w.Plants.Len(), runTo(t, w, 25).Plants.Len(); first != 203 || last <= 12_000 {
		t.Errorf("trees-and-herbs goes from %d plants to %d", first, last)
	}
}

func TestCensusCountsThePlants(t *testing.T) {
	c := sized(3000)
	w := runTo(t, start(t, c, onCPU), 3)
	want := make([]Stand, len(c.Species))
	width, height := c.Size()
	for _, p := range must(w.Plants.Rows()) {
		if want[p.Species].Plants++; p.DBH >= c.MinDBH {
			want[p.Species].StemsPerHectare += 1e4 / (width * height)
			want[p.Species].BasalAreaPerHectare += math.Pi * math.Pow(float64(p.DBH)/200, 2) * 1e4 / (width * height)
		}
	}
	_, got := w.Census()
	for i, want := range want {
		if got[i].Plants != want.Plants || !near(got[i].StemsPerHectare, want.StemsPerHectare, 1e-9) || !near(got[i].BasalAreaPerHectare, want.BasalAreaPerHectare, 1e-5) {
			t.Errorf("%s: got %+v, want %+v", c.Species[i].Name, got[i], want)
		}
	}
}

func near(got, want, relative float64) bool { return math.Abs(got-want) <= relative*math.Abs(want) }

func TestASteadyStepAllocatesNothingForEachPlant(t *testing.T) {
	const plants = 200_000
	w, least := start(t, sized(plants), onCPU), uint64(math.MaxUint64)
	for year := range 8 { // in some of which a table grows
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		runTo(t, w, year+1)
		runtime.ReadMemStats(&after)
		least = min(least, after.TotalAlloc-before.TotalAlloc)
	}
	if least > plants {
		t.Errorf("a step of %d plants allocates %d bytes", plants, least)
	}
}

func TestASavedWoodlandGoesOnAlikeOnEveryDevice(t *testing.T) {
	c := sized(1000)
	unbroken := runTo(t, start(t, c, onCPU), 2)
	var saved bytes.Buffer
	if err := unbroken.World.Save(t.Context(), &saved, nil); err != nil {
		t.Fatal(err)
	}
	census, _ := unbroken.Census()
	want := must(runTo(t, unbroken, 6).World.Digest())

	resume := func(t *testing.T, saved []byte, hardware engine.Hardware) *Woodland {
		w := must(Load(t.Context(), c, must(engine.ReadCheckpoint(t.Context(), bytes.NewReader(saved), int64(len(saved)))), hardware))
		t.Cleanup(w.Close)
		return w
	}
	fewer := c
	fewer.Species = trees()
	if _, err := Load(t.Context(), fewer, must(engine.ReadCheckpoint(t.Context(), bytes.NewReader(saved.Bytes()), int64(saved.Len()))), onCPU); err == nil {
		t.Error("it loads with a config that lacks its species")
	}
	enginetest.OnEachDevice(t, func(t *testing.T, hardware engine.Hardware) {
		w := resume(t, saved.Bytes(), hardware)
		if got, _ := w.Census(); got != census {
			t.Errorf("the census is %+v, want %+v", got, census)
		}
		var again bytes.Buffer
		if err := runTo(t, w, 4).World.Save(t.Context(), &again, nil); err != nil {
			t.Fatal(err)
		}
		if got := must(runTo(t, resume(t, again.Bytes(), onCPU), 6).World.Digest()); got != want {
			t.Errorf("the digest is %s, want %s", got, want)
		}
	})
}

func TestTooManyPlantsAreRefused(t *testing.T) {
	_, err := New(t.Context(), sized(1_000_000), engine.Hardware{Backend: engine.CPU, MemoryLimit: 150e6})
	if !errors.Is(err, engine.ErrNoRoom) {
		t.Errorf("got %v", err)
	}
}

func TestExtremeSettingsRun(t *testing.T) {
	for name, change := range map[string]func(*Config){
		"no plants":      func(c *Config) { c.Plants = 0 },
		"a low sun":      func(c *Config) { c.Light.Latitude, c.Light.Diffuse, c.World.Torus = 90, 0, false },
		"no gap":         func(c *Config) { c.Competition.RootGap = 0 },
		"a narrow torus": func(c *Config) { c.World.Width, c.World.Height = 10, 333.3 },
		"crowns wider than the world": func(c *Config) {
			c.Plants, c.Species = 3, c.Species[:1]
			c.Species[0].MaxCrown, c.Species[0].CrownFactor, c.Species[0].StartDBH, c.Species[0].Dispersal = 30, 30, 2000, 10_000
		},
		"many species": func(c *Config) {
			for i := len(c.Species); i < mostSpecies; i++ {
				c.Species = append(c.Species, Species{Name: fmt.Sprint("kind ", i), Traits: c.Species[i%10].Traits})
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			c := sized(300)
			change(&c)
			w := start(t, c, onCPU)
			if all, _ := w.Census(); all.Plants != c.Plants {
				t.Errorf("it starts with %d plants, want %d", all.Plants, c.Plants)
			}
			runTo(t, w, 5)
		})
	}
}
