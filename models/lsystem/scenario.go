package lsystem

import "github.com/weald-sim/weald/models"

// Model is what the commands know the forest by.
var Model = models.Definition{
	Name: "lsystem", Summary: "Trees that L-systems shape compete for photons",
	Scenarios: []models.Scenario{
		models.NewScenario("lsystem", 120, Default),
		models.NewScenario("lsystem-flat", 120, Flat),
		models.NewScenario("lsystem-understory", 120, Understory),
	},
}

// Settle implements [models.Settler].
func (c *Config) Settle(l models.Loading) (notes []string, err error) {
	earlier, isBranch := l.Earlier.(*Config)
	switch {
	case isBranch && c.Seed != earlier.Seed && c.HasRandomShapes():
		return nil, models.Refuse("seed", "decides the shapes that a stochastic grammar gives, so it cannot change after a checkpoint")
	case !isBranch && c.World.Width > 0 && l.FillsByDensity("plants", "density", l.Original.(*Config).World.Width > 0):
		c.Plants = c.PlantsAtDensity()
	}
	return nil, nil
}

// Review implements [models.Reviewer].
func (c *Config) Review(int) (doubts []string, err error) { return c.Doubts(), nil }
