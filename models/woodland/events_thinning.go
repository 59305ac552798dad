package woodland

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/weald-sim/weald/engine"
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

// candidate is a stem that a thinning weighs.
type candidate struct {
	kernels.Row
	species int32
	dbh     float32
	taken   bool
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

// thinToBasalArea does such thinnings one after another. Each depends on all the stems that the last has left, so the host chooses.
func (w *Woodland) thinToBasalArea(ctx context.Context, thinnings []occurrence) error {
	stands, err := w.standGrid()
	if err != nil {
		return err
	}
	candidates, err := w.candidatesIn(stands)
	if err != nil {
		return err
	}
	var marks []marking
	hectares := map[Place]map[float32]float64{}
	for _, e := range thinnings {
		if hectares[e.Place] == nil {
			if hectares[e.Place], err = w.hectaresOf(stands, e.Place); err != nil {
				return err
			}
		}
		for stand, ground := range hectares[e.Place] {
			if e.Stands == nil || slices.Contains(e.Stands, int(stand)) {
				marks = w.markStand(marks, e.Event, candidates[stand], ground)
			}
		}
	}
	if err := cmp.Or(w.marks.Clear(), w.marks.Add(marks...)); err != nil {
		return err
	}
	return w.World.Run(ctx, strikePass(w.marks, w.Plants), w.fell())
}

// candidatesIn returns each stand's stems, from the thinnest up.
func (w *Woodland) candidatesIn(stands *models.Grid) (map[float32][]candidate, error) {
	c, byStand := w.Plants.Columns(), map[float32][]candidate{}
	species, dbh := engine.Read(c, &c.Of.Species), engine.Read(c, &c.Of.DBH)
	for i := range c.Len() {
		if dbh.At(i) >= w.config.MinDBH {
			stand := stands.At(w.World.XY(c.Pos(i)))
			byStand[stand] = append(byStand[stand], candidate{Row: kernels.Row{ID: c.ID(i), Pos: c.Pos(i)}, species: species.At(i), dbh: dbh.At(i)})
		}
	}
	// A map's IDs follow its rows, so ties in that order would strip one end of a plantation.
	key := w.config.keyFor("ties in thinning")
	for _, stems := range byStand {
		slices.SortFunc(stems, func(a, b candidate) int {
			if a.dbh != b.dbh {
				return cmp.Compare(a.dbh, b.dbh)
			}
			return cmp.Compare(kernels.Hash(key, a.ID).Uint64(), kernels.Hash(key, b.ID).Uint64())
		})
	}
	return byStand, c.Err()
}

// markStand takes the stems that the event allows, until all the stems in its place have no more than its basal area.
func (w *Woodland) markStand(marks []marking, e Event, stems []candidate, hectares float64) []marking {
	place, space := w.areaOf(e.Place), w.World.Space()
	thinnest, thickest := e.Sizes(w.config)
	var species []int32
	for _, name := range e.speciesNames(w.config) {
		species = append(species, int32(w.config.SpeciesIndex(name)))
	}
	var allowed []*candidate
	var standing float64
	for i := range stems {
		if s := &stems[i]; !s.taken && place.contains(s.Pos, space) {
			standing += float64(basalArea(s.dbh))
			if s.dbh >= thinnest && s.dbh <= thickest && (e.Species == "" || slices.Contains(species, s.species)) {
				allowed = append(allowed, s)
			}
		}
	}
	if e.From == FromAbove {
		slices.Reverse(allowed)
	}
	for _, s := range allowed {
		if standing <= float64(*e.BasalArea)*hectares {
			break
		}
		s.taken, standing = true, standing-float64(basalArea(s.dbh))
		marks = append(marks, marking{Row: kernels.Row{Pos: s.Pos}, Stem: s.ID})
	}
	return marks
}
