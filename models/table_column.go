package models

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"unsafe"

	"github.com/weald-sim/weald/engine"
)

// ColumnOf describes a column of a [TableOf]. [Stored] and [Derived] make one.
type ColumnOf[T any] struct {
	TableColumn

	get func(row *T) float64
	// set and open are nil for a derived column.
	set  func(row *T, value float64)
	open func(c *engine.Columns[T]) storedColumn[T]
	// sources names the stored columns that a derived one is worked out from.
	sources []string
	// unlisted opens the fields that it needs besides.
	unlisted []func(c *engine.Columns[T]) storedColumn[T]

	low, high        float64
	readOnly, needed bool
}

// storedColumn reads a field of the rows at some places in storage.
type storedColumn[T any] struct {
	values func(places []uint32, to []float64)
	fields func(places []uint32, to []T)
}

// Stored returns a column that shows a field of the row, to which field returns a pointer. A host can write it.
func Stored[T any, V ~float32 | ~int32](name string, field func(row *T) *V) ColumnOf[T] {
	c := ColumnOf[T]{low: -math.MaxFloat32, high: math.MaxFloat32}
	if c.Name = name; reflect.TypeFor[V]().Kind() == reflect.Int32 {
		c.Type, c.low, c.high = Int, math.MinInt32, math.MaxInt32
	}
	c.get = func(row *T) float64 { return float64(*field(row)) }
	c.set = func(row *T, value float64) { *field(row) = V(value) }
	c.open = func(columns *engine.Columns[T]) storedColumn[T] {
		column := engine.Read(columns, field(&columns.Of))
		return storedColumn[T]{
			values: func(places []uint32, to []float64) {
				for i, place := range places {
					to[i] = float64(column.At(int(place)))
				}
			},
			fields: fieldsOf(column, field(&columns.Of), &columns.Of),
		}
	}
	return c
}

// StoredFlag is like [Stored], for a field that is true or false.
func StoredFlag[T any](name string, field func(row *T) *bool) ColumnOf[T] {
	number := map[bool]float64{true: 1}
	c := ColumnOf[T]{TableColumn: TableColumn{Column: Column{Name: name, Type: Int}, Boolean: true}, high: 1}
	c.get = func(row *T) float64 { return number[*field(row)] }
	c.set = func(row *T, value float64) { *field(row) = value != 0 }
	c.open = func(columns *engine.Columns[T]) storedColumn[T] {
		column := engine.Read(columns, field(&columns.Of))
		return storedColumn[T]{
			values: func(places []uint32, to []float64) {
				for i, place := range places {
					if to[i] = 0; column.At(int(place)) {
						to[i] = 1
					}
				}
			},
			fields: fieldsOf(column, field(&columns.Of), &columns.Of),
		}
	}
	return c
}

// fieldsOf returns what copies a column into the same field of other rows.
func fieldsOf[T any, V engine.Word](column engine.Column[V], field *V, of *T) func(places []uint32, to []T) {
	offset := uintptr(unsafe.Pointer(field)) - uintptr(unsafe.Pointer(of))
	return func(places []uint32, to []T) {
		for i, place := range places {
			*(*V)(unsafe.Add(unsafe.Pointer(&to[i]), offset)) = column.At(int(place))
		}
	}
}

// Derived returns a column that is worked out from a row. It is read faster
// if sources names the stored columns that it needs; the row's other fields are then zero.
func Derived[T any](name string, of func(row *T) float32, sources ...string) ColumnOf[T] {
	c := ColumnOf[T]{get: func(row *T) float64 { return float64(of(row)) }, sources: sources, readOnly: true}
	c.Name = name
	return c
}

// Reading names a further source of a derived column: a field that has no column of its own.
func (c ColumnOf[T]) Reading(field func(row *T) *float32) ColumnOf[T] {
	c.unlisted = append(slices.Clip(c.unlisted), Stored("", field).open)
	return c
}

// Labelled has a column of whole numbers shown as the texts that they index, such as the names of species.
func (c ColumnOf[T]) Labelled(labels []string) ColumnOf[T] {
	c.Type, c.Labels = Text, labels
	return c.Between(0, float64(len(labels)-1))
}

// Between bounds the values that a host can write.
func (c ColumnOf[T]) Between(low, high float64) ColumnOf[T] {
	c.low, c.high = low, high
	return c
}

// ReadOnly keeps hosts from changing the column.
func (c ColumnOf[T]) ReadOnly() ColumnOf[T] {
	c.readOnly = true
	return c
}

// Needed has a host give the column for each row that it adds.
func (c ColumnOf[T]) Needed() ColumnOf[T] {
	c.needed = true
	return c
}

// write puts a host's value in a row.
func (c *ColumnOf[T]) write(row *T, value float64) error {
	switch {
	case math.IsNaN(value):
		return fmt.Errorf("its %s is missing", c.Name)
	case !(value >= c.low && value <= c.high):
		return fmt.Errorf("its %s is %g, but must be from %g to %g", c.Name, value, c.low, c.high)
	case c.Type != Float && value != math.Trunc(value):
		return fmt.Errorf("its %s is %g, but must be a whole number", c.Name, value)
	}
	c.set(row, value)
	return nil
}

// has reports whether a row has a value already, as far as the column can tell values apart.
func (c *ColumnOf[T]) has(row *T, value float64) bool {
	if c.Type == Float {
		return float32(value) == float32(c.get(row))
	}
	return value == c.get(row)
}
