package woodland

import (
	"cmp"
	"math"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/models"
)

// Environment is the land and the climate. A layer that is not given limits no species, and costs nothing.
type Environment struct {
	// StationElevation is where the temperature holds, in metres. If it is nil, that is the mean elevation of the world.
	StationElevation *float32 `toml:"station_elevation,omitempty" range:"-1000 10000"`
	LapseRate        *float32 `toml:"lapse_rate,omitempty" range:"-100 100"`

	Elevation   Layer   `toml:"elevation" comment:"Each layer takes one of: value; west and east, or south and north, for a gradient;\nraster = 'FILE.tif'. It changes by trend = CHANGE_A_YEAR, or series = 'FILE.csv'.\nElevation is in metres"`
	Temperature Layer   `toml:"temperature" comment:"Yearly mean, °C, at the world's mean elevation or at [environment] station_elevation. Above that, the\nair cools by lapse_rate degrees a km, which unless you give it is 6.5, or for a raster of temperatures 0"`
	Moisture    Layer   `toml:"moisture" comment:"In the unit of the species' limits: for the built-in ones, from 0 (dry) to 1 (waterlogged)"`
	Soil        Layer   `toml:"soil" comment:"Likewise: from 0 (poor) to 1 (rich)"`
	Barrier     Barrier `toml:"barrier" comment:"Ground that bears no plants: the cells of raster = 'FILE.tif' that are not 0, or\nplaces = [{left = 0, bottom = 0, width = 10, height = 100}, {x = 50, y = 50, radius = 10}]"`
	Stands      Raster  `toml:"stands" comment:"For thinning: the cells of raster = 'FILE.tif' number the stands from 1"`
}

// Layer is one quantity over the ground and the years. Its pattern is a Value, a gradient or a Grid.
type Layer struct {
	Value *float32 `toml:"value,omitempty" range:"-1e9 1e9"`
	// A gradient has values at two opposite edges of the world.
	West  *float32 `toml:"west,omitempty" range:"-1e9 1e9"`
	East  *float32 `toml:"east,omitempty" range:"-1e9 1e9"`
	South *float32 `toml:"south,omitempty" range:"-1e9 1e9"`
	North *float32 `toml:"north,omitempty" range:"-1e9 1e9"`
	Raster

	// FromOptimum lets a layer without values change: each species then starts at its own optimum.
	FromOptimum bool `toml:"from_optimum,omitempty"`
	// Trend is added once for each year after TrendAfter.
	Trend      float32 `toml:"trend,omitempty" range:"-1e6 1e6"`
	TrendAfter int     `toml:"trend_after,omitempty" range:"0 1e9"`
	// Drift is what the trends and events of an earlier config have added for good: see [Config.After].
	Drift float32 `toml:"drift,omitempty" range:"-1e12 1e12"`
	// Yearly has what is added to the pattern in each year from the first. Without a pattern, it has the values themselves.
	Yearly []float32 `toml:"yearly,omitempty"`
	// Series names a table from which package files fills in Yearly: from its Column, and from FirstYear on.
	Series    string `toml:"series,omitempty" file:"path"`
	Column    string `toml:"column,omitempty"`
	FirstYear *int   `toml:"first_year,omitempty"`
	// YearColumn names the table's years. Where keeps some of its rows, as in "station=Oxford". Sheet names it in a workbook.
	YearColumn string `toml:"year_column,omitempty"`
	Where      string `toml:"where,omitempty"`
	Sheet      string `toml:"sheet,omitempty"`
}

// Raster is a pattern that is given cell by cell.
type Raster struct {
	// File names a GeoTIFF or an ESRI ASCII grid, from which package files fills in Grid.
	File string       `toml:"raster,omitempty" file:"Grid" spread:"true"`
	Grid *models.Grid `toml:"-"`
}

func (r Raster) given() bool { return r.File != "" || r.Grid != nil }

// Barrier is ground that bears no plants: the cells of a raster that are not 0, or else some places.
type Barrier struct {
	Raster
	Places []Place `toml:"places,omitempty"`
}

// The layers, in the order of arrays that have an entry for each.
const (
	elevation = iota
	temperature
	moisture
	soil
	layerCount
)

// NamedLayer is a layer, with its key under [environment] and its unit.
type NamedLayer struct {
	*Layer
	Name, Unit string
}

// Layers returns the four layers.
func (e *Environment) Layers() [layerCount]NamedLayer {
	return [...]NamedLayer{{&e.Elevation, "elevation", "m"}, {&e.Temperature, "temperature", "°C"}, {&e.Moisture, "moisture", ""}, {&e.Soil, "soil", ""}}
}

func (l *Layer) hasPattern() bool {
	return l.Value != nil || l.West != nil || l.South != nil || l.given()
}

// HasValues says that the layer has a pattern or a series. Otherwise it limits nothing, unless FromOptimum lets it change.
func (l *Layer) HasValues() bool { return l.hasPattern() || l.Yearly != nil }

// limits says that the layer can be a hardship.
func (l *Layer) limits() bool { return l.HasValues() || l.Trend != 0 || l.Drift != 0 }

func (l *Layer) trendBy(year int) float32 {
	return float32(l.Trend * float32(max(year-l.TrendAfter, 0)))
}

// change is what is added to the pattern in a year. Year 0 is the start.
func (l *Layer) change(year int) float32 {
	change := l.Drift + l.trendBy(year)
	if l.Yearly != nil {
		change += l.Yearly[min(max(year, 1), len(l.Yearly))-1]
	}
	return change
}

// hasPlaces says that one part of the world differs from another, so that opposite edges need not match.
func (e *Environment) hasPlaces() bool {
	slopes := func(from, to *float32) bool { return from != nil && to != nil && *from != *to }
	for _, layer := range e.Layers() {
		if layer.given() || slopes(layer.West, layer.East) || slopes(layer.South, layer.North) {
			return true
		}
	}
	return e.Barrier.given() || len(e.Barrier.Places) > 0 || e.Stands.given()
}

func (e *Environment) check(c Config) error {
	for i, layer := range e.Layers() {
		if err := cmp.Or(layer.check(c, "environment."+layer.Name), c.checkBaseline(i)); err != nil {
			return err
		}
	}
	const key, mostPlaces = "environment.barrier", 1000
	switch places := len(e.Barrier.Places); {
	case e.Barrier.given() && places > 0:
		return models.Refuse(key+".places", "cannot go with a raster: draw them into it")
	case places > mostPlaces:
		return models.Refuse(key+".places", "has %d entries, but the limit is %d: use a raster", places, mostPlaces)
	}
	if grid := e.Barrier.Grid; grid != nil && !grid.Has(0) {
		return models.Refuse(key+".raster", "has no cell of 0, so it would bar the whole world: cells without data bar plants too, so fill open ground with 0")
	}
	for i, place := range e.Barrier.Places {
		if place == (Place{}) {
			return models.Refuse(numbered(key+".places", i), "is empty")
		}
		if err := place.check(c, numbered(key+".places", i)); err != nil {
			return err
		}
	}
	return e.Barrier.check(c, key)
}

func (l *Layer) check(c Config, key string) error {
	patterns := 0
	for _, given := range []bool{l.Value != nil, cmp.Or(l.West, l.East) != nil, cmp.Or(l.South, l.North) != nil, l.given()} {
		if given {
			patterns++
		}
	}
	switch {
	case patterns > 1:
		return models.Refuse(key, "takes only one of value, west and east, south and north, and raster; on the command line, clear a key with --set KEY=")
	case (l.West == nil) != (l.East == nil) || (l.South == nil) != (l.North == nil):
		return models.Refuse(key, "needs both ends of its gradient: west and east, or south and north")
	case l.Series != "":
		return models.Refuse(key+".series", "has not been read: load the scenario with package files, or give Yearly")
	case cmp.Or(l.Column, l.YearColumn, l.Where, l.Sheet) != "" || l.FirstYear != nil:
		return models.Refuse(key, "has a column or a first_year, or a year_column, where or sheet, but no series")
	case l.Yearly != nil && len(l.Yearly) == 0:
		return models.Refuse(key+".yearly", "is empty")
	}
	for i, value := range l.Yearly {
		if !(math.Abs(float64(value)) <= 1e9) {
			return models.Refuse(key+".yearly", "has %g for year %d, but must be from -1e9 to 1e9", value, i+1)
		}
	}
	return l.Raster.check(c, key)
}

func (r Raster) check(c Config, key string) error {
	if r.Grid == nil {
		return nil
	}
	if err := r.Grid.Check(); err != nil {
		return models.Refuse(key+".raster", "%v", err)
	}
	if have, world := r.Grid.Extent, c.extent(); c.hasExtent() && !r.Grid.Covers(world) {
		return models.Refuse(key+".raster", "does not cover the world: it runs %s, and the world %s. Set left, bottom, width and height under [world]",
			corners(have), corners(world))
	}
	return nil
}

// CheckYears refuses a run that would outlast one of the yearly series.
func (c Config) CheckYears(years int) error {
	for _, layer := range c.Environment.Layers() {
		if layer.Yearly != nil && len(layer.Yearly) < years {
			return models.Refuse("environment."+layer.Name, "has a series of %d years, which does not reach year %d", len(layer.Yearly), years)
		}
	}
	return nil
}

func (c Config) extent() engine.Extent {
	width, height := c.Size()
	return engine.Extent{Left: c.World.Left, Bottom: c.World.Bottom, Width: width, Height: height}
}

// hasExtent is false while the world waits to be laid around a stem map.
func (c Config) hasExtent() bool { return c.World.Width > 0 || c.Plants > 0 }
