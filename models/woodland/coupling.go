package woodland

import (
	"context"
	"fmt"
	"slices"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/kernels"
)

// Moment is a point in the year at which a host's own passes can run.
type Moment int

// The moments, in their order. The census comes after them all.
const (
	// AfterGermination follows the year's events, germination, and the setting of each plant's Hardship.
	AfterGermination Moment = iota
	// BeforeGrowth follows light and crowding. Growth, seed and death then depend on Light, Crowding and Hardship.
	BeforeGrowth
	AfterGrowth
	AfterSeeding
	// AfterDeath follows grazing too.
	AfterDeath
	momentCount
)

// SetPasses has passes of the host's own run at a moment of every year, in place of any
// that it set there before. They change none of the model's draws, and no checkpoint holds them.
func (w *Woodland) SetPasses(at Moment, passes ...engine.Pass) error {
	if at < 0 || at >= momentCount {
		return fmt.Errorf("there is no moment number %d", at)
	}
	if err := w.World.Check(passes...); err != nil {
		return err
	}
	w.own[at] = slices.Clone(passes)
	return nil
}

// checkOwnPasses finds an argument that the host has spoilt since, before the year's events change anything.
func (w *Woodland) checkOwnPasses() error { return w.World.Check(slices.Concat(w.own[:]...)...) }

// Traits returns each species' traits, for a rule to index by a plant's Species.
func (w *Woodland) Traits() []Traits { return slices.Clone(w.species) }

// RemovePlants takes plants out between years, all or none. As after any death, the light of the rest catches up year by year.
func (w *Woodland) RemovePlants(ctx context.Context, ids ...kernels.ID) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if err := w.Plants.Remove(ids...); err != nil {
		return err
	}
	return w.Recount(context.WithoutCancel(ctx))
}

// AddPlants sets plants out between years, all or none, and returns their IDs. Each gets the crown and age that go
// with its diameter, and the light of its place. Its Crowding and Hardship are worked out in the next year.
// If any is large enough to cast shade the whole wood is lit four times, so add many at once.
func (w *Woodland) AddPlants(ctx context.Context, stems ...Stem) ([]kernels.ID, error) {
	config, plants, shady := w.config, make([]Plant, len(stems)), false
	config.World.Width, config.World.Height = config.Size()
	for i, stem := range stems {
		if err := config.CheckStem(stem); err != nil {
			return nil, fmt.Errorf("stem %d: %w", i+1, err)
		}
		plants[i] = w.plantOf(stem)
		shady = shady || w.species[stem.Species].CrownRadius(plants[i].DBH)+plants[i].Own.Wider >= w.sky.SmallestCrown
	}
	if err := ctx.Err(); err != nil || len(stems) == 0 {
		return nil, err
	}
	if err := w.Plants.Add(plants...); err != nil {
		return nil, err
	}
	ids := make([]kernels.ID, len(plants))
	for i := range plants {
		ids[i] = plants[i].ID
	}

	ctx, added := context.WithoutCancel(ctx), &idRange{First: ids[0], Last: ids[len(ids)-1]}
	if err := w.World.Run(ctx, append(w.varyNewcomers(), setOutPass(w.Plants, w.species, w.GroundLight, added))...); err != nil {
		return nil, err
	}
	if shady {
		if err := w.World.Aside(func() error { return w.lightAdded(ctx, added) }); err != nil {
			return nil, err
		}
	}
	return ids, w.World.Run(ctx, w.takeCensus()...)
}

func (w *Woodland) lightAdded(ctx context.Context, added *idRange) error {
	const years = 4
	if err := w.shineLong(ctx, years, false); err != nil {
		return err
	}
	return w.World.Run(ctx, averageLightPass(w.crowns, w.GroundLight, w.wholeMean()), lightAddedPass(w.crowns, w.Plants, added))
}

type idRange struct{ First, Last kernels.ID }

func (r *idRange) has(id kernels.ID) bool { return !id.Less(r.First) && !r.Last.Less(id) }

//weald:each
func setOut(p *Plant, species []Traits, groundLight kernels.Field, added *idRange) {
	if added.has(p.ID) {
		p.inferFromDBH(species[p.Species])
		p.Light = groundLight.Smooth(p.Pos)
	}
}

//weald:link
//weald:owner c.Owner
//weald:keep p.Light
func lightAdded(c *crown, p *Plant, added *idRange) {
	if added.has(c.Owner) && !c.IsCopy {
		p.Light += c.Light - p.Light
	}
}
