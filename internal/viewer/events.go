package viewer

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/weald-sim/weald/models/woodland"
)

// event is one of the scenario's, as the page lists it.
type event struct {
	Step   int     `json:"step"`
	Text   string  `json:"text"`
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	Radius float64 `json:"radius"`
	// Number is that by which it can be undone, or 0 if it came with the scenario.
	Number int `json:"number"`
}

// listEvents returns the scenario's in the order of their steps.
func (s *Session) listEvents() (events []event) {
	config, ok := s.scenario.Settings.(*woodland.Config)
	if !ok {
		return nil
	}
	for _, e := range config.Events {
		events = append(events, event{Step: e.Year, Text: inWords(e, *config), X: e.X - config.World.Left, Y: e.Y - config.World.Bottom, Radius: e.Radius})
	}
	for i, c := range s.changes {
		events[len(events)-len(s.changes)+i].Number = c.number
	}
	slices.SortStableFunc(events, func(a, b event) int { return cmp.Compare(a.Step, b.Step) })
	return events
}

// inWords says all that an event does, but for its first year.
func inWords(e woodland.Event, c woodland.Config) (text string) {
	plants := cmp.Or(e.Species, "the plants") + sizesInWords(e.Sizes(c))
	switch e.Kind {
	case woodland.Introduce:
		text = fmt.Sprintf("bring in %d of %s, as seedlings,", e.Plants, e.Species)
		if e.DBH > 0 {
			text = fmt.Sprintf("bring in %d of %s, of %g cm dbh,", e.Plants, e.Species, e.DBH)
		}
	case woodland.Clear:
		text = "clear " + plants
	case woodland.Thin:
		text = fmt.Sprintf("thin %s by %.6g%%", plants, 100**e.Fraction)
	case woodland.Storm:
		text = fmt.Sprintf("a storm fells %s in %g gaps a hectare, of %g m radius,", plants, *e.Gaps, e.GapRadius)
	case woodland.Warm:
		text = fmt.Sprintf("change the temperature by %+g °C", *e.Degrees)
	}
	text += placeInWords(e.Place)
	if e.Every == 1 {
		text += ", every year"
	} else if e.Every > 1 {
		text += fmt.Sprintf(", every %d years", e.Every)
	}
	if e.Until > 0 {
		text += fmt.Sprintf(" until year %d", e.Until)
	}
	return text
}

func sizesInWords(thinnest, thickest float32) string {
	switch capped := thickest < math.MaxFloat32; {
	case capped && thinnest > 0:
		return fmt.Sprintf(" of %g to %g cm dbh", thinnest, thickest)
	case capped:
		return fmt.Sprintf(" of up to %g cm dbh", thickest)
	case thinnest > 0:
		return fmt.Sprintf(" of %g cm dbh and over", thinnest)
	}
	return ""
}

func placeInWords(p woodland.Place) string {
	switch {
	case p.Radius > 0:
		return fmt.Sprintf(" within %g m of (%.12g, %.12g)", p.Radius, p.X, p.Y)
	case p.Width > 0:
		return fmt.Sprintf(" on %g m by %g m, north-east of (%.12g, %.12g)", p.Width, p.Height, p.Left, p.Bottom)
	}
	return " everywhere"
}
