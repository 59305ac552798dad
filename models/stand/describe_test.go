package stand

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/engine/enginetest"
)

func TestStructureEqualsBruteForce(t *testing.T) {
	stems, extent := randomStand(rand.New(rand.NewPCG(2, 2)), 400, 200)
	stems.Absent, stems.Tree = nil, nil
	const count, hectares = 400, 2
	var sum, squares, differences, areaDifferences, nearest float64
	for i, a := range stems.DBH {
		closest := math.Inf(1)
		for j, b := range stems.DBH {
			differences, areaDifferences = differences+math.Abs(a-b), areaDifferences+math.Abs(a*a-b*b)
			if j != i {
				closest = min(closest, distanceBetween(stems, Plot{}, i, j))
			}
		}
		sum, squares, nearest = sum+a, squares+a*a, nearest+closest/count
	}

	enginetest.OnEachDevice(t, func(t *testing.T, hardware engine.Hardware) {
		got, err := Describe(t.Context(), stems, Plot{Extent: extent, Hardware: hardware})
		if err != nil {
			t.Fatal(err)
		}
		for name, pair := range map[string][2]float64{
			"density":        {got.Density, count / hectares},
			"basal area":     {got.BasalArea, math.Pi * squares / 40000 / hectares},
			"mean":           {got.MeanDBH, sum / count},
			"quadratic mean": {got.QuadraticMeanDBH, math.Sqrt(squares / count)},
			"variation":      {got.VariationDBH, math.Sqrt((squares-sum*sum/count)/(count-1)) / (sum / count)},
			"Gini":           {got.GiniDBH, differences / (2 * count * sum)},
			"Gini of areas":  {got.GiniBasalArea, areaDifferences / (2 * count * squares)},
			"Clark-Evans":    {got.ClarkEvans, nearest * 2 * math.Sqrt(count/20000.)},
		} {
			if !agrees(pair[0], pair[1], 1e-5) {
				t.Errorf("%s is %v, want %v", name, pair[0], pair[1])
			}
		}
	})
}

func TestClarkEvansOfKnownPatterns(t *testing.T) {
	grid, random, rng := &Stems{}, &Stems{}, rand.New(rand.NewPCG(3, 3))
	for i := range 200 { // two stems to a tree
		grid.X, grid.Y, grid.Tree = append(grid.X, float64(i/2%10)), append(grid.Y, float64(i/20)), append(grid.Tree, int32(i/2))
	}
	got, err := Describe(t.Context(), grid, Plot{Extent: engine.Extent{Width: 10, Height: 10}, Torus: true})
	if err != nil || got.Trees != 100 || !agrees(got.ClarkEvans, 2, 1e-6) {
		t.Errorf("a square grid gave %+v, %v", got, err)
	}

	// In a strip, edges raise the plain ratio of a random stand, but not the corrected one.
	for range 20_000 {
		random.X, random.Y = append(random.X, 4000*rng.Float64()), append(random.Y, 5*rng.Float64())
	}
	if got, err = Describe(t.Context(), random, Plot{}); err != nil || got.ClarkEvans < 1.03 || !agrees(got.Donnelly, 1, 0.015) {
		t.Errorf("a random strip gave %+v, %v", got, err)
	}
}
