package files

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/weald-sim/weald/models/keys"
)

// document returns a struct with a pointer to each of the scenario's top-level
// settings, its own and its model's alike, as a file has them.
func (s *Scenario) document() reflect.Value {
	var fields []reflect.StructField
	var pointers []reflect.Value
	add := func(table reflect.Value, field reflect.StructField) {
		pointers = append(pointers, table.FieldByIndex(field.Index).Addr())
		name := keys.Name(field)
		if keys.IsOptional(field) {
			name += ",omitempty"
		}
		tag := reflect.StructTag(fmt.Sprintf("toml:%q %s", name, field.Tag)) // the field loses its own name
		fields = append(fields, reflect.StructField{Name: fmt.Sprint("Key", len(fields)), Type: reflect.PointerTo(field.Type), Tag: tag})
	}
	own, model := reflect.ValueOf(s).Elem(), reflect.ValueOf(s.Settings).Elem()
	for field := range own.Type().Fields() {
		if field.Name == "Settings" {
			for _, field := range keys.Fields(model.Type()) {
				add(model, field)
			}
		} else if field.IsExported() {
			add(own, field)
		}
	}
	document := reflect.New(reflect.StructOf(fields)).Elem()
	for i, pointer := range pointers {
		document.Field(i).Set(pointer)
	}
	return document
}

func keysOf(table reflect.Type) (names []string) {
	for _, field := range keys.Fields(table) {
		names = append(names, keys.Name(field))
	}
	return names
}

func neededKeys(table reflect.Type) (names []string) {
	for _, field := range keys.Fields(table) {
		if !keys.IsOptional(field) {
			names = append(names, keys.Name(field))
		}
	}
	return names
}

func fieldOfKey(table reflect.Type, key string) (reflect.StructField, error) {
	if !keys.IsTable(table) {
		return reflect.StructField{}, errNoTable(key)
	}
	for _, field := range keys.Fields(table) {
		if strings.EqualFold(keys.Name(field), key) {
			return field, nil
		}
	}
	return reflect.StructField{}, fmt.Errorf("unknown key %q; the keys here are %s", key, strings.Join(keysOf(table), ", "))
}

func errNoTable(key string) error {
	return fmt.Errorf("unknown key %q: what comes before it is not a table", key)
}

func pointee(t reflect.Type) reflect.Type {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return t
}

// typeOfKey returns the type of the setting that a file gives at a path, or nil if the document is not yet known.
func typeOfKey(t reflect.Type, path []string) (reflect.Type, error) {
	if t == nil {
		return nil, errNoTable(strings.Join(path, "."))
	}
	for _, part := range path {
		if t.Kind() == reflect.Slice || t.Kind() == reflect.Array {
			t = t.Elem()
		}
		if t.Kind() == reflect.Map {
			t = t.Elem()
			continue
		}
		field, err := fieldOfKey(t, part)
		if err != nil {
			return nil, err
		}
		t = pointee(field.Type)
	}
	return t, nil
}

// foldKey puts a path in lower case, but for the keys of maps, such as a stem map's codes.
func foldKey(t reflect.Type, path string) string {
	parts := strings.Split(path, ".")
	for i := 0; i < len(parts) && t != nil && t.Kind() != reflect.Map; i++ {
		if parts[i] = strings.ToLower(parts[i]); t.Kind() == reflect.Slice {
			t = t.Elem()
		} else {
			t, _ = typeOfKey(t, parts[i:i+1])
		}
	}
	return strings.Join(parts, ".")
}

// findEntry splits a key such as oak.growth into an entry of the list, and the key within that.
// Of entries with one name it takes the last.
func findEntry(list reflect.Value, listKey, key string) (entry int, rest string, err error) {
	entry, names := -1, make([]string, list.Len())
	for i := range names {
		names[i] = keys.EntryName(list, i)
		length := len(names[i]) + 1
		if len(key) >= length && strings.EqualFold(key[:length], names[i]+".") && (entry < 0 || len(names[i]) >= len(names[entry])) {
			entry, rest = i, key[length:]
		}
	}
	switch dot := strings.LastIndex(key, "."); {
	case entry >= 0:
		return entry, rest, nil
	case len(names) == 0:
		return 0, "", fmt.Errorf("the scenario has no %s", listKey)
	case dot < 0:
		inner := keysOf(list.Type().Elem())
		return 0, "", fmt.Errorf("name one of the %s and its key, as in %[1]s.%s.%s", listKey, names[0], inner[min(1, len(inner)-1)])
	default:
		return 0, "", fmt.Errorf("%q is none of the scenario's %s (%s)", key[:dot], listKey, listOf(names))
	}
}

func describeType(t reflect.Type) string {
	if t = pointee(t); keys.IsText(t) {
		return "text in quotes that spells a " + t.Name()
	}
	switch t.Kind() {
	case reflect.String:
		return "text in quotes"
	case reflect.Bool:
		return "true or false"
	case reflect.Int, reflect.Int32, reflect.Int64:
		return "a whole number, such as 1000"
	case reflect.Int8, reflect.Int16:
		return fmt.Sprintf("a whole number from %d to %d", -1<<(t.Bits()-1), 1<<(t.Bits()-1)-1)
	case reflect.Uint8, reflect.Uint16, reflect.Uint32:
		return fmt.Sprintf("a whole number from 0 to %d", int64(1)<<t.Bits()-1)
	case reflect.Uint, reflect.Uint64:
		return "a whole number from 0 to 2^63 - 1"
	case reflect.Float32, reflect.Float64:
		return "a number, such as 2.5"
	case reflect.Struct:
		return "a table with the keys " + strings.Join(keysOf(t), ", ")
	case reflect.Array:
		return fmt.Sprintf("a list of %d in square brackets, each entry %s", t.Len(), describeType(t.Elem()))
	case reflect.Slice:
		return "a list in square brackets, each entry " + describeType(t.Elem())
	}
	return "a table"
}
