package lsystem

import (
	"bytes"
	"context"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/engine/enginetest"
	"github.com/weald-sim/weald/models"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func small(c Config, plants int) Config {
	c.Plants = plants
	return c
}

func start(t enginetest.T, c Config, hardware engine.Hardware) *Forest {
	t.Helper()
	f, err := New(context.Background(), c, hardware)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(f.Close)
	return f
}

func days(t enginetest.T, f *Forest, count int) {
	t.Helper()
	for range count {
		if err := f.Step(context.Background()); err != nil {
			t.Fatal(err)
		}
	}
}

// meanNearest compares all pairs.
func meanNearest(f *Forest, plants []Plant) (mean float64) {
	for _, p := range plants {
		nearest := float32(math.MaxFloat32)
		for _, q := range plants {
			if p.ID != q.ID {
				nearest = min(nearest, f.World.Space().Between(p.Pos, q.Pos).Length())
			}
		}
		mean += float64(nearest) / float64(len(plants))
	}
	return mean
}

func TestFewLargeTreesRemainAndStandEvenly(t *testing.T) {
	for _, c := range []Config{small(Default(), 20_000), small(Flat(), 30_000)} {
		f := start(t, c, onCPU)
		saplings, first := must(f.Plants.Rows()), f.Census()
		if first.Leaves != 8*c.Plants || math.Abs(first.ClarkEvans-1) > 0.03 || math.Abs(first.MeanAngle-45) > 1 {
			t.Errorf("the saplings are %+v", first)
		}
		for !f.Finished() && f.World.Steps() < 120 {
			days(t, f, 1)
		}
		trees, last := must(f.Plants.Rows()), f.Census()
		if last.Trees < 5 || last.Trees >= c.Plants/1000 || last.MeanMass < 1000*first.MeanMass || last.ClarkEvans < 1.2 || last.Leaves != 728*last.Trees {
			t.Errorf("the trees are %+v", last)
		}
		rng, spacing := rand.New(rand.NewPCG(1, 2)), meanNearest(f, trees)
		for range 99 {
			rng.Shuffle(len(saplings), func(i, j int) { saplings[i], saplings[j] = saplings[j], saplings[i] })
			if random := meanNearest(f, saplings[:len(trees)]); random >= spacing {
				t.Errorf("trees stand %g apart, and as many saplings %g", spacing, random)
			}
		}
	}
}

func TestASmallTorusEndsWithAFewLargeTrees(t *testing.T) {
	for _, plants := range []int{2, 5, 50, 500} {
		for seed := range uint64(4) {
			c := small(Default(), plants)
			c.Seed, c.Sun.Elevation, c.Species[0].Seeds = seed, []float32{90, 90, 40, 90}[seed], []float32{0, 0, 0, 1}[seed]
			f := start(t, c, onCPU)
			for !f.Finished() {
				days(t, f, 1)
			}
			side, _ := c.Size()
			large := slices.DeleteFunc(must(f.Plants.Rows()), func(p Plant) bool { return float64(p.Size) < side })
			if len(large) < 1 || len(large) > 5 {
				t.Errorf("seed %d: %d saplings left %d trees as large as the world, among %+v", seed, plants, len(large), f.Census())
			}
		}
	}
}

func TestTheCensusIsThatOfTheTrees(t *testing.T) {
	clumped := small(Default(), 12)
	clumped.Density, clumped.Species[0].Seeds, clumped.Species[0].Maturity, clumped.Species[0].Lifespan = 1e-3, 0.3, 1, 6
	for _, c := range []Config{small(Understory(), 900), small(Flat(), 300), clumped} {
		f := start(t, c, onCPU)
		days(t, f, 14)
		trees := slices.DeleteFunc(must(f.Plants.Rows()), func(p Plant) bool { return p.Species != 0 })
		width, height := c.Size()
		count, got := float64(len(trees)), f.Census()
		expected := map[bool]float64{false: math.Sqrt(width*height/count) / 2, true: width / count / 2}[c.Flat]
		var mass, angle float64
		for _, p := range trees {
			mass, angle = mass+float64(p.Mass)/count, angle+float64(p.Angle)/count
		}
		off := math.Abs(got.MeanMass/mass-1) + math.Abs(got.MeanAngle/angle-1) + math.Abs(got.ClarkEvans*expected/meanNearest(f, trees)-1)
		if got.Trees != len(trees) || got.BySpecies[0].Plants != len(trees) || !(off < 1e-4) {
			t.Errorf("%+v is not of %d trees with a mass of %g and an angle of %g", got, len(trees), mass, angle)
		}
	}
}

func TestTheSummaryHasEachSpeciesBiomassAndAllLeaves(t *testing.T) {
	c := small(Understory(), 300)
	c.Upkeep, c.Snow, c.Species[0].Weight, c.Species[3].Weight = 0, Storm{0.5, 4}, 1e4, 1e-4
	c.Species[2].Axiom += "[][][][][][][]"
	f := start(t, c, onCPU)
	days(t, f, 10)
	var scene models.Scene
	if err := f.Sketch(&scene); err != nil {
		t.Fatal(err)
	}
	want := map[string]float64{}
	for i, p := range scene.Plants {
		want["biomass"] += float64(p.Mass)
		want["biomass_"+c.Species[p.Species].Name] += float64(p.Mass)
		want["leaves"] += float64(len(slices.DeleteFunc(scene.Body(i, nil), func(part models.Part) bool { return !part.Leaf })))
	}
	got := map[string]float64{}
	for _, m := range f.Summary() {
		got[m.Heading()] = m.Value
	}
	for heading, value := range want {
		if len(want) != 6 || !(math.Abs(got[heading]/value-1) < 1e-6) {
			t.Errorf("%s is %g, but the plants have %v", heading, got[heading], want)
		}
	}
}

func TestTheUnderstoryLivesByItsSmallMass(t *testing.T) {
	f := start(t, small(Understory(), 2500), onCPU)
	days(t, f, 60)
	dimmest := []float32{1, 1, 1, 1}
	for _, p := range must(f.Plants.Rows()) {
		if p.Age > 8 {
			dimmest[p.Species] = min(dimmest[p.Species], p.Light)
		}
	}
	if c, floor := f.Census(), mean(must(f.GroundLight.Cells())); slices.ContainsFunc(c.BySpecies, func(s Stock) bool { return s.Plants < 10 }) || c.MeanSize != 32 || floor > 0.1 {
		t.Errorf("the floor has %g of the light, under %+v", floor, c)
	}
	if slices.Max(dimmest[1:]) > dimmest[0]/2 {
		t.Errorf("the least light that each species lives on is %v", dimmest)
	}
}

func TestStormsBreakAndFellByShape(t *testing.T) {
	after := func(snow, wind float32) (f *Forest) {
		c := small(Default(), 400)
		c.Density, c.Upkeep, c.Snow, c.Wind = 0.002, 0, Storm{min(snow, 1), snow}, Storm{min(wind, 1), wind}
		f = start(t, c, onCPU)
		days(t, f, 1)
		return f
	}
	calm, snowy, windy := after(0, 0).Census(), after(100, 0), after(0, 20)
	if c := snowy.Census(); c.Trees > 350 || c.MeanAngle > calm.MeanAngle-4 {
		t.Errorf("snow spares wide crowns: %+v", c)
	}
	if c := windy.Census(); c.Trees > 350 || c.MeanRatio > calm.MeanRatio-0.01 {
		t.Errorf("wind spares tall crowns: %+v", c)
	}
	for _, f := range []*Forest{snowy, windy} {
		var scene models.Scene
		if err := f.Sketch(&scene); err != nil || f.Census().Leaves >= 8*f.Plants.Len() {
			t.Errorf("no crown broke: %v", err)
		}
		leaves := must(f.Leaves.Rows())
		for i, p := range must(f.Plants.Rows()) {
			if rows, drawn := leavesOf(p, leaves, scene.Body(i, nil)); !samePoints(rows, drawn) {
				t.Errorf("the rows are %v, but the body has %v", rows, drawn)
			}
		}
		f.config.Snow.Chance, f.config.Wind.Chance = 0, 0
		if days(t, f, 7); f.Census().Leaves != 26*f.Plants.Len() {
			t.Errorf("%d trees regrew %d leaves", f.Plants.Len(), f.Census().Leaves)
		}
	}
}

func TestAStandOutlivesTheDefaultStorms(t *testing.T) {
	for _, c := range []Config{small(Default(), 1000), small(Flat(), 1000)} {
		c.Snow.Chance, c.Wind.Chance = 0.2, 0.2
		trees := 0
		for c.Seed = 1; c.Seed <= 3; c.Seed++ {
			f := start(t, c, onCPU)
			days(t, f, 24)
			trees += f.Census().Trees
		}
		if trees < 3*20 {
			t.Errorf("storms left %d trees in three forests", trees)
		}
	}
}

func TestSaplingsTakeAfterTheirParent(t *testing.T) {
	c := small(Flat(), 1)
	s := &c.Species[0]
	c.World.Width, c.Upkeep, s.Seeds, s.Maturity, s.Lifespan, s.Dispersal = 20_000, 0, 100, 1, 0, 2
	f := start(t, c, onCPU)
	replant(t, f, func(p *Plant) { p.Angle, p.Pos = 30, f.World.At(10_000, 0.5).Pos })
	days(t, f, 1)
	plants := must(f.Plants.Rows())
	var shift, spread, distance float64
	for _, p := range plants[1:] {
		shift, spread = shift+float64(p.Angle-30)/100, spread+math.Pow(float64(p.Angle-30), 2)/100
		way := f.World.Space().Between(plants[0].Pos, p.Pos)
		if distance += float64(way.Length()) / 100; way.Y != 0 || p.Size != 4 || p.Ratio < 0.7 || p.Ratio > 1 {
			t.Errorf("a sapling is %+v", p)
		}
	}
	if len(plants) != 101 || f.Census().Leaves != 808 || math.Abs(shift) > 0.8 || math.Abs(math.Sqrt(spread)-2.4) > 0.6 || math.Abs(distance-8.7) > 2.6 {
		t.Errorf("%d plants: angles moved by %g ± %g, and seeds by %g", len(plants), shift, math.Sqrt(spread), distance)
	}
}

func TestGenerationsFollowEachOtherAndEvolve(t *testing.T) {
	c := small(Default(), 400)
	s := &c.Species[0]
	s.Seeds, s.Maturity, s.Lifespan = 5, 14, 16
	f := start(t, c, onCPU)
	days(t, f, 16*5)
	oldest := slices.MaxFunc(must(f.Plants.Rows()), func(a, b Plant) int { return int(a.Age - b.Age) })
	if got := f.Census(); oldest.Age >= 16 || got.Trees < 100 || got.MeanRatio < 0.9 {
		t.Errorf("the oldest is %d days old, among %+v", oldest.Age, got)
	}
}

func TestGrowthWithoutLimitComesToAnEnd(t *testing.T) {
	for _, plants := range []int{0, 1, 9} {
		c := small(Default(), plants)
		c.Upkeep, c.StopBelow, c.Species[0].DoublingDays = 0, 0, 1
		f := start(t, c, onCPU)
		for !f.Finished() {
			days(t, f, 1)
		}
		err := f.Step(t.Context())
		if outgrown := err != nil && strings.Contains(err.Error(), "outgrown"); outgrown != (plants > 0) || f.Population() != plants {
			t.Errorf("%d of %d plants, and then: %v", f.Population(), plants, err)
		}
	}
}

func TestOneSeedOneForest(t *testing.T) {
	everything := small(Understory(), 200)
	everything.Sun.Elevation, everything.Snow, everything.Wind = 50, Storm{0.3, 4}, Storm{0.3, 4}
	flat := small(Flat(), 60)
	flat.Snow.Chance, flat.Species[0].Seeds, flat.Species[0].Maturity = 0.3, 0.2, 4
	for want, c := range map[string]Config{
		"16055c5e2990fcdfbfa6dbbcdec81724": small(Default(), 150),
		"1086c572385bd5815619e3fe1dac1b0d": flat,
		"8099cf2fdbf5f4b2d3b5267af937819d": everything,
	} {
		enginetest.OnEachDevice(t, func(t *testing.T, hardware engine.Hardware) {
			f := start(t, c, hardware)
			days(t, f, 9)
			var saved bytes.Buffer
			if err := f.World.Save(t.Context(), &saved, nil); err != nil {
				t.Fatal(err)
			}
			checkpoint := must(engine.ReadCheckpoint(t.Context(), bytes.NewReader(saved.Bytes()), int64(saved.Len())))
			loaded := must(c.Load(t.Context(), checkpoint, onCPU)).(*Forest)
			defer loaded.Close()
			if must(loaded.World.Digest()) != must(f.World.Digest()) || !reflect.DeepEqual(loaded.Summary(), f.Summary()) {
				t.Errorf("it was saved as %v, and loaded as %v", f.Summary(), loaded.Summary())
			}
			for _, f := range []*Forest{f, loaded} {
				days(t, f, 8)
				if got := must(f.World.Digest()); got != want || f.Plants.Len() < 2 {
					t.Errorf("%d plants have the digest %s, not %s", f.Plants.Len(), got, want)
				}
			}
		})
	}
}
