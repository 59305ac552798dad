package lsystem

import (
	"context"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/kernels"
	"github.com/weald-sim/weald/models"
)

// Open implements [models.Settings].
func (c *Config) Open(ctx context.Context, hardware engine.Hardware) (models.Model, error) {
	return models.OrNil(New(ctx, *c, hardware))
}

// Load implements [models.Settings].
func (c *Config) Load(ctx context.Context, checkpoint *engine.Checkpoint, hardware engine.Hardware) (models.Model, error) {
	return models.OrNil(Load(ctx, *c, checkpoint, hardware))
}

// Engine implements [models.Model].
func (f *Forest) Engine() *engine.World { return f.World }

// About implements [models.Model].
func (f *Forest) About() models.About {
	about := models.About{Step: "day", Flat: f.config.Flat}
	for _, s := range f.config.Species {
		about.Species = append(about.Species, s.Name)
	}
	return about
}

// Population implements [models.Model].
func (f *Forest) Population() int { return f.Plants.Len() }

// Summary implements [models.Model].
func (f *Forest) Summary() []models.Measure {
	c := f.census
	summary := []models.Measure{
		{Name: "trees", Value: float64(c.Trees), Count: true},
		{Name: "leaves", Value: float64(c.Leaves), Count: true},
		{Name: "mean_mass", Value: c.MeanMass},
		{Name: "mean_angle", Value: c.MeanAngle},
		{Name: "clark_evans", Value: c.ClarkEvans},
		{Name: "mean_ratio", Value: c.MeanRatio},
		{Name: "mean_size", Value: c.MeanSize},
	}
	summary = append(summary, c.measures("")...)
	if len(c.BySpecies) > 1 {
		for i, stock := range c.BySpecies {
			summary = append(summary, stock.measures(f.config.Species[i].Name)...)
		}
	}
	return summary
}

func (s Stock) measures(species string) []models.Measure {
	return []models.Measure{{Name: "plants", Species: species, Value: float64(s.Plants), Count: true}, {Name: "biomass", Species: species, Value: s.Biomass}}
}

// Listings implements [models.Model].
func (f *Forest) Listings() ([]models.Listing, error) {
	plants, err := f.Plants.Rows()
	if err != nil {
		return nil, err
	}
	columns := []models.Column{{Name: "species", Type: models.Text}}
	for _, name := range []string{"age", "generation", "variant"} {
		columns = append(columns, models.Column{Name: name, Type: models.Int})
	}
	for _, name := range []string{"angle", "ratio", "size", "mass", "height", "crown_radius", "light"} {
		columns = append(columns, models.Column{Name: name})
	}
	row := func(i int, cells []models.Cell) kernels.Row {
		p := plants[i]
		height, radius := f.kinds[p.Species].outline(p)
		copy(cells, []models.Cell{
			{Text: f.config.Species[p.Species].Name}, {Int: p.Age}, {Int: p.Generation}, {Int: p.Variant},
			{Float: p.Angle}, {Float: p.Ratio}, {Float: p.Size}, {Float: p.Mass}, {Float: height}, {Float: radius}, {Float: p.Light},
		})
		return p.Row
	}
	return []models.Listing{{Name: "plants", World: f.World, Columns: columns, Len: len(plants), Row: row}}, nil
}

// Maps implements [models.Model].
func (f *Forest) Maps() []models.Map {
	return []models.Map{{Name: models.GroundLight, Values: models.ValuesOf(f.GroundLight), Result: true}}
}
