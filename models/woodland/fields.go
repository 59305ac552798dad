package woodland

import (
	"context"
	"errors"
	"sync"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/models"
)

// Fields implements [models.Coupled]. A host can set each layer that has a pattern, on any raster that covers the world.
// The [Canopy] lies on the raster of the moisture, or if that is a gradient or absent, on that of the ground light.
func (w *Woodland) Fields(ctx context.Context) (fields []models.Field) {
	for i, layer := range w.config.Environment.Layers() {
		if field := *w.layers()[i]; field != nil {
			fields = append(fields, models.Field{Name: layer.Name, Unit: layer.Unit, Values: models.ValuesOf(field), Set: w.layerSetter(field)})
		}
	}
	canopy := sync.OnceValues(func() (*Canopy, error) { return w.Canopy(ctx, w.canopyRaster()) })
	add := func(name, unit string, cells func(*Canopy) []float32) {
		fields = append(fields, models.Field{Name: name, Unit: unit, Values: func() (*models.Grid, error) {
			c, err := canopy()
			if err != nil {
				return nil, err
			}
			return &models.Grid{Raster: c.Raster, Cells: cells(c)}, nil
		}})
	}
	add("leaf_area", "", func(c *Canopy) []float32 { return c.LeafArea })
	add("canopy_height", "m", func(c *Canopy) []float32 { return c.Height })
	add("water_uptake", "", func(c *Canopy) []float32 { return c.WaterUptake })
	return fields
}

func (w *Woodland) layerSetter(field *engine.Field) func(*models.Grid) error {
	return func(grid *models.Grid) error {
		if !grid.Covers(w.config.extent()) {
			return errors.New("its values must cover the world, which runs " + corners(w.config.extent()))
		}
		return field.Replace(grid.Raster, grid.Cells)
	}
}

func (w *Woodland) canopyRaster() engine.Raster {
	raster := w.GroundLight.Raster()
	if w.Moisture != nil {
		m, own := w.config.Environment.Moisture, w.Moisture.Raster()
		if isGradient := (m.West != nil || m.South != nil) && min(own.Columns, own.Rows) == 1; !isGradient {
			raster = own
		}
	}
	if w.config.World.Torus {
		raster.Extent = w.config.extent()
	}
	return raster
}
