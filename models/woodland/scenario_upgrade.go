package woodland

import (
	"bytes"
	"math"
	"slices"
)

// firstReleaseMark is in every woodland scenario that the first release saved, and in no later one.
const firstReleaseMark = "or for a raster of temperatures 0\nstation_elevation = "

// Upgrade implements [models.Upgrader]. It writes out what the first release took for granted.
func (c *Config) Upgrade(saved []byte) {
	if !bytes.Contains(saved, []byte(firstReleaseMark)) {
		return
	}
	if c.World.Width == 0 { // its side was a whole number of cells
		cell := max(c.Light.GroundCell, 4*c.Light.PhotonSpacing)
		if side := math.Ceil(max(math.Sqrt(float64(c.Plants)/c.Density), ShortestSide)/cell) * cell; side != c.extent().Width {
			c.World.Width, c.World.Height = side, side
		}
	}
	c.Light.SmallestShade = max(c.Light.SmallestShade, 1.5*min(c.Light.PhotonSpacing, widestSpacing))
	c.Light.PhotonSpacing, c.Light.GroundCell = min(c.Light.PhotonSpacing, widestSpacing), min(c.Light.GroundCell, footprint)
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
