package woodland

import (
	"cmp"
	"context"
	"maps"
	"regexp"
	"slices"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/models"
)

// Model is what the commands know the woodland by.
var Model = models.Definition{
	Name: "woodland", Summary: "Trees, shrubs and herbs compete for light and room",
	Scenarios: []models.Scenario{
		models.NewScenario("woodland", 250, Default),
		models.NewScenario("five-trees", 258, FiveTrees),
		models.NewScenario("trees-and-herbs", 50, TreesAndHerbs),
		models.NewScenario("warming", 250, Warming),
		models.NewScenario("invasion", 200, Invasion),
		models.NewScenario("barrier", 200, Barred),
		models.NewScenario("evolution", 300, Evolution),
		models.NewScenario("grazing", 100, Grazing),
		models.NewScenario("scbi", 50, SCBI),
	},
}

// Settle implements [models.Settler].
func (c *Config) Settle(l models.Loading) (notes []string, err error) {
	original := l.Original.(*Config)
	if err := cmp.Or(c.checkEachSpecies(), c.preferSettings(l)); err != nil {
		return nil, err
	}
	c.complete()
	if err := c.readSeries(l); err != nil {
		return nil, err
	}
	closing := c.settleEdgesAsAsked(l, original)
	if l.Earlier != nil {
		return closing, c.follow(l)
	}
	awaitsStems := l.Set["plants"] && c.Plants == 0
	if notes = closing; !l.Saved && !awaitsStems {
		sizing, err := c.takeRastersExtent()
		if err != nil {
			return nil, err
		}
		notes = append(notes, sizing...)
	}
	if c.World.Width > 0 && l.FillsByDensity("plants", "density", original.World.Width > 0) {
		c.Plants = c.PlantsAtDensity()
	}
	if _, hasCatchAll := c.SpeciesMap["*"]; c.Plants > 0 && (len(c.SpeciesMap) > 1 || len(c.SpeciesMap) == 1 && !hasCatchAll) {
		notes = append(notes, "species_map has no effect without a stem map: the plants start at random")
	}
	return notes, nil
}

const torusKey = "world.torus"

// settleEdgesAsAsked keeps a world closed when settings take away the barrier or raster that closed it, as for a control.
func (c *Config) settleEdgesAsAsked(l models.Loading, original *Config) (notes []string) {
	original.SettleEdges()
	switch {
	case l.InFile(torusKey) || l.Set[torusKey]:
		c.World.TorusIsDefault = false
	case !original.World.Torus:
		c.World.Torus, c.World.TorusIsDefault = false, false
	default:
		c.SettleEdges()
		if !c.World.Torus {
			return []string{"a raster, gradient or barrier closes the world's edges, which are otherwise joined: give a control world.torus=false"}
		}
	}
	return nil
}

// Unstated implements [models.Unstater].
func (c *Config) Unstated() []string {
	if c.World.TorusIsDefault && c.World.Torus {
		return []string{torusKey}
	}
	return nil
}

// Review implements [models.Reviewer].
func (c *Config) Review(years int) (doubts []string, err error) {
	return c.Doubts(years), c.CheckYears(years)
}

// startKeys say only how a woodland starts.
var startKeys = regexp.MustCompile(`^(plants|start|density|species_map\..*|environment\..*\.drift|species\..*\.(share|start_dbh))$`)

func (c *Config) follow(l models.Loading) (err error) {
	for _, key := range slices.Sorted(maps.Keys(l.Set)) {
		if startKeys.MatchString(key) {
			return models.Refuse(key, "says how a run starts, so it cannot change after a checkpoint: bring plants in by an event of kind introduce")
		}
	}
	*c, err = c.After(*l.Earlier.(*Config), l.From)
	return err
}

// Branch implements [models.Brancher].
func (c *Config) Branch(ctx context.Context, earlier models.Settings, checkpoint *engine.Checkpoint, hardware engine.Hardware) (models.Model, error) {
	return models.OrNil(Branch(ctx, *c, *earlier.(*Config), checkpoint, hardware))
}
