package woodland

import (
	"errors"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/engine/enginetest"
)

// canopyBySlices cuts each crown into thin strips from south to north, and each strip at the cells' borders.
func canopyBySlices(w *Woodland, r engine.Raster) (leaves, height, uptake []float64) {
	const strips = 2000
	cells, width, depth := r.Columns*r.Rows, r.Width/float64(r.Columns), r.Height/float64(r.Rows)
	leaves, height, uptake = make([]float64, cells), make([]float64, cells), make([]float64, cells)
	usual := must(w.hostGridOf(r)).Usual
	for _, p := range must(w.Plants.Rows()) {
		t, radius := w.species[p.Species], float64(p.Crown)
		whole, disc := t.foliage(p, usual), math.Pi*radius*radius
		x, y := w.World.XY(p.Pos)
		x, y = x-r.Left, y-r.Bottom
		for row := math.Floor((y - radius) / depth); row*depth < y+radius; row++ {
			south, north := max(row*depth, y-radius), min((row+1)*depth, y+radius)
			for strip := range strips {
				dy := south + (float64(strip)+0.5)/strips*(north-south) - y
				half := math.Sqrt(radius*radius - dy*dy)
				for column := math.Floor((x - half) / width); column*width < x+half; column++ {
					i, j := int(column), int(row)
					if w.config.World.Torus {
						i, j = (i+9*r.Columns)%r.Columns, (j+9*r.Rows)%r.Rows
					} else if i < 0 || i >= r.Columns || j < 0 || j >= r.Rows {
						continue
					}
					part := (min((column+1)*width, x+half) - max(column*width, x-half)) * (north - south) / strips / (width * depth)
					cell := j*r.Columns + i
					leaves[cell] += part * float64(whole.Leaves) / disc
					uptake[cell] += part * float64(whole.Transpiring) / disc
					height[cell] = max(height[cell], float64(t.Height(p.DBH)))
				}
			}
		}
	}
	return leaves, height, uptake
}

func smallPlot(torus bool) Config {
	c := sized(300)
	c.World = World{Left: 600_000, Bottom: -40, Width: 30, Height: 20, Torus: torus}
	c.Environment.Moisture = Layer{West: new(float32(0.2)), East: new(float32(0.6))}
	return c
}

func TestCanopyIsTheCrownsCutAlongCells(t *testing.T) {
	window := engine.Extent{Left: 600_007.3, Bottom: -45, Width: 11, Height: 17}
	for name, c := range map[string]struct {
		torus  bool
		raster engine.Raster
	}{
		"one cell":    {true, engine.Raster{Columns: 1, Rows: 1}},
		"torus":       {true, engine.Raster{Columns: 13, Rows: 4}},
		"closed":      {false, engine.Raster{Columns: 3, Rows: 7}},
		"fine window": {false, engine.Raster{Extent: window, Columns: 44, Rows: 34}},
	} {
		w := runTo(t, start(t, smallPlot(c.torus), onCPU), 3)
		got := must(w.Canopy(t.Context(), c.raster))
		leaves, height, uptake := canopyBySlices(w, got.Raster)
		var total float64
		for i := range leaves {
			total += uptake[i]
			for _, pair := range [][2]float64{{float64(got.LeafArea[i]), leaves[i]}, {float64(got.Height[i]), height[i]}, {float64(got.WaterUptake[i]), uptake[i]}} {
				if !(math.Abs(pair[0]-pair[1]) < 1e-3) {
					t.Fatalf("%s: cell %d has %g, want %g", name, i, pair[0], pair[1])
				}
			}
		}
		if mean := total / float64(len(uptake)); mean < 0.05 || mean > 1.2 {
			t.Errorf("%s: the plants take up %g of what could evaporate", name, mean)
		}
	}
}

func TestAWoodTranspiresByTheLightThatItStops(t *testing.T) {
	c := sized(4000)
	c.Density, c.Species = 0.1, trees() // since the ground layer takes its light after the ground's is counted
	w := runTo(t, start(t, c, onCPU), 10)
	uptake, stopped := must(w.Canopy(t.Context(), engine.Raster{Columns: 1, Rows: 1})).WaterUptake[0], 1-meanGroundLight(w)
	if !near(float64(uptake), stopped, 0.1) {
		t.Errorf("it takes up %g of what could evaporate, and stops %g of the light", uptake, stopped)
	}
}

func TestCanopyIsTheSameEverywhereAndChangesNothing(t *testing.T) {
	raster, unasked := engine.Raster{Columns: 20, Rows: 9}, runTo(t, start(t, smallPlot(true), onCPU), 3)
	digest := must(unasked.World.Digest())
	want := must(unasked.Canopy(t.Context(), raster))
	enginetest.OnEachDevice(t, func(t *testing.T, hardware engine.Hardware) {
		w := start(t, smallPlot(true), hardware)
		for year := range 3 {
			must(runTo(t, w, year).Canopy(t.Context(), engine.Raster{Columns: 1 + year, Rows: 5}))
		}
		if got := must(runTo(t, w, 3).Canopy(t.Context(), raster)); !reflect.DeepEqual(got, want) || must(w.World.Digest()) != digest {
			t.Error("the canopy or the digest differs")
		}
	})
}

func TestCanopyRefusesRastersAndGoesOn(t *testing.T) {
	w := start(t, smallPlot(true), engine.Hardware{MemoryLimit: 20 << 20})
	for cause, raster := range map[string]engine.Raster{
		"0 by 0":       {},
		"at least 0.1": {Columns: 400, Rows: 1},
		"whole world":  {Extent: engine.Extent{Left: 600_000, Bottom: -40, Width: 10, Height: 20}, Columns: 1, Rows: 1},
		"memory":       {Columns: 300, Rows: 200},
	} {
		if _, err := w.Canopy(t.Context(), raster); err == nil || !strings.Contains(err.Error(), cause) || errors.Is(err, engine.ErrNoRoom) != (cause == "memory") {
			t.Errorf("got %v, want an error with %q", err, cause)
		}
	}
	runTo(t, w, 1)
}

// BenchmarkCanopy sets cells of 10 m and 1 m beside a year of the same million plants.
func BenchmarkCanopy(b *testing.B) {
	w := must(New(b.Context(), sized(1e6), onCPU))
	defer w.Close()
	side := int(w.World.Config().Width)
	for name, cells := range map[string]int{"10m": side / 10, "1m": side} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				must(w.Canopy(b.Context(), engine.Raster{Columns: cells, Rows: cells}))
			}
		})
	}
	b.Run("year", func(b *testing.B) {
		for b.Loop() {
			must(0, w.Step(b.Context()))
		}
	})
}
