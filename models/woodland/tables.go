package woodland

import (
	"context"
	"math"

	"github.com/weald-sim/weald/kernels"
	"github.com/weald-sim/weald/models"
)

// Listings implements [models.Model].
func (w *Woodland) Listings() ([]models.Listing, error) { return models.List(w.Tables()) }

// Tables implements [models.Tabled].
func (w *Woodland) Tables() []models.Table {
	if w.Herd == nil {
		return []models.Table{w.plantTable()}
	}
	return []models.Table{w.plantTable(), w.grazerTable()}
}

func (w *Woodland) plantTable() *models.TableOf[Plant] {
	species, taller := w.species, func(p *Plant) *float32 { return &p.Own.Taller }
	columns := []models.ColumnOf[Plant]{
		models.Stored("species", func(p *Plant) *int32 { return &p.Species }).Labelled(w.config.SpeciesNames()).Needed(),
		models.Stored("age", func(p *Plant) *int32 { return &p.Age }).Between(0, math.MaxInt32),
		models.Stored("dbh_cm", func(p *Plant) *float32 { return &p.DBH }).Needed(),
		models.Derived("height_m", func(p *Plant) float32 { return p.Height(species[p.Species]) }, "species", "dbh_cm").Reading(taller),
		models.Stored("crown_radius_m", func(p *Plant) *float32 { return &p.Crown }).ReadOnly(),
		models.Stored("light", func(p *Plant) *float32 { return &p.Light }).ReadOnly(),
	}
	for i, trait := range w.config.Evolution {
		columns = append(columns, models.Stored("gene_"+trait.Name, func(p *Plant) *float32 { return &p.Genes[i] }))
	}
	return &models.TableOf[Plant]{
		Name: "plants", Rows: w.Plants, Columns: columns,
		Settle: w.plantSettler(), Blank: Plant{Age: unknownAge, Genes: w.config.unknownGenes()}, Insert: w.insertPlants, Recount: w.Recount,
	}
}

// UpdatePlants changes plants between years, all or none. It calls change with each ID's index and a copy of its plant.
// A plant whose diameter or species has changed gets the crown that goes with it, and light catches up year by year.
func (w *Woodland) UpdatePlants(ctx context.Context, ids []kernels.ID, change func(i int, p *Plant) error) error {
	return w.plantTable().Change(ctx, ids, change)
}

// plantSettler holds a changed plant to the limits of a mapped one.
func (w *Woodland) plantSettler() func(p *Plant, before Plant) error {
	config := w.config
	config.World.Width, config.World.Height = config.Size()
	return func(p *Plant, before Plant) error {
		if *p == before {
			return nil
		}
		stem := w.stemOf(p)
		stem.Age = &p.Age
		if err := config.CheckStem(stem); err != nil {
			return err
		}
		if p.DBH != before.DBH || p.Species != before.Species {
			p.Resize(p.DBH, w.species[p.Species])
		}
		return nil
	}
}

func (w *Woodland) insertPlants(ctx context.Context, plants []Plant) ([]kernels.ID, error) {
	stems := make([]Stem, len(plants))
	for i := range plants {
		stems[i] = w.stemOf(&plants[i])
	}
	return w.AddPlants(ctx, stems...)
}

// stemOf undoes plantOf.
func (w *Woodland) stemOf(p *Plant) Stem {
	stem := Stem{DBH: float64(p.DBH), Species: int(p.Species)}
	if stem.X, stem.Y = w.World.XY(p.Pos); p.Age != unknownAge {
		stem.Age = &p.Age
	}
	for _, gene := range p.Genes[:len(w.config.Evolution)] {
		if gene == unknownGene {
			gene = float32(math.NaN())
		}
		stem.Genes = append(stem.Genes, gene)
	}
	return stem
}

func (w *Woodland) grazerTable() *models.TableOf[Grazer] {
	count := func(name string, field func(g *Grazer) *int32) models.ColumnOf[Grazer] {
		return models.Stored(name, field).ReadOnly()
	}
	return &models.TableOf[Grazer]{
		Name: "grazers", Rows: w.Herd.Grazers, Recount: w.Recount,
		Columns: []models.ColumnOf[Grazer]{
			models.Stored("age", func(g *Grazer) *int32 { return &g.Age }).Between(0, 1e6),
			models.Derived("heading_deg", func(g *Grazer) float32 { return bearing(g.Heading) }),
			models.Stored("reserve_years", func(g *Grazer) *float32 { return &g.Reserve }).Between(-1e6, 1e6).Needed(),
			count("seedlings_seen", func(g *Grazer) *int32 { return &g.Food.Count }),
			count("grazers_seen", func(g *Grazer) *int32 { return &g.Company.Count }),
			count("seedlings_eaten", func(g *Grazer) *int32 { return &g.SeedlingsEaten }),
			count("seeds_eaten", func(g *Grazer) *int32 { return &g.SeedsEaten }),
		},
		Blank: Grazer{Heading: kernels.Offset{Y: 1}},
	}
}
