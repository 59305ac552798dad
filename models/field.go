package models

import (
	"context"
	"fmt"

	"github.com/weald-sim/weald/engine"
)

// Field is a quantity over the ground that a model exchanges with a host.
type Field struct {
	// Name is in lower case, such as leaf_area. Unit is empty for a fraction.
	Name, Unit string
	// Values returns a copy, in which some may be [NoData].
	Values func() (*Grid, error)
	// Set is nil unless a host can replace the values.
	Set func(*Grid) error
}

// Coupled is a [Model] that exchanges fields with hosts.
type Coupled interface {
	// Fields are valid until the model next changes, so that several can share the work of finding their values.
	Fields(ctx context.Context) []Field
}

// FieldsOf returns a model's fields: those of a [Coupled] one, and any others of its maps, which a host can only read.
func FieldsOf(ctx context.Context, model Model) (fields []Field) {
	named := map[string]bool{}
	if coupled, ok := model.(Coupled); ok {
		fields = coupled.Fields(ctx)
	}
	for _, field := range fields {
		named[field.Name] = true
	}
	for _, m := range model.Maps() {
		if !named[m.Name] {
			fields = append(fields, Field{Name: m.Name, Unit: m.Unit, Values: m.Values})
		}
	}
	return fields
}

// Settable returns a [Field] that is just what an engine's field holds. A host's values must lie on its raster.
func Settable(name, unit string, field *engine.Field) Field {
	return Field{Name: name, Unit: unit, Values: ValuesOf(field), Set: func(grid *Grid) error {
		if own := field.Raster(); grid.Raster != own {
			return fmt.Errorf("its values must lie on its own %d rows of %d cells, %g by %g from (%.12g, %.12g)",
				own.Rows, own.Columns, own.Width, own.Height, own.Left, own.Bottom)
		}
		return field.Set(grid.Cells)
	}}
}
