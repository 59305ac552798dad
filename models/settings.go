package models

import (
	"fmt"
	"reflect"

	"github.com/weald-sim/weald/models/keys"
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

// CheckRanges holds the numbers of a struct, and of the structs in it, to their range tags. It leaves out the entries of
// lists of structs, whose names may need checking first. Keys in its errors begin with the prefix.
func CheckRanges(prefix string, settings any) error {
	table := reflect.Indirect(reflect.ValueOf(settings))
	for _, field := range keys.Fields(table.Type()) {
		key, value := prefix+keys.Name(field), reflect.Indirect(table.FieldByIndex(field.Index))
		var err error
		switch bounds, bounded := field.Tag.Lookup("range"); {
		case !value.IsValid():
		case keys.IsTable(value.Type()):
			err = CheckRanges(key+".", value.Interface())
		case bounded:
			err = checkRange(key, bounds, value)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// checkRange takes a number, or a list or map of them.
func checkRange(key, bounds string, value reflect.Value) error {
	if kind := value.Kind(); kind == reflect.Slice || kind == reflect.Array || kind == reflect.Map {
		for _, entry := range value.Seq2() {
			if err := checkRange(key, bounds, entry); err != nil {
				return err
			}
		}
		return nil
	}
	var low, high float64
	if _, err := fmt.Sscan(bounds, &low, &high); err != nil || !value.CanConvert(reflect.TypeFor[float64]()) {
		return fmt.Errorf(`%s has the tag range:%q, which needs two numbers, as in "0 100", and a setting that is a number`, key, bounds)
	}
	least, most := low, high
	if value.Kind() == reflect.Float32 { // the bounds are rounded as the setting was, so that it can equal them
		least, most = float64(float32(low)), float64(float32(high))
	}
	if x := asFloat(value); !(x >= least && x <= most) {
		return Refuse(key, "is %v, but must be from %g to %g", value, low, high)
	}
	return nil
}

func asFloat(number reflect.Value) float64 { return number.Convert(reflect.TypeFor[float64]()).Float() }
