package files

import (
	"fmt"
	"math"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/files/internal/gis"
	"github.com/weald-sim/weald/models"
	"github.com/weald-sim/weald/models/woodland"
)

// keyedRaster is one of a scenario's rasters, with the key that names its file.
type keyedRaster struct {
	*woodland.Raster
	key string
}

// rastersOf returns the rasters that have a file.
func rastersOf(c *woodland.Config) (rasters []keyedRaster) {
	add := func(name string, r *woodland.Raster) {
		if r.File != "" {
			rasters = append(rasters, keyedRaster{r, "environment." + name + ".raster"})
		}
	}
	for _, layer := range c.Environment.Layers() {
		add(layer.Name, &layer.Raster)
	}
	add("barrier", &c.Environment.Barrier.Raster)
	return rasters
}

// readRasters also settles how the run's own rasters are written: as GeoTIFF if one of these is, and in their coordinate system.
func (s *Scenario) readRasters(c *woodland.Config, loader *ScenarioLoader) error {
	var system gis.System
	var placed keyedRaster
	for _, r := range rastersOf(c) {
		err := s.input(r.key, &r.File, func(path string) (err error) {
			if r.Grid, err = loader.grid(path); err == nil && r.Grid.System == "" && liesAsDegrees(r.Grid.Raster) {
				return fmt.Errorf("%s: %w", path, gis.RefuseDegrees(path, r.Grid.Extent))
			}
			return err
		})
		if err != nil {
			return err
		}
		switch own := gis.System(r.Grid.System); {
		case own.Code() != "" && system.Code() != "" && own.Code() != system.Code():
			return models.Refuse(r.key, "is in %s, but %s is in %s: convert it, as by `%s`", own.Name(), placed.key, system.Name(), gis.Warp(r.File, "", system.Code()))
		case own != "" && system.Code() == "":
			system, placed = own, r
		}
		if s.Output.RasterFormat == "" && isGeoTIFF(r.File) {
			s.Output.RasterFormat = geoTIFF
		}
	}
	s.Output.adopt(system)
	return nil
}

// liesAsDegrees judges a raster that names no coordinate system. One on a plot's own axes starts at the origin, or has cells of a round size.
func liesAsDegrees(r engine.Raster) bool {
	const slack = 1
	if r.Left < -180-slack || r.Left+r.Width > 360+slack || r.Bottom < -90-slack || r.Bottom+r.Height > 90+slack || r.Left == 0 && r.Bottom == 0 {
		return false
	}
	isWhole := func(x float64) bool { return x > 0.5 && math.Abs(x-math.Round(x)) < 1e-3 }
	cell := r.Width / float64(r.Columns)
	inArcSeconds := isWhole(cell*3600) && !isWhole(cell*1000)
	return min(r.Width, r.Height) < woodland.ShortestSide || inArcSeconds || math.Round(r.Width) == 360
}

// takeRastersExtent gives a world that has neither a size nor a place the ground that all of its rasters cover.
func (s *Scenario) takeRastersExtent() error {
	c, ok := s.Settings.(*woodland.Config)
	if !ok || c.World.Width != 0 || c.World.Height != 0 || c.World.Left != 0 || c.World.Bottom != 0 || rastersOf(c) == nil {
		return nil
	}
	left, bottom, right, top := math.Inf(-1), math.Inf(-1), math.Inf(1), math.Inf(1)
	for _, r := range rastersOf(c) {
		e := r.Grid.Extent
		left, bottom, right, top = max(left, e.Left), max(bottom, e.Bottom), min(right, e.Left+e.Width), min(top, e.Bottom+e.Height)
		if min(right-left, top-bottom) < woodland.ShortestSide {
			return models.Refuse(r.key, "runs from (%.10g, %.10g) to (%.10g, %.10g), which leaves less than %v m by %[5]v m that all rasters cover: are they in metres, and in one coordinate system?",
				e.Left, e.Bottom, e.Left+e.Width, e.Bottom+e.Height, woodland.ShortestSide)
		}
	}
	c.World.Left, c.World.Bottom, c.World.Width, c.World.Height = left, bottom, tidyMetres(right-left), tidyMetres(top-bottom)
	s.notes = append(s.notes, fmt.Sprintf("the world has no size, so it takes the %.6g m by %.6g m that its rasters cover", c.World.Width, c.World.Height))
	return nil
}

// tidyMetres drops what rounding leaves of the difference between two map coordinates.
func tidyMetres(length float64) float64 { return math.Round(length*1e6) / 1e6 }

// The values of output.raster_format, which are also the extensions of files.
const asciiGrid, geoTIFF = "asc", "tif"

// adopt makes an input's coordinate system that of the GeoTIFFs that a run writes, unless they have one.
func (o *Output) adopt(system gis.System) {
	if o.RasterFormat == geoTIFF && o.CRS == "" {
		o.CRS = system.Short()
	}
}

func (o Output) checkRasters() error {
	switch {
	case o.RasterFormat != "" && o.RasterFormat != asciiGrid && o.RasterFormat != geoTIFF:
		return models.Refuse("output.raster_format", "is %q, but must be %q or %q", o.RasterFormat, asciiGrid, geoTIFF)
	case o.CRS != "" && !gis.System(o.CRS).IsWellFormed():
		return models.Refuse("output.crs", "is %.40q, but must be a code such as 'EPSG:32632', or well-known text", o.CRS)
	}
	return nil
}

// RasterExtension returns ".tif" or ".asc", for the names of a run's rasters. A coordinate system implies GeoTIFF, since only that can hold one.
func (o Output) RasterExtension() string {
	if o.RasterFormat == geoTIFF || o.RasterFormat == "" && o.CRS != "" {
		return "." + geoTIFF
	}
	return "." + asciiGrid
}

// CheckTools makes sure before a run that it will be able to write its rasters.
func (o Output) CheckTools() error {
	if err := CheckGridFormat(o.RasterExtension(), o.CRS); err != nil && o.Writes(OutputRasters) {
		return fmt.Errorf("%w. To write ESRI ASCII grids instead, set output.raster_format=asc", err)
	}
	return nil
}
