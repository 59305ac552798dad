package woodland

import (
	"strings"

	"github.com/weald-sim/weald/kernels"
	"github.com/weald-sim/weald/models"
)

// Direction says which stems a thinning to a basal area takes first.
type Direction string

// The directions.
const (
	// FromBelow takes the thinnest first, and is the default.
	FromBelow Direction = "below"
	FromAbove Direction = "above"
)

// checkFelling checks the keys that say what an event takes.
func (e Event) checkFelling(c Config, key string) error {
	_, thickest := e.Sizes(c)
	switch {
	case e.Kind == Thin && (e.Fraction == nil) == (e.BasalArea == nil):
		return models.Refuse(key, "is of kind thin, which needs fraction or basal_area, and not both")
	case e.From != "" && e.BasalArea == nil:
		return models.Refuse(key+".from", "needs basal_area: a fraction is taken at random, within min_dbh and max_dbh")
	case e.From != "" && e.From != FromBelow && e.From != FromAbove:
		return models.Refuse(key+".from", "is %q, but must be %q or %q", e.From, FromBelow, FromAbove)
	case e.BasalArea != nil && thickest < c.MinDBH:
		return models.Refuse(key+".max_dbh", "is %g, but only stems of the scenario's min_dbh, %g, and over have a basal area", thickest, c.MinDBH)
	case e.Stands != nil && !c.Environment.Stands.given():
		return models.Refuse(key+".stands", "needs a raster of them: give %s.raster", standsKey)
	case e.Stands != nil && (len(e.Stands) == 0 || len(e.Stands) > mostStandsListed):
		return models.Refuse(key+".stands", "has %d entries, but needs from 1 to %d", len(e.Stands), mostStandsListed)
	case e.Kind == Introduce && len(e.speciesNames(c)) > 1:
		return models.Refuse(key+".species", "is %q, but an introduction is of one species: give each its own event", e.Species)
	case e.Species == "":
		return nil
	}
	for _, name := range e.speciesNames(c) {
		if err := c.checkSpecies(key+".species", name); err != nil {
			return err
		}
	}
	return nil
}

// speciesNames returns those that the event lists between commas. For all species, it returns one empty name.
func (e Event) speciesNames(c Config) []string {
	if c.SpeciesIndex(e.Species) >= 0 {
		return []string{e.Species}
	}
	names := strings.Split(e.Species, ",")
	for i := range names {
		names[i] = strings.TrimSpace(names[i])
	}
	return names
}

// marking names a stem that is to be thinned.
type marking struct {
	kernels.Row
	Stem kernels.ID
}

//weald:link
//weald:owner m.Stem
//weald:replace p.struck
func strike(m *marking, p *Plant) { p.struck += int32(thinned) }
