package lsystem

import (
	"context"
	"errors"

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
	about := models.About{Step: "day", Flat: f.config.Flat, Tables: []string{"plants"}, Leading: "biomass"}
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
func (f *Forest) Listings() ([]models.Listing, error) { return models.List(f.Tables()) }

// Tables implements [models.Tabled]. A host can remove plants, but not change or add them, since their leaves follow from their whole lives.
func (f *Forest) Tables() []models.Table {
	whole := func(name string, field func(p *Plant) *int32) models.ColumnOf[Plant] {
		return models.Stored(name, field).ReadOnly()
	}
	number := func(name string, field func(p *Plant) *float32) models.ColumnOf[Plant] {
		return models.Stored(name, field).ReadOnly()
	}
	refusal := errors.New("a host can remove this model's plants, but cannot move or add any")
	return []models.Table{&models.TableOf[Plant]{
		Name: "plants", Rows: f.Plants,
		Columns: []models.ColumnOf[Plant]{
			whole("species", func(p *Plant) *int32 { return &p.Species }).Labelled(f.About().Species),
			whole("age", func(p *Plant) *int32 { return &p.Age }),
			whole("generation", func(p *Plant) *int32 { return &p.Generation }),
			whole("variant", func(p *Plant) *int32 { return &p.Variant }),
			number("angle", func(p *Plant) *float32 { return &p.Angle }),
			number("ratio", func(p *Plant) *float32 { return &p.Ratio }),
			number("size", func(p *Plant) *float32 { return &p.Size }),
			number("mass", func(p *Plant) *float32 { return &p.Mass }),
			models.Derived("height", func(p *Plant) float32 { height, _ := f.kinds[p.Species].outline(*p); return height }),
			models.Derived("crown_radius", func(p *Plant) float32 { _, radius := f.kinds[p.Species].outline(*p); return radius }),
			number("light", func(p *Plant) *float32 { return &p.Light }),
		},
		Settle: func(p *Plant, before Plant) error {
			if *p != before {
				return refusal
			}
			return nil
		},
		Insert: func(context.Context, []Plant) ([]kernels.ID, error) { return nil, refusal },
		Recount: func(ctx context.Context) error {
			if err := f.World.Run(ctx, followPass(f.Leaves, f.Plants, f.kinds), countPlantsPass(f.Plants, &f.stand, f.kinds)); err != nil {
				return err
			}
			return f.takeCensus(ctx)
		},
	}}
}

// Maps implements [models.Model].
func (f *Forest) Maps() []models.Map {
	return []models.Map{models.ResultMap(models.GroundLight, "", f.World, f.GroundLight)}
}

// PhotonRow implements [models.Sunlit].
func (f *Forest) PhotonRow() models.PhotonRow {
	photons, err := f.Photons()
	if err != nil { // the next step will report it
		return models.PhotonRow{}
	}
	spacing := photons.Width / float64(photons.Columns)
	return models.PhotonRow{First: photons.Left - f.World.Config().OriginX + spacing/2 + float64(photons.Jitter.X), Spacing: spacing, Count: photons.Columns}
}
