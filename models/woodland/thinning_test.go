package woodland

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/weald-sim/weald/models"
)

// hectare is a torus of 100 m, whose size no other setting changes.
func hectare(plants int, seed uint64) Config {
	c := sized(plants)
	c.World.Width, c.World.Height, c.Seed = 100, 100, seed
	return c
}

// cohort is the history of an even-aged hectare, with an entry for each census.
type cohort struct {
	logDensity, logMeanMass, biomass []float64
	// poles is the first census with a mean diameter of 10 cm, and peak is that with the most biomass.
	poles, peak int
	// regularity is that of the poles.
	regularity float64
}

// followCohort grows two seedlings a square metre of one tree that bears no seed, until its biomass has clearly fallen.
// Without stress, trees still compete, but die only of age and so at random.
func followCohort(t *testing.T, tree Species, seed uint64, stress bool) (history cohort) {
	const yearsApart = 2
	if tree.Fecundity = 0; !stress {
		tree.StressMortality = 0
	}
	c := hectare(20_000, seed)
	c.Start, c.Species = BareGround, []Species{tree}
	w, scene := start(t, c, onCPU), models.Scene{}
	for census := 0; history.poles == 0 || history.biomass[census-1] > 0.9*history.biomass[history.peak]; census++ {
		if err := runTo(t, w, census*yearsApart).Sketch(&scene); err != nil || len(scene.Plants) == 0 {
			t.Fatalf("%s, seed %d: the stand ended in year %d: %v", tree.Name, seed, w.World.Steps(), err)
		}
		var mass, stems float64
		for _, p := range scene.Plants {
			mass, stems = mass+float64(p.Mass), stems+float64(p.Stem)
		}
		n := float64(len(scene.Plants))
		history.logDensity, history.logMeanMass = append(history.logDensity, math.Log(n)), append(history.logMeanMass, math.Log(mass/n))
		if history.biomass = append(history.biomass, mass); floats.MaxIdx(history.biomass) == census {
			history.peak = census
		}
		if history.poles == 0 && stems/n >= 0.1 {
			history.poles, history.regularity = census, regularity(scene.Plants)
		}
	}
	return history
}

func (c cohort) slope(first, last int) float64 {
	_, slope := stat.LinearRegression(c.logDensity[first:last+1], c.logMeanMass[first:last+1], nil, false)
	return slope
}

// regularity is Clark and Evans's index on a hectare's torus: 1 for random positions, and 2.15 for hexagons.
func regularity(plants []models.Plant) float64 {
	gap := func(a, b float32) float32 { return min(max(a-b, b-a), 100-max(a-b, b-a)) }
	sum, n := 0., float64(len(plants))
	for i, p := range plants {
		nearest := float32(math.MaxFloat32)
		for j, q := range plants {
			if dx, dy := gap(p.X, q.X), gap(p.Y, q.Y); i != j {
				nearest = min(nearest, dx*dx+dy*dy)
			}
		}
		sum += math.Sqrt(float64(nearest))
	}
	return sum / n / (0.5 * math.Sqrt(10_000/n))
}

// The path is a curve, so its slope belongs to a stage: here from poles to the peak of
// biomass, after which old age opens the stand. Saplings follow a steeper path, which is logged too.
func TestADenseStandThinsItselfAndGrowsRegular(t *testing.T) {
	const seeds = 3
	var controls []float64
	for seed := range uint64(seeds) {
		controls = append(controls, followCohort(t, trees()[0], seed, false).regularity)
	}
	t.Logf("without death from stress: regularity %.2f", controls)
	for _, tree := range trees() {
		var slopes, early, regular []float64
		for seed := range uint64(seeds) {
			c := followCohort(t, tree, seed, true)
			slopes, early, regular = append(slopes, c.slope(c.poles, c.peak)), append(early, c.slope(c.poles/2, c.poles)), append(regular, c.regularity)
		}
		t.Logf("%s: slopes %.2f (as saplings %.2f), regularity %.2f", tree.Name, slopes, early, regular)
		if slope := stat.Mean(slopes, nil); math.Abs(slope+1.5) > 0.3 {
			t.Errorf("%s: the slope is %.2f, want -1.5 ± 0.3", tree.Name, slope)
		}
		// Among 1,400 random stems, the index has a standard error of 0.014.
		if floats.Min(regular) < floats.Max(controls)+0.07 {
			t.Errorf("%s: the survivors are hardly more regular than in the control", tree.Name)
		}
	}
}

func TestNumericalSettingsDoNotChangeTheEcology(t *testing.T) {
	t.Parallel()
	const seeds, years = 3, 60
	totals := func(change func(*Light)) map[string][]float64 {
		byName := map[string][]float64{}
		for seed := range uint64(seeds) {
			c := sized(10_000)
			c.Seed = seed
			change(&c.Light)
			for _, m := range runTo(t, start(t, c, onCPU), years).Summary() {
				byName[m.Heading()] = append(byName[m.Heading()], m.Value)
			}
		}
		return byName
	}
	usual := totals(func(*Light) {})
	for setting, change := range map[string]func(*Light){
		"four times the photons": func(l *Light) { l.PhotonSpacing /= 2 },
		"cells of a metre":       func(l *Light) { l.GroundCell = 1 },
		"light at points":        func(l *Light) { l.Ground = GroundPoints },
	} {
		other := totals(change)
		// One herb's numbers vary by chance much more than the totals do.
		for name, within := range map[string]float64{"plants": 0.05, "stems_ha": 0.05, "basal_area_m2_ha": 0.02, "plants_bilberry": 0.12, "plants_sorrel": 0.12} {
			mean, spread := stat.MeanStdDev(usual[name], nil)
			shift := stat.Mean(other[name], nil) - mean
			t.Logf("%s shift %s by %+.1f%%, and its standard deviation over seeds is %.1f%%", setting, name, 100*shift/mean, 100*spread/mean)
			if math.Abs(shift) > within*mean {
				t.Errorf("%s depends on %s", name, setting)
			}
		}
	}
}
