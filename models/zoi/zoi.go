// Package zoi is the zone-of-influence model of Weiner, Stoll, Muller-Landau and
// Jasentuliyana (2001), in which plants share the ground that their zones overlap on.
// docs/zoi.md gives its equations.
package zoi

import (
	"context"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/models"
)

// Stand is a running model, which must be closed.
type Stand struct {
	World  *engine.World
	Plants *engine.Table[Plant]

	compete engine.Pass
	masses  masses
	spread  spread
}

// Step lets every plant grow by what it took, and shares the points among the new zones.
func (s *Stand) Step(ctx context.Context) error {
	if err := s.World.Step(ctx, growPass(s.Plants), s.compete, weighPass(s.Plants, &s.masses)); err != nil {
		return err
	}
	return s.measureSpread(context.WithoutCancel(ctx))
}

// New returns a stand of seedlings.
func New(ctx context.Context, config Config, hardware engine.Hardware) (*Stand, error) {
	return open(ctx, config, hardware, func(s *Stand) error {
		if err := s.place(ctx, config); err != nil {
			return err
		}
		return s.World.Run(ctx, sowPass(s.Plants, &config.Mass, &config.Rate, &config.MaxMass), s.compete)
	})
}

func (s *Stand) place(ctx context.Context, config Config) error {
	if config.Planting == Hexagonal {
		return nearestToHexagonal(int64(config.Plants)).plant(s.World, s.Plants)
	}
	if err := s.Plants.AddBlank(config.Plants); err != nil {
		return err
	}
	return s.World.Run(ctx, scatterPass(s.Plants))
}

// Open implements [models.Settings].
func (c *Config) Open(ctx context.Context, hardware engine.Hardware) (models.Model, error) {
	return models.OrNil(New(ctx, *c, hardware))
}

// Load implements [models.Settings].
func (c *Config) Load(ctx context.Context, checkpoint *engine.Checkpoint, hardware engine.Hardware) (models.Model, error) {
	return models.OrNil(open(ctx, *c, hardware, func(s *Stand) error { return s.World.Load(ctx, checkpoint) }))
}

// open makes an empty stand, and has fill put its plants in.
func open(ctx context.Context, config Config, hardware engine.Hardware, fill func(*Stand) error) (_ *Stand, err error) {
	// At this exponent a plant that is lighter by one bit gets nothing, and the largest share equally if they tie.
	const absolute = 1e30
	if err := config.Check(); err != nil {
		return nil, err
	}
	side := config.Arena.Side
	world, err := engine.NewWorld(engine.Config{Width: side, Height: side, Torus: true, Seed: config.Seed, Hardware: hardware})
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			world.Close()
		}
	}()

	points, err := world.NewLattice(engine.LatticeConfig{Spacing: side / float64(config.Arena.Points)})
	if err != nil {
		return nil, err
	}
	s := &Stand{World: world, Plants: engine.NewTable[Plant](world)}
	s.compete = competePass(s.Plants, float32(min(config.Asymmetry, absolute)), points)
	if err := fill(s); err != nil {
		return nil, err
	}
	return s, s.recount(ctx)
}

// recount runs some passes outside a step, and then measures the plants.
func (s *Stand) recount(ctx context.Context, first ...engine.Pass) error {
	if err := s.World.Run(ctx, append(first, weighPass(s.Plants, &s.masses))...); err != nil {
		return err
	}
	return s.measureSpread(ctx)
}

// Close frees the world.
func (s *Stand) Close() { s.World.Close() }
