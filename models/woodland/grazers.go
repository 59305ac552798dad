package woodland

import (
	"context"
	"math"
	"slices"

	"github.com/weald-sim/weald/engine"
)

// Herd is a woodland's grazers. Its unexported methods do nothing if it is nil.
type Herd struct {
	Grazers *engine.Table[Grazer]
	// Bites holds what they ate this year.
	Bites *engine.Table[Bite]

	// passes are the grazers' part of a year.
	passes []engine.Pass
	// meals has one for each species.
	meals []meal
}

// addHerd makes the tables of a woodland that has grazers.
func (w *Woodland) addHerd() error {
	if w.config.Grazers.Density == 0 {
		return nil
	}
	grazers, bites := engine.NewTable[Grazer](w.World), engine.NewTable[Bite](w.World)
	strides, err := w.strides(grazers)
	if err != nil {
		return err
	}
	c, menu := w.config.Grazers, w.config.menu()
	senses, life := c.senses(), c.lifeCycle()
	w.Herd = &Herd{Grazers: grazers, Bites: bites, meals: make([]meal, len(menu))}
	w.Herd.passes = slices.Concat([]engine.Pass{
		forgetBitesPass(bites),
		starveOrAgePass(grazers, &life),
		seeSeedlingsPass(grazers, w.Plants, &senses, menu),
		seeGrazersPass(grazers, grazers, &senses),
		steerPass(grazers, &senses),
	}, strides, []engine.Pass{
		approachPlantsPass(w.Plants, grazers, c.Reach),
		biteSeedlingsPass(w.Plants, bites, menu, w.species, &w.stems),
		approachSeedsPass(w.Seeds, grazers, c.Reach),
		biteSeedsPass(w.Seeds, bites, menu),
		contendPass(bites, grazers, c.Reach),
		swallowPass(bites, grazers),
		digestPass(grazers, &life),
		breedPass(grazers, grazers, &life),
		countBitesPass(bites, w.Herd.meals),
	})
	return nil
}

// releaseHerd puts the first grazers in.
func (w *Woodland) releaseHerd(ctx context.Context) error {
	if w.Herd == nil {
		return nil
	}
	c := w.config.Grazers
	if err := w.Herd.Grazers.AddKeyed(w.config.keyFor("grazers", w.World.Steps()), int(math.Round(c.Density*w.Hectares())), Grazer{}); err != nil {
		return err
	}
	f, _ := w.barringFields()
	return w.World.Run(ctx, releasePass(w.Herd.Grazers, new(c.lifeCycle())), keepOffBarriersPass(w.Herd.Grazers, f[0], f[1], f[2], f[3], f[4]))
}

func (h *Herd) year() []engine.Pass {
	if h == nil {
		return nil
	}
	return h.passes
}
