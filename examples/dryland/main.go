// Dryland is a model of shrubs that gather the rain from the bare ground between them. It shows rows that add to and
// sum over the cells in their reach, a field with layers, and diffusion. Its numbers are made up. Try: go run . view
package main

import (
	"context"
	"math"
	"slices"

	"github.com/weald-sim/weald/cli"
	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/models/kit"
)

func main() { cli.Main(model) }

var model = kit.Define(kit.Plan[Settings]{
	Name: "dryland", Summary: "Shrubs gather the rain from the bare ground between them",
	StepName: "year", Steps: 200,
	World:    kit.World{Width: 150, Height: 150, Torus: true},
	Settings: Settings{Shrubs: 500, Rain: 150, Need: 800},
	Build:    build,
})

// Settings are the keys of a scenario, and of --set.
type Settings struct {
	Shrubs int     `toml:"shrubs" range:"0 1e9" comment:"Number of shrubs at the start"`
	Rain   float32 `toml:"rain" range:"0 2000" live:"true" comment:"mm a year"`
	Need   float32 `toml:"need" range:"1 1e5" live:"true" comment:"Litres a year that keep up a crown with a radius of 1 m"`
}

// flows is how often the runoff moves on in a year. What is left after that is lost.
const flows = 30

func build(m *kit.Model, s *Settings) error {
	shrubs, world := kit.NewTable[Shrub](m, "shrubs"), m.World.Config()
	ground, err := engine.NewLayers[Ground](m.World, engine.Raster{Columns: int(math.Ceil(world.Width)), Rows: int(math.Ceil(world.Height))})
	if err != nil {
		return err
	}
	m.ShowField("water", "mm", ground.Layer(&ground.Of.Water))
	m.ShowField("roots", "index", ground.Layer(&ground.Of.Roots))

	m.OnStart(func(ctx context.Context) error {
		if err := shrubs.AddBlank(s.Shrubs); err != nil {
			return err
		}
		return m.World.Run(ctx, plantPass(shrubs))
	})
	m.OnStep(func(ctx context.Context) error {
		return m.World.Step(ctx, slices.Concat(
			[]engine.Pass{rootPass(shrubs, ground), weatherPass(ground, s.Rain)},
			slices.Repeat([]engine.Pass{flowPass(ground, ground)}, flows),
			[]engine.Pass{drinkPass(shrubs, ground), growPass(shrubs, shrubs, s.Need)},
		)...)
	})
	return nil
}
