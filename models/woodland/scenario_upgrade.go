package woodland

import (
	"bytes"
	"slices"
)

// firstReleaseMark is in every woodland scenario that the first release saved, and in no later one.
const firstReleaseMark = "or for a raster of temperatures 0\nstation_elevation = "

// Upgrade implements [models.Upgrader]. It writes out what the first release took for granted.
func (c *Config) Upgrade(saved []byte) {
	if !bytes.Contains(saved, []byte(firstReleaseMark)) {
		return
	}
	for i, e := range c.Events {
		switch {
		case e.MinDBH != nil:
		case e.Kind == Thin:
			c.Events[i].MinDBH = new(float32(0))
		case e.Kind == Storm:
			c.Events[i].MinDBH = new(c.MinDBH)
		}
	}
	e := &c.Environment
	for _, layer := range e.Layers() {
		layer.FromOptimum = layer.Trend != 0 && !layer.HasValues()
	}
	warms := slices.ContainsFunc(c.Events, func(e Event) bool { return e.Kind == Warm })
	if (warms || e.LapseRate != nil) && !e.Temperature.HasValues() {
		e.Temperature.FromOptimum = true
	}
	if !e.Elevation.HasValues() {
		e.StationElevation = nil
	}
}
