package woodland

import (
	"cmp"
	"context"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/engine/bulk"
	"github.com/weald-sim/weald/models"
)

// Rows implements [models.Settings].
func (c Config) Rows() int { return c.Plants }

// Open implements [models.Settings].
func (c Config) Open(ctx context.Context, hardware engine.Hardware) (models.Model, error) {
	return models.OrNil(New(ctx, c, hardware))
}

// Load implements [models.Settings].
func (c Config) Load(ctx context.Context, checkpoint *engine.Checkpoint, hardware engine.Hardware) (models.Model, error) {
	return models.OrNil(Load(ctx, c, checkpoint, hardware))
}

// Engine implements [models.Model].
func (w *Woodland) Engine() *engine.World { return w.World }

// About implements [models.Model].
func (w *Woodland) About() models.About {
	return models.About{
		Step: "year", Length: "m", Mass: "kg", Species: w.config.SpeciesNames(), Tables: []string{"plants", "grazers"}, Leading: "basal_area_m2_ha",
		Caveat: cmp.Or(w.config.Note, "The built-in species' values are illustrative, not calibrated."),
	}
}

// Ending implements [models.Model]. A woodland has no end of its own.
func (*Woodland) Ending() string { return "" }

// Population implements [models.Model].
func (w *Woodland) Population() int { return w.Plants.Len() }

// Maps implements [models.Model].
func (w *Woodland) Maps() []models.Map {
	return append([]models.Map{models.ResultMap(models.GroundLight, "", w.World, w.GroundLight)}, w.terrainMaps()...)
}

// Sketch implements [models.Model].
func (w *Woodland) Sketch(scene *models.Scene) error {
	const plantsPerTask = 1 << 16
	c, metres := w.Plants.Own().Columns(), w.World.Space()
	species, age := engine.Read(c, &c.Of.Species), engine.Read(c, &c.Of.Age)
	dbh, crown, light := engine.Read(c, &c.Of.DBH), engine.Read(c, &c.Of.Crown), engine.Read(c, &c.Of.Light)
	taller := engine.Read(c, &c.Of.Own.Taller)
	*scene = models.Scene{
		Plants: bulk.Resize(scene.Plants, c.Len()), Animals: scene.Animals[:0], Slant: w.direction(w.World.Steps(), beamsAYear-1).Slant, Ranks: w.World.Ranks(),
	}
	w.World.Threads().Split(c.Len(), plantsPerTask, func(from, to int) {
		for i := from; i < to; i++ {
			p, at := &scene.Plants[i], metres.Metres(c.Pos(i))
			p.ID, p.X, p.Y, p.Species, p.Age = c.ID(i), at.X, at.Y, species.At(i), age.At(i)
			t := &w.species[p.Species]
			p.Height, p.Radius, p.Stem = t.Height(dbh.At(i))+taller.At(i), crown.At(i), dbh.At(i)/100
			p.Mass, p.Light = t.WoodDensity*volume(dbh.At(i), p.Height), light.At(i)
		}
	})
	return cmp.Or(c.Err(), w.Herd.sketch(scene, metres))
}
