package woodland

import (
	"context"

	"github.com/weald-sim/weald/models"
)

// Recrowd gives the plants of a woodland that has just started the Crowding that they would have under other constants,
// as a search for those needs. The woodland keeps its own, and its first year works Crowding out anew.
func (w *Woodland) Recrowd(ctx context.Context, c Competition) error {
	if err := models.CheckRanges("competition.", c); err != nil {
		return err
	}
	return w.World.Run(ctx, crowdPass(w.Plants, w.Plants, &c, &w.sky), meetCrownsPass(w.Plants, w.crowns, &c, &w.sky))
}

// SeedsWithin returns the part of a plant's seeds that land within so many metres of it. A seed's flight is drawn from its inverse.
func (t Traits) SeedsWithin(distance float64) float64 {
	unlimited := func(d float64) float64 { return d * d / (d*d + float64(t.Dispersal)*float64(t.Dispersal)) }
	if t.MaxDispersal > 0 {
		return min(unlimited(distance)/unlimited(float64(t.MaxDispersal)), 1)
	}
	return unlimited(distance)
}
