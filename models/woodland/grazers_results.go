package woodland

import (
	"context"
	"math"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/kernels"
	"github.com/weald-sim/weald/kernels/fmath"
	"github.com/weald-sim/weald/models"
)

// meal is what grazers ate of a species in a year.
type meal struct{ Seedlings, Seeds int32 }

//weald:total
func countBites(b Bite, m *meal) (species int32) {
	if b.IsSeed {
		m.Seeds++
	} else {
		m.Seedlings++
	}
	return b.Species
}

// recount brings the meals up to date outside a step.
func (h *Herd) recount(ctx context.Context, world *engine.World) error {
	if h == nil {
		return nil
	}
	return world.Run(ctx, countBitesPass(h.Bites, h.meals))
}

func (h *Herd) measures(species []Species) []models.Measure {
	if h == nil {
		return nil
	}
	measures := []models.Measure{{Name: "grazers", Value: float64(h.Grazers.Len()), Count: true}, {Name: "seedlings_eaten", Count: true}, {Name: "seeds_eaten", Count: true}}
	for i, m := range h.meals {
		measures[1].Value += float64(m.Seedlings)
		measures[2].Value += float64(m.Seeds)
		measures = append(measures,
			models.Measure{Name: "seedlings_eaten", Species: species[i].Name, Value: float64(m.Seedlings), Count: true},
			models.Measure{Name: "seeds_eaten", Species: species[i].Name, Value: float64(m.Seeds), Count: true})
	}
	return measures
}

// bearing is in degrees clockwise from north.
func bearing(heading kernels.Offset) float32 {
	return float32(math.Mod(float64(float32(fmath.Atan2(heading.X, heading.Y)*(180/math.Pi))+360), 360))
}

func (h *Herd) sketch(scene *models.Scene, space kernels.Space) error {
	if h == nil {
		return nil
	}
	c := h.Grazers.Own().Columns()
	east, north := engine.Read(c, &c.Of.Heading.X), engine.Read(c, &c.Of.Heading.Y)
	for i := range c.Len() {
		at := space.Metres(c.Pos(i))
		scene.Animals = append(scene.Animals, models.Animal{ID: c.ID(i), X: at.X, Y: at.Y, Heading: kernels.Offset{X: east.At(i), Y: north.At(i)}})
	}
	return c.Err()
}
