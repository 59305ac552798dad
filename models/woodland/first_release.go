package woodland

import (
	"cmp"
	"context"

	"github.com/weald-sim/weald/engine"
)

// loadFirstRelease is [Load] for a checkpoint whose plants had flat crowns.
func loadFirstRelease(ctx context.Context, config Config, checkpoint *engine.Checkpoint, hardware engine.Hardware) (*Woodland, error) {
	if config.World.Width == 0 {
		config.World.Width, config.World.Height = checkpoint.Config.Width, checkpoint.Config.Height
	}
	return open(ctx, config, checkpoint, hardware, func(w *Woodland) error {
		if err := w.takeOver(ctx, config, checkpoint); err != nil {
			return err
		}
		saved := savedTerrain + 1
		for _, field := range []*engine.Field{w.Elevation, w.Temperature, w.Moisture, w.Soil, w.Barrier} {
			if field == nil {
				continue
			}
			if err := w.copyField(field, checkpoint, saved); err != nil {
				return err
			}
			saved++
		}
		return w.findStation()
	})
}

// firstTerrain is savedTerrain, or one more in a checkpoint of the first release, which began with the photons that reached the ground.
func (c Config) firstTerrain(checkpoint *engine.Checkpoint) int {
	first := cmp.Or(len(checkpoint.Rasters), savedTerrain+1) // the oldest checkpoints describe no raster
	for _, layer := range c.Environment.Layers() {
		if layer.hasPattern() {
			first--
		}
	}
	if barrier := c.Environment.Barrier; barrier.given() || len(barrier.Places) > 0 {
		first--
	}
	if c.Environment.Stands.given() {
		first--
	}
	return min(max(first, savedTerrain), savedTerrain+1)
}

// keepHeight has a plant grow on from the height that the first release gave it.
//
//weald:each
func keepHeight(p *Plant, species []Traits) {
	t := species[p.Species]
	p.Own.Taller = t.parabolicHeight(p.DBH) - t.Height(p.DBH)
}
