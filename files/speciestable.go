package files

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/weald-sim/weald/models/woodland"
)

var (
	toleranceEnds = [...]string{"_lower", "_optimum", "_upper"}
	nameKeys      = []string{"name", "species"}
)

// readSpeciesTable reads a row for each species, with a column for each of its keys, and three for a tolerance.
func readSpeciesTable(path string) (species []woodland.Species, err error) {
	traits, tolerances := keysOf(reflect.TypeFor[woodland.Traits]()), []string{}
	for _, layer := range keysOf(reflect.TypeFor[woodland.Niche]()) {
		for _, end := range toleranceEnds {
			tolerances = append(tolerances, layer+end)
		}
	}
	known := slices.Concat(nameKeys, traits, tolerances)
	table, err := openKeyedTable(path, known...)
	if err != nil {
		return nil, err
	}
	name := slices.IndexFunc(table.keys, func(key string) bool { return slices.Contains(nameKeys, key) })
	if name < 0 {
		return nil, fmt.Errorf("%s has no column called name; it has %s", path, listOf(table.Header))
	}
	if missing := slices.DeleteFunc(neededKeys(reflect.TypeFor[woodland.Traits]()), func(key string) bool { return slices.Contains(table.keys, key) }); len(missing) > 0 {
		return nil, fmt.Errorf("%s lacks the columns %s", path, strings.Join(missing, ", "))
	}

	err = table.each(func(row smallRow) error {
		if species == nil && row.holdsUnits(name) {
			return nil
		}
		for i, key := range table.keys { // text is a remark, but a number is likelier a misspelt trait
			if !slices.Contains(known, key) && key != "" && key[0] != '#' && new(numberReader).plain(row.cells[i], 0) != "" && strings.ContainsAny(row.cells[i], "0123456789") {
				return fmt.Errorf("it has a number in the unknown column %.40q: to have that ignored, begin its heading with #. The columns are name, %s",
					table.Header[i], strings.Join(known[len(nameKeys):], ", "))
			}
		}
		s := woodland.Species{Name: strings.Clone(plainText(row.cells[name]))}
		if err := row.fill(&s); err != nil {
			return err
		}
		species = append(species, s)
		return s.Check()
	})
	if err == nil && species == nil {
		err = fmt.Errorf("%s has no rows", path)
	}
	return species, err
}

func (r smallRow) fill(s *woodland.Species) error {
	for field, trait := range reflect.ValueOf(&s.Traits).Elem().Fields() {
		if value, err := r.optional(keyOf(field)); isOptional(field) && math.IsNaN(value) && err == nil {
			continue
		}
		value, err := r.number(keyOf(field))
		if err != nil {
			return err
		}
		trait.SetFloat(value)
	}
	for field, setting := range reflect.ValueOf(&s.Niche).Elem().Fields() {
		var tolerance woodland.Tolerance
		for _, end := range toleranceEnds {
			value, err := r.optional(keyOf(field) + end)
			if err != nil {
				return err
			}
			if !math.IsNaN(value) {
				tolerance = append(tolerance, float32(value))
			}
		}
		if len(tolerance)%len(toleranceEnds) != 0 {
			return fmt.Errorf("it needs all of %s_lower, %[1]s_optimum and %[1]s_upper, or none", keyOf(field))
		}
		setting.Set(reflect.ValueOf(tolerance))
	}
	return nil
}
