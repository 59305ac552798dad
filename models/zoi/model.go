package zoi

import (
	"context"
	"slices"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/models"
)

// Model is what the commands know the model by.
var Model = models.Definition{
	Name: "zoi", Summary: "Plants share the ground that their zones of influence overlap on",
	Scenarios: []models.Scenario{models.NewScenario("zoi", 30, Default)},
}

// Engine implements [models.Model].
func (s *Stand) Engine() *engine.World { return s.World }

// About implements [models.Model]. Lengths and masses have no units.
func (s *Stand) About() models.About {
	return models.About{Step: "step", Species: []string{"plant"}, Tables: []string{"plants"}, Leading: "mean_mass"}
}

// Ending implements [models.Model]: a stand can always take another step.
func (s *Stand) Ending() string { return "" }

// Population implements [models.Model]. No plant dies.
func (s *Stand) Population() int { return s.Plants.Len() }

// Summary implements [models.Model].
func (s *Stand) Summary() []models.Measure {
	mean, cv := s.Sizes()
	return []models.Measure{{Name: "plants", Value: float64(s.Population()), Count: true}, {Name: "mean_mass", Value: mean}, {Name: "cv_mass", Value: cv}}
}

// Listings implements [models.Model].
func (s *Stand) Listings() ([]models.Listing, error) { return models.List(s.Tables()) }

// Tables implements [models.Tabled].
func (s *Stand) Tables() []models.Table {
	positive := func(name string, field func(p *Plant) *float32) models.ColumnOf[Plant] {
		return models.Stored(name, field).Between(1e-4, 1e6).Needed()
	}
	return []models.Table{&models.TableOf[Plant]{
		Name: "plants", Rows: s.Plants,
		Columns: []models.ColumnOf[Plant]{
			positive("mass", func(p *Plant) *float32 { return &p.Mass }),
			models.Derived("radius", (*Plant).Radius, "mass"),
			models.Derived("share", (*Plant).Share),
			positive("rate", func(p *Plant) *float32 { return &p.Rate }),
			positive("max_mass", func(p *Plant) *float32 { return &p.MaxMass }),
		},
		Recount: func(ctx context.Context) error { return s.recount(ctx, s.compete) },
	}}
}

// Maps implements [models.Model]. The model has no fields.
func (s *Stand) Maps() []models.Map { return nil }

// Sketch implements [models.Model]. A plant is its zone, flat on the ground.
func (s *Stand) Sketch(scene *models.Scene) error {
	c := s.Plants.Own().Columns()
	mass, points, taken := engine.Read(c, &c.Of.Mass), engine.Read(c, &c.Of.Points), engine.Read(c, &c.Of.Taken)
	*scene = models.Scene{Plants: slices.Grow(scene.Plants[:0], c.Len())[:c.Len()], Animals: scene.Animals[:0], Ranks: s.World.Ranks()}
	for i := range scene.Plants {
		p, at := Plant{Mass: mass.At(i), Points: points.At(i), Taken: taken.At(i)}, s.World.Space().Metres(c.Pos(i))
		scene.Plants[i] = models.Plant{ID: c.ID(i), X: at.X, Y: at.Y, Age: int32(s.World.Steps()), Radius: p.Radius(), Mass: p.Mass, Light: p.Share()}
	}
	return c.Err()
}
