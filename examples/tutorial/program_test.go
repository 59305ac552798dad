package tutorial

import (
	"fmt"
	"log"
	"slices"
	"testing"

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

// TestTheProgramOfThePage has the page's code, and between its sections checks what the page says of them.
func TestTheProgramOfThePage(t *testing.T) {
	ctx := t.Context()

	// The host's own grid has two rows of three cells, each 40 m wide, in map coordinates.
	grid := engine.Raster{Extent: engine.Extent{Left: 1000, Bottom: 2000, Width: 120, Height: 80}, Columns: 3, Rows: 2}
	config := woodland.Default()
	config.Plants = 5000
	config.World = woodland.World{Left: grid.Left, Bottom: grid.Bottom, Width: grid.Width, Height: grid.Height}
	config.Environment.Moisture.Grid = &models.Grid{Raster: grid, Cells: []float32{0.5, 0.5, 0.5, 0.5, 0.5, 0.5}}
	model, err := woodland.New(ctx, config, engine.Hardware{})
	check(err)
	defer model.Close()

	for range 10 {
		check(model.Step(ctx))
	}
	all, _ := model.Census()
	fmt.Printf("%d plants, %.1f m²/ha\n", all.Plants, all.BasalAreaPerHectare)

	check(model.Moisture.Set([]float32{0, 0.5, 0.5, 0.5, 0.5, 0.5})) // drought in the south-west
	for range 10 {
		check(model.Step(ctx))
	}
	canopy, err := model.Canopy(ctx, grid)
	check(err)
	fmt.Printf("leaf area %.1f\n", canopy.LeafArea)

	if canopy.LeafArea[0] > 0.7*slices.Min(canopy.LeafArea[1:]) {
		t.Error("the drought has not thinned the leaves of the first cell")
	}
	beforeFelling := model.Population()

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

	if len(thick) == 0 || model.Population() != beforeFelling-len(thick) {
		t.Errorf("felling %d of %d plants left %d", len(thick), beforeFelling, model.Population())
	}

	species := model.About().Species
	_, err = model.AddPlants(ctx, woodland.Stem{X: 1060, Y: 2040, DBH: 30, Species: slices.Index(species, "oak")})
	check(err)
	c = model.Plants.Columns()
	near, err := c.Near(nil, 1060, 2040, 3)
	check(err)
	for _, n := range near {
		fmt.Printf("%s at %.2f m\n", species[c.Row(n.Index).Species], n.Distance)
	}

	if len(near) < 2 || near[0].Distance != 0 || species[c.Row(near[0].Index).Species] != "oak" {
		t.Error("the new oak is not first among its neighbours")
	}
	beforeFire := model.Population()

	heat, err := model.World.NewField(grid)
	check(err)
	check(heat.Set([]float32{0.9, 0.9, 0, 0.9, 0.9, 0}))
	fire := &Fire{SafeDBH: 30, Scar: 0.01}
	check(model.SetPasses(woodland.AfterGrowth, burnPass(model.Plants, model.Traits(), heat, fire)))
	check(model.Step(ctx))

	if 4*model.Population() > 3*beforeFire {
		t.Errorf("the fire left %d of %d plants", model.Population(), beforeFire)
	}
}
