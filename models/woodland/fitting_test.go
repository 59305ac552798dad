package woodland

import (
	"math"
	"slices"
	"testing"

	"github.com/weald-sim/weald/engine"
)

func TestRecrowdGivesWhatAnotherWoodlandStartsWith(t *testing.T) {
	for _, torus := range []bool{true, false} {
		own := sized(3000)
		own.World.Torus = torus
		other := own
		other.Competition.Radius, other.Competition.Alpha, other.Competition.Beta, other.Competition.OtherSpecies = 12, 2, 0.7, 1.3
		w := start(t, own, engine.Hardware{})
		if err := w.Recrowd(t.Context(), other.Competition); err != nil {
			t.Fatal(err)
		}
		same := func(a, b Plant) bool { return a.Crowding == b.Crowding && a.Light == b.Light }
		if !slices.EqualFunc(must(w.Plants.Rows()), must(start(t, other, engine.Hardware{}).Plants.Rows()), same) {
			t.Errorf("with torus %v, the two differ in crowding or light", torus)
		}
	}
}

func TestSeedsLandAsSeedsWithinSays(t *testing.T) {
	for _, farthest := range []float32{0, 15} {
		c := Default()
		c.World, c.Species = World{Width: 2000, Height: 2000, Torus: true}, c.Species[:1]
		c.Light.Ground = GroundPoints
		tree := &c.Species[0].Traits
		tree.Fecundity, tree.FecundityDBH, tree.Dispersal, tree.MaxDispersal = 10_000, 30, 10, farthest
		w := planted(t, c, Stem{X: 1000, Y: 1000, DBH: 30})
		seeds := must(w.Seeds.Rows())
		for _, distance := range []float64{3, 10, 30} {
			within := 0.
			for _, seed := range seeds {
				if x, y := w.World.XY(seed.Pos); math.Hypot(x-1000, y-1000) < distance {
					within += 1 / float64(len(seeds))
				}
			}
			if want := tree.SeedsWithin(distance); math.Abs(within-want) > 0.02 {
				t.Errorf("with a limit of %v m, %.3f of the seeds are within %v m, want %.3f", farthest, within, distance, want)
			}
		}
	}
}

func TestAnyAgeingKillsAsManyByTheLifespan(t *testing.T) {
	for _, shape := range []float32{0, 2, 7} {
		tree, c, alive := Traits{Lifespan: 200, Ageing: shape, LightResponse: 1}, Default().Competition, 1.
		for age := range int32(200) {
			alive *= float64(tree.Survival(Plant{Age: age + 1}, &c))
			if want := math.Exp(-4 * math.Pow(float64(age+1)/200, float64(max(shape, 2)))); !near(alive, want, 0.002) {
				t.Fatalf("with a shape of %v, %v are alive at %d years, want %v", shape, alive, age+1, want)
			}
		}
	}
}

func TestSCBIStartsLikeItsPlotAndLasts(t *testing.T) {
	c := SCBI()
	c.Plants /= 8
	w := start(t, c, engine.Hardware{})
	for _, year := range []int{0, 20} {
		if all, _ := runTo(t, w, year).Census(); all.BasalAreaPerHectare < 28 || all.BasalAreaPerHectare > 45 {
			t.Errorf("it has %.1f m²/ha in year %d", all.BasalAreaPerHectare, year)
		}
	}
}
