// Package model is a stand of trees that grow more slowly, and die sooner, the more they are crowded.
package model

import (
	"context"

	"github.com/weald-sim/weald/models"
	"github.com/weald-sim/weald/models/kit"
)

// Model is what the commands know the model by.
var Model = kit.Define(kit.Plan[Settings]{
	Name: "starter", Summary: "Trees grow more slowly the more they are crowded",
	StepName: "year", Steps: 50,
	World:    kit.World{Width: 150, Height: 150, Torus: true},
	Settings: Settings{Trees: 5000, Growth: 1, Mortality: 0.01},
	Build:    build,
})

// Settings are the keys of a scenario, and of --set. Those that are live can change in the course of a run.
type Settings struct {
	Trees     int     `toml:"trees" range:"0 1e9" comment:"Number of saplings at the start"`
	Growth    float32 `toml:"growth" range:"0 10" live:"true" comment:"What a tree without neighbours adds to its diameter, cm a year"`
	Mortality float32 `toml:"mortality" range:"0 1" live:"true" comment:"Chance of dying in a year, for each unit of crowding"`
}

// Rows helps Weald to choose between the CPU and a GPU.
func (s *Settings) Rows() int { return s.Trees }

func build(m *kit.Model, s *Settings) error {
	trees := kit.NewTable[Tree](m, "trees")

	m.OnStart(func(ctx context.Context) error {
		if err := trees.AddBlank(s.Trees); err != nil {
			return err
		}
		return m.World.Run(ctx, plantPass(trees))
	})
	m.OnStep(func(ctx context.Context) error {
		return m.World.Step(ctx,
			crowdPass(trees, trees),
			growPass(trees, s.Growth, s.Mortality),
		)
	})
	m.Offer(models.Offer{Kind: "fell", Label: "Fell the trees", Placed: true}, func(ctx context.Context, c kit.Change) error {
		return m.World.Run(ctx, fellPass(trees, c.Patch))
	})
	return nil
}
