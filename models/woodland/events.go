package woodland

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/weald-sim/weald/models"
)

// EventKind is what an event does.
type EventKind string

// The kinds of event.
const (
	// Introduce sets out Plants of a Species at random, with a DBH or as seedlings. With 0 Plants, it is a control.
	Introduce EventKind = "introduce"
	// Clear removes the plants of a Species, or of all, from MinDBH to MaxDBH. Seeds stay.
	Clear EventKind = "clear"
	// Thin takes each stem of MinDBH and over, by default the woodland's, with a chance of Fraction.
	// Or it takes them From below or above, until each stand has no more than a BasalArea in m²/ha.
	Thin EventKind = "thin"
	// Storm fells the stems of MinDBH and over, by default the woodland's, in Gaps a hectare of GapRadius.
	Storm EventKind = "storm"
	// Warm raises the temperature everywhere by Degrees, for good.
	Warm EventKind = "warm"
)

// Event happens at the start of a Year, the first of which is 1. With Every, it comes again until the end, or Until.
type Event struct {
	Kind  EventKind `toml:"kind"`
	Year  int       `toml:"year" range:"1 1e9"`
	Every int       `toml:"every,omitempty" range:"0 1e9"`
	Until int       `toml:"until,omitempty" range:"0 1e9"`
	Place

	// Species may list several between commas, for an event that removes plants.
	Species   string   `toml:"species,omitempty"`
	Plants    int      `toml:"plants,omitempty" range:"0 1e9"`
	DBH       float32  `toml:"dbh,omitempty" range:"0 2000"`
	Fraction  *float32 `toml:"fraction,omitempty" range:"0 1"`
	MinDBH    *float32 `toml:"min_dbh,omitempty" range:"0 2000"`
	MaxDBH    *float32 `toml:"max_dbh,omitempty" range:"0 2000"`
	Gaps      *float32 `toml:"gaps,omitempty" range:"0 10000"`
	GapRadius float32  `toml:"gap_radius,omitempty" range:"0 10000"`
	Degrees   *float32 `toml:"degrees,omitempty" range:"-100 100"`

	BasalArea *float32  `toml:"basal_area,omitempty" range:"0 10000"`
	From      Direction `toml:"from,omitempty"`
	// Stands narrows the event to some of those of [Environment].Stands.
	Stands []int `toml:"stands,omitempty"`
}

// eventKeys has the keys that each kind of event needs, and those that it may have besides kind, year, every and until.
var eventKeys = map[EventKind]struct{ needs, takes string }{
	Introduce: {"species", "plants place dbh"},
	Clear:     {"", "place stands species min_dbh max_dbh"},
	Thin:      {"", "fraction basal_area from place stands species min_dbh max_dbh"},
	Storm:     {"gaps gap_radius", "place stands species min_dbh max_dbh"},
	Warm:      {"degrees", ""},
}

func (e Event) check(c Config, key string) error {
	keys, known := eventKeys[e.Kind]
	if !known {
		return models.Refuse(key+".kind", "is %q, but must be %s, %s, %s, %s or %s", e.Kind, Introduce, Clear, Thin, Storm, Warm)
	}
	if err := cmp.Or(models.CheckRanges(key+".", e), e.Place.check(c, key)); err != nil {
		return err
	}
	for field, value := range reflect.ValueOf(e).Fields() {
		name, _, _ := strings.Cut(cmp.Or(field.Tag.Get("toml"), "place"), ",")
		switch among := func(names string) bool { return slices.Contains(strings.Fields(names), name) }; {
		case value.IsZero() && among(keys.needs):
			return models.Refuse(key, "is of kind %s, which needs %s", e.Kind, strings.ReplaceAll(keys.needs, " ", " and "))
		case !value.IsZero() && !among("kind year every until "+keys.needs+" "+keys.takes):
			return models.Refuse(key+"."+name, "does not go with kind %s", e.Kind)
		}
	}
	bounds := e.within(c.extent())
	thinnest, thickest := e.Sizes(c)
	switch {
	case e.Until != 0 && (e.Every == 0 || e.Until < e.Year):
		return models.Refuse(key+".until", "needs every, and must not come before year")
	case thickest < thinnest:
		return models.Refuse(key+".max_dbh", "is %g, which is less than min_dbh, %g: give the event a min_dbh of its own", thickest, thinnest)
	case e.Kind == Storm && e.GapRadius < 1:
		return models.Refuse(key+".gap_radius", "is %g, but must be at least 1 m", e.GapRadius)
	case e.Kind == Storm && *e.Gaps > 2500/(e.GapRadius*e.GapRadius):
		return models.Refuse(key+".gaps", "is %g, but a hectare has room for only %.3g of that radius: clear or thin instead", *e.Gaps, 2500/(e.GapRadius*e.GapRadius))
	case c.hasExtent() && float64(e.Plants) > max(1, mostDensity*bounds.Width*bounds.Height):
		return models.Refuse(key+".plants", "is %d, which in its place is more than the limit of %d a square metre", e.Plants, mostDensity)
	}
	return e.checkFelling(c, key)
}

// Sizes returns the least and the greatest dbh of the plants that the event removes. Unless it says otherwise,
// a thinning or a storm takes only the stems that the census counts, or all of a species that never grows so thick.
func (e Event) Sizes(c Config) (thinnest, thickest float32) {
	named := c.SpeciesIndex(e.Species)
	if staysSmall := named >= 0 && c.Species[named].MaxDBH <= c.MinDBH; (e.Kind == Thin || e.Kind == Storm) && !staysSmall {
		thinnest = c.MinDBH
	}
	return *cmp.Or(e.MinDBH, &thinnest), *cmp.Or(e.MaxDBH, new(float32(math.MaxFloat32)))
}

// numbered returns the key of a list's entry.
func numbered(key string, i int) string { return fmt.Sprintf("%s.%d", key, i+1) }

// timesBy returns how often the event has happened by the start of a year.
func (e Event) timesBy(year int) int {
	switch year = min(year, cmp.Or(e.Until, year)); {
	case year < e.Year:
		return 0
	case e.Every == 0:
		return 1
	}
	return (year-e.Year)/e.Every + 1
}

// Schedule adds an event for a coming year. The woodland then goes on as if it had been the last of its Config's from the start.
func (w *Woodland) Schedule(e Event) error {
	if e.Year <= w.World.Steps() {
		return fmt.Errorf("the event is for year %d, but the next is %d", e.Year, w.World.Steps()+1)
	}
	longer := w.config
	longer.Events = append(slices.Clip(longer.Events), detached(e))
	if err := longer.Check(); err != nil {
		return err
	}
	w.config.Events = longer.Events
	return nil
}
