package files

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/weald-sim/weald/models/woodland"
)

// Set changes the setting with a key such as plants, world.torus or
// species.oak.growth. It leaves [Scenario.Check] to judge the value.
func (s *Scenario) Set(key, value string) error {
	if !utf8.ValidString(key) || !utf8.ValidString(value) {
		return errors.New("it is not UTF-8 text")
	}
	table, rest, _ := strings.Cut(key, ".")
	switch {
	case strings.EqualFold(table, "species_map") && rest != "":
		if s.SpeciesMap == nil {
			s.SpeciesMap = map[string]string{}
		}
		s.SpeciesMap[rest] = unquote(value)
		return nil
	case strings.EqualFold(table, "species"):
		dot := strings.LastIndex(rest, ".")
		if dot < 0 {
			return errors.New("name a species and a trait, as in species.oak.growth")
		}
		i := s.SpeciesIndex(rest[:dot])
		if i < 0 {
			return fmt.Errorf("%q is none of the scenario's species (%s)", rest[:dot], s.speciesNames())
		}
		return setKey(reflect.ValueOf(&s.Species[i]).Elem(), rest[dot+1:], value)
	}
	return setKey(reflect.ValueOf(s).Elem(), key, value)
}

func setKey(setting reflect.Value, key, text string) error {
	for part := range strings.SplitSeq(key, ".") {
		field, err := fieldOfKey(setting.Type(), part)
		if err != nil {
			return err
		}
		setting = setting.FieldByIndex(field.Index)
	}
	if !parseInto(setting, text) {
		return fmt.Errorf("%s must be %s", key, describeType(setting.Type()))
	}
	return nil
}

func parseInto(setting reflect.Value, text string) bool {
	digits := strings.ReplaceAll(text, "_", "")
	number, notNumber := strconv.ParseFloat(digits, 64)
	whole, notWhole := strconv.ParseInt(digits, 10, 64)
	if notWhole != nil && notNumber == nil && number == math.Trunc(number) && math.Abs(number) <= 1<<53 {
		whole, notWhole = int64(number), nil // such as 1e6
	}
	truth, notTruth := strconv.ParseBool(text)
	switch {
	case setting.Kind() == reflect.String:
		setting.SetString(unquote(text))
	case setting.Kind() == reflect.Bool && notTruth == nil:
		setting.SetBool(truth)
	case setting.CanFloat() && notNumber == nil:
		setting.SetFloat(number)
	case setting.CanInt() && notWhole == nil:
		setting.SetInt(whole)
	case setting.CanUint() && notWhole == nil && whole >= 0:
		setting.SetUint(uint64(whole))
	default:
		return false
	}
	return true
}

func unquote(text string) string { return strings.Trim(text, `"'`) }

// typeOfKey returns the type of the setting that a file gives at a path.
func typeOfKey(path []string) (reflect.Type, error) {
	t := reflect.TypeFor[Scenario]()
	for _, part := range path {
		switch t.Kind() {
		case reflect.Map:
			return t.Elem(), nil
		case reflect.Slice:
			t = t.Elem()
		}
		field, err := fieldOfKey(t, part)
		if err != nil {
			return nil, err
		}
		t = field.Type
	}
	return t, nil
}

func fieldOfKey(table reflect.Type, key string) (reflect.StructField, error) {
	if table.Kind() != reflect.Struct {
		return reflect.StructField{}, fmt.Errorf("unknown key %q: what comes before it is not a table", key)
	}
	for _, field := range reflect.VisibleFields(table) {
		if !field.Anonymous && strings.EqualFold(field.Tag.Get("toml"), key) {
			return field, nil
		}
	}
	return reflect.StructField{}, fmt.Errorf("unknown key %q; the keys here are %s", key, strings.Join(keysOf(table), ", "))
}

func keysOf(table reflect.Type) (keys []string) {
	for _, field := range reflect.VisibleFields(table) {
		if !field.Anonymous {
			keys = append(keys, field.Tag.Get("toml"))
		}
	}
	return keys
}

func describeType(t reflect.Type) string {
	switch t.Kind() {
	case reflect.String:
		return "text in quotes"
	case reflect.Bool:
		return "true or false"
	case reflect.Int:
		return "a whole number, such as 1000"
	case reflect.Uint64:
		return "a whole number from 0 to 2^63 - 1"
	case reflect.Float32, reflect.Float64:
		return "a number, such as 2.5"
	case reflect.Struct:
		return "a table with the keys " + strings.Join(keysOf(t), ", ")
	}
	if t == reflect.TypeFor[[]woodland.Species]() {
		return "tables headed [[species]]"
	}
	return "a table"
}
