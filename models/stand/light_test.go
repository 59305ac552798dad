package stand

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/engine/enginetest"
	"github.com/weald-sim/weald/kernels/sunlight"
)

const degree = math.Pi / 180

func mustLight(t *testing.T, stems *Stems, options Lighting) Illumination {
	t.Helper()
	lit, err := Light(t.Context(), stems, options)
	if err != nil {
		t.Fatal(err)
	}
	return lit
}

// shadowOf returns the area and the centre of the shade on the ground.
func shadowOf(lit Illumination) (area, x, y float64) {
	r := lit.Raster
	width, height := r.Width/float64(r.Columns), r.Height/float64(r.Rows)
	for i, light := range lit.Ground {
		shade := (1 - float64(light)) * width * height
		area, x, y = area+shade, x+shade*(float64(i%r.Columns)+0.5)*width, y+shade*(float64(i/r.Columns)+0.5)*height
	}
	return area, r.Left + x/area, r.Bottom + y/area
}

func loneTree(base float64) *Stems {
	return &Stems{X: []float64{500763.03}, Y: []float64{5544931.96}, Height: []float64{20}, CrownRadius: []float64{3}, CrownBase: []float64{base}}
}

func TestAnIsolatedCrownGetsItsAnalyticLight(t *testing.T) {
	for _, c := range []struct {
		sun                      Sun
		base, half, transparency float64
	}{
		{Sun{90, 0}, math.NaN(), 3, 0},
		{Sun{30, 180}, math.NaN(), 3, 0},
		{Sun{2, 5}, 6, 7, 0},
		{Sun{55, 290}, 18, 1, 0.4},
	} {
		stems := loneTree(c.base)
		lit := mustLight(t, stems, Lighting{Sky: Sky{Sun: &c.sun}, Transparency: c.transparency, Opaque: c.transparency == 0, Ground: true, Cell: 0.5 + 10/c.sun.Elevation})
		slant := 1 / math.Tan(c.sun.Elevation*degree)
		want := (1 - c.transparency) * math.Pi * 3 * math.Hypot(3, c.half*slant)
		share, got := lit.Results[0].Values[0], float64(lit.Results[1].Values[0])
		if !agrees(got, want, 0.001) || share != 1 {
			t.Errorf("%+v: got %v m² and a share of %v, want %v and 1", c, got, share, want)
		}
		area, x, y := shadowOf(lit)
		east, north := math.Sincos(c.sun.Azimuth * degree)
		if away := (20 - c.half) * slant; !agrees(area, want, 0.005) || math.Hypot(x-stems.X[0]+away*east, y-stems.Y[0]+away*north) > 0.1+away/1000 {
			t.Errorf("%+v: the shadow is %v m² at (%f, %f)", c, area, x, y)
		}
	}
}

func TestASphereUnderWholeSkies(t *testing.T) {
	// A sphere of leaves stops this much across a beam, if its diameter has an optical depth of 1.5.
	across := math.Pi * 9 * (1 - 2*(1-2.5*math.Exp(-1.5))/(1.5*1.5))
	// Light from an elevation e gives a sphere 1/sin e times that, and the standard
	// overcast sky averages it to 12/7. At the pole, the sun circles at its declination.
	for sky, factor := range map[*Sky]float64{
		{Diffuse: 1}: 12. / 7,
		{Season: &Season{Latitude: 90, FirstDay: 172, LastDay: 172}}: 1 / math.Sin(23.45*degree),
		{Sun: &Sun{Elevation: 30}, Diffuse: 0.25}:                    0.75*2 + 0.25*12/7,
	} {
		lit := mustLight(t, loneTree(math.NaN()), Lighting{Sky: *sky})
		if got, want := float64(lit.Results[1].Values[0]), factor*across; !agrees(got, want, 0.004) {
			t.Errorf("%+v: got %v m², want %v", sky, got, want)
		}
	}
}

func TestShadeFallsAwayFromTheEquator(t *testing.T) {
	for _, season := range []Season{{50, 121, 273}, {-50, 305, 90}} {
		stems := loneTree(math.NaN())
		extent := engine.Extent{Left: stems.X[0] - 100, Bottom: stems.Y[0] - 100, Width: 200, Height: 200}
		_, x, y := shadowOf(mustLight(t, stems, Lighting{Plot: Plot{Extent: extent}, Sky: Sky{Season: &season}, Ground: true, Cell: 5}))
		if east, north := x-stems.X[0], y-stems.Y[0]; math.Abs(east) > 1 || north*season.Latitude < 5*50 {
			t.Errorf("%+v: the shade lies %.2f m east and %.2f m north", season, east, north)
		}
	}
}

// mixedStand has crowns of every shape and density on a square, from seedlings to large trees.
func mixedStand(count int, side float64) *Stems {
	s, rng := &Stems{}, rand.New(rand.NewPCG(4, 4))
	for i := range count {
		height := 0.5 * math.Pow(60, rng.Float64())
		s.X, s.Y, s.Height = append(s.X, side*rng.Float64()), append(s.Y, side*rng.Float64()), append(s.Height, height)
		s.CrownRadius, s.CrownBase = append(s.CrownRadius, height*(0.1+0.15*rng.Float64())), append(s.CrownBase, height*0.7*rng.Float64())
		s.CrownLAD, s.CrownShape = append(s.CrownLAD, 0.2+rng.Float64()), append(s.CrownShape, sunlight.Shape(i%3))
	}
	return s
}

func TestLightIsWhatMarchingThroughTheLeavesGives(t *testing.T) {
	stems, sensors := mixedStand(30, 20), []Sensor{{10, 10, 0}, {3, 15, 2}, {12, 4, 9}, {25, 10, 1}}
	for _, sky := range []Sky{{Diffuse: 1}, {Sun: &Sun{35, 120}}, {Sun: &Sun{1.5, 300}}} {
		options, oracle := Lighting{Sky: sky, OpenEdges: true}, marcher{stems, sky.Sun, rand.New(rand.NewPCG(1, 1))}
		lit := mustLight(t, stems, options)
		for i := range stems.Len() {
			caught, alone := oracle.crown(i)
			share, area := float64(lit.Results[0].Values[i]), float64(lit.Results[1].Values[i])
			if math.Abs(share-caught/alone) > 0.03 || math.Abs(area-caught) > 0.04*alone {
				t.Errorf("%v: crown %d has %.3f and %.4g m², want %.3f and %.4g", sky.Sun, i, share, area, caught/alone, caught)
			}
		}
		for i, got := range must(LightAt(t.Context(), stems, sensors, options)).Results[0].Values {
			if want := oracle.sensor(sensors[i]); math.Abs(float64(got)-want) > 0.02 {
				t.Errorf("%v: sensor %d has %.3f, want %.3f", sky.Sun, i, got, want)
			}
		}
	}
}

// The woodland lights its plants by the photons of package sunlight.
func TestRaysAgreeWithPhotons(t *testing.T) {
	const side = 30
	stems, sun := mixedStand(60, side), sunlight.Sun(35, 120)
	for _, options := range []Lighting{{}, {Opaque: true}, {Transparency: 0.3}} {
		options.Plot, options.Sky = Plot{Extent: engine.Extent{Width: side, Height: side}, Torus: true}, Sky{Sun: &Sun{35, 120}}
		options.Ground, options.Cell = true, 3
		if options.Transparency > 0 {
			stems.CrownShape = nil
		}
		world := enginetest.NewWorld(t, engine.Config{Width: side, Height: side, Torus: true})
		crowns, photons := engine.NewTable[sunlight.Crown](world), must(world.NewLattice(engine.LatticeConfig{Spacing: 3. / 64, Pool: 64}))
		for _, b := range must(newCanopy(stems, options)).crowns {
			crown := sunlight.Crown{Row: world.At(b.x, b.y), Radius: b.Radius, HalfLength: b.HalfLength, Centre: b.Centre, Shape: b.Shape, Leaves: b.Leaves}
			must(0, crowns.Add(crown))
		}
		catch, ground := sunlight.CatchPass(crowns, sun, photons), must(world.NewField(engine.Raster{Columns: 10, Rows: 10}))
		if options.Transparency > 0 {
			catch = sunlight.FilterPass(crowns, sun, 0.7, photons)
		}
		must(0, world.Step(t.Context(), catch, sunlight.CollectPass(crowns, sun, float32(photons.PointArea())), sunlight.LightGroundPass(ground, photons.Left(), sun)))
		lit := mustLight(t, stems, options)
		for i, crown := range must(crowns.Rows()) {
			if got := lit.Results[1].Values[i]; math.Abs(float64(got-crown.Light)) > 0.02*float64(crown.Unshaded)+0.03 {
				t.Errorf("%+v: crown %d has %v m² by rays and %v by photons", options, i, got, crown.Light)
			}
		}
		for i, want := range must(ground.Cells()) {
			if math.Abs(float64(lit.Ground[i]-want)) > 0.03 {
				t.Errorf("%+v: cell %d has %v by rays and %v by photons", options, i, lit.Ground[i], want)
			}
		}
	}
}

func TestNearlyAllStemsAreWithinTheTolerance(t *testing.T) {
	stems := mixedStand(400, 80)
	for _, sky := range []Sky{{Season: &Season{50, 1, 365}, Diffuse: 0.5}, {Sun: &Sun{20, 200}}} {
		usual := mustLight(t, stems, Lighting{Sky: sky, OpenEdges: true}).Results[0].Values
		missed := 0
		for i, converged := range mustLight(t, stems, Lighting{Sky: sky, OpenEdges: true, Tolerance: 0.005}).Results[0].Values {
			if math.Abs(float64(usual[i]-converged)) > DefaultTolerance {
				missed++
			}
		}
		if 100*missed > stems.Len() {
			t.Errorf("%v: %d stems are beyond it", sky.Sun, missed)
		}
	}
}

func TestTheForestGoesOnBeyondTheEdge(t *testing.T) {
	// In one stand, chance alone moves the ratio by 0.05.
	const stands, each = 8, 500
	plot := must(Circle(0, 0, 40))
	all := scatter(plot, stands*each)
	edgeOverMiddle := func(options Lighting) float64 {
		var sums, counts [2]float64
		for first := 0; first < all.Len(); first += each {
			stems := &Stems{X: all.X[first:][:each], Y: all.Y[first:][:each], CrownRadius: slices.Repeat([]float64{2.5}, each)}
			for i, light := range mustLight(t, stems, options).Results[0].Values {
				zone := map[bool]int{true: 1}[plot.Holds(stems.X[i], stems.Y[i], 5)]
				sums[zone], counts[zone] = sums[zone]+float64(light), counts[zone]+1
			}
		}
		return sums[0] / counts[0] / (sums[1] / counts[1])
	}
	for _, edges := range []Outline{plot, nil} {
		if ratio := edgeOverMiddle(Lighting{Plot: Plot{Outline: edges}, Sky: Sky{Diffuse: 1}, Tolerance: 0.05}); math.Abs(ratio-1) > 0.05 {
			t.Errorf("within %v, crowns at the edge have %.2f times the light of the others", edges, ratio)
		}
	}
	if ratio := edgeOverMiddle(Lighting{OpenEdges: true, Sky: Sky{Diffuse: 1}, Tolerance: 0.05}); ratio < 1.1 {
		t.Errorf("beside open ground they have %.2f times", ratio)
	}
}

func TestATorusLosesNoLight(t *testing.T) {
	lit := mustLight(t, mixedStand(60, 30), Lighting{
		Plot: Plot{Extent: engine.Extent{Width: 30, Height: 30.4}, Torus: true}, Sky: Sky{Season: &Season{50, 172, 172}, Diffuse: 0.5}, Ground: true, Cell: 2,
	})
	var caught float64
	for _, area := range lit.Results[1].Values {
		caught += float64(area)
	}
	if shade, _, _ := shadowOf(lit); !agrees(caught, shade, 0.01) {
		t.Errorf("the crowns caught %v m², but the ground lost %v", caught, shade)
	}
}

func TestLightHasTheSameBitsOnEveryDevice(t *testing.T) {
	var first []float32
	enginetest.OnEachDevice(t, func(t *testing.T, hardware engine.Hardware) {
		lit := mustLight(t, mixedStand(100, 40), Lighting{Plot: Plot{Hardware: hardware}, Sky: Sky{Sun: &Sun{30, 100}}, Ground: true, Cell: 4, Tolerance: 0.05})
		if all := slices.Concat(lit.Results[0].Values, lit.Results[1].Values, lit.Ground); first == nil {
			first = all
		} else if !slices.Equal(all, first) {
			t.Error("the bits differ from the first device's")
		}
	})
}

func TestStandsFarApartAreLitAsIfAlone(t *testing.T) {
	options, one := Lighting{Sky: Sky{Sun: &Sun{30, 100}}, OpenEdges: true}, mixedStand(40, 20)
	both := mixedStand(80, 20)
	for i := 40; i < 80; i++ {
		both.X[i] += 900_000
	}
	got := mustLight(t, both, options).Results[0].Values
	for i, want := range mustLight(t, one, options).Results[0].Values {
		if math.Abs(float64(got[i]-want)) > 0.001 {
			t.Errorf("crown %d has %v, and alone %v", i, got[i], want)
		}
	}
}

func TestALeaflessCrownCastsNoShade(t *testing.T) {
	stems := &Stems{X: []float64{0, 0, 0}, Y: []float64{0, 0, 0}, Height: []float64{30, 20, 10}, CrownRadius: []float64{4, 2, 1}, CrownLAD: []float64{0, math.NaN(), 0}}
	lit := mustLight(t, stems, Lighting{Sky: Sky{Sun: &Sun{Elevation: 90}}})
	if share, area := lit.Results[0].Values, lit.Results[1].Values; share[0] != 1 || share[1] != 1 || !(share[2] < 0.5) || area[0] != 0 || area[2] != 0 {
		t.Errorf("the shares are %v, of %v m²", share, area)
	}
}

func TestSensorsThatCannotBeAreRefused(t *testing.T) {
	for cause, sensor := range map[string]Sensor{"m high": {5, 5, 340}, "no sensor is near": {500, 500, 1}, "km from": {5e5, 5e6, 1}} {
		if _, err := LightAt(t.Context(), mixedStand(30, 20), []Sensor{sensor}, Lighting{Sky: Sky{Diffuse: 1}}); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%v: got %v", sensor, err)
		}
	}
}

func TestTheAllometryFillsInMissingSizes(t *testing.T) {
	none := math.NaN()
	stems := &Stems{
		X: []float64{0, 50, 100, 150, 200}, Y: make([]float64, 5),
		DBH: []float64{30, none, 30, 0, none}, Height: []float64{none, 2.5 * math.Pow(30, 0.6), none, none, none}, CrownRadius: []float64{none, none, 2, none, none},
	}
	lit := mustLight(t, stems, Lighting{Sky: Sky{Sun: &Sun{Elevation: 90}}, Opaque: true})
	for i, radius := range []float64{0.3 * math.Pow(30, 0.7), 0.3 * math.Pow(30, 0.7), 2, none, none} {
		if got := float64(lit.Results[1].Values[i]); !agrees(got, math.Pi*radius*radius, 0.001) {
			t.Errorf("crown %d covers %v m², want a radius of %v", i, got, radius)
		}
	}
}
