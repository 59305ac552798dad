package engine

import (
	"fmt"
	"slices"
)

// Replace is like [Field.Set], for values that may lie on another raster. The field then has that one.
func (f *Field) Replace(raster Raster, cells []float32) error {
	if f == nil || f == f.world.zero || f.world.orWhole(raster.Extent) == f.raster.Extent && raster.Columns == f.raster.Columns && raster.Rows == f.raster.Rows {
		return f.Set(cells)
	}
	if _, err := f.world.Grid(raster); err != nil {
		return fmt.Errorf("field: %w", err)
	}
	if len(cells) != raster.Columns*raster.Rows || slices.ContainsFunc(cells, func(value float32) bool { return !finite(value) }) {
		return fmt.Errorf("a field of %d by %d cells needs as many values, none of them NaN or infinite", raster.Columns, raster.Rows)
	}
	if err := f.lay(raster); err != nil {
		return err
	}
	return f.Set(cells)
}
