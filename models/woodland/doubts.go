package woodland

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/weald-sim/weald/kernels/fmath"
)

// Doubts tells of settings that are allowed, as a control may need them, but are likelier
// a mistake: they do nothing in a run of so many years, or nothing can live by them. The config has been checked.
func (c Config) Doubts(years int) []string {
	var d doubts
	d.add(c.World.Width > 0 && c.Density != Default().Density && c.Plants != c.PlantsAtDensity(),
		"density has no effect, since the world's size and its plants are both given")
	d.add(c.Light.SkyAngle != 0, "light.sky_angle has no effect, since the sky follows light.latitude and light.diffuse: remove it")
	d.ofEvents(c, years)
	unplaced := slices.IndexFunc(c.Environment.Barrier.Places, Place.isAtOrigin)
	d.add(unplaced >= 0, centredOnOrigin, numbered("environment.barrier.places", unplaced))
	d.add(c.World.Torus && !c.World.TorusIsDefault && c.Environment.hasPlaces(),
		"world.torus is true, so seed and animals cross the edges: round any barrier, and from the top of a slope to its foot")
	d.ofGrazers(c)
	d.ofClimate(c)
	d.ofLimits(c)
	return d
}

const centredOnOrigin = "%s is a circle about (0, 0): give x and y to put it elsewhere"

type doubts []string

func (d *doubts) add(holds bool, format string, args ...any) {
	if holds {
		*d = append(*d, fmt.Sprintf(format, args...))
	}
}

// ofEvents names only the first of each sort, since there may be thousands.
func (d *doubts) ofEvents(c Config, years int) {
	events := c.Events
	if late := slices.IndexFunc(events, func(e Event) bool { return e.Year > years }); late >= 0 {
		d.add(true, "%s is for year %d, but the run counts its years from 1 to %d", numbered("events", late), events[late].Year, years)
	}
	empty := slices.IndexFunc(events, func(e Event) bool { return e.Kind == Introduce && e.Plants == 0 })
	d.add(empty >= 0, "%s introduces no plants", numbered("events", empty))
	unplaced := slices.IndexFunc(events, func(e Event) bool { return e.isAtOrigin() })
	d.add(unplaced >= 0, centredOnOrigin, numbered("events", unplaced))
}

func (d *doubts) ofGrazers(c Config) {
	grazers, defaults, world := c.Grazers, smallGrazers(), c.extent()
	if len(grazers.Palatability) == 0 {
		grazers.Palatability = defaults.Palatability
	}
	d.add(grazers.Density == 0 && !reflect.DeepEqual(grazers, defaults), "grazers.density is 0, so the grazers' other settings have no effect")
	hectares := world.Width * world.Height / 10_000
	d.add(c.hasExtent() && grazers.Density > 0 && grazers.Density*hectares < 0.5,
		"grazers.density is %g a hectare, which on %.3g ha is no grazer", grazers.Density, hectares)
}

func (d *doubts) ofClimate(c Config) {
	const lowestLand, farBelow, widestAnomaly, smallAnomaly = -500, 50, 5, 2 // m and °C
	e := &c.Environment
	d.add(!e.Elevation.HasValues() && (e.LapseRate != nil || *cmp.Or(e.StationElevation, new(float32)) != 0), "lapse_rate and station_elevation have no effect without an elevation")
	foot, _ := c.span(elevation)
	d.add(e.Elevation.given() && foot < lowestLand, "environment.elevation has cells of %g m: if they have no data, make that the raster's NODATA_value", foot)
	d.add(e.lapse() != 0 && e.StationElevation != nil && *e.StationElevation == 0 && foot > farBelow,
		"station_elevation is 0, so the temperature is that at sea level, and the lowest ground is %.1f °C cooler: if it is the site's own, remove station_elevation", e.lapse()*foot)
	if t := &e.Temperature; !t.hasPattern() && t.Yearly != nil {
		d.add(fmath.Abs(t.Yearly[0]) < smallAnomaly, "environment.temperature has only a series, so the site starts at %g °C: if those are anomalies, give its value too", t.Yearly[0])
	} else if t.Yearly != nil {
		d.add(t.Yearly[0] > widestAnomaly, "environment.temperature has a series that starts at %g °C, and is added to its value, gradient or raster: give anomalies", t.Yearly[0])
	}
}

func (d *doubts) ofLimits(c Config) {
	e := &c.Environment
	for i, layer := range e.Layers() {
		var limited, suited int
		low, high := c.span(i)
		for _, s := range c.Species {
			if t := s.tolerances()[i]; len(t) > 0 {
				if limited++; high >= t[0] && low <= t[2] {
					suited++
				}
			}
		}
		given, cools := layer.limits(), i == elevation && e.lapse() != 0
		d.add(given && limited == 0 && !cools, "environment.%s limits no growth, since no species has %[1]s = [lower, optimum, upper]", layer.Name)
		d.add(layer.HasValues() && limited > 0 && suited == 0,
			"environment.%s starts between %.4g and %.4g, which is beyond every species' limits: is it in their unit?", layer.Name, low, high)
	}
}

// span bounds the values that plants meet of a layer in the first year.
func (c Config) span(index int) (low, high float32) {
	e := &c.Environment
	layer := e.Layers()[index]
	if layer.hasPattern() {
		low, high = float32(math.Inf(1)), float32(math.Inf(-1))
		if pattern := c.patternOf(layer.Layer); pattern != nil {
			low, high = pattern.Span()
		}
	}
	if lapse := e.lapse(); index == temperature && lapse != 0 {
		foot, top := c.span(elevation)
		station := e.station(c.patternOf(&e.Elevation))
		atFoot, atTop := lapse*(foot-station), lapse*(top-station)
		low, high = low-max(atFoot, atTop), high-min(atFoot, atTop)
	}
	return low + layer.change(1), high + layer.change(1)
}
