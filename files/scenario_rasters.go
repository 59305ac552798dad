package files

import (
	"fmt"
	"math"
	"reflect"
	"strings"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/files/internal/gis"
	"github.com/weald-sim/weald/models"
)

// readRasters also settles how the run's own rasters are written: as GeoTIFF if one of these is, and in their coordinate system.
// Of a saved scenario's it reads only those that have been set since, as the checkpoint has the values of the others.
func (s *Scenario) readRasters(loader *ScenarioLoader, saved bool) error {
	var system gis.System
	var placedBy string
	for key := range s.fileKeys() {
		filled, path := filledBy(key), key.Value.String()
		if path == "" || !filled.IsValid() || filled.Type() != reflect.TypeFor[*models.Grid]() || saved && !s.given[strings.ToLower(key.Path)] {
			continue
		}
		grid, err := loader.grid(path, key.Field.Tag.Get("spread") == "true")
		if err == nil && grid.System == "" && liesAsDegrees(grid.Raster) {
			err = fmt.Errorf("%s: %w", path, gis.RefuseDegrees(path, grid.Extent))
		}
		if err != nil {
			return unreadable(key.Path, err)
		}
		filled.Set(reflect.ValueOf(grid))
		if err := s.keepInput(key); err != nil {
			return err
		}
		switch own := gis.System(grid.System); {
		case own.Code() != "" && system.Code() != "" && own.Code() != system.Code():
			return models.Refuse(key.Path, "is in %s, but %s is in %s: convert it, as by `%s`", own.Name(), placedBy, system.Name(), gis.Warp(key.Value.String(), "", system.Code()))
		case own != "" && system.Code() == "":
			system, placedBy = own, key.Path
		}
		if s.Output.RasterFormat == "" && isGeoTIFF(path) {
			s.Output.RasterFormat = geoTIFF
		}
	}
	s.Output.adopt(system)
	return nil
}

// liesAsDegrees judges a raster that names no coordinate system. One on a plot's own axes starts at the origin, or has cells of a round size.
func liesAsDegrees(r engine.Raster) bool {
	const slack, narrowestPlot = 1, 10
	if r.Left < -180-slack || r.Left+r.Width > 360+slack || r.Bottom < -90-slack || r.Bottom+r.Height > 90+slack || r.Left == 0 && r.Bottom == 0 {
		return false
	}
	isWhole := func(x float64) bool { return x > 0.5 && math.Abs(x-math.Round(x)) < 1e-3 }
	cell := r.Width / float64(r.Columns)
	inArcSeconds := isWhole(cell*3600) && !isWhole(cell*1000)
	return min(r.Width, r.Height) < narrowestPlot || inArcSeconds || math.Round(r.Width) == 360
}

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
