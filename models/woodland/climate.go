package woodland

import (
	"slices"

	"github.com/weald-sim/weald/models"
)

// lapse is in degrees a metre.
func (e *Environment) lapse() float32 {
	const standardAtmosphere = 6.5
	switch {
	case !e.Elevation.HasValues():
		return 0
	case e.LapseRate != nil:
		return *e.LapseRate / 1000
	case e.Temperature.given() || !e.Temperature.HasValues(): // a raster has the effect of height in it already
		return 0
	}
	return standardAtmosphere / 1000
}

// station returns the elevation at which the temperature holds, given the world's elevations, which may be nil.
func (e *Environment) station(elevations *models.Grid) float32 {
	if e.StationElevation != nil {
		return *e.StationElevation
	}
	var mean float64
	if elevations != nil {
		mean = elevations.Mean()
	}
	return float32(mean) + (e.Elevation.change(0) - e.Elevation.Drift)
}

// findStation takes the elevations from their field only if they came with a checkpoint, since a host may have replaced them.
func (w *Woodland) findStation() (err error) {
	var elevations *models.Grid
	if e := &w.config.Environment; e.StationElevation == nil && e.lapse() != 0 {
		if elevations = w.config.patternOf(&e.Elevation); elevations == nil && w.Elevation != nil {
			elevations, err = models.GridOf(w.World, w.Elevation)
		}
	}
	w.station = w.config.Environment.station(elevations)
	return err
}

// HasTemperature says that the woodland can be warmed: it has a temperature, or each species starts at its optimum.
func (c Config) HasTemperature() bool { return c.Environment.Temperature.hasBaseline() }

func (l *Layer) hasBaseline() bool { return l.HasValues() || l.FromOptimum }

// changeOf names what changes a layer, if anything does.
func (c Config) changeOf(index int) string {
	layer := c.Environment.Layers()[index]
	warm := slices.IndexFunc(c.Events, func(e Event) bool { return e.Kind == Warm && e.Degrees != nil && *e.Degrees != 0 })
	switch {
	case layer.Trend != 0:
		return "its trend"
	case layer.Drift != 0:
		return "its drift"
	case index == temperature && warm >= 0:
		return numbered("events", warm)
	case index == temperature && c.Environment.lapse() != 0:
		return "lapse_rate"
	}
	return ""
}

// checkBaseline refuses to change a layer whose level is unknown, since a change that helps a species in one place harms it in another.
func (c Config) checkBaseline(index int) error {
	layer := c.Environment.Layers()[index]
	key := "environment." + layer.Name
	if change := c.changeOf(index); change != "" && !layer.hasBaseline() {
		return models.Refuse(key, "is changed by %s, but has no value to start from, and that decides which species gain: give the site's as %s.value. "+
			"To start each species at its own optimum, so that all lose, set %[2]s.from_optimum = true", change, key)
	}
	return nil
}

// warmingBy sums the events that have warmed the woodland by the start of a year.
func (c Config) warmingBy(year int) (degrees float32) {
	for _, e := range c.Events {
		if e.Kind == Warm {
			degrees += float32(*e.Degrees * float32(e.timesBy(year)))
		}
	}
	return degrees
}
