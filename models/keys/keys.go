// Package keys finds the keys of a scenario file in a struct of settings, by the tags that [models.Settings] lists.
package keys

import (
	"cmp"
	"encoding"
	"iter"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// Key is one setting, or a table or list of them.
type Key struct {
	// Path is as --set takes it, such as world.width or species.oak.growth.
	Path  string
	Field reflect.StructField
	// Value is the field's, and Table the struct that has it.
	Value, Table reflect.Value
	// Live says that it, or a table that it is in, can change in the course of a run.
	Live bool
}

// All yields the keys of a struct, each table before those in it. To change their values, pass a pointer.
func All(settings any) iter.Seq[Key] {
	return func(yield func(Key) bool) { walk(reflect.ValueOf(settings), "", false, yield) }
}

func walk(value reflect.Value, prefix string, live bool, yield func(Key) bool) (goOn bool) {
	switch value = reflect.Indirect(value); {
	case !value.IsValid():
	case IsTable(value.Type()):
		for _, field := range Fields(value.Type()) {
			key := Key{
				Path: prefix + Name(field), Field: field, Live: live || field.Tag.Get("live") == "true",
				Value: value.FieldByIndex(field.Index), Table: reflect.Indirect(value.FieldByIndex(field.Index[:len(field.Index)-1])),
			}
			if !yield(key) || !walk(key.Value, key.Path+".", key.Live, yield) {
				return false
			}
		}
	case IsListOfTables(value.Type()):
		for i := range value.Len() {
			if !walk(value.Index(i), prefix+EntryName(value, i)+".", live, yield) {
				return false
			}
		}
	}
	return true
}

// Name returns a field's key: that of its toml tag, or else its own name.
func Name(field reflect.StructField) string {
	name, _, _ := strings.Cut(field.Tag.Get("toml"), ",")
	return cmp.Or(name, field.Name)
}

// IsOptional reports whether a key is left out of a file while it is zero.
func IsOptional(field reflect.StructField) bool {
	return strings.Contains(field.Tag.Get("toml"), ",omitempty")
}

// IsText reports whether a file spells a type in the type's own way, as it does a time.Time.
func IsText(t reflect.Type) bool {
	return reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextUnmarshaler]())
}

// IsTable reports whether a type has keys of its own.
func IsTable(t reflect.Type) bool { return t.Kind() == reflect.Struct && !IsText(t) }

// IsListOfTables reports whether a type is written as [[tables]].
func IsListOfTables(t reflect.Type) bool {
	return (t.Kind() == reflect.Slice || t.Kind() == reflect.Array) && IsTable(t.Elem())
}

var knownFields sync.Map

// Fields returns those of a struct that a file can give, with those of the structs that it embeds or tags keys:"inline".
// The caller must not change the list.
func Fields(table reflect.Type) []reflect.StructField {
	if known, ok := knownFields.Load(table); ok {
		return known.([]reflect.StructField)
	}
	var fields []reflect.StructField
	for field := range table.Fields() {
		isEmbedded := field.Anonymous && field.Tag.Get("toml") == ""
		switch {
		case field.Type.Kind() == reflect.Struct && (isEmbedded || field.Tag.Get("keys") == "inline"):
			for _, inner := range Fields(field.Type) {
				inner.Index, inner.Offset = slices.Concat(field.Index, inner.Index), field.Offset+inner.Offset
				fields = append(fields, inner)
			}
		case field.IsExported() && Name(field) != "-":
			fields = append(fields, field)
		}
	}
	knownFields.Store(table, fields)
	return fields
}

// EntryName returns what keys call an entry of a list of tables: its name, or else its number from 1.
func EntryName(list reflect.Value, i int) string {
	for _, field := range Fields(list.Type().Elem()) {
		if field.Type.Kind() == reflect.String && (strings.EqualFold(Name(field), "name") || field.Tag.Get("naming") == "true") {
			return list.Index(i).FieldByIndex(field.Index).String()
		}
	}
	return strconv.Itoa(i + 1)
}
