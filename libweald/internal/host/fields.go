package host

import (
	"context"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/models"
)

// allFields works each out once at most, until the model changes.
func (s *Session) allFields() []models.Field {
	if s.fields == nil {
		s.fields = models.FieldsOf(context.Background(), s.run.Model)
		for i, field := range s.fields {
			s.fields[i].Values = sync.OnceValues(func() (*models.Grid, error) {
				s.views = nil // it may take passes, after which rows must be asked for again
				return field.Values()
			})
		}
	}
	return s.fields
}

func (s *Session) fieldNames() []string {
	return namesOf(s.allFields(), func(f models.Field) string { return f.Name })
}

func (s *Session) field(name string) (models.Field, error) {
	if at := slices.Index(s.fieldNames(), name); at >= 0 {
		return s.fields[at], nil
	}
	return models.Field{}, errNone("field", name, s.fieldNames())
}

func (s *Session) grid(name string) (*models.Grid, error) {
	field, err := s.field(name)
	if err != nil {
		return nil, err
	}
	return field.Values()
}

// Raster says where a field's cells lie.
func (s *Session) Raster(name string) (engine.Raster, error) {
	grid, err := s.grid(name)
	if err != nil {
		return engine.Raster{}, err
	}
	return grid.Raster, nil
}

// ReadField copies a field, with NaN for the cells that have no data.
func (s *Session) ReadField(name string, to []float64) error {
	if err := s.takeFromMirrors(); err != nil {
		return err
	}
	return s.copyField(name, to)
}

func (s *Session) copyField(name string, to []float64) error {
	grid, err := s.grid(name)
	if err != nil {
		return err
	}
	if len(to) != len(grid.Cells) {
		return fmt.Errorf("%s has %d cells, but there is room for %d", name, len(grid.Cells), len(to))
	}
	for i, value := range grid.Cells {
		if to[i] = float64(value); value == models.NoData {
			to[i] = math.NaN()
		}
	}
	return nil
}

// WriteField replaces a field. A raster without a width stands for the field's own, whose shape it must have.
func (s *Session) WriteField(name string, raster engine.Raster, values []float64) error {
	return s.change(func() error { return s.setField(name, raster, values) })
}

func (s *Session) setField(name string, raster engine.Raster, values []float64) error {
	field, err := s.field(name)
	if err != nil {
		return err
	}
	if field.Set == nil {
		return errReadOnly(name)
	}
	own, err := s.Raster(name)
	if err != nil {
		return err
	}
	if raster.Width == 0 {
		if raster.Columns != own.Columns || raster.Rows != own.Rows {
			return fmt.Errorf("%s has %d cells from west to east and %d from south to north, and not %d and %d: to move it to other cells, give their extent",
				name, own.Columns, own.Rows, raster.Columns, raster.Rows)
		}
		raster = own
	}
	if raster != own && s.variables != nil {
		return fmt.Errorf("%s cannot move to other cells, since the Basic Model Interface has described them", name)
	}
	grid := &models.Grid{Raster: raster, Cells: make([]float32, len(values))}
	for i, value := range values {
		if grid.Cells[i] = float32(value); math.IsNaN(value) {
			grid.Cells[i] = models.NoData
		}
	}
	if err := grid.Check(); err != nil {
		return fmt.Errorf("%s %w", name, err)
	}
	if err := field.Set(grid); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

func errReadOnly(name string) error {
	return fmt.Errorf("the model works out %s itself, so a host can only read it", name)
}
