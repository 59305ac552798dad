package picture

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/engine/ranks"
	"github.com/weald-sim/weald/internal/chart"
	"github.com/weald-sim/weald/models"
)

// Subject is a model at one step, ready for its pictures. It stays valid while the model goes on.
type Subject struct {
	*Stage
	// Name is the scenario's. Without one, figures have no title.
	Name string
	Step int
	// Ground, if not nil, is painted under the plants.
	Ground *Ground
}

// SubjectOf copies a model's scene, and a map: one by its name, the [Landscape], or [NoGround].
func SubjectOf(model models.Model, name, ground string) (*Subject, error) {
	grounds, err := GroundsOf(model)
	if err != nil {
		return nil, err
	}
	s, scene := &Subject{Name: name, Step: model.Engine().Steps()}, &models.Scene{}
	if s.Ground, err = grounds.choose(ground); err != nil {
		return nil, err
	}
	if err := model.Sketch(scene); err != nil {
		return nil, err
	}
	s.Stage = NewStage(SiteOf(model), scene)
	return s, nil
}

// Shot says what a figure should show, and leaves the framing to the subject.
type Shot struct {
	// Elevation, Turn, Depth, Below, Samples and Leafless are as in a [View]. From the side, Depth has a default.
	Elevation, Turn, Depth, Below float64
	Samples                       int
	Leafless                      bool
	// Place is in map coordinates. If it is zero, it is the whole world.
	Place engine.Extent
	// Colour is one of [Site.Colourings], by default the first, or size for discs of one species.
	Colour string
	// Width is the figure's, in pixels. Its height follows from what it shows.
	Width int
}

// Overview returns the shot of a whole world: from above, or if it is flat, from the side.
func (s Site) Overview(width int) Shot {
	if s.Flat {
		return Shot{Elevation: Side, Width: width}
	}
	return Shot{Elevation: Above, Width: width}
}

// Figure frames a shot.
func (s *Subject) Figure(shot Shot) (Figure, error) {
	place, err := s.site.locate(shot.Place)
	if err != nil {
		return Figure{}, err
	}
	colouring, err := s.Colouring(cmp.Or(shot.Colour, s.usualColouring()))
	if err != nil {
		return Figure{}, err
	}
	f := s.Stage.Figure(place, shot, colouring, s.Ground)
	if s.Name != "" {
		f.Title, f.Note = fmt.Sprintf("%s, %s %s", s.Name, s.site.Step, chart.Number(float64(s.Step))), s.describe(f.View)
	}
	return f, nil
}

func (s *Subject) usualColouring() string {
	if len(s.site.Species) == 1 && s.tallest == 0 && s.site.About.Colourings == nil {
		return "size"
	}
	return s.site.Colourings()[0]
}

// Figure returns one without a title. The place and the colouring stand in for the shot's.
func (s *Stage) Figure(place Rect, shot Shot, colouring Colouring, ground *Ground) Figure {
	f := Figure{Stage: s, Width: shot.Width, framing: s.frame(place, shot)}
	f.View = f.framing.cutOut(shot.Width)
	f.View.Colour, f.View.Ground, f.View.Samples = colouring, ground, cmp.Or(shot.Samples, f.View.Samples)
	f.View.Leafless, f.Legend = shot.Leafless, s.Legend(f.View)
	return f
}

// locate returns the part of the world that lies in an extent.
func (s Site) locate(e engine.Extent) (Rect, error) {
	if e == (engine.Extent{}) {
		return s.Whole(), nil
	}
	w := s.Extent
	place := Rect{e.Left - w.Left, e.Bottom - w.Bottom, e.Left - w.Left + e.Width, e.Bottom - w.Bottom + e.Height}.within(s.Whole())
	if !(place.Right > place.Left && place.Top > place.Bottom) {
		return place, fmt.Errorf("that place is outside the world, which runs from (%.10g, %.10g) to (%.10g, %.10g)", w.Left, w.Bottom, w.Left+w.Width, w.Bottom+w.Height)
	}
	return place, nil
}

// CloseUp returns a square in which single plants can be made out: in the middle of the world, or else around the plant nearest to that.
// It reports whether that is much less than the whole.
func (s *Stage) CloseUp() (place engine.Extent, closer bool) {
	world := s.site.Extent
	side := chart.RoundDown(max(4*s.tallest, 14*s.widest, 1e-3))
	if s.plantCount == 0 || max(world.Width, world.Height) < 1.6*side {
		return world, false
	}
	middle := vector{world.Width / 2, world.Height / 2, 0}
	distance := func(p vector) float64 { return max(math.Abs(p.x-middle.x), math.Abs(p.y-middle.y)) }
	nearer := func(a, b vector) vector {
		if cmp.Or(cmp.Compare(distance(a), distance(b)), cmp.Compare(a.x, b.x), cmp.Compare(a.y, b.y)) < 0 {
			return a
		}
		return b
	}
	at := vector{x: math.Inf(1)}
	s.walk(func(*node) bool { return distance(at) > side/2 }, func(sprites []sprite) {
		for _, p := range sprites {
			at = nearer(at, vector{float64(p.x), float64(p.y), 0})
		}
	})
	if at = ranks.Merged(s.team(), at, nearer); distance(at) <= side/2 {
		at = middle
	}
	place.Width, place.Height = min(side, world.Width), min(side, world.Height)
	place.Left = world.Left + clamp(at.x-side/2, 0, world.Width-place.Width)
	place.Bottom = world.Bottom + clamp(at.y-side/2, 0, world.Height-place.Height)
	return place, true
}

// describe says what a view shows.
func (s *Stage) describe(v View) string {
	length := func(x float64) string { return strings.TrimSpace(chart.Rounded(x, 3) + " " + s.site.Length) }
	plot := s.cast(v).plot
	depth := plot.Top - plot.Bottom
	if v.Depth > 0 {
		depth = min(depth, v.Depth)
	}
	var notes []string
	switch {
	case plot == s.site.Whole() && v.Depth == 0:
		if len(s.site.Species) > 0 {
			notes = append(notes, chart.Number(float64(s.plantCount))+" "+s.site.Noun(s.plantCount))
		}
	case s.site.Flat:
	case v.Elevation == Side || v.Depth > 0:
		notes = append(notes, "a belt "+length(depth)+" deep")
	default:
		notes = append(notes, length(plot.Right-plot.Left)+" by "+length(depth))
	}
	if v.Below > 0 {
		notes = append(notes, "up to "+length(v.Below)+" high")
	}
	if s.sparseness > 1.5 && s.widest < dotPixels*v.Scale {
		notes = append(notes, cmp.Or(s.site.Population, "crowns")+" enlarged")
	}
	return strings.Join(notes, ", ")
}
