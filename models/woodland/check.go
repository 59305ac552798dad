package woodland

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/weald-sim/weald/kernels/sunlight"
	"github.com/weald-sim/weald/models"
)

// ShortestSide is the least width and height of a woodland, in metres.
const ShortestSide = 10

const (
	longestSide = 1_000_000
	speciesBits = 10
	mostSpecies = 1 << speciesBits
	// mostDensity is in plants a square metre. Beyond it, each has thousands of neighbours.
	mostDensity = 100
	mostPhotons = 1e12
	mostEvents  = 4000
)

// Check returns a [*models.SettingError] for the first setting that makes no sense.
func (c Config) Check() error {
	if err := models.CheckRanges("", c); err != nil {
		return err
	}
	w, side := c.World, c.extent().Width
	switch fitted := w.Width == 0 && w.Height == 0; {
	case c.Start != MixedAge && c.Start != BareGround:
		return models.Refuse("start", "is %q, but must be %q or %q", c.Start, MixedAge, BareGround)
	case side > longestSide:
		return models.Refuse("density", "is %g, at which %d plants need a side of %.0f m, but the limit is %d", c.Density, c.Plants, side, longestSide)
	case c.squares(c.Light.PhotonSpacing) > mostPhotons:
		return models.Refuse("light.photon_spacing", "is %g, at which this world needs %.2g photons in four years, but the limit is %.0g", c.Light.PhotonSpacing, c.squares(c.Light.PhotonSpacing), mostPhotons)
	case !fitted && w.Width < ShortestSide:
		return models.Refuse("world.width", "is %g, but must be at least %d m, unless width and height are both 0", w.Width, ShortestSide)
	case !fitted && w.Height < ShortestSide:
		return models.Refuse("world.height", "is %g, but must be at least %d m, unless width and height are both 0", w.Height, ShortestSide)
	case !fitted && float64(c.Plants) > mostDensity*w.Width*w.Height:
		return models.Refuse("plants", "is %d, which on %g m by %g m is more than the limit of %d a square metre", c.Plants, w.Width, w.Height, mostDensity)
	case c.SpeciesTable != "":
		return models.Refuse("species_table", "has not been read: load the scenario with package files, or give Species")
	case len(c.Events) > mostEvents:
		return models.Refuse("events", "has %d entries, but the limit is %d: repeat one with every", len(c.Events), mostEvents)
	case len(c.Species) == 0 || len(c.Species) > mostSpecies:
		return models.Refuse("species", "has %d entries, but needs from 1 to %d", len(c.Species), mostSpecies)
	}
	if err := c.checkEachSpecies(); err != nil {
		return err
	}
	if !slices.ContainsFunc(c.Species, func(s Species) bool { return s.Share > 0 }) {
		return models.Refuse("species."+c.Species[0].Name+".share", "is 0, as is every other, but one must be more")
	}
	for _, code := range slices.Sorted(maps.Keys(c.SpeciesMap)) {
		if err := c.checkSpecies("species_map."+code, c.SpeciesMap[code]); err != nil {
			return err
		}
	}
	for i, event := range c.Events {
		if err := event.check(c, numbered("events", i)); err != nil {
			return err
		}
	}
	return cmp.Or(c.Light.check(), c.checkOutline(), c.Environment.check(c), c.checkStands(), checkEvolution(c.Evolution), c.checkGrazers())
}

func (c Config) checkEachSpecies() error {
	seen := map[string]bool{}
	for _, s := range c.Species {
		name := strings.ToLower(s.Name)
		if seen[name] {
			return models.Refuse("species."+s.Name+".name", "is given to two species")
		}
		seen[name] = true
		if err := s.Check(); err != nil {
			return err
		}
	}
	return nil
}

func (c Config) checkSpecies(key, name string) error {
	if c.SpeciesIndex(name) < 0 {
		return models.Refuse(key, "is %q, which is none of the scenario's species (%s)", name, strings.Join(c.SpeciesNames(), ", "))
	}
	return nil
}

// SpeciesNames returns the species' names in order.
func (c Config) SpeciesNames() []string {
	names := make([]string, len(c.Species))
	for i, species := range c.Species {
		names[i] = species.Name
	}
	return names
}

// SpeciesIndex returns the index of the species with a name, in any case, or -1.
func (c Config) SpeciesIndex(name string) int {
	return slices.IndexFunc(c.Species, func(s Species) bool { return strings.EqualFold(s.Name, name) })
}

// Check returns a [*models.SettingError] for the first trait that makes no sense.
func (s Species) Check() error {
	key := "species." + s.Name + "."
	if err := models.CheckRanges(key, s); err != nil {
		return err
	}
	hasGrowth := s.Growth > 0 || s.JABOWA != nil || s.GrowthDBH > 0 || s.Opacity > 0
	switch s.Complete(); {
	case !hasGrowth:
		return models.Refuse(key+"max_growth", "is not given")
	case s.Shape < 0:
		return models.Refuse(key+"crown_type", "is %q, but must be one of %s", s.CrownType, strings.Join(sunlight.ShapeNames[:], ", "))
	case s.Lifespan > 0 && s.Lifespan < 1:
		return models.Refuse(key+"lifespan", "is %g, but must be at least a year, or 0 for no limit", s.Lifespan)
	case s.Name == "" || s.Name != strings.TrimSpace(s.Name):
		return models.Refuse(key+"name", "is empty, or has a space at one end")
	case s.SeedlingDBH > s.MaxDBH:
		return models.Refuse(key+"seedling_dbh", "is %g, which is more than max_dbh, %g", s.SeedlingDBH, s.MaxDBH)
	case s.BaseHeight > s.MaxHeight:
		return models.Refuse(key+"base_height", "is %g, which is more than max_height, %g", s.BaseHeight, s.MaxHeight)
	}
	return s.checkTolerances(key)
}
