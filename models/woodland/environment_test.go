package woodland

import (
	"bytes"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/engine/enginetest"
	"github.com/weald-sim/weald/models"
)

func number(x float32) *float32 { return &x }

// hills has cells of 10 m from (990, 1980), and none of data in its third column.
func hills() *models.Grid {
	g := &models.Grid{Raster: engine.Raster{Extent: engine.Extent{Left: 990, Bottom: 1980, Width: 150, Height: 130}, Columns: 15, Rows: 13}}
	for cell := range g.Columns * g.Rows {
		if g.Cells = append(g.Cells, float32(cell*37%1000)); cell%g.Columns == 2 {
			g.Cells[cell] = models.NoData
		}
	}
	return g
}

// allOn has every process, on 100 m by 80 m from (1003, 2001).
func allOn() Config {
	c := Grazing()
	c.Plants, c.World = 4000, World{Left: 1003, Bottom: 2001, Width: 100, Height: 80}
	c.Species = append(c.Species, cherry())
	c.Species[0].Elevation = Tolerance{100, 400, 900}
	c.Environment = Environment{
		StationElevation: number(200), Elevation: Layer{Raster: Raster{Grid: hills()}},
		Temperature: Layer{Value: number(10), Trend: 0.1},
		Moisture:    Layer{South: number(0.3), North: number(0.7)},
		Soil:        Layer{Yearly: []float32{0.5, 0.4, 0.6, 0.3, 0.5, 0.7, 0.5, 0.5}},
		Barrier:     Barrier{Places: []Place{{X: 1060, Y: 2040, Radius: 10}}},
	}
	c.Events = []Event{
		{Kind: Introduce, Year: 2, Species: "cherry", Plants: 50, DBH: 4, Place: Place{X: 1090, Y: 2070, Radius: 20}},
		{Kind: Warm, Year: 2, Degrees: number(0.5)},
		{Kind: Storm, Year: 5, Every: 2, Gaps: number(4), GapRadius: 9},
		{Kind: Thin, Year: 6, Fraction: number(0.3), MinDBH: number(0), Place: Place{Left: 1000, Bottom: 2000, Width: 50, Height: 50}},
	}
	c.Evolution = append(Evolution().Evolution, Evolving{Name: "temperature", Variation: 1, Mutation: 0.2, Heritability: 0.8})
	return c
}

func TestHardshipIsThatOfTheWorstLayer(t *testing.T) {
	c := allOn()
	w := runTo(t, start(t, c, onCPU), 4)
	hardship := func(t Tolerance, value float64) float64 {
		switch {
		case t == nil:
			return 0
		case value < float64(t[1]):
			return min(1, math.Pow((value-float64(t[1]))/float64(t[0]-t[1]), 2))
		}
		return min(1, math.Pow((value-float64(t[1]))/float64(t[2]-t[1]), 2))
	}
	plants, grid := must(w.Plants.Rows()), hills()
	for _, p := range plants {
		x, y := w.World.XY(p.Pos)
		height, n := float64(grid.Cells[int((y-1980)/10)*15+int((x-990)/10)]), c.Species[p.Species].Niche
		if height < 0 || math.Hypot(x-1060, y-2040) < 9.2 {
			t.Fatalf("a plant stands at (%g, %g)", x, y)
		}
		want := max(
			hardship(n.Elevation, height), hardship(n.Moisture, 0.3+0.4*(y-2001)/80), hardship(n.Soil, 0.3),
			hardship(n.Temperature, 10+0.4+0.5-0.0065*(height-200)-float64(p.Genes[2])))
		if math.Abs(float64(p.Hardship)-want) > 2e-3 {
			t.Fatalf("%+v: want a hardship of %g", p, want)
		}
	}
	if len(plants) < 1000 {
		t.Errorf("only %d plants are left", len(plants))
	}
}

func TestASiteThatSuitsEverySpeciesChangesNothing(t *testing.T) {
	plain, suited := sized(2000), sized(2000)
	for i := range suited.Species {
		suited.Species[i].Niche = Niche{Temperature: Tolerance{0, 9, 20}}
	}
	suited.Environment.Temperature.Value, suited.Environment.Soil.Value = number(9), number(7)
	if !slices.Equal(must(runTo(t, start(t, plain, onCPU), 10).Plants.Rows()), must(runTo(t, start(t, suited, onCPU), 10).Plants.Rows())) {
		t.Error("the plants differ")
	}
}

func TestAProcessThatIsOffRunsNoPass(t *testing.T) {
	w := start(t, sized(500), engine.Hardware{Backend: engine.CPU, Profile: true})
	w.World.TakeCosts()
	var rules []string
	for _, cost := range runTo(t, w, 1).World.TakeCosts() {
		if cost.Stage == "rule" {
			rules = append(rules, strings.TrimPrefix(cost.Rule, "woodland."))
		}
	}
	if got, want := strings.Join(slices.Compact(rules), " "), "germinate raiseCrown catchPhotons countPhotons catchPhotons countPhotons lightGround "+
		"averageLight crowd meetCrowns lightGroundLayer grow scatter die bury count sumEntries"; got != want {
		t.Errorf("a plain year runs %s", got)
	}
}

func TestALapseRateIsNotAppliedTwice(t *testing.T) {
	e := allOn().Environment
	e.Temperature = e.Elevation
	if lapse := e.lapse(); lapse != 0 {
		t.Errorf("a raster of temperatures cools by %g a metre", lapse)
	}
	if e.LapseRate = number(5); e.lapse() != 0.005 {
		t.Errorf("a stated lapse rate becomes %g a metre", e.lapse())
	}
}

func TestAWoodlandStopsWhereItsSeriesEnds(t *testing.T) {
	w := runTo(t, start(t, allOn(), onCPU), 8)
	if err := w.Step(t.Context()); err == nil || !strings.Contains(err.Error(), "environment.soil has a series of 8 years") {
		t.Errorf("got %v", err)
	}
}

func TestOneSeedOneForestWithEveryProcess(t *testing.T) {
	const want = "ccd27da1f6b1cd6542482e82ba784214"
	enginetest.OnEachDevice(t, func(t *testing.T, hardware engine.Hardware) {
		var saved bytes.Buffer
		if err := runTo(t, start(t, allOn(), hardware), 4).World.Save(t.Context(), &saved, nil); err != nil {
			t.Fatal(err)
		}
		c := allOn()
		c.Environment.Elevation.Raster = Raster{File: "gone.asc"}
		w := must(Load(t.Context(), c, must(engine.ReadCheckpoint(t.Context(), bytes.NewReader(saved.Bytes()), int64(saved.Len()))), hardware))
		defer w.Close()
		if got := must(runTo(t, w, 8).World.Digest()); got != want {
			t.Errorf("the digest is %s, want %s", got, want)
		}
	})
	if got := must(runTo(t, start(t, allOn(), onCPU), 8).World.Digest()); got != want {
		t.Errorf("unbroken, the digest is %s, want %s", got, want)
	}
}

// BenchmarkYear sets a year with every process against a plain one.
func BenchmarkYear(b *testing.B) {
	plain, all := sized(1_000_000), allOn()
	all.Plants, all.World = plain.Plants, plain.World
	all.Environment = Environment{
		Elevation: Layer{West: number(0), East: number(200)}, Temperature: Layer{Value: number(9), Trend: 0.001},
		Moisture: Layer{South: number(0.45), North: number(0.55)}, Soil: Layer{Value: number(0.5)},
		Barrier: Barrier{Places: []Place{{X: 500, Y: 500, Radius: 50}}},
	}
	all.Events = []Event{
		{Kind: Storm, Year: 1, Every: 10, Gaps: number(0.2), GapRadius: 15},
		{Kind: Thin, Year: 2, Every: 10, Fraction: number(0.01)},
		{Kind: Introduce, Year: 3, Every: 10, Species: "cherry", Plants: 10},
	}
	for i := range all.Species { // so that about as many plants live
		all.Species[i].Niche = Niche{Tolerance{-5000, 100, 5000}, Tolerance{-50, 9, 50}, Tolerance{-5, 0.5, 5}, Tolerance{-5, 0.5, 5}}
	}
	woods := [...]*Woodland{must(New(b.Context(), plain, onCPU)), must(New(b.Context(), all, onCPU))}
	var seconds, plants [len(woods)]float64
	year := func() {
		for i, w := range woods {
			began := time.Now()
			if err := w.Step(b.Context()); err != nil {
				b.Fatal(err)
			}
			seconds[i], plants[i] = seconds[i]+time.Since(began).Seconds(), plants[i]+float64(w.Plants.Len())
		}
	}
	for range 20 {
		year()
	}
	clear(seconds[:])
	clear(plants[:])
	for b.Loop() {
		year()
	}
	b.ReportMetric(seconds[1]/seconds[0], "all/plain")
	b.ReportMetric(seconds[1]/seconds[0]*plants[0]/plants[1], "all/plain-a-plant")
	woods[0].Close()
	woods[1].Close()
}
