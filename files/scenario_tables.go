package files

import (
	"fmt"
	"iter"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/weald-sim/weald/models/keys"
)

// tables yields each setting that can name a table, with the list that the table's rows fill.
func (s *Scenario) tables() iter.Seq2[keys.Key, keys.Key] {
	return func(yield func(key, list keys.Key) bool) {
		for key := range s.fileKeys() {
			if filled := filledBy(key); filled.Kind() == reflect.Slice {
				field, _ := key.Table.Type().FieldByName(key.Field.Tag.Get("file"))
				if !yield(key, keys.Key{Path: strings.TrimSuffix(key.Path, keys.Name(key.Field)) + keys.Name(field), Field: field, Value: filled}) {
					return
				}
			}
		}
	}
}

func (s *Scenario) namesTable(path string) bool {
	for key := range s.tables() {
		if SameKey(key.Path, path) {
			return true
		}
	}
	return false
}

// readTables puts each table's rows in the place of its name.
func (s *Scenario) readTables() error {
	for key, list := range s.tables() {
		if key.Value.String() == "" {
			continue
		}
		if err := readEntries(key.Value.String(), list); err != nil {
			return unreadable(key.Path, err)
		}
		if err := s.keepInput(key); err != nil {
			return err
		}
		key.Value.SetZero()
	}
	return nil
}

// columnsOf returns the columns that hold a key: one, or one for each of its parts.
func columnsOf(field reflect.StructField) (columns []string) {
	key := keyOfHeading(keys.Name(field))
	for part := range strings.FieldsSeq(field.Tag.Get("parts")) {
		columns = append(columns, key+"_"+part)
	}
	if columns == nil {
		return []string{key}
	}
	return columns
}

// supposer is an entry that has a value for any number that its row lacks.
type supposer interface {
	Suppose(given func(key string) bool) error
}

// readEntries fills a list from a table with a row for each entry. The column of names may be called after the list, such as species.
func readEntries(path string, list keys.Key) error {
	var known, needed []string
	fields := keys.Fields(list.Value.Type().Elem())
	_, supposes := reflect.New(list.Value.Type().Elem()).Interface().(supposer)
	isOptional := func(field reflect.StructField) bool { return keys.IsOptional(field) || supposes && isNumeric(field) }
	for _, field := range fields {
		if known = append(known, columnsOf(field)...); !isOptional(field) {
			needed = append(needed, columnsOf(field)...)
		}
	}
	alias := keyOfHeading(keys.Name(list.Field))
	table, err := openKeyedTable(path, append(known, alias)...)
	if err != nil {
		return err
	}
	name := -1
	if slices.Contains(known, "name") {
		if name = slices.IndexFunc(table.keys, func(key string) bool { return key == "name" || key == alias }); name < 0 {
			return fmt.Errorf("%s has no column called name; it has %s", path, listOf(table.Header))
		}
		table.keys[name] = "name"
	}
	if missing := slices.DeleteFunc(needed, func(key string) bool { return slices.Contains(table.keys, key) }); len(missing) > 0 {
		return fmt.Errorf("%s lacks the columns %s", path, strings.Join(missing, ", "))
	}

	list.Value.SetZero()
	err = table.each(func(row smallRow) error {
		if list.Value.Len() == 0 && name >= 0 && slices.ContainsFunc(fields, isNumeric) && row.holdsUnits(name) {
			return nil
		}
		for i, key := range table.keys { // text is a remark, but a number is likelier a misspelt key
			if !slices.Contains(known, key) && key != alias && key != "" && key[0] != '#' && new(numberReader).plain(row.cells[i], 0) != "" && strings.ContainsAny(row.cells[i], "0123456789") {
				return fmt.Errorf("it has a number in the unknown column %.40q: to have that ignored, begin its heading with #. The columns are %s", table.Header[i], strings.Join(known, ", "))
			}
		}
		if most := (mostKeys - 1000) / (len(fields) + 1); list.Value.Len() >= most { // a checkpoint must hold them as a scenario
			return fmt.Errorf("the table can have at most %d rows", most)
		}
		entry := reflect.New(list.Value.Type().Elem())
		for _, field := range fields {
			if isOptional(field) && !slices.ContainsFunc(columnsOf(field), row.has) {
				continue
			}
			if err := row.fill(field, entry.Elem().FieldByIndex(field.Index)); err != nil {
				return err
			}
		}
		if supposes {
			if err := entry.Interface().(supposer).Suppose(row.has); err != nil {
				return err
			}
		}
		list.Value.Set(reflect.Append(list.Value, entry.Elem()))
		if checker, ok := entry.Interface().(interface{ Check() error }); ok {
			return checker.Check()
		}
		return nil
	})
	if err == nil && list.Value.Len() == 0 {
		err = fmt.Errorf("%s has no rows", path)
	}
	return err
}

func isNumeric(field reflect.StructField) bool {
	t := pointee(field.Type)
	return t.ConvertibleTo(reflect.TypeFor[float64]()) && !keys.IsText(t)
}

func (r smallRow) has(key string) bool {
	column := slices.Index(r.keys, key)
	return column >= 0 && !r.numbers.isMissing(r.cells[column])
}

func (r smallRow) fill(field reflect.StructField, setting reflect.Value) error {
	columns := columnsOf(field)
	key, column := columns[0], slices.Index(r.keys, columns[0])
	switch {
	case len(columns) > 1:
		return r.fillParts(columns, setting)
	case setting.Kind() == reflect.String:
		setting.SetString(strings.Clone(plainText(r.cells[column])))
		return nil
	case !isNumeric(field):
		return parse(setting, key, r.cells[column])
	}
	value, err := r.number(key)
	if err != nil {
		return err
	}
	return parse(setting, key, spellNumber(value))
}

func (r smallRow) fillParts(columns []string, setting reflect.Value) error {
	var values []string
	for _, column := range columns {
		value, err := r.optional(column)
		if err != nil {
			return err
		}
		if !math.IsNaN(value) {
			values = append(values, spellNumber(value))
		}
	}
	switch last := len(columns) - 1; len(values) {
	case 0:
		return nil
	case len(columns):
		return parse(setting, columns[0], "["+strings.Join(values, ",")+"]")
	default:
		return fmt.Errorf("it needs all of %s and %s, or none", strings.Join(columns[:last], ", "), columns[last])
	}
}

func spellNumber(value float64) string { return strconv.FormatFloat(value, 'g', -1, 64) }
