package stand

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/engine/enginetest"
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
	enginetest.OnEachDevice(t, func(t *testing.T, hardware engine.Hardware) {
		for _, c := range []struct {
			sun                               Sun
			base, half, transparency, spacing float64
		}{
			{Sun{90, 0}, math.NaN(), 3, 0, 0},
			{Sun{30, 180}, math.NaN(), 3, 0, 1. / 32},
			{Sun{10, 65}, 6, 7, 0, 1. / 16},
			{Sun{55, 290}, 18, 1, 0.4, 0},
		} {
			stems := loneTree(c.base)
			lit := mustLight(t, stems, Lighting{Plot: Plot{Hardware: hardware}, Sky: Sky{Sun: &c.sun}, Transparency: c.transparency, Ground: true, Spacing: c.spacing})
			slant, tolerance := 1/math.Tan(c.sun.Elevation*degree), 0.001+c.transparency/50
			want := (1 - c.transparency) * math.Pi * 3 * math.Hypot(3, c.half*slant)
			share, got := float64(lit.Results[0].Values[0]), float64(lit.Results[1].Values[0])
			if !agrees(got, want, tolerance) || !agrees(share, 1, tolerance) {
				t.Errorf("%+v: got %v m² and a share of %v, want %v and 1", c, got, share, want)
			}
			area, x, y := shadowOf(lit)
			east, north := math.Sincos(c.sun.Azimuth * degree)
			if away := (20 - c.half) * slant; !agrees(area, got, 1e-5) || math.Hypot(x-stems.X[0]+away*east, y-stems.Y[0]+away*north) > 0.05 {
				t.Errorf("%+v: the shadow is %v m² at (%f, %f)", c, area, x, y)
			}
		}
	})
}

func TestASphereUnderWholeSkies(t *testing.T) {
	// Light from an elevation e gives a sphere 1/sin e times its cross-section, and
	// the standard overcast sky averages that to 12/7. At the pole, the sun circles at its declination.
	for sky, factor := range map[*Sky]float64{
		{Diffuse: 1}: 12. / 7,
		{Season: &Season{Latitude: 90, FirstDay: 172, LastDay: 172}}: 1 / math.Sin(23.45*degree),
		{Sun: &Sun{Elevation: 30}, Diffuse: 0.25}:                    0.75*2 + 0.25*12/7,
	} {
		lit := mustLight(t, loneTree(math.NaN()), Lighting{Sky: *sky})
		if got, want := float64(lit.Results[1].Values[0]), factor*math.Pi*9; !agrees(got, want, 0.002) {
			t.Errorf("%+v: got %v m², want %v", sky, got, want)
		}
	}
}

func TestShadeFallsAwayFromTheEquator(t *testing.T) {
	for _, season := range []Season{{50, 121, 273}, {-50, 305, 90}} {
		stems := loneTree(math.NaN())
		extent := engine.Extent{Left: stems.X[0] - 100, Bottom: stems.Y[0] - 100, Width: 200, Height: 200}
		_, x, y := shadowOf(mustLight(t, stems, Lighting{Plot: Plot{Extent: extent}, Sky: Sky{Season: &season}, Ground: true, Spacing: 0.25}))
		if east, north := x-stems.X[0], y-stems.Y[0]; math.Abs(east) > 0.2 || north*season.Latitude < 5*50 {
			t.Errorf("%+v: the shade lies %.2f m east and %.2f m north", season, east, north)
		}
	}
}

// firstHit traces one ray through every sphere, and returns the one that it meets first, or -1.
func firstHit(s *Stems, x, y float64, toSun [3]float64) int {
	first, furthest := -1, math.Inf(-1)
	for i, radius := range s.CrownRadius {
		to := [3]float64{s.X[i] - x, s.Y[i] - y, s.Height[i] - radius}
		along := to[0]*toSun[0] + to[1]*toSun[1] + to[2]*toSun[2]
		if entry := along + math.Sqrt(radius*radius-(to[0]*to[0]+to[1]*to[1]+to[2]*to[2]-along*along)); entry > furthest {
			first, furthest = i, entry
		}
	}
	return first
}

func denseStand() *Stems {
	s, rng := &Stems{}, rand.New(rand.NewPCG(4, 4))
	for range 60 {
		s.X, s.Y = append(s.X, 30*rng.Float64()), append(s.Y, 30*rng.Float64())
		s.Height, s.CrownRadius = append(s.Height, 10+10*rng.Float64()), append(s.CrownRadius, 1+4*rng.Float64())
	}
	return s
}

func TestCrownsShadeEachOtherAsRayTracingSays(t *testing.T) {
	const spacing = 0.25
	stems, sun := denseStand(), Sun{Elevation: 35, Azimuth: 120}
	up, out := math.Sincos(sun.Elevation * degree)
	east, north := math.Sincos(sun.Azimuth * degree)
	want := make([]float64, stems.Len())
	for x := -60 + spacing/2; x < 50; x += spacing {
		for y := -20 + spacing/2; y < 70; y += spacing {
			if hit := firstHit(stems, x, y, [3]float64{east * out, north * out, up}); hit >= 0 {
				want[hit] += spacing * spacing
			}
		}
	}
	enginetest.OnEachDevice(t, func(t *testing.T, hardware engine.Hardware) {
		lit := mustLight(t, stems, Lighting{Plot: Plot{Hardware: hardware}, Sky: Sky{Sun: &sun}, Spacing: spacing})
		for i, got := range lit.Results[1].Values {
			if math.Abs(float64(got)-want[i]) > 1.5*spacing*spacing {
				t.Errorf("crown %d gets %v m², want %v to within a photon", i, got, want[i])
			}
		}
	})
}

func TestATorusLosesNoLight(t *testing.T) {
	var first []float32
	enginetest.OnEachDevice(t, func(t *testing.T, hardware engine.Hardware) {
		lit := mustLight(t, denseStand(), Lighting{
			Plot: Plot{Extent: engine.Extent{Width: 30, Height: 30.4}, Torus: true, Hardware: hardware},
			Sky:  Sky{Season: &Season{50, 172, 172}}, Transparency: 0.5, Ground: true, Spacing: 1,
		})
		var caught float64
		for _, area := range lit.Results[1].Values {
			caught += float64(area)
		}
		if shade, _, _ := shadowOf(lit); !agrees(caught, shade, 1e-5) {
			t.Errorf("the crowns caught %v m², but the ground lost %v", caught, shade)
		}
		if all := slices.Concat(lit.Results[1].Values, lit.Ground); first == nil {
			first = all
		} else if !slices.Equal(all, first) {
			t.Error("the bits differ from the first device's")
		}
	})
}

func TestTheAllometryFillsInMissingSizes(t *testing.T) {
	none := math.NaN()
	stems := &Stems{
		X: []float64{0, 50, 100, 150, 200}, Y: make([]float64, 5),
		DBH: []float64{30, none, 30, 0, none}, Height: []float64{none, 2.5 * math.Pow(30, 0.6), none, none, none}, CrownRadius: []float64{none, none, 2, none, none},
	}
	lit := mustLight(t, stems, Lighting{Sky: Sky{Sun: &Sun{Elevation: 90}}})
	for i, radius := range []float64{0.3 * math.Pow(30, 0.7), 0.3 * math.Pow(30, 0.7), 2, none, none} {
		if got := float64(lit.Results[1].Values[i]); !agrees(got, math.Pi*radius*radius, 0.001) {
			t.Errorf("crown %d covers %v m², want a radius of %v", i, got, radius)
		}
	}
}
