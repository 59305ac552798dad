package woodland

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/engine/ranks"
	"github.com/weald-sim/weald/models"
)

// Load returns the woodland that [engine.World.Save] saved, given the config that it had.
func Load(ctx context.Context, config Config, checkpoint *engine.Checkpoint, hardware engine.Hardware) (*Woodland, error) {
	if config.World.TorusIsDefault && checkpoint != nil {
		config.World.Torus, config.World.TorusIsDefault = checkpoint.Config.Torus, false
	}
	if checkpoint != nil && config.firstTerrain(checkpoint) > savedTerrain {
		return loadFirstRelease(ctx, config, checkpoint, hardware)
	}
	return open(ctx, config, checkpoint, hardware, func(w *Woodland) error {
		if err := w.World.Load(ctx, checkpoint); err != nil {
			return err
		}
		return w.findStation()
	})
}

// After returns the config fitted to take over, after a year, from a woodland that had an earlier one.
// The start and the world's extent are the earlier one's. The climate goes on from where it stands, so a new trend
// counts from that year, and so does a new series unless it repeats the years gone by.
func (c Config) After(earlier Config, year int) (Config, error) {
	c = detached(c)
	c.Plants, c.Start, c.Density = earlier.Plants, earlier.Start, earlier.Density
	if w := c.World; (w.Width > 0 || w.Left != 0 || w.Bottom != 0) && c.extent() != earlier.extent() {
		return c, models.Refuse("world", "runs %s, but the checkpoint's %s", corners(c.extent()), corners(earlier.extent()))
	}
	torus, isDefault := c.World.Torus, c.World.TorusIsDefault
	openEdges := c.World.OpenEdges
	c.World = earlier.World
	c.World.OpenEdges = openEdges
	if !isDefault {
		c.World.Torus, c.World.TorusIsDefault = torus, false
	}
	c.SettleEdges()
	for i, layer := range c.Environment.Layers() {
		layer.takeOver(earlier.Environment.Layers()[i].Layer, year)
	}
	if err := cmp.Or(c.Check(), c.checkAfter(earlier, year)); err != nil {
		return c, err
	}
	if c.HasTemperature() {
		c.Environment.Temperature.Drift += earlier.warmingBy(year) - c.warmingBy(year)
	}
	return c, nil
}

func (l *Layer) takeOver(earlier *Layer, year int) {
	if !l.hasBaseline() {
		l.Drift = 0
		return
	}
	l.Drift = earlier.Drift
	if l.Trend == earlier.Trend && l.TrendAfter <= year && earlier.TrendAfter <= year {
		l.TrendAfter = earlier.TrendAfter
	} else {
		l.Drift, l.TrendAfter = l.Drift+earlier.trendBy(year), max(l.TrendAfter, year)
	}
	past := earlier.Yearly[:min(year, len(earlier.Yearly))]
	switch {
	case len(l.Yearly) == 0, len(past) == year && slices.Equal(l.Yearly[:min(year, len(l.Yearly))], past):
	case slices.Equal(l.Yearly, earlier.Yearly[max(len(earlier.Yearly)-len(l.Yearly), 0):]): // it began with an earlier branch
		l.Yearly = earlier.Yearly
	case l.hasPattern():
		l.Yearly = slices.Concat(make([]float32, year), l.Yearly)
	default:
		l.Yearly = slices.Concat(slices.Repeat(l.Yearly[:1], year), l.Yearly)
	}
}

func (c Config) checkAfter(earlier Config, year int) error {
	if len(c.Species) < len(earlier.Species) || !slices.EqualFunc(c.SpeciesNames()[:len(earlier.Species)], earlier.SpeciesNames(), strings.EqualFold) {
		return models.Refuse("species", "must begin with the checkpoint's, in their order (%s): add new ones at the end, and remove one by an event of kind clear",
			strings.Join(earlier.SpeciesNames(), ", "))
	}
	switch density := earlier.Grazers.Density; {
	case c.World.Torus && !earlier.World.Torus:
		return models.Refuse("world.torus", "is true, but the checkpoint's edges are closed, and cannot be joined")
	case density > 0 && c.Grazers.Density > 0 && c.Grazers.Density != density:
		return models.Refuse("grazers.density", "is that at which grazers are released, and the checkpoint has its herd already: keep %g, or take them away with 0", density)
	}
	for i, e := range c.Events {
		isOver := e.timesBy(year) > 0 && e.timesBy(year) == e.timesBy(year+e.Every)
		happened := func(old Event) bool {
			return old.Kind == e.Kind && old.Year == e.Year && old.Place == e.Place && old.Species == e.Species
		}
		if isOver && !slices.ContainsFunc(earlier.Events, happened) {
			return models.Refuse(numbered("events", i)+".year", "is %d, so the event would never happen: years go on from the checkpoint's, and the next is %d", e.Year, year+1)
		}
	}
	return nil
}

// Branch is like [Load] for a woodland that goes on with other settings, which [Config.After] has fitted to the earlier ones.
// A raster whose Grid is nil is the checkpoint's. New grazers are released, and a trait that starts to evolve gets its variation.
func Branch(ctx context.Context, config, earlier Config, checkpoint *engine.Checkpoint, hardware engine.Hardware) (*Woodland, error) {
	if checkpoint == nil {
		return nil, errors.New("there is no checkpoint to branch from")
	}
	config, err := config.withSavedRasters(earlier, checkpoint, hardware.Ranks)
	if err != nil {
		return nil, err
	}
	return open(ctx, config, nil, hardware, func(w *Woodland) error {
		if err := w.takeOver(ctx, earlier, checkpoint); err != nil {
			return err
		}
		if err := w.World.Run(ctx, w.adapt(earlier)...); err != nil {
			return err
		}
		if earlier.Grazers.Density > 0 {
			return nil
		}
		return w.releaseHerd(ctx)
	})
}

// takeOver takes a checkpoint's rows and ground light, which may have been lit in another way.
func (w *Woodland) takeOver(ctx context.Context, earlier Config, checkpoint *engine.Checkpoint) error {
	terrain := earlier.firstTerrain(checkpoint)
	if err := w.World.LoadRows(ctx, checkpoint); err != nil {
		return err
	}
	var passes []engine.Pass
	isFirstRelease := terrain > savedTerrain
	if isFirstRelease {
		passes = append(passes, keepHeightPass(w.Plants, earlier.traits()), inferFromDBHPass(w.Plants, w.species))
	}
	if w.sky.AtPoints && (isFirstRelease || !earlier.lightsPoints()) {
		passes = slices.Concat(passes, []engine.Pass{w.raiseCrowns()}, w.shineOnSeeds(w.World.Steps()))
	}
	return w.World.Aside(func() error {
		if err := w.World.Run(ctx, passes...); err != nil {
			return err
		}
		if len(checkpoint.Rasters) == 0 {
			return w.shineLong(ctx, w.yearsOfFirstLight(false), true)
		}
		return w.copyField(w.GroundLight, checkpoint, terrain-1)
	})
}

// adapt returns the passes that bring the plants and seeds of an earlier config into line with this one.
func (w *Woodland) adapt(earlier Config) (passes []engine.Pass) {
	if order := w.config.geneOrder(earlier.Evolution); w.heredity.Evolving || len(earlier.Evolution) > 0 {
		passes = append(passes, varyPlantsPass(w.Plants, &w.heredity, order), varySeedsPass(w.Seeds, &w.heredity, order))
	}
	if year := w.World.Steps(); !w.hasEnvironment(year + 1) {
		passes = append(passes, w.suit(year+1, false)) // which ends any hardship
	}
	return append(passes, inferFromDBHPass(w.Plants, w.species))
}

// withSavedRasters fills in the rasters that have not been read.
func (c Config) withSavedRasters(earlier Config, checkpoint *engine.Checkpoint, team *ranks.Team) (_ Config, err error) {
	field := earlier.firstTerrain(checkpoint)
	take := func(r *Raster, saved bool) {
		if saved && r.given() && r.Grid == nil && err == nil {
			r.Grid, err = savedGrid(checkpoint, field, team)
		}
		if saved {
			field++
		}
	}
	for i, layer := range c.Environment.Layers() {
		take(&layer.Raster, earlier.Environment.Layers()[i].hasPattern())
	}
	take(&c.Environment.Barrier.Raster, earlier.Environment.Barrier.given())
	if len(earlier.Environment.Barrier.Places) > 0 {
		field++
	}
	take(&c.Environment.Stands, earlier.Environment.Stands.given())
	return c, err
}

// savedTerrain is the first of a checkpoint's fields that follows the ground light.
const savedTerrain = 1

func savedGrid(checkpoint *engine.Checkpoint, field int, team *ranks.Team) (*models.Grid, error) {
	cells, err := checkpoint.Share(field, team)
	if err := team.Agree(err); err != nil {
		return nil, err
	}
	first, _ := team.Share(checkpoint.Rasters[field].Rows)
	return models.SpreadGrid(team, checkpoint.Rasters[field], first, cells), nil
}

// copyField gives each cell the saved value at its centre, since the field of light changes shape with the edges and its cells.
func (w *Woodland) copyField(to *engine.Field, checkpoint *engine.Checkpoint, field int) error {
	grid, err := savedGrid(checkpoint, field, w.World.Ranks())
	if err != nil {
		return err
	}
	return grid.Resample(to.Raster()).Fill(to)
}
