package viewer

import (
	"math"

	"github.com/weald-sim/weald/internal/picture"
	"github.com/weald-sim/weald/models"
)

const (
	photonGapPixels = 9
	// leastTreePixels is the height below which a tree's leaves cannot be seen to catch anything.
	leastTreePixels = 24
)

// photonRow returns that of the coming step, which is empty unless the world is flat.
func (s *Session) photonRow() models.PhotonRow {
	if model, ok := s.model.(models.Sunlit); ok && s.about.Flat {
		return model.PhotonRow()
	}
	return models.PhotonRow{}
}

// photonsIn follows as many of a row's photons as can be told apart, each from the top of a view to the first leaf that it meets.
func photonsIn(view picture.View, stage *picture.Stage, row models.PhotonRow) []stroke {
	scene, world := stage.Scene(), stage.Site().Extent
	if scene.Body == nil || row.Count == 0 || stage.Tallest() < leastTreePixels*view.Scale {
		return nil
	}
	left, _, top := view.Point(0, 0)
	right, _, _ := view.Point(float64(view.Width), 0)
	top = max(top, stage.Tallest())
	drift := float64(scene.Slant.X)
	every := math.Ceil(photonGapPixels * view.Scale / row.Spacing)
	gap := every * row.Spacing
	first, end := cellsBetween(left+min(0, drift*top)-row.First, right+max(0, drift*top)-row.First, gap, int(math.Ceil(float64(row.Count)/every)))
	rays := rays{left: row.First + float64(first)*gap, gap: gap, drift: drift, caught: make([]float64, max(0, min(end-first, mostStrokes)))}

	laps := []float64{0}
	if stage.Site().Torus {
		laps = append(laps, -world.Width, world.Width)
	}
	var parts []models.Part
	for i, p := range scene.Plants {
		for _, lap := range laps {
			x, reach := float64(p.X)+lap, float64(p.Radius)+math.Abs(drift)*float64(p.Height)
			if first, end := rays.between(x-reach, x+reach); first < end && p.Height > 0 && (view.Below == 0 || float64(p.Height) <= view.Below) {
				parts = scene.Body(i, parts[:0])
				rays.meet(x, parts)
			}
		}
	}

	strokes := make([]stroke, len(rays.caught))
	for i, height := range rays.caught {
		at := func(z float64) [3]float32 {
			return [3]float32{float32(rays.foot(i) - drift*z), float32(view.Y), float32(z)}
		}
		strokes[i] = stroke{at(top), at(height)}
	}
	return strokes
}

// rays are evenly spaced, and drift east as they fall.
type rays struct {
	left, gap, drift float64
	// caught is the height at which each ends.
	caught []float64
}

func (r *rays) foot(i int) float64 { return r.left + float64(i)*r.gap }

func (r *rays) between(low, high float64) (first, end int) {
	return cellsBetween(low-r.left, high-r.left, r.gap, len(r.caught))
}

// meet ends rays at the leaves of a plant.
func (r *rays) meet(x float64, parts []models.Part) {
	steepness := 1 + r.drift*r.drift
	for _, part := range parts {
		if !part.Leaf {
			continue
		}
		height, radius := float64(part.To[2]), float64(part.Radius)
		shadow, reach := x+float64(part.To[0])+r.drift*height, radius*math.Sqrt(steepness)
		for i, end := r.between(shadow-reach, shadow+reach); i < end; i++ {
			if aside := r.foot(i) - shadow; math.Abs(aside) < reach {
				r.caught[i] = max(r.caught[i], height+(r.drift*aside+math.Sqrt(reach*reach-aside*aside))/steepness)
			}
		}
	}
}
