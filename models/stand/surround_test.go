package stand

import (
	"math"
	"math/rand/v2"
	"testing"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// scatter draws stems evenly within an outline.
func scatter(outline Outline, count int) *Stems {
	s, b, rng := &Stems{}, outline.bounds(), rand.New(rand.NewPCG(1, 2))
	for s.Len() < count {
		if x, y := b.left+b.width()*rng.Float64(), b.bottom+b.height()*rng.Float64(); outline.Holds(x, y, 0) {
			s.X, s.Y = append(s.X, x), append(s.Y, y)
		}
	}
	return s
}

func TestASurroundHasThePlotsDensityEverywhere(t *testing.T) {
	for name, outline := range map[string]Outline{
		"small square": rectangle{500000, 5e6, 500010, 5e6 + 10},
		"large oblong": rectangle{0, 0, 401, 233},
		"transect":     rectangle{0, 0, 300, 1.5},
		"circle":       must(Circle(3, -4, 12.6)),
		"diagonal":     must(Polygon([]point{{0, 0}, {200, 150}, {197, 154}, {-3, 4}})),
		"L with hole":  must(Polygon([]point{{0, 0}, {150, 0}, {150, 50}, {50, 50}, {50, 150}, {0, 150}}, []point{{10, 10}, {40, 10}, {40, 40}, {10, 40}})),
	} {
		const perSquareMetre, cell = 10, 10
		stems, wide := scatter(outline, int(perSquareMetre*outline.Area())), outline.bounds().grown(40)
		surround, counts := NewSurround(outline, wide.extent()), map[square]float64{}
		count := func(x, y float64) {
			counts[square{int(math.Floor((x - wide.left) / cell)), int(math.Floor((y - wide.bottom) / cell))}]++
		}
		for i, x := range stems.X {
			count(x, stems.Y[i])
			for _, d := range surround.At(x, stems.Y[i]) {
				if count(x+float64(d.X), stems.Y[i]+float64(d.Y)); i%50 == 0 && outline.Holds(x+float64(d.X), stems.Y[i]+float64(d.Y), 1.5) {
					t.Fatalf("%s: a copy stands inside the plot", name)
				}
			}
		}
		columns, rows, mean := int(wide.width()/cell), int(wide.height()/cell), 0.0
		for i := range columns * rows {
			density := counts[square{i % columns, i / columns}] / (perSquareMetre * cell * cell)
			if mean += density / float64(columns*rows); math.Abs(density-1) > 0.2 {
				t.Fatalf("%s: cell %d,%d has %.2f of the density", name, i%columns, i/columns, density)
			}
		}
		if math.Abs(mean-1) > 0.025 {
			t.Errorf("%s: the forest has %.3f of the density", name, mean)
		}
	}
}

func TestASurroundOfALargePlotIsSmallAndComesFromNearby(t *testing.T) {
	for _, side := range []float64{1000, 500_000} {
		plot := box{0, 0, side, side}
		surround := NewSurround(rectangle(plot), plot.grown(100).extent())
		if len(surround.First) > mostSquaresWithin+1 || len(surround.Offsets) == 0 {
			t.Errorf("%g m: %d squares and %d offsets", side, len(surround.First), len(surround.Offsets))
		}
		for _, d := range surround.Offsets {
			if reach := max(210, 1.01*side/float64(surround.Raster.Columns)); math.Abs(float64(d.X)) > reach || math.Abs(float64(d.Y)) > reach {
				t.Fatalf("%g m: a copy is moved by %v", side, d)
			}
		}
	}
}

func TestMappedGround(t *testing.T) {
	plantation, avenue := &Stems{}, &Stems{}
	for i := range 36 {
		plantation.X, plantation.Y = append(plantation.X, float64(i%6*3)), append(plantation.Y, float64(i/6*3))
		avenue.X, avenue.Y = append(avenue.X, float64(i*5)), append(avenue.Y, float64(i*3+i%2))
	}
	disc, hectare := must(Circle(0, 0, 30)), rectangle{0, 0, 100, 100}
	for name, c := range map[string]struct {
		stems *Stems
		edges Outline
		area  float64
	}{
		"a few trees":          {scatter(hectare, 5), nil, 0},
		"an avenue":            {avenue, nil, 0},
		"a tree in an extent":  {scatter(hectare, 1), hectare, 0},
		"a sparse plot":        {scatter(hectare, 5), hectare, 1e4},
		"a plantation":         {plantation, nil, 18 * 18},
		"a random square":      {scatter(hectare, 300), nil, 1e4},
		"a round plot":         {scatter(disc, 400), nil, disc.Area()},
		"a core with a buffer": {scatter(hectare, 300), rectangle{20, 20, 80, 80}, 1e4},
	} {
		area := 0.0
		if ground, _ := MappedGround(c.stems, c.edges); ground != nil {
			area = ground.Area()
		}
		if math.Abs(area-c.area) > 0.05*c.area {
			t.Errorf("%s: the ground is %.0f m², want %.0f", name, area, c.area)
		}
	}
}
