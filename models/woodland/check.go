package woodland

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// ShortestSide is the least width and height of a woodland, in metres.
const ShortestSide = 10

const (
	speciesBits = 10
	mostSpecies = 1 << speciesBits
	// mostDensity is in plants a square metre. Beyond it, each has thousands of neighbours.
	mostDensity = 100
)

// SettingError says what is wrong with one setting.
type SettingError struct {
	// Key is the setting's path in a scenario, such as world.width or species.oak.growth.
	Key     string
	Problem string
}

func (e *SettingError) Error() string { return e.Key + " " + e.Problem }

// Refuse returns a [*SettingError].
func Refuse(key, format string, args ...any) error {
	return &SettingError{Key: key, Problem: fmt.Sprintf(format, args...)}
}

// Check returns a [*SettingError] for the first setting that makes no sense.
func (c Config) Check() error {
	if err := checkRanges("", reflect.ValueOf(c)); err != nil {
		return err
	}
	w := c.World
	switch fitted := w.Width == 0 && w.Height == 0; {
	case c.Start != MixedAge && c.Start != BareGround:
		return Refuse("start", "is %q, but must be %q or %q", c.Start, MixedAge, BareGround)
	case !fitted && w.Width < ShortestSide:
		return Refuse("world.width", "is %g, but must be at least %d m, unless width and height are both 0", w.Width, ShortestSide)
	case !fitted && w.Height < ShortestSide:
		return Refuse("world.height", "is %g, but must be at least %d m, unless width and height are both 0", w.Height, ShortestSide)
	case !fitted && float64(c.Plants) > mostDensity*w.Width*w.Height:
		return Refuse("plants", "is %d, which on %g m by %g m is more than the limit of %d a square metre", c.Plants, w.Width, w.Height, mostDensity)
	case len(c.Species) == 0 || len(c.Species) > mostSpecies:
		return Refuse("species", "has %d entries, but needs from 1 to %d", len(c.Species), mostSpecies)
	}
	for i, s := range c.Species {
		if c.SpeciesIndex(s.Name) != i {
			return Refuse("species."+s.Name+".name", "is given to two species")
		}
		if err := s.check(); err != nil {
			return err
		}
	}
	if !slices.ContainsFunc(c.Species, func(s Species) bool { return s.Share > 0 }) {
		return Refuse("species."+c.Species[0].Name+".share", "is 0, as is every other, but one must be more")
	}
	return nil
}

// SpeciesIndex returns the index of the species with a name, in any case, or -1.
func (c Config) SpeciesIndex(name string) int {
	return slices.IndexFunc(c.Species, func(s Species) bool { return strings.EqualFold(s.Name, name) })
}

func (s Species) check() error {
	key := "species." + s.Name + "."
	if err := checkRanges(key, reflect.ValueOf(s.Traits)); err != nil {
		return err
	}
	switch {
	case s.Name == "" || s.Name != strings.TrimSpace(s.Name):
		return Refuse(key+"name", "is empty, or has a space at one end")
	case s.SeedlingDBH > s.MaxDBH:
		return Refuse(key+"seedling_dbh", "is %g, which is more than max_dbh, %g", s.SeedlingDBH, s.MaxDBH)
	case s.BaseHeight > s.MaxHeight:
		return Refuse(key+"base_height", "is %g, which is more than max_height, %g", s.BaseHeight, s.MaxHeight)
	}
	return nil
}

// checkRanges holds a struct's numbers to their range tags.
func checkRanges(prefix string, settings reflect.Value) error {
	for field, value := range settings.Fields() {
		key := prefix + field.Tag.Get("toml")
		if value.Kind() == reflect.Struct {
			if err := checkRanges(key+".", value); err != nil {
				return err
			}
		}
		bounds, bounded := field.Tag.Lookup("range")
		if !bounded {
			continue
		}
		var low, high float64
		if _, err := fmt.Sscan(bounds, &low, &high); err != nil {
			return fmt.Errorf("the range of %s: %w", key, err)
		}
		// The bounds are rounded as the setting was, so that it can equal them.
		rounded := func(x float64) float64 { return asFloat(reflect.ValueOf(x).Convert(field.Type)) }
		if x := asFloat(value); !(x >= rounded(low) && x <= rounded(high)) {
			return Refuse(key, "is %v, but must be from %g to %g", value, low, high)
		}
	}
	return nil
}

func asFloat(number reflect.Value) float64 { return number.Convert(reflect.TypeFor[float64]()).Float() }
