package woodland

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/engine/enginetest"
	"github.com/weald-sim/weald/kernels"
	"github.com/weald-sim/weald/models"
)

func grazed(plants int) Config {
	c := Grazing()
	c.Plants = plants
	return c
}

// morsel is a seedling or seed, as its bite shows it.
type morsel struct {
	at      kernels.Pos
	species int32
	isSeed  bool
}

func summaryValue(w *Woodland, heading string) int { return int(measure(w, heading)) }

func TestGrazersEatExactlyWhatPlantsLose(t *testing.T) {
	enginetest.OnEachDevice(t, func(t *testing.T, hardware engine.Hardware) {
		c := grazed(2000)
		c.Grazers.Density = 300 // six have each plant in reach
		w := start(t, c, hardware)
		standing := func(sign int, lost map[morsel]int) {
			for _, p := range must(w.Plants.Rows()) {
				lost[morsel{p.Pos, p.Species, false}] += sign
			}
			for _, s := range must(w.Seeds.Rows()) {
				lost[morsel{s.Pos, s.Species, true}] += sign
			}
		}
		lost, plants, seeds := map[morsel]int{}, w.Plants.Len(), w.Seeds.Len()
		standing(+1, lost)
		runPasses(t, w, w.Herd.year()...)
		standing(-1, lost)

		grazers, meals, contested := must(w.Herd.Grazers.Rows()), map[kernels.ID]meal{}, 0
		for _, b := range must(w.Herd.Bites.Rows()) {
			lost[morsel{b.Pos, b.Species, b.IsSeed}]--
			inReach := slices.DeleteFunc(slices.Clone(grazers), func(g Grazer) bool {
				return g.Age == 0 || w.World.Space().Between(g.Pos, b.Pos).Length() > c.Grazers.Reach
			})
			if !slices.ContainsFunc(inReach, func(g Grazer) bool { return g.ID == b.Eater }) {
				t.Fatalf("%+v went to none of the grazers in reach", b)
			}
			if len(inReach) > 1 {
				contested++
			}
			m := meals[b.Eater]
			countBites(b, &m)
			meals[b.Eater] = m
		}
		for m, difference := range lost {
			if difference != 0 {
				t.Fatalf("%+v was lost %d times more than it was eaten", m, difference)
			}
		}
		var all meal
		for _, g := range grazers {
			if got := (meal{g.SeedlingsEaten, g.SeedsEaten}); got != meals[g.ID] {
				t.Fatalf("grazer %d ate %+v, but has the bites of %+v", g.ID.Uint64(), got, meals[g.ID])
			}
			all = meal{all.Seedlings + g.SeedlingsEaten, all.Seeds + g.SeedsEaten}
		}
		plants, seeds = plants-w.Plants.Len(), seeds-w.Seeds.Len()
		if all != (meal{int32(plants), int32(seeds)}) || summaryValue(w, "seedlings_eaten") != plants || summaryValue(w, "seeds_eaten") != seeds {
			t.Errorf("%d plants and %d seeds were lost, but grazers ate %+v, and the summary is %v", plants, seeds, all, w.Summary())
		}
		if seeds < 50 || contested < 300 {
			t.Errorf("only %d seeds were eaten, and %d bites contested", seeds, contested)
		}
	})
}

func TestRivalsFindSeedlingsIndependentlyAndShareThemFairly(t *testing.T) {
	c := paddock()
	c.Plants, c.Start, c.Species = 9000, BareGround, c.Species[:2]
	c.Species[1].Share = c.Species[0].Share
	c.Grazers.Reach, c.Grazers.Speed, c.Grazers.SeedlingChance = 100, 0, 0.5
	c.Grazers.Palatability = map[string]float32{"Pine": 0.2}
	w := start(t, c, onCPU)
	for _, x := range []float64{20, 50, 51} {
		placed{x, 30, 0}.in(t, w)
	}
	runPasses(t, w, w.Herd.year()...)
	expect := func(what string, got int, of, chance float64) {
		if math.Abs(float64(got)-of*chance) > 4*math.Sqrt(of*chance*(1-chance)) {
			t.Errorf("%s: %d, want about %.0f", what, got, of*chance)
		}
	}
	expect("birches eaten", summaryValue(w, "seedlings_eaten_birch"), 4500, 1-0.5*0.5*0.5)
	expect("pines eaten", summaryValue(w, "seedlings_eaten_pine"), 4500, 1-0.9*0.9*0.9)
	for _, g := range must(w.Herd.Grazers.Rows()) {
		expect("one grazer's part", int(g.SeedlingsEaten), float64(w.Herd.Bites.Len()), 1./3)
	}
}

func TestGrazersEatAllSeedlingsInReachAndNothingElse(t *testing.T) {
	c := grazed(4000)
	c.Grazers.SeedlingChance, c.Grazers.SeedChance = 1, 0
	w := start(t, c, onCPU)
	want, seeds := must(w.Plants.Rows()), w.Seeds.Len()
	runPasses(t, w, w.Herd.year()...)
	grazers := must(w.Herd.Grazers.Rows())
	want = slices.DeleteFunc(want, func(p Plant) bool {
		return isSeedling(c, p) && slices.ContainsFunc(grazers, func(g Grazer) bool {
			return w.World.Space().Between(g.Pos, p.Pos).Length() <= c.Grazers.Reach
		})
	})
	got := must(w.Plants.Rows())
	if !slices.EqualFunc(got, want, func(a, b Plant) bool { return a.ID == b.ID }) || len(got) == c.Plants || w.Seeds.Len() != seeds {
		t.Errorf("%d plants and %d seeds are left, want %d and %d", len(got), w.Seeds.Len(), len(want), seeds)
	}
}

func TestGrazersBreedStarveAndGrowOld(t *testing.T) {
	for name, life := range map[string]struct {
		litter, lifespan int32
		reserve          float32
		// want is the number of grazers after each year without food.
		want []int
	}{
		"starving": {0, 10, 2.5, []int{1, 1, 1, 0}},
		"ageing":   {0, 2, 50, []int{1, 1, 0}},
		// She keeps 1.5 of the 3.5 that the first year leaves her, and each young has 1.
		"breeding":     {5, 10, 4.5, []int{3, 3, 3, 0}},
		"small litter": {1, 10, 6, []int{2, 3, 3, 2, 1, 0}},
	} {
		c := paddock()
		c.Grazers.Litter, c.Grazers.Lifespan = life.litter, life.lifespan
		w := start(t, c, onCPU)
		if err := w.Herd.Grazers.Add(Grazer{Heading: kernels.Offset{X: 1}, Reserve: life.reserve}); err != nil {
			t.Fatal(err)
		}
		var got []int
		for year := range life.want {
			got = append(got, summaryValue(runTo(t, w, year+1), "grazers"))
		}
		if !slices.Equal(got, life.want) {
			t.Errorf("%s: there are %v grazers, want %v", name, got, life.want)
		}
	}
}

func TestGrazersSuppressRecruitment(t *testing.T) {
	const years = 40
	// A recruit is a tree that has germinated since the start, and outgrown the grazers.
	recruits := func(c Config) (count int) {
		w := runTo(t, start(t, c, onCPU), years)
		if c.Grazers.Density > 0 && w.Herd.Grazers.Len() == 0 {
			t.Errorf("seed %d: the grazers died out", c.Seed)
		}
		for _, p := range must(w.Plants.Rows()) {
			if p.Age <= years && int(p.Species) < len(trees()) && !isSeedling(c, p) {
				count++
			}
		}
		return count
	}
	for seed := range uint64(4) {
		c := grazed(10_000)
		c.Seed = seed
		with := recruits(c)
		c.Grazers.Density = 0
		without := recruits(c)
		t.Logf("seed %d: %d recruits with grazers, and %d without", seed, with, without)
		if 4*with > 3*without {
			t.Error("grazers should cost at least a quarter")
		}
	}
}

func TestOneSeedOneHerd(t *testing.T) {
	const want = "08310d6b82823f5f07d72871652be1c4"
	c := grazed(2000)
	c.World.Torus, c.Grazers.Density = false, 60
	halfway := runTo(t, start(t, c, onCPU), 6)
	var saved bytes.Buffer
	if err := halfway.World.Save(t.Context(), &saved, nil); err != nil {
		t.Fatal(err)
	}
	check := func(t *testing.T, hardware engine.Hardware) {
		resumed := must(Load(t.Context(), c, must(engine.ReadCheckpoint(t.Context(), bytes.NewReader(saved.Bytes()), int64(saved.Len()))), hardware))
		defer resumed.Close()
		if got, want := fmt.Sprint(resumed.Summary()), fmt.Sprint(halfway.Summary()); got != want {
			t.Errorf("the loaded summary is %s, want %s", got, want)
		}
		for _, w := range []*Woodland{start(t, c, hardware), resumed} {
			if got := must(runTo(t, w, 12).World.Digest()); got != want || w.Herd.Bites.Len() == 0 {
				t.Errorf("after %d bites the digest is %s, want %s", w.Herd.Bites.Len(), got, want)
			}
		}
	}
	enginetest.OnEachDevice(t, check)
	check(t, engine.Hardware{Backend: engine.CPU, Threads: 3, Segments: 7})
}

func TestGrazersAreListedAndSketched(t *testing.T) {
	w := runTo(t, start(t, grazed(3000), onCPU), 3)
	listing, scene, eaten := must(w.Listings())[1], models.Scene{Animals: make([]models.Animal, 2)}, 0
	if err := w.Sketch(&scene); err != nil || listing.Len != summaryValue(w, "grazers") || len(scene.Animals) != listing.Len {
		t.Fatalf("%d are listed and %d sketched: %v", listing.Len, len(scene.Animals), err)
	}
	cells := make([]models.Cell, len(listing.Columns))
	for i := range listing.Len {
		row := listing.Row(i, cells)
		a := scene.Animals[slices.IndexFunc(scene.Animals, func(a models.Animal) bool { return a.ID == row.ID })]
		x, y := listing.XY(row)
		east, north := math.Sincos(float64(cells[1].Float) * math.Pi / 180)
		if math.Hypot(x-float64(a.X), y-float64(a.Y)) > 1e-4 || math.Hypot(east-float64(a.Heading.X), north-float64(a.Heading.Y)) > 1e-5 {
			t.Errorf("%+v is listed at (%g, %g) as %v", a, x, y, cells)
		}
		eaten += int(cells[5].Int)
	}
	if want := summaryValue(w, "seedlings_eaten"); eaten != want || eaten == 0 {
		t.Errorf("the listed grazers ate %d seedlings, want %d", eaten, want)
	}
	if plain := start(t, sized(100), onCPU); plain.Herd != nil || len(must(plain.Listings())) != 1 {
		t.Error("the default woodland has a herd")
	}
}

func TestExtremeGrazersRun(t *testing.T) {
	for name, change := range map[string]func(*Grazers){
		"blind and still": func(g *Grazers) { g.Sight, g.FieldOfView, g.Speed, g.Reach = 0, 0, 0, 0 },
		"everywhere":      func(g *Grazers) { g.Sight, g.FieldOfView, g.Speed, g.Reach, g.Wander = 200, 360, 1000, 100, 360 },
		"teeming": func(g *Grazers) {
			g.Need, g.SeedValue, g.BirthCost, g.Litter, g.Storage, g.SeedChance, g.BrowseHeight = 1, 10, 0.1, 20, 100, 1, 150
		},
	} {
		t.Run(name, func(t *testing.T) {
			c := grazed(300)
			c.Grazers.Density = 1000
			change(&c.Grazers)
			if w := runTo(t, start(t, c, onCPU), 1); w.Herd.Grazers.Len() < 60 {
				t.Errorf("there are %d grazers", w.Herd.Grazers.Len())
			} else {
				runTo(t, w, 5)
			}
		})
	}
}

func TestBadGrazersAreNamed(t *testing.T) {
	for key, change := range map[string]func(*Grazers){
		"grazers.density":           func(g *Grazers) { g.Density = -1 },
		"grazers.edge":              func(g *Grazers) { g.Edge = "fall" },
		"grazers.storage":           func(g *Grazers) { g.Storage = 1.5 },
		"grazers.palatability.yew":  func(g *Grazers) { g.Palatability["yew"] = 0 },
		"grazers.palatability.fern": func(g *Grazers) { g.Palatability["fern"] = 2 },
		"grazers.palatability.oak":  func(g *Grazers) { g.Palatability["Oak"], g.Palatability["oak"] = 0, 1 },
	} {
		c := Grazing()
		change(&c.Grazers)
		if refusal, ok := errors.AsType[*models.SettingError](c.Check()); !ok || refusal.Key != key {
			t.Errorf("%s: got %v", key, c.Check())
		}
	}
}

// BenchmarkGrazing times the third year of a million plants, before grazers have thinned them much.
func BenchmarkGrazing(b *testing.B) {
	for name, c := range map[string]Config{"plain": sized(1e6), "grazed": grazed(1e6)} {
		b.Run(name, func(b *testing.B) {
			const warmUp, years = 2, 1
			for range b.N {
				b.StopTimer()
				w := must(New(b.Context(), c, onCPU))
				for year := range warmUp + years {
					if year == warmUp {
						b.StartTimer()
					}
					if err := w.Step(b.Context()); err != nil {
						b.Fatal(err)
					}
				}
				b.StopTimer()
				b.ReportMetric(float64(w.Population()), "plants")
				w.Close()
			}
		})
	}
}
