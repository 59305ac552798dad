package viewer

import (
	"cmp"
	"image"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/files"
	"github.com/weald-sim/weald/internal/picture"
	"github.com/weald-sim/weald/kernels"
	"github.com/weald-sim/weald/models"
	"github.com/weald-sim/weald/models/woodland"
)

// small makes any built-in scenario quick.
func small(name string) []string {
	if _, err := files.LoadScenario(name, "plants=200"); err == nil {
		return []string{"plants=200", "steps=3"}
	}
	return []string{"steps=3"}
}

func TestLookingAtAnyScenarioAndMovingItChangeNothing(t *testing.T) {
	for _, name := range files.ScenarioNames() {
		t.Run(name, func(t *testing.T) {
			server := view(t, onCPU, name, small(name)...)
			world, q := answer[about](server, "about", nil), server.whole(120, 90)
			maps, last := append(world.Maps, ""), status{}
			for step, elevation := range elevations {
				q.Elevation, q.Colour, q.Map, q.Photons = elevation, new(picture.Site).Colourings()[step+1], maps[step%len(maps)], true
				q.Plants, q.Picked = []string{"all", "none", "understorey"}[step], new(uint64(1))
				c, drawn := server.frame(q)
				ramped := q.Plants != "none" || q.Map != "" && q.Map != models.Barrier
				if c.Step != step || len(c.Ramps) > 0 != ramped || drawn.Bounds() != image.Rect(0, 0, 120, 90) {
					t.Errorf("step %d: %+v, in %v", step, c, drawn.Bounds())
				}
				server.order(order{Action: "move", Backend: engine.CPU})
				last = server.step(1)
			}
			if last.Digest != replay(t, name, small(name)...) || last.Digest != replay(t, save(t, server)) {
				t.Error("the digest is not that of a run with no viewer")
			}
			if c := answer[chart](server, "chart?measure="+world.Measures[0], nil); len(c.Steps) != 4 || len(c.Lines) == 0 || len(last.Passes.Rules) < 2 {
				t.Errorf("the chart is %v, and the passes are %v", c, last.Passes)
			}
		})
	}
}

func TestAPickGivesTheRowOfThePlantThatIsSeen(t *testing.T) {
	server := view(t, onCPU, "woodland", few, "world.left=1000")
	model := must(must(files.LoadScenario("woodland", few, "world.left=1000")).Open(t.Context(), onCPU))
	defer model.Close()
	// Nothing stands over the middle of the tallest plant.
	rows := must(model.(*woodland.Woodland).Plants.Rows())
	species := model.(*woodland.Woodland).Species()
	tallest := slices.MaxFunc(rows, func(a, b woodland.Plant) int {
		return cmp.Compare(species[a.Species].Height(a.DBH), species[b.Species].Height(b.DBH))
	})
	x, y := model.Engine().XY(tallest.Pos)

	q := server.whole(400, 300)
	server.frame(q)
	id := answer[string](server, "pick", click{q, 200 + (x-1000-q.X)/q.Scale, 150 - (y-q.Y)/q.Scale})
	if q.Picked = new(tallest.ID.Uint64()); id != strconv.FormatUint(*q.Picked, 10) {
		t.Fatalf("picked %q, and not %d", id, *q.Picked)
	}
	c, _ := server.frame(q)
	for _, want := range [][2]string{{"species", species[tallest.Species].Name}, {"age", strconv.Itoa(int(tallest.Age))}} {
		if !slices.Contains(c.Plant.State, want) {
			t.Errorf("%q lacks %q", c.Plant.State, want)
		}
	}
	if id := answer[string](server, "pick", click{q, 2, 150}); id != "" {
		t.Errorf("picked %s beside the world", id)
	}
}

func TestTheTemperatureShownIsWhatPlantsMeet(t *testing.T) {
	server := view(t, onCPU, write(t, filepath.Join(t.TempDir(), "hill.toml"), `plants = 300
		[environment]
		elevation = {west = 0, east = 2000}
		station_elevation = 0
		temperature = {south = 12, north = 10, trend = 0.25}`))
	server.order(order{Action: "change", Change: change{Kind: "warm", Amount: 3, Everywhere: true}})
	server.step(2)
	q := server.whole(20, 20)
	q.Map = "temperature"
	c, _ := server.frame(q)
	if r := c.Ramps[0]; math.Abs(float64(r.High)-(12+0.5+3)) > 0.01 || math.Abs(float64(r.Low)-(10+0.5+3-2*6.5)) > 0.01 {
		t.Errorf("it runs from %g to %g", r.Low, r.High)
	}
}

func TestSegmentsAreThoseInView(t *testing.T) {
	server := view(t, engine.Hardware{Backend: engine.CPU, Segments: 10}, "woodland", few, "world.width=100", "world.height=100", "world.left=70")
	server.step(1)
	q := server.whole(100, 100)
	q.X, q.Y, q.Scale, q.Division = 35, 55, 0.08, "plant neighbours, class 1"
	c, _ := server.frame(q)
	if want := []stroke{{{31, 50}, {39, 50}}, {{31, 60}, {39, 60}}, {{30, 50}, {30, 60}}}; !slices.Equal(c.Segments, want) {
		t.Errorf("within one segment of %q, the edges are %v", c.Divisions, c.Segments)
	}
	q.Scale = 5
	if c, _ := server.frame(q); c.Segments != nil {
		t.Errorf("segments of 2 pixels are sent: %v", c.Segments)
	}
}

func TestPhotonsEndAtTheFirstLeaf(t *testing.T) {
	leaves := []models.Part{{To: [3]float32{0, 0, 8}, Radius: 1, Leaf: true}, {To: [3]float32{1.5, 0, 4}, Radius: 2, Leaf: true}, {To: [3]float32{-4, 0, 9}, Radius: 1}}
	for _, drift := range []float32{0, 0.6, -1.5} {
		stage := picture.NewStage(picture.Site{About: models.About{Flat: true}, Extent: engine.Extent{Width: 60, Height: 1}}, &models.Scene{
			Plants: []models.Plant{{X: 30, Height: 9, Radius: 4}}, Slant: kernels.Offset{X: drift},
			Body: func(_ int, parts []models.Part) []models.Part { return append(parts, leaves...) },
		})
		photons := photonsIn(picture.View{X: 30, Z: 5, Scale: 0.02, Width: 800, Height: 600}, stage, models.PhotonRow{First: 0.05, Spacing: 0.1, Count: 600})
		caught := 0
		for _, photon := range photons {
			// The oracle walks down in small steps.
			x, z := photon[0][0], photon[0][2]
			inside := func(p models.Part) bool {
				return p.Leaf && math.Hypot(float64(x-30-p.To[0]), float64(z-p.To[2])) < float64(p.Radius)
			}
			for i := float32(0); z > 0 && !slices.ContainsFunc(leaves, inside); i++ {
				x, z = photon[0][0]+drift*i/1000, photon[0][2]-i/1000
			}
			if end := photon[1]; math.Hypot(float64(end[0]-x), float64(end[2]-z)) > 0.01 {
				t.Errorf("with a drift of %g, a photon ends at %v and not (%g, %g)", drift, end, x, z)
			}
			if z > 0 {
				caught++
			}
		}
		if caught < 20 || caught > len(photons)/2 {
			t.Errorf("with a drift of %g, %d photons of %d are caught", drift, caught, len(photons))
		}
	}
}

func TestAnyShotWithinTheLimitsIsDrawn(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	anySize := func(low, high float64) float64 { return low * math.Pow(high/low, random.Float64()) }
	for _, name := range []string{"woodland", "zoi", "lsystem-flat"} {
		server := view(t, onCPU, name, small(name)...)
		server.step(3)
		whole := server.whole(24, 16)
		first, _ := server.frame(whole)
		for trial := range 150 {
			if trial == 120 && name == "woodland" {
				server.order(order{Action: "change", Change: change{Kind: "clear", Everywhere: true}})
				server.step(1)
			}
			q := whole
			q.Scale, q.Turn, q.Z, q.Elevation = anySize(1e-6, 1e10), anySize(1, 1e30), anySize(1e-3, 1e4), []float64{0, 1, 32, 89.9, 90}[trial%5]
			q.X, q.Y, q.Width, q.Samples = q.X+anySize(1e-9, 1e9), q.Y-anySize(1e-9, 1e9), 1+random.IntN(24), 1+trial%3
			q.Photons, q.Division, q.Colour = true, first.Divisions[trial%len(first.Divisions)], new(picture.Site).Colourings()[trial%4]
			if _, drawn := server.frame(q); drawn.Bounds().Dx() != q.Width {
				t.Errorf("%+v gave %v", q, drawn.Bounds())
			}
			server.fetch("pick", click{q, 0.5, 8})
		}
	}
}
