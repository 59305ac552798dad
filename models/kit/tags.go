package kit

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/weald-sim/weald/kernels"
)

// description is what a row's tags say of its table.
type description struct {
	name    string
	species []string
	columns []column
	// roles has the words that the rows are drawn by, and colour names a column.
	roles  map[role]scaled
	colour string
}

// word is a float32, int32 or bool of a row.
type word struct {
	offset uintptr
	kind   reflect.Kind
}

type column struct {
	word
	name      string
	labels    []string
	summaries []string
}

type role string

const (
	radius, height, stem     role = "radius", "height", "stem"
	heading, species, colour role = "heading", "species", "colour"
	// A heading that is an offset has these two roles instead.
	eastward, northward role = "eastward", "northward"
)

type scaled struct {
	word
	factor float64
}

// kinds returns the names that the rows have in pictures.
func (d *description) kinds() []string {
	if d.species == nil {
		return []string{d.name}
	}
	return d.species
}

func describe(row reflect.Type, name string, names []string) (*description, error) {
	d := &description{name: name, species: names, roles: map[role]scaled{}}
	if err := d.addStruct(row, place{}); err != nil {
		return nil, err
	}
	_, hasSpecies := d.roles[species]
	switch {
	case hasSpecies != (len(names) > 0):
		return nil, errors.New(`species need both their names, after the table's, and an int32 that is tagged draw:"species"`)
	case slices.Contains(names, "") || len(slices.Compact(slices.Sorted(slices.Values(names)))) < len(names):
		return nil, fmt.Errorf("each species needs a name of its own, but they are %q", names)
	}
	return d, nil
}

// place is where a part of a row lies, and what the fields around it have said of it.
type place struct {
	name     string
	offset   uintptr
	tag      reflect.StructTag
	isHidden bool
}

func (d *description) addStruct(t reflect.Type, outer place) error {
	for field := range t.Fields() {
		name := field.Tag.Get("list")
		at := place{name: outer.name, offset: outer.offset + field.Offset, tag: field.Tag + " " + outer.tag, isHidden: outer.isHidden || name == "-"}
		if name == "" && !field.Anonymous || name == "-" {
			name = snakeCase(field.Name)
		}
		at.name = strings.Trim(outer.name+"_"+name, "_")
		if err := cmp.Or(d.addRoles(field, at), d.add(field.Type, at), d.checkListed(field, at)); err != nil {
			return fmt.Errorf("%s: %w", field.Name, err)
		}
	}
	return nil
}

// checkListed refuses tags that would do nothing.
func (d *description) checkListed(field reflect.StructField, at place) error {
	isListed := slices.ContainsFunc(d.columns, func(c column) bool { return c.offset >= at.offset })
	needsListing := field.Tag.Get("summary") != "" || d.colour == at.name && d.colour != "" || !at.isHidden && field.Tag.Get("list") != ""
	if needsListing && !isListed {
		return errors.New(`its tags need a column that is listed: a float32, int32 or bool without list:"-"`)
	}
	return nil
}

func (d *description) add(t reflect.Type, at place) error {
	switch kind := t.Kind(); {
	case t == reflect.TypeFor[kernels.ID](), t == reflect.TypeFor[kernels.Pos](), kind == reflect.Uint32:
		return nil
	case kind == reflect.Struct:
		return d.addStruct(t, at)
	case kind == reflect.Array:
		for i := range t.Len() {
			element := at
			element.name, element.offset = fmt.Sprint(at.name, "_", i+1), at.offset+uintptr(i)*t.Elem().Size()
			if err := d.add(t.Elem(), element); err != nil {
				return err
			}
		}
		return nil
	case at.isHidden:
		return nil
	}
	return d.addColumn(column{word: word{at.offset, t.Kind()}, name: at.name, labels: wordsOf(at.tag, "labels"), summaries: wordsOf(at.tag, "summary")})
}

func (d *description) addColumn(c column) error {
	if drawn, ok := d.roles[species]; ok && drawn.word == c.word {
		c.labels = d.species
	}
	isTaken := slices.Contains([]string{"id", "x", "y"}, c.name) || slices.ContainsFunc(d.columns, func(other column) bool { return other.name == c.name })
	switch {
	case isTaken || !plainName.MatchString(c.name):
		return fmt.Errorf(`%q is taken, or is not of lower-case letters, digits and underscores: give it another name, as in list:"name"`, c.name)
	case c.labels != nil && (c.kind != reflect.Int32 || c.summaries != nil || c.name == d.colour):
		return errors.New("labels are for an int32, which then has no summary and gives no colour")
	case slices.ContainsFunc(c.summaries, func(name string) bool { return statistics[name] == nil }):
		return fmt.Errorf("its summary is %q, but can have only mean, sum, min and max", c.summaries)
	}
	d.columns = append(d.columns, c)
	return nil
}

func (d *description) addRoles(field reflect.StructField, at place) error {
	w := word{at.offset, field.Type.Kind()}
	for _, text := range wordsOf(field.Tag, "draw") {
		name, times, hasFactor := strings.Cut(text, "*")
		factor, err := strconv.ParseFloat(cmp.Or(times, "1"), 64)
		isNumber, isLength := w.kind == reflect.Float32 || w.kind == reflect.Int32, slices.Contains([]role{radius, height, stem}, role(name))
		if _, isTaken := d.roles[role(name)]; isTaken {
			return fmt.Errorf("another field is drawn as the %s already", name)
		}
		switch r := role(name); {
		case err != nil || !(factor > 0 && factor < 1e30) || hasFactor && !isLength:
			return fmt.Errorf("%q needs a positive factor on a length, as in radius*0.5", text)
		case r == heading && field.Type == reflect.TypeFor[kernels.Offset]():
			d.roles[eastward], d.roles[northward] = scaled{word{w.offset, reflect.Float32}, 1}, scaled{word{w.offset + 4, reflect.Float32}, 1}
		case r == colour && (isNumber || w.kind == reflect.Bool):
			d.roles[r], d.colour = scaled{w, 1}, at.name
		case isLength && isNumber, r == heading && w.kind == reflect.Float32, r == species && w.kind == reflect.Int32:
			d.roles[r] = scaled{w, factor}
		default:
			return fmt.Errorf("a %s cannot be drawn as %q: a number is a radius, height, stem or colour, an offset or angle a heading, and an int32 the species", field.Type, name)
		}
	}
	return nil
}

// wordsOf splits a tag at spaces and commas. It is nil if there is none.
func wordsOf(tag reflect.StructTag, key string) []string {
	return slices.Collect(strings.FieldsFuncSeq(tag.Get(key), func(r rune) bool { return r == ' ' || r == ',' }))
}

var wordStart = regexp.MustCompile(`([a-z0-9])([A-Z])|([A-Z])([A-Z][a-z])`)

// snakeCase turns MaxDBH into max_dbh, and DBHClass into dbh_class.
func snakeCase(name string) string {
	return strings.ToLower(wordStart.ReplaceAllString(name, "${1}${3}_${2}${4}"))
}
