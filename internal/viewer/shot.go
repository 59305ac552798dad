package viewer

import (
	"errors"
	"fmt"
	"math"

	"github.com/weald-sim/weald/internal/picture"
	"github.com/weald-sim/weald/models"
)

// The limits of a frame, which leave room for a 4K screen.
const (
	mostPixelsAcross = 8192
	mostSamples      = 1 << 24
)

// understorey is the height of the plants of that name, as a share of the tallest.
const understorey = 0.25

// shot is what a tab wants to see.
type shot struct {
	// These are as in a [picture.View].
	X, Y, Z, Scale, Elevation, Turn float64
	Width, Height, Samples          int
	// Lossless asks for a PNG, which takes longer than a JPEG.
	Lossless bool
	// Colour is one of [picture.Site.Colourings], and Map is a field's name or empty.
	Colour, Map string
	// Plants is all, understorey or none.
	Plants string
	// Division is the name of one whose segments are wanted, or empty.
	Division string
	Photons  bool
	// Picked is the ID of a plant to describe. JavaScript's numbers cannot hold one, so it comes as a string.
	Picked *uint64 `json:",string"`
}

func (q shot) check() error {
	const furthest = 1e10
	switch {
	case min(q.Width, q.Height) < 1 || max(q.Width, q.Height) > mostPixelsAcross || q.Samples < 1 || q.Samples > 3 ||
		q.Width*q.Height*q.Samples*q.Samples > mostSamples:
		return fmt.Errorf("a frame has from 1 to %d pixels a side, 1 to 3 samples a pixel's side, and at most %d samples", mostPixelsAcross, mostSamples)
	case q.Scale < 1e-6 || max(q.Scale, math.Abs(q.X), math.Abs(q.Y), math.Abs(q.Z)) > furthest:
		return errors.New("the view is too near, or too far from the world")
	case q.Elevation != picture.Side && q.Elevation < 1 || q.Elevation > picture.Above:
		return errors.New("the elevation must be 0, or from 1 to 90 degrees")
	}
	return nil
}

// frameUp returns the stage and the view of a shot of what was last copied.
func (s *Session) frameUp(q shot) (*picture.Stage, picture.View, error) {
	stage := s.copied.stage
	view := picture.View{
		X: q.X, Y: q.Y, Z: q.Z, Scale: q.Scale, Elevation: q.Elevation, Turn: q.Turn, Width: q.Width, Height: q.Height, Samples: q.Samples,
	}
	if err := q.check(); err != nil {
		return nil, view, err
	}
	view.Depth = stage.Fit(stage.Site().Whole(), q.Elevation, q.Turn, q.Width, q.Height).Depth
	switch q.Plants {
	case "all":
	case "understorey":
		view.Below = understorey * stage.Tallest()
	case "none":
		stage = picture.NewStage(stage.Site(), &models.Scene{Animals: s.copied.scene.Animals})
	default:
		return nil, view, fmt.Errorf("the plants to show are all, understorey or none, not %.40q", q.Plants)
	}
	return stage, view, nil
}
