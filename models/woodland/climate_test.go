package woodland

import (
	"strings"
	"testing"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/models"
)

func TestATemperatureHoldsAtTheSitesOwnHeight(t *testing.T) {
	// The world is the western four cells. The fifth is a mountain beyond it.
	land := &models.Grid{Raster: engine.Raster{Extent: engine.Extent{Width: 50, Height: 40}, Columns: 5, Rows: 1}, Cells: []float32{200, 400, models.NoData, 300, 3000}}
	c := sized(1000)
	c.World, c.Environment.Temperature.Value, c.Environment.Elevation.Grid = World{Width: 40, Height: 40}, number(12), land
	hardships := func(w *Woodland, station float64) {
		t.Helper()
		for _, p := range must(runTo(t, w, 2).Plants.Rows()) {
			x, _ := w.World.XY(p.Pos)
			degrees := 12 - 0.0065*(float64(land.Cells[int(x/10)])-station)
			if want := (degrees - 8.5) * (degrees - 8.5) / (5.5 * 5.5); c.Species[p.Species].Name == "beech" && !near(float64(p.Hardship), want, 1e-4) {
				t.Fatalf("from %g m, a beech at %g °C has a hardship of %g, want %g", station, degrees, p.Hardship, want)
			}
		}
	}
	hardships(start(t, c, onCPU), 300)

	withoutGrid := c
	withoutGrid.Environment.Elevation.Raster = Raster{File: "gone.asc"}
	loaded := must(Load(t.Context(), withoutGrid, saved(t, start(t, c, onCPU)), onCPU))
	defer loaded.Close()
	hardships(loaded, 300)

	c.Environment.StationElevation = number(0)
	hardships(start(t, c, onCPU), 0)
}

func TestAChangeNeedsAValueToStartFrom(t *testing.T) {
	for want, change := range map[string]func(c *Config){
		"temperature is changed by its trend": func(c *Config) { c.Environment.Temperature.Trend = 0.02 },
		"moisture is changed by its trend":    func(c *Config) { c.Environment.Moisture.Trend = -0.001 },
		"soil is changed by its trend":        func(c *Config) { c.Environment.Soil.Trend = 0.1 },
		"temperature is changed by events.1":  func(c *Config) { c.Events = []Event{{Kind: Warm, Year: 5, Degrees: number(2)}} },
		"temperature is changed by lapse_rate": func(c *Config) {
			c.Environment.Elevation.Value, c.Environment.LapseRate = number(900), number(6)
		},
	} {
		c := sized(100)
		change(&c)
		if err := c.Check(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		for _, layer := range c.Environment.Layers() {
			layer.FromOptimum = true
		}
		if err := c.Check(); err != nil {
			t.Errorf("from the optimum: %v", err)
		}
	}
}

func TestNoSeedGoesRoundABarrierUnlessATorusIsAskedFor(t *testing.T) {
	beyond := func(asked bool) (cherries int) {
		c := Default()
		c.Plants, c.World.Width, c.World.Height, c.Species = 500, 200, 20, append(c.Species, cherry())
		c.World.TorusIsDefault = !asked
		c.Environment.Barrier.Places = []Place{{Left: 30, Width: 80, Height: 20}}
		c.Events = []Event{{Kind: Introduce, Year: 1, Species: "cherry", Plants: 50, DBH: 8, Place: Place{Width: 10, Height: 20}}}
		w := runTo(t, start(t, c, onCPU), 10)
		for _, p := range must(w.Plants.Rows()) {
			if x, _ := w.World.XY(p.Pos); x > 110 && c.Species[p.Species].Name == "cherry" {
				cherries++
			}
		}
		return cherries
	}
	if unasked, asked := beyond(false), beyond(true); unasked > 0 || asked == 0 {
		t.Errorf("%d cherries pass the barrier by default, and %d on a torus", unasked, asked)
	}
}
