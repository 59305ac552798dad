package stand

import (
	"errors"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
)

func mustPolygon(t *testing.T, rings ...[]point) Outline {
	t.Helper()
	outline, err := Polygon(rings...)
	if err != nil {
		t.Fatal(err)
	}
	return outline
}

func squareRing(x, y, side float64) []point {
	return []point{{x, y}, {x + side, y}, {x + side, y + side}, {x, y + side}}
}

func TestPolygonAreas(t *testing.T) {
	for name, c := range map[string]struct {
		rings [][]point
		want  float64
	}{
		"clockwise and closed": {[][]point{{{0, 0}, {0, 3}, {4, 0}, {0, 0}}}, 6},
		"in UTM":               {[][]point{squareRing(500763.03, 5544931.96, 0.5)}, 0.25},
		"a hole":               {[][]point{squareRing(2, 2, 3), squareRing(0, 0, 10)}, 91},
		"an island in a hole":  {[][]point{squareRing(0, 0, 10), squareRing(2, 2, 5), squareRing(3, 3, 1)}, 76},
		"side by side":         {[][]point{squareRing(0, 0, 10), squareRing(10, 0, 10), squareRing(0, 10, 10)}, 300},
	} {
		if got := mustPolygon(t, c.rings...).Area(); !agrees(got, c.want, 1e-8) {
			t.Errorf("%s: the area is %v, want %v", name, got, c.want)
		}
	}
	for message, ring := range map[string][]point{"crosses itself": {{0, 0}, {9, 0}, {0, 5}, {8, 7}}, "no ground": {{0, 0}, {1, 1}, {2, 2}}} {
		if _, err := Polygon(ring); err == nil || !strings.Contains(err.Error(), message) {
			t.Errorf("%v: got %v, want %s", ring, err, message)
		}
	}
}

// A circle is inside a square with a square hole if it is inside the one, and clear of the other.
func TestPolygonHoldsWhatArithmeticSays(t *testing.T) {
	rng, turned := rand.New(rand.NewPCG(4, 4)), func(p point) point { return point{0.6*p[0] - 0.8*p[1] + 5e5, 0.8*p[0] + 0.6*p[1] + 5e6} }
	rings := [][]point{squareRing(0, 0, 100), squareRing(30, 30, 20)}
	for _, ring := range rings {
		for i := range ring {
			ring[i] = turned(ring[i])
		}
	}
	outline := mustPolygon(t, rings...)
	for range 20_000 {
		x, y, radius := float64(rng.IntN(120)-10), float64(rng.IntN(120)-10), float64(rng.IntN(12))
		inHole := min(x, y) > 30 && max(x, y) < 50
		want := min(x, y, 100-x, 100-y) >= radius && !inHole && math.Hypot(max(30-x, 0, x-50), max(30-y, 0, y-50)) >= radius
		if at := turned(point{x, y}); outline.Holds(at[0], at[1], radius) != want {
			t.Fatalf("a circle of %v m at (%v, %v): want %v", radius, x, y, want)
		}
	}
}

// standWithin scatters stems over an outline, in clumps of some size.
func standWithin(rng *rand.Rand, outline Outline, count, clump int) *Stems {
	stems, b := &Stems{}, outline.bounds()
	spread := 0.3 * math.Sqrt(outline.Area()*float64(clump-1)/float64(count))
	for stems.Len() < count {
		x, y := b.left+b.width()*rng.Float64(), b.bottom+b.height()*rng.Float64()
		for range clump {
			if x, y := x+spread*rng.NormFloat64(), y+spread*rng.NormFloat64(); outline.Holds(x, y, 0) {
				stems.X, stems.Y = append(stems.X, x), append(stems.Y, y)
			}
		}
	}
	return stems
}

func areaOf(stems *Stems) (area float64, estimated bool, err error) {
	s, err := newSite(stems, Plot{})
	if err != nil {
		return 0, false, err
	}
	area, _, err = s.measureGround()
	return area, area != s.stems.area(), err
}

func TestAreasAreEstimatedWhereStemsDoNotFillTheirBounds(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 5))
	for name, outline := range map[string]Outline{
		"round":  circle{0, 0, 50},
		"L":      mustPolygon(t, []point{{0, 0}, {60, 0}, {60, 20}, {20, 20}, {20, 60}, {0, 60}}),
		"U":      mustPolygon(t, []point{{0, 0}, {90, 0}, {90, 90}, {70, 90}, {70, 30}, {20, 30}, {20, 90}, {0, 90}}),
		"turned": mustPolygon(t, []point{{0, 0}, {80, 60}, {50, 100}, {-30, 40}}),
		"steps":  mustPolygon(t, []point{{0, 0}, {800, 0}, {800, 200}, {600, 200}, {600, 400}, {200, 400}, {200, 300}, {100, 300}, {100, 100}, {0, 100}}),
	} {
		for count, tolerance := range map[int]float64{300: 0.15, 2000: 0.05, 40_000: 0.03} {
			area, _, err := areaOf(standWithin(rand.New(rand.NewPCG(uint64(count), 5)), outline, count, 1))
			if err != nil || !agrees(area, outline.Area(), tolerance) {
				t.Errorf("%s with %d stems: %.0f m² and %v, want %.0f", name, count, area, err, outline.Area())
			}
		}
	}

	apart := standWithin(rng, mustPolygon(t, squareRing(0, 0, 30), squareRing(200, 300, 30)), 400, 1)
	if _, _, err := areaOf(apart); err == nil || !strings.Contains(err.Error(), "--outline") {
		t.Errorf("two plots far apart gave %v", err)
	}
}

func TestARectangleIsSeldomTakenForAnotherShape(t *testing.T) {
	const stands = 100
	rng := rand.New(rand.NewPCG(6, 6))
	for _, c := range []struct{ count, clump, most int }{{3, 1, 0}, {8, 1, 0}, {20, 1, 1}, {60, 1, 1}, {200, 1, 1}, {1000, 1, 0}, {1000, 10, 3}} {
		mistaken := 0
		for range stands {
			if _, estimated, err := areaOf(standWithin(rng, rectangle{0, 0, 200, 100}, c.count, c.clump)); estimated || err != nil {
				mistaken++
			}
		}
		if mistaken > c.most {
			t.Errorf("%d of %d stands of %d stems in clumps of %d were mistaken", mistaken, stands, c.count, c.clump)
		}
	}
}

func TestOneFarStemIsNamed(t *testing.T) {
	for _, far := range []point{{30_000, 30_000}, {500_000, 5_400_000}} {
		stems := &Stems{X: []float64{1, 5, far[0], 8}, Y: []float64{1, 5, far[1], 2}, DBH: []float64{2, 3, 2, 3}}
		_, err := Light(t.Context(), stems, Lighting{Sky: Sky{Sun: &Sun{Elevation: 45}}, Ground: true})
		if stem, ok := errors.AsType[*FarStemError](err); !ok || stem.Stem != 2 {
			t.Errorf("%v: got %v", far, err)
		}
	}
}
