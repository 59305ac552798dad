package files

import (
	"bytes"
	"slices"

	"github.com/weald-sim/weald/models/woodland"
)

// firstReleaseMark is in every woodland scenario that the first release saved, and in no later one.
const firstReleaseMark = "or for a raster of temperatures 0\nstation_elevation = "

// keepSavedMeaning writes out what the first release took for granted, so that its runs go on as they began.
func (s *Scenario) keepSavedMeaning(text []byte) {
	c, ok := s.Settings.(*woodland.Config)
	if !ok || !bytes.Contains(text, []byte(firstReleaseMark)) {
		return
	}
	for i, e := range c.Events {
		switch {
		case e.MinDBH != nil:
		case e.Kind == woodland.Thin:
			c.Events[i].MinDBH = new(float32(0))
		case e.Kind == woodland.Storm:
			c.Events[i].MinDBH = new(c.MinDBH)
		}
	}
	e := &c.Environment
	for _, layer := range e.Layers() {
		layer.FromOptimum = layer.Trend != 0 && !layer.HasValues()
	}
	warms := slices.ContainsFunc(c.Events, func(e woodland.Event) bool { return e.Kind == woodland.Warm })
	if (warms || e.LapseRate != nil) && !e.Temperature.HasValues() {
		e.Temperature.FromOptimum = true
	}
	if !e.Elevation.HasValues() {
		e.StationElevation = nil
	}
}
