package files

import (
	"encoding"
	"errors"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"

	"github.com/weald-sim/weald/models/keys"
)

// apply makes the settings in their order, and notes their keys.
// A table, such as that of species, is read first, or it would undo what the others say of its rows.
func (s *Scenario) apply(settings []string) error {
	var tables, others []Setting
	s.given = map[string]bool{}
	for _, text := range settings {
		key, value, ok := strings.Cut(text, "=")
		if !ok {
			return fmt.Errorf("cannot set %q: write key=value, such as steps=100", text)
		}
		setting := Setting{strings.TrimSpace(key), strings.TrimSpace(value)}
		if s.given[strings.ToLower(setting.Key)] = true; s.namesTable(setting.Key) {
			tables = append(tables, setting)
		} else {
			others = append(others, setting)
		}
	}
	for _, group := range [][]Setting{tables, others} {
		for _, setting := range group {
			if err := s.set(setting.Key, setting.Value); err != nil {
				return fmt.Errorf("cannot set %s: %w", setting, err)
			}
		}
		if err := s.readTables(); err != nil {
			return err
		}
	}
	return nil
}

// slot is where a key leads: to a field of a struct, or to an entry of a map.
type slot struct {
	// value is the field's, or the whole map.
	value reflect.Value
	field reflect.StructField
	entry reflect.Value
}

// find takes a key such as plants, world.torus or species.oak.growth.
func (s *Scenario) find(key string) (slot, error) {
	setting, table, rest := s.document(), "", key
	for depth := 0; ; depth++ {
		switch setting = reflect.Indirect(setting); {
		case setting.Kind() == reflect.Map:
			return slot{value: setting, entry: reflect.ValueOf(rest).Convert(setting.Type().Key())}, nil
		case setting.IsValid() && keys.IsListOfTables(setting.Type()):
			i, trait, err := findEntry(setting, table, rest)
			if err != nil {
				return slot{}, err
			}
			setting, rest = setting.Index(i), trait
		case !setting.IsValid():
			return slot{}, errNoTable(rest)
		}
		var more bool
		table, rest, more = strings.Cut(rest, ".")
		field, err := fieldOfKey(setting.Type(), table)
		if err != nil {
			return slot{}, err
		}
		if setting = setting.FieldByIndex(field.Index); depth == 0 {
			setting = setting.Elem() // the document only points to it
		}
		if !more {
			return slot{value: setting, field: field}, nil
		}
	}
}

// Value returns the setting with a key as a TOML file would give it, such as an int64 or a float64, or nil if it has none.
func (s *Scenario) Value(key string) any {
	at, err := s.find(key)
	if err == nil && at.entry.IsValid() {
		at.value = at.value.MapIndex(at.entry)
	}
	if err != nil || !reflect.Indirect(at.value).IsValid() {
		return nil
	}
	var document map[string]any
	text, err := toml.Marshal(map[string]any{"value": at.value.Interface()})
	if err != nil || toml.Unmarshal(text, &document) != nil {
		return nil
	}
	return document["value"]
}

// set leaves [Scenario.Check] to judge the value.
func (s *Scenario) set(key, text string) error {
	switch {
	case !utf8.ValidString(key) || !utf8.ValidString(text):
		return errors.New("it is not UTF-8 text")
	case strings.EqualFold(key, "model") && unquote(text) != s.Model:
		return fmt.Errorf("the scenario's model is %s: for another, start from one of its scenarios (%s)", s.Model, strings.Join(s.catalogue.Names(), ", "))
	}
	at, err := s.find(key)
	switch {
	case err != nil:
		return err
	case at.entry.IsValid():
		return at.setEntry(key, text)
	case text == "" && keys.IsOptional(at.field):
		at.value.SetZero()
		return nil
	}
	if err := parse(at.value, key, text); err != nil {
		return err
	}
	var given struct{ List []any }
	_ = toml.Unmarshal([]byte("List = "+text), &given) // anything else has no entries to check
	if given.List != nil {
		err = checkShape(key, at.field.Type, given.List)
	}
	if err != nil {
		return err
	}
	_, err = checkEntries(at.field, at.value, given.List)
	return err
}

func (at slot) setEntry(key, text string) error {
	var value reflect.Value // which removes the entry
	if text != "" {
		value = reflect.New(at.value.Type().Elem()).Elem()
		if err := parse(value, key, text); err != nil {
			return err
		}
	}
	if at.value.IsNil() {
		at.value.Set(reflect.MakeMap(at.value.Type()))
	}
	at.value.SetMapIndex(at.entry, value)
	return nil
}

func parse(setting reflect.Value, key, text string) error {
	if own, ok := setting.Addr().Interface().(encoding.TextUnmarshaler); ok {
		return own.UnmarshalText([]byte(unquote(text)))
	}
	if setting.Kind() == reflect.Pointer && text != "" {
		if setting.IsNil() {
			setting.Set(reflect.New(setting.Type().Elem()))
		}
		return parse(setting.Elem(), key, text)
	}
	if kind := setting.Kind(); kind == reflect.Struct || kind == reflect.Map {
		return fmt.Errorf("%s must be %s, and each is set by itself, as in %[1]s.KEY=VALUE", key, describeType(setting.Type()))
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
	case text == "" && (setting.Kind() == reflect.Pointer || setting.Kind() == reflect.Slice):
		setting.SetZero()
	case setting.Kind() == reflect.Slice, setting.Kind() == reflect.Array:
		holder := reflect.New(reflect.StructOf([]reflect.StructField{{Name: "List", Type: setting.Type()}}))
		if toml.NewDecoder(strings.NewReader("List = "+text)).DisallowUnknownFields().Decode(holder.Interface()) != nil {
			return false
		}
		setting.Set(holder.Elem().Field(0))
	case setting.Kind() == reflect.String:
		setting.SetString(unquote(text))
	case setting.Kind() == reflect.Bool && notTruth == nil:
		setting.SetBool(truth)
	case setting.CanFloat() && notNumber == nil:
		setting.SetFloat(number)
	case setting.CanInt() && notWhole == nil && !setting.OverflowInt(whole):
		setting.SetInt(whole)
	case setting.CanUint() && notWhole == nil && whole >= 0 && !setting.OverflowUint(uint64(whole)):
		setting.SetUint(uint64(whole))
	default:
		return false
	}
	return true
}

func unquote(text string) string { return strings.Trim(text, `"'`) }
