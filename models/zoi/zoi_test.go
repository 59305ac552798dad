package zoi

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"testing"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/engine/enginetest"
	"github.com/weald-sim/weald/models"
)

var (
	onCPU = engine.Hardware{Backend: engine.CPU}
	inf   = math.Inf(1)
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// small is a ninth of the default arena.
func small(asymmetry float64) Config {
	c := Default()
	c.Plants, c.Arena, c.Asymmetry = 110, Arena{Side: 33, Points: 130}, asymmetry
	return c
}

func run(t testing.TB, c Config, hardware engine.Hardware, steps int) *Stand {
	t.Helper()
	s, err := New(t.Context(), c, hardware)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	return advance(t, s, steps)
}

func advance(t testing.TB, s *Stand, steps int) *Stand {
	t.Helper()
	for range steps {
		if err := s.Step(t.Context()); err != nil {
			t.Fatal(err)
		}
	}
	return s
}

// The figures are from an independent float64 program, over six seeds.
func TestSizesAfterThirtySteps(t *testing.T) {
	const seeds, within = 6, 2
	for _, want := range []struct{ asymmetry, mean, cv float64 }{{0, 225, 58}, {inf, 243, 166}} {
		c := Default()
		var mean, cv float64
		for seed := range uint64(seeds) {
			c.Seed, c.Asymmetry = 1+seed, want.asymmetry
			m, v := run(t, c, onCPU, 30).Sizes()
			mean, cv = mean+m/seeds, cv+v/seeds
		}
		t.Logf("asymmetry %g: mean mass %.1f, CV %.1f", want.asymmetry, mean, cv)
		if math.Abs(mean-want.mean) > within || math.Abs(cv-want.cv) > within {
			t.Errorf("want %+v", want)
		}
	}
}

func TestEveryPlantGrowsAsInTheOracle(t *testing.T) {
	sparse, narrow := small(1), small(2)
	sparse.Arena.Points = 12
	narrow.Plants, narrow.Arena = 3, Arena{Side: 8, Points: 100}
	for name, c := range map[string]Config{
		"equal shares": small(0), "shares by mass": small(1), "partly asymmetric": small(2.5), "all to the largest": small(inf),
		"zones without points": sparse, "zones that meet themselves": narrow,
	} {
		t.Run(name, func(t *testing.T) {
			s := run(t, c, onCPU, 0)
			o := newOracle(c, s)
			for range 30 {
				o.step()
			}
			// A point on the very rim of a zone may count for one and not the other.
			for i, got := range newOracle(c, advance(t, s, 30)).mass {
				if math.Abs(got/o.mass[i]-1) > 2e-3 {
					t.Errorf("plant %d has a mass of %g, want %g", i+1, got, o.mass[i])
				}
			}
			mean, cv := s.Sizes()
			if wantMean, wantCV := meanAndCV(o.mass); math.Abs(mean/wantMean-1) > 1e-4 || math.Abs(cv/wantCV-1) > 1e-3 {
				t.Errorf("mean and CV are %g and %g, want %g and %g", mean, cv, wantMean, wantCV)
			}
		})
	}
}

func TestOneSeedOneForest(t *testing.T) {
	for _, want := range []struct {
		asymmetry float64
		planting  Planting
		digest    string
	}{
		{1.5, Random, "860ac0c25b80e80b39ae3c9b224ca97a"},
		{inf, Hexagonal, "95cb5d623329b707de5438008e8a234c"},
	} {
		c := small(want.asymmetry)
		c.Planting = want.planting
		halfway := run(t, c, onCPU, 10)
		var saved bytes.Buffer
		if err := halfway.World.Save(t.Context(), &saved, nil); err != nil {
			t.Fatal(err)
		}
		enginetest.OnEachDevice(t, func(t *testing.T, hardware engine.Hardware) {
			checkpoint := must(engine.ReadCheckpoint(t.Context(), bytes.NewReader(saved.Bytes()), int64(saved.Len())))
			resumed := must(c.Load(t.Context(), checkpoint, hardware)).(*Stand)
			defer resumed.Close()
			if got, want := fmt.Sprint(resumed.Summary()), fmt.Sprint(halfway.Summary()); got != want {
				t.Errorf("the loaded summary is %s, want %s", got, want)
			}
			for _, s := range []*Stand{run(t, c, hardware, 20), advance(t, resumed, 10)} {
				if got := must(s.World.Digest()); got != want.digest {
					t.Errorf("the digest is %s, want %s", got, want.digest)
				}
			}
		})
	}
}

func TestHexagonalPlantingSpacesAnyNumberEvenly(t *testing.T) {
	for plants, least := range map[int]float64{2: 0.9, 7: 0.75, 100: 0.93, 506: 0.97, 992: 0.97, 997: 0.97} {
		c := Default()
		c.Plants, c.Planting = plants, Hexagonal
		s := run(t, c, onCPU, 0)
		rows, closest, loneliest := must(s.Plants.Rows()), inf, 0.
		for i, p := range rows {
			nearest := inf
			for j, q := range rows {
				if i != j {
					nearest = min(nearest, float64(s.World.Space().Between(p.Pos, q.Pos).Length()))
				}
			}
			closest, loneliest = min(closest, nearest), max(loneliest, nearest)
		}
		ideal := c.Arena.Side * math.Sqrt(2/math.Sqrt(3)/float64(plants))
		if len(rows) != plants || closest < least*ideal || loneliest > 1.0001*closest {
			t.Errorf("%d of %d plants have a neighbour %g to %g away; in hexagons it is %g", len(rows), plants, closest, loneliest, ideal)
		}
	}
}

func TestEvenSpacingMakesSizesMoreEven(t *testing.T) {
	c := small(0)
	_, random := run(t, c, onCPU, 30).Sizes()
	c.Planting = Hexagonal
	if _, even := run(t, c, onCPU, 30).Sizes(); even > 0.75*random {
		t.Errorf("the CV is %.0f in hexagons and %.0f at random", even, random)
	}
}

func TestEqualPlantsShareAPointThatGoesToTheLargest(t *testing.T) {
	c := small(inf)
	c.Plants, c.Planting, c.Arena = 2, Hexagonal, Arena{Side: 10, Points: 100}
	c.Mass, c.Rate.SD, c.MaxMass.SD = Normal{Mean: 1000}, 0, 0
	if twins := must(run(t, c, onCPU, 0).Plants.Rows()); twins[0].Share() != twins[1].Share() || twins[0].Share() > 0.6 {
		t.Errorf("their shares are %g and %g", twins[0].Share(), twins[1].Share())
	}
}

func TestListingAndSketchShowThePlants(t *testing.T) {
	s := run(t, small(1), onCPU, 10)
	listing, scene := must(s.Listings())[0], models.Scene{Plants: make([]models.Plant, 3)}
	if err := s.Sketch(&scene); err != nil || listing.Len != 110 || len(scene.Plants) != 110 {
		t.Fatalf("%d are listed and %d sketched: %v", listing.Len, len(scene.Plants), err)
	}
	cells := make([]models.Cell, len(listing.Columns))
	for _, p := range scene.Plants {
		x, _ := listing.XY(listing.Row(int(p.ID.Low)-1, cells))
		area := math.Pi * float64(p.Radius*p.Radius)
		if math.Abs(x-float64(p.X)) > 1e-4 || cells[0].Float != p.Mass || cells[2].Float != p.Light || math.Abs(area/math.Pow(float64(p.Mass), 2./3)-1) > 1e-5 {
			t.Fatalf("%+v is listed at x = %g as %v", p, x, cells)
		}
	}
}

func TestExtremeSettingsRun(t *testing.T) {
	for name, change := range map[string]func(*Config){
		"no plants":        func(c *Config) { c.Plants, c.Planting = 0, Hexagonal },
		"one plant":        func(c *Config) { c.Plants, c.Planting = 1, Hexagonal },
		"one point":        func(c *Config) { c.Arena.Points = 1 },
		"a crowd":          func(c *Config) { c.Plants, c.Arena = 20_000, Arena{Side: 10, Points: 20} },
		"a large exponent": func(c *Config) { c.Asymmetry = 1e300 },
		"the widest draws": func(c *Config) {
			c.Plants, c.Arena.Points = 20, 20
			c.Mass, c.Rate, c.MaxMass = Normal{0.01, 1e5}, Normal{10, 10}, Normal{1e5, 1e5}
		},
	} {
		t.Run(name, func(t *testing.T) {
			c := small(1)
			change(&c)
			mean, cv := run(t, c, onCPU, 10).Sizes()
			if mean > 0 != (c.Plants > 0) || cv >= 0 != (c.Plants > 1) {
				t.Errorf("mean and CV are %g and %g", mean, cv)
			}
		})
	}
}

func TestBadSettingsAreNamed(t *testing.T) {
	for _, bad := range []struct {
		key    string
		change func(*Config)
	}{
		{"asymmetry", func(c *Config) { c.Asymmetry = -1 }},
		{"asymmetry", func(c *Config) { c.Asymmetry = math.NaN() }},
		{"planting", func(c *Config) { c.Planting = "square" }},
		{"plants", func(c *Config) { c.Plants = 1e8 }},
		{"mass.mean", func(c *Config) { c.Mass.Mean = 0 }},
		{"rate.mean", func(c *Config) { c.Rate.Mean = 11 }},
		{"rate.sd", func(c *Config) { c.Rate.SD = 11 }},
		{"arena.side", func(c *Config) { c.Arena.Side = 2 }},
		{"arena.points", func(c *Config) { c.Arena.Points = 1e5 }},
	} {
		c := Default()
		bad.change(&c)
		model, err := c.Open(t.Context(), onCPU)
		if refusal, ok := errors.AsType[*models.SettingError](err); model != nil || !ok || refusal.Key != bad.key {
			t.Errorf("%s: got %v", bad.key, err)
		}
	}
}

// BenchmarkThirtySteps times the default scenario beside the oracle, which is plain Go on one thread.
func BenchmarkThirtySteps(b *testing.B) {
	c, oneThread := Default(), engine.Hardware{Backend: engine.CPU, Threads: 1}
	for _, c.Asymmetry = range []float64{0, 1, inf} {
		b.Run(fmt.Sprint("weald/asymmetry=", c.Asymmetry), func(b *testing.B) {
			for b.Loop() {
				run(b, c, oneThread, 30)
			}
		})
		b.Run(fmt.Sprint("plain/asymmetry=", c.Asymmetry), func(b *testing.B) {
			for b.Loop() {
				o := newOracle(c, run(b, c, oneThread, 0))
				for range 30 {
					o.step()
				}
			}
		})
	}
}
