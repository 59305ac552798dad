package woodland

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/engine/ranks"
	"github.com/weald-sim/weald/kernels"
	"github.com/weald-sim/weald/kernels/fmath"
	"github.com/weald-sim/weald/kernels/sunlight"
	"github.com/weald-sim/weald/models"
)

// mostFounders is as far as found can count.
const mostFounders = math.MaxInt32

// New returns a woodland whose first plants stand at random.
func New(ctx context.Context, config Config, hardware engine.Hardware) (*Woodland, error) {
	return open(ctx, config, nil, hardware, func(w *Woodland) error {
		if config.Plants > mostFounders {
			return models.Refuse("plants", "is %d, but a woodland can start with at most %d", config.Plants, mostFounders)
		}
		if err := w.Plants.AddBlank(config.Plants); err != nil {
			return err
		}
		start := &founding{MixedAge: config.Start == MixedAge, Evolving: w.heredity.Evolving}
		if err := w.World.Run(ctx, foundPass(w.Plants, w.species, config.foundersBefore(), start)); err != nil {
			return err
		}
		if w.edge.plot.Outlined {
			if err := w.World.Run(ctx, keepPlantsInsidePass(w.Plants, &w.edge.plot, w.edge.squares)); err != nil {
				return err
			}
		}
		return w.settleIn(ctx, true)
	})
}

// Stem is a mapped plant.
type Stem struct {
	// X and Y are map coordinates in metres, and DBH is in centimetres.
	X, Y, DBH float64
	// Species indexes [Config].Species.
	Species int
	// Age is in years. If it is nil, it is inferred from the diameter.
	Age *int32
	// Genes has a value for each of [Config].Evolution. Those that it lacks, or that are NaN, are drawn.
	Genes []float32
	// Height, CrownRadius and CrownLength are in metres, and CrownLAD in m² a m³. Those that are 0 come from the species.
	Height, CrownRadius, CrownLength, CrownLAD float32
	// Shape is the crown's, or nil for the species'.
	Shape *sunlight.Shape
}

// FromStems returns a woodland that starts from mapped plants, whose IDs count
// from 1 in the order given. The config must give the world's place and size.
// If the hardware has ranks, only the leader needs the stems.
func FromStems(ctx context.Context, config Config, stems []Stem, hardware engine.Hardware) (*Woodland, error) {
	if config.World.Width == 0 {
		return nil, models.Refuse("world.width", "must be given for mapped plants")
	}
	team := hardware.Ranks
	err := team.Lead(func() error {
		for i, stem := range stems {
			if err := config.CheckStem(stem); err != nil {
				return fmt.Errorf("stem %d: %w", i+1, err)
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	config.Plants = ranks.Merged(team, len(stems), func(leaders, _ int) int { return leaders })
	return open(ctx, config, nil, hardware, func(w *Woodland) error {
		var plants []Plant
		for first, piece := 0, 1<<20/team.Size()+1; first < config.Plants; first += piece {
			plants = plants[:0]
			for i := first; team.Leads() && i < min(first+piece, len(stems)); i++ {
				plants = append(plants, w.plantOf(stems[i]))
			}
			leaders, err := ranks.FromLeader(team, plants...)
			if err == nil {
				err = w.Plants.Add(leaders...)
			}
			if err != nil {
				return err
			}
		}
		return w.settleIn(ctx, false)
	})
}

func (w *Woodland) plantOf(stem Stem) Plant {
	p := Plant{Row: w.World.At(stem.X, stem.Y), Species: int32(stem.Species), DBH: float32(stem.DBH), Age: unknownAge, Genes: w.config.unknownGenes()}
	if stem.Age != nil {
		p.Age = *stem.Age
	}
	for i, gene := range stem.Genes {
		if !math.IsNaN(float64(gene)) {
			p.Genes[i] = gene
		}
	}
	p.Own = stem.formBeside(w.species[stem.Species])
	return p
}

func (s Stem) formBeside(t Traits) Form {
	own, height := Form{CrownLAD: s.CrownLAD}, t.Height(float32(s.DBH))
	if s.Height > 0 {
		own.Taller, height = s.Height-height, s.Height
	}
	if s.CrownRadius > 0 {
		own.Wider = s.CrownRadius - t.CrownRadius(float32(s.DBH))
	}
	own.CrownRatio = min(s.CrownLength/height, 1)
	if s.Shape != nil {
		own.Shape = int32(*s.Shape) + 1
	}
	return own
}

// CheckStem says why a mapped plant cannot stand in the woodland, if so.
func (c Config) CheckStem(s Stem) error {
	const thinnest, thickest, slack = 0.001, 2000, 1e-9 // the slack is for the rounding of an edge's coordinate
	const oldest, highest, widest, densest = 100_000, 200, 100, 100
	w := c.World
	switch {
	case s.Species < 0 || s.Species >= len(c.Species):
		return fmt.Errorf("there is no species number %d", s.Species)
	case !(s.DBH >= thinnest && s.DBH <= thickest):
		return fmt.Errorf("its dbh is %g cm, but must be from %g to %d", s.DBH, thinnest, thickest)
	case !(s.X >= w.Left && s.X-w.Left <= w.Width+slack && s.Y >= w.Bottom && s.Y-w.Bottom <= w.Height+slack):
		return fmt.Errorf("(%.12g, %.12g) is outside the world, which runs from (%.12g, %.12g) to (%.12g, %.12g)",
			s.X, s.Y, w.Left, w.Bottom, w.Left+w.Width, w.Bottom+w.Height)
	case s.Age != nil && (*s.Age < 0 || *s.Age > oldest):
		return fmt.Errorf("its age is %d years, but must be from 0 to %d", *s.Age, oldest)
	case !(min(s.Height, s.CrownLength) >= 0 && max(s.Height, s.CrownLength) <= highest):
		return fmt.Errorf("its height is %g m and its crown %g m long, but each must be from 0 to %d: is their unit right?", s.Height, s.CrownLength, highest)
	case !(s.CrownRadius >= 0 && s.CrownRadius <= widest):
		return fmt.Errorf("its crown radius is %g m, but must be from 0 to %d: is its unit right?", s.CrownRadius, widest)
	case !(s.CrownLAD >= 0 && s.CrownLAD <= densest):
		return fmt.Errorf("its leaf area density is %g, but must be from 0 to %d m² a m³", s.CrownLAD, densest)
	case s.Shape != nil && (*s.Shape < 0 || int(*s.Shape) >= len(sunlight.ShapeNames)):
		return fmt.Errorf("there is no shape of crown number %d", *s.Shape)
	case len(s.Genes) > len(c.Evolution):
		return fmt.Errorf("it has %d genes, but %d traits evolve", len(s.Genes), len(c.Evolution))
	}
	for i, gene := range s.Genes {
		if e := c.Evolution[i]; fmath.Abs(gene) > e.limit() {
			return fmt.Errorf("its gene for %s is %g, but must be from -%g to %[3]g", e.Name, gene, e.limit())
		}
	}
	return nil
}

// foundersBefore returns, for each species, how many of the first plants belong to earlier species.
func (c Config) foundersBefore() []int32 {
	var total, earlier float64
	for _, s := range c.Species {
		total += float64(s.Share)
	}
	before := make([]int32, len(c.Species))
	for i, s := range c.Species {
		before[i] = int32(math.Round(earlier / total * float64(c.Plants)))
		earlier += float64(s.Share)
	}
	return before
}

type founding struct{ MixedAge, Evolving bool }

// found places a first plant. In a mixed-age stand, diameters have de Liocourt's negative exponential distribution.
//
//weald:each
func found(p *Plant, species []Traits, before []int32, start *founding, space kernels.Space, rng *kernels.Rand) {
	for halving := range int32(speciesBits) {
		later := p.Species + int32(mostSpecies/2)>>halving
		if later < int32(len(before)) && before[later] < int32(p.ID.Low) {
			p.Species = later
		}
	}
	t := species[p.Species]
	p.Pos, p.DBH, p.Age = space.Anywhere(rng), t.SeedlingDBH, unknownAge
	if start.Evolving {
		p.Genes = Genes{unknownGene, unknownGene, unknownGene, unknownGene}
	}
	if start.MixedAge {
		p.DBH = min(t.SeedlingDBH-max(t.StartDBH-t.SeedlingDBH, 0)*fmath.Log(1-rng.Float()), t.MaxDBH)
	}
}

//weald:each
func keepPlantsInside(p *Plant, edge *plot, squares []square) (kept bool) {
	return !squares[edge.Index(p.Pos)].IsOutside
}

// unknownAge stands for an age that has yet to be inferred.
const unknownAge = -1

// inferFromDBH gives a plant its crown, and if its age is unknown, one that rises with its diameter.
//
//weald:each
func inferFromDBH(p *Plant, species []Traits) { p.inferFromDBH(species[p.Species]) }

func (p *Plant) inferFromDBH(t Traits) {
	p.Resize(p.DBH, t)
	if p.Age == unknownAge {
		p.Age = t.UsualAge(p.DBH)
	}
}

// settleIn gives the first plants what earlier years would have: an age, a mean of the light from many
// directions, and one crop of seed in the soil. Random ones must also take root as seedlings do.
func (w *Woodland) settleIn(ctx context.Context, random bool) error {
	first := slices.Concat(w.varyNewcomers(), w.suitToSites(0, random), []engine.Pass{inferFromDBHPass(w.Plants, w.species)})
	if err := cmp.Or(w.World.Run(ctx, first...), w.entries.Clear()); err != nil { // those that found no footing never stood
		return err
	}
	if err := w.shineLong(ctx, w.yearsOfFirstLight(random), true); err != nil {
		return err
	}
	if err := w.World.Run(ctx, slices.Concat(w.compete(0, w.wholeMean()), w.plantLife().scatter, w.shineOnSeeds(0))...); err != nil {
		return err
	}
	return w.releaseHerd(ctx)
}

// yearsOfFirstLight is more for a mapped plot, whose light is a prediction, as far as that stays quick.
func (w *Woodland) yearsOfFirstLight(random bool) int {
	const fewest, most, quickHectares = 2, 128, 2000
	if random {
		return fewest
	}
	return int(max(fewest, min(quickHectares/w.Hectares(), most)))
}
