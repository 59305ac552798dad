package files

import (
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/weald-sim/weald/models"
	"github.com/weald-sim/weald/models/keys"
)

// checkShape refuses what the decoder would take amiss without a word: too many or too few
// entries for an array, and a number for a type that is spelt in its own way.
func checkShape(key string, t reflect.Type, given any) error {
	t = pointee(t)
	list, _ := given.([]any)
	table, _ := given.(map[string]any)
	_, isWhole := given.(int64)
	if keys.IsText(t) && isWhole && t.Kind() != reflect.Struct || t.Kind() == reflect.Array && list != nil && len(list) != t.Len() {
		return models.Refuse(key, "must be %s", describeType(t))
	}
	for i, entry := range list {
		if t.Kind() != reflect.Slice && t.Kind() != reflect.Array {
			break // which the decoder refuses
		}
		if err := checkShape(fmt.Sprint(key, ".", i+1), t.Elem(), entry); err != nil {
			return err
		}
	}
	for _, name := range slices.Sorted(maps.Keys(table)) {
		inner, unknown := typeOfKey(t, []string{name})
		if unknown != nil {
			continue // likewise
		}
		if err := checkShape(joinKey(key, name), inner, table[name]); err != nil {
			return err
		}
	}
	return nil
}

func joinKey(table, name string) string {
	if table == "" {
		return name
	}
	return table + "." + name
}
