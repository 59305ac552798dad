package woodland

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/kernels"
	"github.com/weald-sim/weald/models"
)

// Terrain has a field for each pattern of the [Environment], or nil where it has none.
// A program may replace their values between years. A cell of [models.NoData] bears no plants.
type Terrain struct {
	// Temperature is before the lapse rate, and all are before any trend, series or event.
	Elevation, Temperature, Moisture, Soil *engine.Field
	// Barrier is 0 where plants can stand.
	Barrier *engine.Field
	// Stands numbers them from 1.
	Stands *engine.Field
}

func (t *Terrain) layers() [layerCount]**engine.Field {
	return [...]**engine.Field{&t.Elevation, &t.Temperature, &t.Moisture, &t.Soil}
}

// addTerrain makes the fields. If there is a checkpoint, it will bring their values.
func (w *Woodland) addTerrain(ctx context.Context, checkpoint *engine.Checkpoint) (err error) {
	if w.zero, err = w.World.ZeroField(); err != nil {
		return err
	}
	var made int
	if checkpoint != nil {
		made = w.config.firstTerrain(checkpoint)
	}
	add := func(field **engine.Field, name string, grid *models.Grid) (err error) {
		switch {
		case checkpoint != nil && made < len(checkpoint.Rasters):
			*field, err = w.World.NewField(checkpoint.Rasters[made])
		case checkpoint != nil:
			err = errors.New("the checkpoint lacks it")
		case grid == nil:
			err = errors.New("its raster has not been read: load the scenario with package files, or give a Grid")
		default:
			*field, err = grid.Crop(w.config.extent()).NewField(w.World)
		}
		if made++; err != nil {
			return fmt.Errorf("environment.%s: %w", name, err)
		}
		return nil
	}

	for i, layer := range w.config.Environment.Layers() {
		if layer.hasPattern() {
			if err := add(w.layers()[i], layer.Name, layer.grid(w.config.extent())); err != nil {
				return err
			}
		}
	}
	switch barrier := w.config.Environment.Barrier; {
	case barrier.given() || checkpoint != nil && len(barrier.Places) > 0:
		err = add(&w.Barrier, "barrier", barrier.Grid)
	case len(barrier.Places) > 0:
		err = w.drawBarrier(ctx, barrier.Places)
	}
	if stands := w.config.Environment.Stands; err == nil && stands.given() {
		return add(&w.Stands, "stands", stands.Grid)
	}
	return err
}

func (l *Layer) grid(world engine.Extent) *models.Grid {
	const steps = 1000
	ramp := func(from, to float32) []float32 {
		cells := make([]float32, steps)
		for i := range cells {
			cells[i] = from + float32((to-from)*float32((float32(i)+0.5)/steps))
		}
		return cells
	}
	switch {
	case l.Value != nil:
		return &models.Grid{Raster: engine.Raster{Extent: world, Columns: 1, Rows: 1}, Cells: []float32{*l.Value}}
	case l.West != nil:
		return &models.Grid{Raster: engine.Raster{Extent: world, Columns: steps, Rows: 1}, Cells: ramp(*l.West, *l.East)}
	case l.South != nil:
		return &models.Grid{Raster: engine.Raster{Extent: world, Columns: 1, Rows: steps}, Cells: ramp(*l.South, *l.North)}
	}
	return l.Grid
}

// patternOf returns a layer's pattern within the world, or nil if it has none at hand.
func (c Config) patternOf(l *Layer) *models.Grid {
	grid := l.grid(c.extent())
	if grid != nil && l.given() && c.hasExtent() {
		return grid.Crop(c.extent())
	}
	return grid
}

// drawBarrier uses cells of about a metre, or in a wide world as many as it can afford.
func (w *Woodland) drawBarrier(ctx context.Context, places []Place) (err error) {
	const mostCells = 1 << 24
	world := w.config.extent()
	cell := max(1, math.Sqrt(world.Width*world.Height/mostCells))
	raster := engine.Raster{Columns: int(math.Ceil(world.Width / cell)), Rows: int(math.Ceil(world.Height / cell))}
	if w.Barrier, err = w.World.NewField(raster); err != nil {
		return err
	}
	var passes []engine.Pass
	for _, place := range places {
		// A place that is thinner than a cell must not slip between their centres.
		a := w.areaOf(place)
		a.Half = kernels.Offset{X: max(a.Half.X, float32(cell/2)), Y: max(a.Half.Y, float32(cell/2))}
		passes = append(passes, barPass(w.Barrier, &a))
	}
	return w.World.Run(ctx, passes...)
}

//weald:each
func bar(ground *kernels.Cell, a *area, space kernels.Space) {
	if a.contains(ground.Pos, space) {
		ground.Value = 1
	}
}

func (w *Woodland) terrainMaps() (maps []models.Map) {
	for i, layer := range w.config.Environment.Layers() {
		if *w.layers()[i] != nil {
			maps = append(maps, models.MapOf(layer.Name, layer.Unit, func() (*models.Grid, error) { return w.present(i) }))
		}
	}
	if w.Barrier != nil {
		maps = append(maps, models.MapOf(models.Barrier, "", func() (*models.Grid, error) { return models.GridOf(w.World, w.Barrier) }))
	}
	return maps
}
