package woodland

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/engine/enginetest"
	"github.com/weald-sim/weald/kernels"
	"github.com/weald-sim/weald/kernels/prelude"
	"github.com/weald-sim/weald/kernels/sunlight"
)

func runPass(t *testing.T, w *Woodland, passes ...engine.Pass) {
	t.Helper()
	if err := w.World.Run(t.Context(), passes...); err != nil {
		t.Fatal(err)
	}
}

func meanOf(field *engine.Field) (mean float64) {
	cells := must(field.Cells())
	for _, cell := range cells {
		mean += float64(cell) / float64(len(cells))
	}
	return mean
}

func meanGroundLight(w *Woodland) float64 { return meanOf(w.GroundLight) }

func TestPhotonsBalance(t *testing.T) {
	enginetest.OnEachDevice(t, func(t *testing.T, hardware engine.Hardware) {
		for _, torus := range []bool{true, false} {
			c := sized(2000)
			c.World.Torus = torus
			w := start(t, c, hardware)
			for i, photons := range w.photons {
				runPass(t, w, catchPhotonsPass(w.crowns, &w.beams[i], photons))
				caught, grounded := 0, int(math.Round(meanOf(photons.Left())*float64(photons.Points())))
				for _, crown := range must(w.crowns.Rows()) {
					caught += int(crown.Photons)
				}
				if caught == 0 || caught+grounded != photons.Points() {
					t.Errorf("torus %v: %d caught and %d on the ground, of %d", torus, caught, grounded, photons.Points())
				}
			}
		}
	})
}

func TestALoneTreeHasFullLightEvenInACorner(t *testing.T) {
	c := Default()
	c.World = World{Width: 41, Height: 57, Left: 500_000, Bottom: -20, OpenEdges: true}
	for _, corner := range [][2]float64{{500_000, -20}, {500_041, 37}} {
		for shape := range sunlight.Shape(len(sunlight.ShapeNames)) {
			w := planted(t, c, Stem{X: corner[0], Y: corner[1], DBH: 100, Species: c.SpeciesIndex("beech"), Shape: &shape})
			if light := must(w.Plants.Rows())[0].Light; !near(float64(light), 1, 0.05) {
				t.Errorf("at %v, a %s has %g of full light", corner, sunlight.ShapeNames[shape], light)
			}
		}
	}
}

// Crowns placed at random let exp(-what they would stop alone) of each beam through.
func TestGroundLightFollowsBeerAndLambert(t *testing.T) {
	c := sized(100_000)
	c.Density = 0.25
	w := start(t, c, onCPU)
	for i, beam := range w.beams {
		var depth float64
		for _, crown := range must(w.crowns.Rows()) {
			depth += float64(crown.solid().Alone(beam.Beam)) / (w.Hectares() * 1e4)
		}
		if got := -math.Log(meanOf(w.photons[i].Left())); !near(got, depth, 0.04) {
			t.Errorf("beam %d meets an optical depth of %g, want %g", i, got, depth)
		}
	}
}

func TestShadeFallsAwayFromTheEquator(t *testing.T) {
	for _, latitude := range []float32{50, -50} {
		c, oak := openPlot()
		c.World.OpenEdges, c.Light.Latitude = true, latitude
		w := planted(t, c, Stem{X: 50, Y: 50, DBH: 100, Species: oak})
		cells, columns := must(w.GroundLight.Cells()), w.GroundLight.Raster().Columns
		polar, sunny := cells[(12+4)*columns+12], cells[(12-4)*columns+12]
		if latitude < 0 {
			polar, sunny = sunny, polar
		}
		if polar > sunny-0.08 {
			t.Errorf("at %g degrees, the side towards the pole has %g and the other %g", latitude, polar, sunny)
		}
	}
}

// evenStand has like trees at random places, where keep allows.
func evenStand(c Config, keep func(x, y float64) bool) (stems []Stem) {
	random := rand.New(rand.NewPCG(1, 2))
	for range int(0.04 * c.World.Width * c.World.Height) {
		if x, y := c.World.Width*random.Float64(), c.World.Height*random.Float64(); keep(x, y) {
			stems = append(stems, Stem{X: x, Y: y, DBH: 25, Species: c.SpeciesIndex("maple")})
		}
	}
	return stems
}

func TestTheForestGoesOnBeyondAnEdgeOrOutline(t *testing.T) {
	for name, plot := range map[string]struct {
		outline [][][2]float64
		inward  func(x, y float64) float64
	}{
		"square":   {nil, func(x, y float64) float64 { return min(x, y, 200-x, 200-y) }},
		"triangle": {[][][2]float64{{{0, 0}, {200, 0}, {0, 200}}}, func(x, y float64) float64 { return min(x, y, (200-x-y)/math.Sqrt2) }},
	} {
		edgeOverMiddle := func(open bool) (light, crowding float64) {
			c := Default()
			c.World = World{Width: 200, Height: 200, Outline: plot.outline, OpenEdges: open}
			w := planted(t, c, evenStand(c, func(x, y float64) bool { return plot.inward(x, y) > 0 })...)
			lights, crowdings := map[bool][]float64{}, map[bool][]float64{}
			for _, p := range must(w.Plants.Rows()) {
				atEdge := plot.inward(w.World.XY(p.Pos)) < 5
				lights[atEdge], crowdings[atEdge] = append(lights[atEdge], float64(p.Light)), append(crowdings[atEdge], float64(p.Crowding))
			}
			return stat.Mean(lights[true], nil) / stat.Mean(lights[false], nil), stat.Mean(crowdings[true], nil) / stat.Mean(crowdings[false], nil)
		}
		light, crowding := edgeOverMiddle(false)
		openLight, openCrowding := edgeOverMiddle(true)
		if !near(light, 1, 0.07) || !near(crowding, 1, 0.15) || openLight < 1.15 || openCrowding > 0.85 {
			t.Errorf("%s: the edge has %.2f of the middle's light and %.2f of its crowding, and beside open ground %.2f and %.2f", name, light, crowding, openLight, openCrowding)
		}
	}
}

func TestNothingGrowsOutsideAnOutline(t *testing.T) {
	c := sized(5000)
	c.World = World{Width: 100, Height: 100, Outline: [][][2]float64{{{0, 0}, {100, 0}, {0, 100}}}}
	w := runTo(t, start(t, c, onCPU), 30)
	for _, p := range must(w.Plants.Rows()) {
		if x, y := w.World.XY(p.Pos); x+y > 101.5 {
			t.Fatalf("a plant stands at (%g, %g)", x, y)
		}
	}
	if w.Hectares() != 0.5 || w.Plants.Len() < 1000 {
		t.Errorf("%d plants stand on %g ha", w.Plants.Len(), w.Hectares())
	}
}

func TestAMappedTreeKeepsItsFormAndGrowsOn(t *testing.T) {
	c, oak := openPlot()
	c.World.OpenEdges, c.Species[oak].Fecundity = true, 0
	w := planted(t, c, Stem{X: 50, Y: 50, DBH: 30, Species: oak, Height: 12, CrownRadius: 6, CrownLength: 9, CrownLAD: 0.8, Shape: new(sunlight.Cone)})
	solid := func() sunlight.Crown { return must(w.Plants.Rows())[0].Solid(w.species[oak]) }
	first := solid()
	if !near(float64(first.Radius), 6, 1e-6) || !near(float64(first.HalfLength), 4.5, 1e-6) || !near(float64(first.Centre), 7.5, 1e-6) || first.Leaves != 0.8 || first.Shape != sunlight.Cone {
		t.Errorf("its crown is %+v", first)
	}
	runTo(t, w, 5)
	if later := solid(); later.Radius <= 6 || later.Radius > 6.5 || later.Centre <= 7.5 || later.Centre > 8.5 {
		t.Errorf("after five years its crown is %+v", later)
	}
}

func TestSettingsTooCoarseForTheEcologyAreRefused(t *testing.T) {
	photons, cells := Default(), Default()
	photons.Light.PhotonSpacing, cells.Light.GroundCell = 2, 16
	if photons.Check() == nil || cells.Check() == nil {
		t.Errorf("got %v and %v", photons.Check(), cells.Check())
	}
}

func TestACrownsSweptDiscHoldsAllOfItsShadow(t *testing.T) {
	rng, hits := rand.New(rand.NewPCG(1, 2)), 0
	for i := range 100_000 {
		b := beam{Beam: sunlight.Sun(min(10+90*rng.Float32(), 90), 360*rng.Float32()), LongestReach: math.MaxFloat32}
		c := sunlight.Crown{Radius: 0.5 + 5*rng.Float32(), HalfLength: 0.5 + 8*rng.Float32(), Centre: 20, Shape: sunlight.Shape(i % 3)}
		d := kernels.Offset{X: 2*rng.Float32() - 1, Y: 2*rng.Float32() - 1}.Times(c.ShadowReach(b.Beam))
		if bottom, top := c.Span(d, b.Beam); top > bottom {
			hits++
			if !prelude.WithinSweep(d, c.Radius, b.sweep(c)) {
				t.Fatalf("%+v shades %v under %+v", c, d, b)
			}
		}
	}
	if hits < 10_000 {
		t.Errorf("only %d photons met a crown", hits)
	}
}
