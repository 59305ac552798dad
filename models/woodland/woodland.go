// Package woodland is a model of trees, shrubs, ferns and herbs that compete for
// light, room and soil, year by year. docs/woodland.md gives its equations.
//
// The built-in species' values are illustrative: they are not calibrated to any forest.
package woodland

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/models/internal/room"
)

// Woodland is a running model, which must be closed.
type Woodland struct {
	World  *engine.World
	Plants *engine.Table[Plant]
	Seeds  *engine.Table[Seed]
	// GroundLight is the fraction of full light under the crowns, averaged over recent years.
	GroundLight *engine.Field
	Terrain
	// Herd is nil in a woodland without grazers.
	Herd *Herd

	config   Config
	species  []Traits
	niches   []curves
	heredity heredity
	// station is the elevation at which the temperature holds.
	station float32
	lighting
	edge edge
	// zero stands in for the fields that the terrain lacks.
	zero *engine.Field
	census
	books
	// fellings, storms and marks hold those of the year.
	fellings, storms *engine.Table[cut]
	marks            *engine.Table[marking]
	// own has a host's passes, and crownParts is nil until it asks for the canopy.
	own        [momentCount][]engine.Pass
	crownParts *engine.Table[crownPart]
}

// Step runs a year.
func (w *Woodland) Step(ctx context.Context) error {
	year := w.World.Steps() + 1
	if err := cmp.Or(ctx.Err(), w.config.CheckYears(year), w.checkOwnPasses()); err != nil {
		return err
	}
	ctx = context.WithoutCancel(ctx) // a year is never left half done
	return w.accountFor(func() error { return w.live(ctx, year) })
}

// live is the order of a year.
func (w *Woodland) live(ctx context.Context, year int) error {
	if err := w.undergoEvents(ctx, year); err != nil {
		return err
	}
	if err := cmp.Or(w.aim(year), w.crowns.Clear()); err != nil {
		return err
	}
	life := w.plantLife()
	return w.World.Step(ctx, slices.Concat(
		life.germinate,
		w.enterSeedlings(),
		w.suitToSites(year, true),
		w.own[AfterGermination],
		w.shineAndCompete(year),
		w.own[BeforeGrowth],
		life.grow,
		w.own[AfterGrowth],
		life.scatter,
		w.own[AfterSeeding],
		w.shineOnSeeds(year),
		life.die,
		w.Herd.year(),
		w.enterBites(),
		w.own[AfterDeath],
		w.takeCensus(),
	)...)
}

type plantLife struct{ germinate, grow, scatter, die []engine.Pass }

func (w *Woodland) plantLife() plantLife {
	plants, seeds, species, competition, h := w.Plants, w.Seeds, w.species, &w.config.Competition, &w.heredity
	life := plantLife{
		germinate: []engine.Pass{germinatePass(seeds, plants, species, w.GroundLight, &w.sky, h, &w.stems)},
		grow:      []engine.Pass{growPass(plants, species, &variation{w.config.GrowthVariation, w.config.keyFor("growth")}, h, &w.stems)},
		scatter:   []engine.Pass{scatterPass(plants, seeds, species, h)},
		die:       []engine.Pass{diePass(plants, species, competition, h), buryPass(plants, w.entries, species, competition, h, &w.stems)},
	}
	if w.edge.plot.Outlined {
		life.scatter = append(life.scatter, keepSeedsInsidePass(seeds, &w.edge.plot, w.edge.squares))
	}
	return life
}

// Species returns the species that plants, seeds and the census refer to by index.
func (w *Woodland) Species() []Species { return slices.Clone(w.config.Species) }

// Hectares returns the area of the world, or of the plot if that has an outline.
func (w *Woodland) Hectares() float64 { return w.edge.hectares }

// Close frees the world.
func (w *Woodland) Close() { w.World.Close() }

// open makes an empty woodland, and has fill put its plants in. The checkpoint is nil for a new one.
func open(ctx context.Context, config Config, checkpoint *engine.Checkpoint, hardware engine.Hardware, fill func(*Woodland) error) (_ *Woodland, err error) {
	if err := config.Check(); err != nil {
		return nil, err
	}
	config.SettleEdges()
	width, height := config.Size()
	world, err := engine.NewWorld(engine.Config{
		Width: width, Height: height, OriginX: config.World.Left, OriginY: config.World.Bottom,
		Torus: config.World.Torus, Seed: config.Seed, Hardware: hardware,
	})
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			world.Close()
		}
	}()

	config = detached(config)
	config.completeFromGo()
	w := &Woodland{
		World: world, Plants: engine.NewTable[Plant](world), Seeds: engine.NewTable[Seed](world),
		fellings: engine.NewScratchTable[cut](world), storms: engine.NewScratchTable[cut](world), marks: engine.NewScratchTable[marking](world),
		config: config, species: config.traits(), heredity: config.heredity(), census: newCensus(len(config.Species)),
	}
	for _, s := range config.Species {
		w.niches = append(w.niches, config.Environment.curvesOf(s.Niche))
	}
	w.addBooks()
	if err := w.addEdge(); err != nil {
		return nil, err
	}
	if err := w.checkRoom(); err != nil {
		return nil, err
	}
	if err := w.addLight(); err != nil {
		return nil, err
	}
	if err := w.addTerrain(ctx, checkpoint); err != nil {
		return nil, err
	}
	if err := w.findStation(); err != nil {
		return nil, err
	}
	if err := w.addHerd(); err != nil {
		return nil, err
	}
	if err := fill(w); err != nil {
		return nil, err
	}
	if err := w.Recount(ctx); err != nil {
		return nil, err
	}
	return w, nil
}

// Recount brings the census up to date, after a host has changed the tables itself or loaded a checkpoint into the World.
func (w *Woodland) Recount(ctx context.Context) error {
	if err := w.World.Run(ctx, w.takeCensus()...); err != nil {
		return err
	}
	return w.Herd.recount(ctx, w.World)
}

// checkRoom refuses at once a woodland that would run out of memory in its first years.
func (w *Woodland) checkRoom() error {
	const bytesPerPlant, bytesPerCell = 200, 8 // with their seeds, and the passes' scratch
	counted, _ := w.config.photonCell()
	cells := beamsAYear*w.config.squares(counted) + w.config.squares(w.config.groundCell())
	needed := bytesPerPlant*float64(w.config.Plants) + bytesPerCell*cells
	return room.Check(w.World, needed, fmt.Sprintf("%d plants on %.0f ha", w.config.Plants, w.Hectares()))
}
