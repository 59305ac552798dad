package zoi

import (
	"slices"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/kernels"
	"github.com/weald-sim/weald/models"
)

// Engine implements [models.Model].
func (s *Stand) Engine() *engine.World { return s.World }

// About implements [models.Model]. Lengths and masses have no units.
func (s *Stand) About() models.About { return models.About{Step: "step", Species: []string{"plant"}} }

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
func (s *Stand) Listings() ([]models.Listing, error) {
	plants, err := s.Plants.Rows()
	if err != nil {
		return nil, err
	}
	return []models.Listing{{
		Name: "plants", World: s.World, Len: len(plants),
		Columns: []models.Column{{Name: "mass"}, {Name: "radius"}, {Name: "share"}, {Name: "rate"}, {Name: "max_mass"}},
		Row: func(i int, cells []models.Cell) kernels.Row {
			p := plants[i]
			for column, value := range [...]float32{p.Mass, p.Radius(), p.Share(), p.Rate, p.MaxMass} {
				cells[column].Float = value
			}
			return p.Row
		},
	}}, nil
}

// Maps implements [models.Model]. The model has no fields.
func (s *Stand) Maps() []models.Map { return nil }

// Sketch implements [models.Model]. A plant is its zone, flat on the ground.
func (s *Stand) Sketch(scene *models.Scene) error {
	c := s.Plants.Columns()
	mass, points, taken := engine.Read(c, &c.Of.Mass), engine.Read(c, &c.Of.Points), engine.Read(c, &c.Of.Taken)
	*scene = models.Scene{Plants: slices.Grow(scene.Plants[:0], c.Len())[:c.Len()], Animals: scene.Animals[:0]}
	for i := range scene.Plants {
		p, at := Plant{Mass: mass.At(i), Points: points.At(i), Taken: taken.At(i)}, s.World.Space().Metres(c.Pos(i))
		scene.Plants[i] = models.Plant{ID: c.ID(i), X: at.X, Y: at.Y, Age: int32(s.World.Steps()), Radius: p.Radius(), Mass: p.Mass, Light: p.Share()}
	}
	return c.Err()
}
