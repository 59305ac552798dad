package woodland

import (
	"cmp"
	"fmt"
	"math"
)

// inWords says all that an event does, but for its first year.
func inWords(e Event, c Config) (text string) {
	plants := cmp.Or(e.Species, "the plants") + sizesInWords(e.Sizes(c))
	switch e.Kind {
	case Introduce:
		text = fmt.Sprintf("bring in %d of %s, as seedlings,", e.Plants, e.Species)
		if e.DBH > 0 {
			text = fmt.Sprintf("bring in %d of %s, of %g cm dbh,", e.Plants, e.Species, e.DBH)
		}
	case Clear:
		text = "clear " + plants
	case Thin:
		if e.BasalArea != nil {
			text = fmt.Sprintf("thin %s from %s to %g m²/ha", plants, cmp.Or(e.From, FromBelow), *e.BasalArea)
		} else {
			text = fmt.Sprintf("thin %s by %.6g%%", plants, 100**e.Fraction)
		}
	case Storm:
		text = fmt.Sprintf("a storm fells %s in %g gaps a hectare, of %g m radius,", plants, *e.Gaps, e.GapRadius)
	case Warm:
		text = fmt.Sprintf("change the temperature by %+g °C", *e.Degrees)
	}
	if text += placeInWords(e.Place); e.Stands != nil {
		text += fmt.Sprint(" in the stands ", e.Stands)
	}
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

func placeInWords(p Place) string {
	switch {
	case p.Radius > 0:
		return fmt.Sprintf(" within %g m of (%.12g, %.12g)", p.Radius, p.X, p.Y)
	case p.Width > 0:
		return fmt.Sprintf(" on %g m by %g m, north-east of (%.12g, %.12g)", p.Width, p.Height, p.Left, p.Bottom)
	}
	return " everywhere"
}
