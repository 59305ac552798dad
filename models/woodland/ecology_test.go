package woodland

import (
	"math"
	"slices"
	"testing"
)

const seeds = 3

func measure(w *Woodland, heading string) float64 {
	for _, m := range w.Summary() {
		if m.Heading() == heading {
			return m.Value
		}
	}
	panic("no measure " + heading)
}

func TestWarmingMovesASpeciesUphill(t *testing.T) {
	t.Parallel()
	for seed := range uint64(seeds) {
		rise := func(trend float32) float64 {
			c := Warming()
			c.Seed, c.Plants, c.World.Height, c.Environment.Temperature.Trend = seed, 12_000, 20, trend
			return measure(runTo(t, start(t, c, onCPU), 200), "mean_elevation_m_beech")
		}
		// Four degrees move the climate by 615 m, which trees follow late.
		control, warmed := rise(0), rise(0.02)
		t.Logf("seed %d: %.0f m, and %.0f m when warmed", seed, control, warmed)
		if warmed-control < 150 || warmed-control > 615 {
			t.Errorf("seed %d: beech stands at %.0f m, and at %.0f m when warmed", seed, control, warmed)
		}
	}
}

// front returns how far east nineteen in twenty cherries stand, and the farthest one.
func front(w *Woodland) (most, farthest float64) {
	east := []float64{0}
	for _, p := range must(w.Plants.Rows()) {
		if x, _ := w.World.XY(p.Pos); int(p.Species) == w.config.SpeciesIndex("cherry") {
			east = append(east, x)
		}
	}
	slices.Sort(east)
	return east[len(east)*19/20], east[len(east)-1]
}

func TestAnInvaderSpreadsAsAFrontThatAWideBarrierHoldsBack(t *testing.T) {
	t.Parallel()
	for seed := range uint64(seeds) {
		strip := func(c Config) *Woodland {
			c.Seed, c.Plants, c.World.Width, c.World.Height, c.Events[0].Plants = seed, 10_000, 500, 40, 40
			return start(t, c, onCPU)
		}
		open, barred, narrow, absent := strip(Invasion()), strip(Barred()), Barred(), Invasion()
		narrow.Environment.Barrier.Places[0].Width, absent.Events[0].Year = 10, 1000

		var reached [4]float64
		for i := range reached {
			reached[i], _ = front(runTo(t, open, 50*(i+1)))
		}
		t.Logf("seed %d: the front is at %.0f m", seed, reached)
		// A front keeps its pace, where diffusion would slow down and a rain of seed arrive everywhere at once.
		early, late := reached[2]-reached[0], reached[3]-reached[1]
		if !slices.IsSorted(reached[:]) || reached[0] > 120 || reached[3] < 200 || late < early/1.6 || late > early*1.6 {
			t.Errorf("seed %d: every 50 years the front is at %.0f m", seed, reached)
		}
		if _, farthest := front(runTo(t, barred, 200)); farthest < 140 || farthest > 150 {
			t.Errorf("seed %d: with a barrier from 150 m, cherry reaches %.0f m", seed, farthest)
		}
		if most, _ := front(runTo(t, strip(narrow), 200)); most < 200 {
			t.Errorf("seed %d: a narrow barrier holds the front at %.0f m", seed, most)
		}
		if n := measure(runTo(t, strip(absent), 20), "plants_cherry"); n != 0 {
			t.Errorf("seed %d: %g cherries arrive by themselves", seed, n)
		}
	}
}

func TestAHeritableTraitShiftsUnderSelection(t *testing.T) {
	t.Parallel()
	for seed := range uint64(seeds) {
		shift := func(trait Evolving) float64 {
			c := sized(8000)
			c.Seed, c.Evolution = seed, []Evolving{trait}
			return measure(runTo(t, start(t, c, onCPU), 120), "gene_fecundity_sorrel")
		}
		inherited := Evolving{Name: "fecundity", Variation: 0.2, Mutation: 0.03, Heritability: 1}
		uninherited, costly := inherited, inherited
		uninherited.Heritability, costly.Cost, costly.PaidBy = 0, 3, "germination"
		free, control, dear := shift(inherited), shift(uninherited), shift(costly)
		if free < 0.2 || math.Abs(control) > 0.03 || dear > 0 {
			t.Errorf("seed %d: the gene goes to %.3f; without inheritance to %.3f, and at a high cost to %.3f", seed, free, control, dear)
		}
	}
}

func TestEvolutionRescuesASpeciesFromWarming(t *testing.T) {
	t.Parallel()
	for seed := range uint64(seeds) {
		survivors := func(heritability float32) float64 {
			c := sized(4000)
			c.Seed, c.Environment.Temperature = seed, Layer{FromOptimum: true, Trend: 0.05}
			c.Species = c.Species[c.SpeciesIndex("sorrel"):][:1]
			c.Evolution = []Evolving{{Name: "temperature", Variation: 1, Mutation: 0.5, Heritability: heritability}}
			return measure(runTo(t, start(t, c, onCPU), 220), "plants")
		}
		if evolving, control := survivors(1), survivors(0); evolving < 1000 || control > 0 {
			t.Errorf("seed %d: %g plants outlive 11 degrees, and %g without inheritance", seed, evolving, control)
		}
	}
}
