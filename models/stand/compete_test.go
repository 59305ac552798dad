package stand

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/engine/enginetest"
)

var testSpecies = []string{"oak", "ash", "yew"}

// randomStand has UTM positions to the millimetre, sizes over three powers of ten,
// and every awkward pair: on one spot, a millimetre apart, at a radius of 10 m, and barely touching.
func randomStand(rng *rand.Rand, count int, side float64) (*Stems, engine.Extent) {
	extent := engine.Extent{Left: 500763.03, Bottom: 5544931.961, Width: side, Height: side / 2}
	s := &Stems{SpeciesNames: testSpecies}
	millimetres := func(metres float64) float64 { return math.Round(metres*1000) / 1000 }
	for i := range count {
		x, y := 20+rng.Float64()*(side-40), rng.Float64()*side/2
		radius, tree := millimetres(0.02*math.Pow(400, rng.Float64())), int32(i)
		if i%2 == 0 {
			x = rng.Float64() * side
		} else if lastX, lastY := s.X[i-1]-extent.Left, s.Y[i-1]-extent.Bottom; lastX < side-20 && lastY < side/2-10 {
			switch rng.IntN(8) {
			case 0:
				x, y = lastX, lastY
			case 1:
				x, y, tree = lastX, lastY, tree-1
			case 2:
				x, y = lastX+0.001, lastY
			case 3:
				x, y = lastX+6, lastY+8
			case 4:
				x, y = lastX+radius+s.CrownRadius[i-1]-0.001, lastY+0.002
			}
		}
		s.X, s.Y = append(s.X, extent.Left+millimetres(x)), append(s.Y, extent.Bottom+millimetres(y))
		s.DBH, s.Height = append(s.DBH, math.Round(5*math.Pow(1000, rng.Float64()))/10), append(s.Height, 0.1+60*rng.Float64())
		s.CrownRadius, s.Tree = append(s.CrownRadius, radius), append(s.Tree, tree)
		s.Species, s.Absent = append(s.Species, rng.Int32N(3)), append(s.Absent, rng.IntN(20) == 0)
	}
	return s, extent
}

func randomRivalry(rng *rand.Rand) Rivalry {
	r := Rivalry{Targets: map[string]Target{}}
	for _, name := range testSpecies {
		lambda := map[string]float64{"oak": rng.Float64(), "ash": 1e-4, "yew": float64(rng.IntN(2))}
		r.Targets[name] = Target{Exponents: Exponents{Alpha: 4 * rng.Float64(), Beta: float64(rng.IntN(40)) / 10}, Lambda: lambda}
	}
	return r
}

// distanceBetween counts whole millimetres, since float64 blurs a northing by a nanometre.
func distanceBetween(s *Stems, plot Plot, i, j int) float64 {
	along := func(a, b, size float64) float64 {
		d := math.Abs(a - b)
		if plot.Torus {
			d = min(d, size-d)
		}
		return math.Round(d * 1000)
	}
	x, y := along(s.X[i], s.X[j], plot.Extent.Width), along(s.Y[i], s.Y[j], plot.Extent.Height)
	return math.Sqrt(x*x+y*y) / 1000
}

func lensArea(a, b, d float64) float64 {
	switch {
	case d >= a+b:
		return 0
	case d <= math.Abs(a-b):
		return math.Pi * min(a, b) * min(a, b)
	}
	segment := func(r, other float64) float64 {
		half := math.Acos(max(-1, min(1, (d*d+r*r-other*other)/(2*d*r))))
		return r * r * (half - math.Sin(2*half)/2)
	}
	return segment(a, b) + segment(b, a)
}

func bruteForce(s *Stems, o Competition, i int) map[Index]float64 {
	want := map[Index]float64{Nearest: math.Inf(1)}
	for j := range s.X {
		if s.Absent[j] || s.Tree[j] == s.Tree[i] {
			continue
		}
		d := distanceBetween(s, o.Plot, i, j)
		want[Nearest] = min(want[Nearest], d)
		want[Overlap] += lensArea(s.CrownRadius[i], s.CrownRadius[j], d)
		if d > o.Radius {
			continue
		}
		if d = max(d, o.MinDistance); d == 0 {
			d = math.NaN()
		}
		ratio, target := s.DBH[j]/s.DBH[i], o.Rivalry.Targets[testSpecies[s.Species[i]]]
		if o.ByHeight {
			ratio = s.Height[j] / s.Height[i]
		}
		want[Count]++
		want[Hegyi] += ratio / d
		want[RK1] += math.Atan(s.DBH[j] / 100 / d)
		want[RK2] += math.Atan(s.DBH[j]/100/d) * ratio
		want[NCI] += target.Lambda[testSpecies[s.Species[j]]] * math.Pow(s.DBH[j], target.Alpha) / math.Pow(d, target.Beta)
		if ratio > 1 {
			want[BAL] += math.Pi * s.DBH[j] * s.DBH[j] / 40000
		}
	}
	return want
}

func agrees(got, want, tolerance float64) bool {
	return math.Abs(got-want) <= tolerance*math.Abs(want) || math.IsNaN(got) && math.IsNaN(want)
}

func TestIndicesEqualBruteForce(t *testing.T) {
	enginetest.OnEachDevice(t, func(t *testing.T, hardware engine.Hardware) {
		for seed, c := range []struct {
			side    float64
			options Competition
		}{
			{100, Competition{Radius: 10, Indices: Indices}},
			{100, Competition{Radius: 10, MinDistance: 0.5, Indices: Indices, Plot: Plot{Torus: true}}},
			{900_000, Competition{Radius: 10, Indices: Indices}},
			{5000, Competition{Radius: 200, Indices: Indices}},
			{60, Competition{Radius: 3.2, ByHeight: true, Indices: []Index{Hegyi, Count}}},
		} {
			rng, options := rand.New(rand.NewPCG(uint64(seed), 1)), c.options
			var stems *Stems
			stems, options.Extent = randomStand(rng, 500, c.side)
			options.Hardware, options.Rivalry = hardware, randomRivalry(rng)
			report, err := Compete(t.Context(), stems, options)
			if err != nil {
				t.Fatal(err)
			}
			for i := range stems.X {
				want := bruteForce(stems, options, i)
				for column, index := range options.Indices {
					if stems.Absent[i] {
						want[index] = math.NaN()
					}
					if got := report.Results[column].Values[i]; !agrees(float64(got), want[index], 1e-5) {
						t.Errorf("case %d, stem %d: %s is %v, want %v", seed, i, index, got, want[index])
					}
				}
			}
		}
	})
}

func TestEdgeMarksCirclesThatLeaveThePlot(t *testing.T) {
	stems := &Stems{X: []float64{0.3, 10.3, 10.299, 20.3, 99, math.NaN()}, Y: []float64{0, 10, 10, 20, 5, 5}}
	for extent, want := range map[engine.Extent]string{
		{}: "[1 0 1 1 1 NaN]",
		{Left: -10, Bottom: -10, Width: 50, Height: 50}: "[0 0 0 0 1 NaN]",
	} {
		report, err := Compete(t.Context(), stems, Competition{Plot: Plot{Extent: extent}, Indices: []Index{Count}, Radius: 10})
		if err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprint(report.Results[1].Values); got != want {
			t.Errorf("in %v got %s, want %s", extent, got, want)
		}
	}
}

func TestStandsWithNoNeighbours(t *testing.T) {
	for _, absent := range [][]bool{{false, false}, {true, true}} {
		stems := &Stems{X: []float64{1, 1}, Y: []float64{2, 2}, DBH: []float64{10, 20}, Tree: []int32{7, 7}, Absent: absent}
		report, err := Compete(t.Context(), stems, Competition{Indices: Indices, Radius: 5})
		if err != nil {
			t.Fatal(err)
		}
		for _, result := range report.Results[:len(Indices)] {
			if got := result.Values[0]; isNaN(got) != (absent[0] || result.Name == "nearest") || got > 0 {
				t.Errorf("absent %v: %s is %v", absent, result.Name, got)
			}
		}
	}
}

func TestASpeciesThatTheTableLacksIsRefused(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	stems, _ := randomStand(rng, 20, 100)
	rivalry := randomRivalry(rng)
	stems.SpeciesNames = slices.Replace(slices.Clone(testSpecies), 2, 3, "elm")
	_, err := Compete(t.Context(), stems, Competition{Indices: []Index{NCI}, Radius: 5, Rivalry: rivalry})
	if failure, ok := errors.AsType[*StemError](err); !ok || stems.Species[failure.Stem] != 2 {
		t.Errorf("got %v, want an error for an elm", err)
	}
}
