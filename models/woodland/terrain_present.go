package woodland

import (
	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/models"
)

// present returns a layer that has a field as plants met it in the last year: with its trend, series, warming and lapse.
func (w *Woodland) present(layer int) (*models.Grid, error) {
	year, field := w.World.Steps(), *w.layers()[layer]
	grid, err := models.GridOf(w.World, field)
	if err != nil {
		return nil, err
	}
	change := w.config.Environment.Layers()[layer].change(year)
	if layer == temperature {
		change += w.config.warmingBy(year)
	}
	for i, value := range grid.Cells {
		if value != models.NoData {
			grid.Cells[i] += change
		}
	}
	if layer == temperature && w.config.Environment.lapse() != 0 {
		return w.cooledByHeight(grid)
	}
	return grid, nil
}

// cooledByHeight gives cells as fine as those of the temperatures or of the elevations.
func (w *Woodland) cooledByHeight(temperatures *models.Grid) (_ *models.Grid, err error) {
	const mostAcross = 2048
	e, world := &w.config.Environment, w.config.extent()
	heights := &models.Grid{Raster: engine.Raster{Extent: world, Columns: 1, Rows: 1}, Cells: []float32{e.Elevation.change(w.World.Steps())}}
	if w.Elevation != nil {
		if heights, err = w.present(elevation); err != nil {
			return nil, err
		}
	}
	columns, rows := min(max(temperatures.Columns, heights.Columns), mostAcross), min(max(temperatures.Rows, heights.Rows), mostAcross)
	raster := engine.Raster{Extent: world, Columns: columns, Rows: rows}
	cooled, lapse := temperatures.Resample(raster), e.lapse()
	under, err := heights.Resample(raster).Lines(cooled.OwnLines())
	if err != nil {
		return nil, err
	}
	for i, height := range under {
		degrees := cooled.Cells[i]
		if cooled.Cells[i] = degrees - float32(lapse*(height-w.station)); min(degrees, height) == models.NoData {
			cooled.Cells[i] = models.NoData
		}
	}
	return cooled, nil
}
