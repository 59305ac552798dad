package tutorial

import (
	"context"
	"fmt"
	"log"
	"slices"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/kernels"
	"github.com/weald-sim/weald/models"
	"github.com/weald-sim/weald/models/woodland"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

var ctx = context.Background()

// grid is the host's own: two rows of three cells, each 40 m wide, in map coordinates.
var grid = engine.Raster{Extent: engine.Extent{Left: 1000, Bottom: 2000, Width: 120, Height: 80}, Columns: 3, Rows: 2}

func open() *woodland.Woodland {
	config := woodland.Default()
	config.Plants = 5000
	config.World = woodland.World{Left: grid.Left, Bottom: grid.Bottom, Width: grid.Width, Height: grid.Height}
	config.Environment.Moisture.Grid = &models.Grid{Raster: grid, Cells: []float32{0.5, 0.5, 0.5, 0.5, 0.5, 0.5}}
	model, err := woodland.New(ctx, config, engine.Hardware{})
	check(err)
	return model
}

func Example_step() {
	model := open()
	defer model.Close()
	for range 10 {
		check(model.Step(ctx))
	}
	all, _ := model.Census()
	fmt.Printf("%d plants, %.1f m²/ha\n", all.Plants, all.BasalAreaPerHectare)
	// Output:
	// 5241 plants, 50.0 m²/ha
}

func Example_fields() {
	model := open()
	defer model.Close()

	check(model.Moisture.Set([]float32{0, 0.5, 0.5, 0.5, 0.5, 0.5})) // drought in the south-west
	for range 10 {
		check(model.Step(ctx))
	}
	canopy, err := model.Canopy(ctx, grid)
	check(err)
	fmt.Printf("leaf area %.1f\nheight    %.0f\nuptake    %.2f\n", canopy.LeafArea, canopy.Height, canopy.WaterUptake)
	// Output:
	// leaf area [1.7 5.6 5.3 6.5 5.6 5.4]
	// height    [32 35 30 35 30 30]
	// uptake    [0.05 0.82 0.80 0.89 0.81 0.84]
}

func Example_columns() {
	model := open()
	defer model.Close()

	c := model.Plants.Columns()
	dbh := engine.Read(c, &c.Of.DBH)
	var thick []kernels.ID
	for i := range c.Len() {
		if dbh.At(i) > 40 {
			thick = append(thick, c.ID(i))
		}
	}
	check(c.Err())
	check(model.RemovePlants(ctx, thick...))
	fmt.Println("felled", len(thick))
	// Output:
	// felled 83
}

func Example_near() {
	model := open()
	defer model.Close()

	oak := slices.Index(model.About().Species, "oak")
	_, err := model.AddPlants(ctx, woodland.Stem{X: 1060, Y: 2040, DBH: 30, Species: oak})
	check(err)

	c := model.Plants.Columns()
	near, err := c.Near(nil, 1060, 2040, 1.5)
	check(err)
	for _, n := range near {
		p := c.Row(n.Index)
		fmt.Printf("%.2f m: %s, crown %.1f m, light %.2f\n", n.Distance, model.About().Species[p.Species], p.Crown, p.Light)
	}
	// Output:
	// 0.00 m: oak, crown 3.0 m, light 0.29
	// 0.75 m: beech, crown 1.2 m, light 0.14
	// 0.85 m: fern, crown 0.3 m, light 0.05
	// 0.98 m: maple, crown 3.2 m, light 0.59
	// 1.15 m: sorrel, crown 0.3 m, light 0.03
}

func Example_rule() {
	model := open()
	defer model.Close()

	heat, err := model.World.NewField(grid)
	check(err)
	fire := &Fire{SafeDBH: 30, Scar: 0.01}
	check(model.SetPasses(woodland.AfterGrowth, burnPass(model.Plants, model.Traits(), heat, fire)))

	check(model.Step(ctx))
	fmt.Println(model.Population(), "before the fire")
	check(heat.Set([]float32{0.9, 0.9, 0, 0.9, 0.9, 0}))
	check(model.Step(ctx))
	fmt.Println(model.Population(), "after it")
	// Output:
	// 4862 before the fire
	// 2445 after it
}
