package woodland

import (
	"fmt"
	"math"

	"github.com/weald-sim/weald/models"
)

// readSeries puts each series' values in the place of its name.
func (c *Config) readSeries(l models.Loading) (err error) {
	for i, layer := range c.Environment.Layers() {
		key := "environment." + layer.Name
		switch replacesSaved := l.Saved && !l.Set[key+".yearly"]; {
		case layer.Series == "":
			continue
		case layer.Yearly != nil && !replacesSaved:
			return models.Refuse(key+".series", "takes the place of yearly: remove one or the other")
		}
		layer.Yearly, err = l.ReadSeries(models.Series{
			Key: key, Name: layer.Name, File: layer.Series, Column: layer.Column, FirstYear: layer.FirstYear,
			YearColumn: layer.YearColumn, Where: layer.Where, Sheet: layer.Sheet, Celsius: i == temperature,
		})
		if err != nil {
			return models.Refuse(key+".series", "cannot be read: %v", err)
		}
		layer.Series, layer.Column, layer.FirstYear, layer.YearColumn, layer.Where, layer.Sheet = "", "", nil, "", "", ""
	}
	return nil
}

// keyedGrid is a raster that has been read, with the key that names its file.
type keyedGrid struct {
	*models.Grid
	key string
}

func (e *Environment) gridsRead() (grids []keyedGrid) {
	add := func(name string, r Raster) {
		if r.File != "" {
			grids = append(grids, keyedGrid{r.Grid, "environment." + name + ".raster"})
		}
	}
	for _, layer := range e.Layers() {
		add(layer.Name, layer.Raster)
	}
	add("barrier", e.Barrier.Raster)
	add("stands", e.Stands)
	return grids
}

// takeRastersExtent gives a world that has neither a size nor a place the ground that all of its rasters cover.
func (c *Config) takeRastersExtent() (notes []string, err error) {
	w, grids := &c.World, c.Environment.gridsRead()
	if w.Width != 0 || w.Height != 0 || w.Left != 0 || w.Bottom != 0 || grids == nil {
		return nil, nil
	}
	left, bottom, right, top := math.Inf(-1), math.Inf(-1), math.Inf(1), math.Inf(1)
	for _, g := range grids {
		left, bottom, right, top = max(left, g.Left), max(bottom, g.Bottom), min(right, g.Left+g.Width), min(top, g.Bottom+g.Height)
		if min(right-left, top-bottom) < ShortestSide {
			return nil, models.Refuse(g.key, "runs from (%.10g, %.10g) to (%.10g, %.10g), which leaves less than %v m by %[5]v m that all rasters cover: are they in metres, and in one coordinate system?",
				g.Left, g.Bottom, g.Left+g.Width, g.Bottom+g.Height, ShortestSide)
		}
	}
	w.Left, w.Bottom, w.Width, w.Height = left, bottom, tidyMetres(right-left), tidyMetres(top-bottom)
	return []string{fmt.Sprintf("the world has no size, so it takes the %.6g m by %.6g m that its rasters cover", w.Width, w.Height)}, nil
}

// tidyMetres drops what rounding leaves of the difference between two map coordinates.
func tidyMetres(length float64) float64 { return math.Round(length*1e6) / 1e6 }
