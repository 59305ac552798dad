package files

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"

	"github.com/weald-sim/weald/files/internal/gis"
	"github.com/weald-sim/weald/models/stand"
)

// LoadOutline reads the edge of the map's plot: a table with the x and y of each corner in order, or the
// polygons of a GIS file. Of several features it takes those that hold a stem. Coordinates without
// a unit of their own are in that of the stems. The layer may be empty. The note says what was read.
func (m *StemMap) LoadOutline(path, layer string) (outline stand.Outline, note string, err error) {
	polygons, err := gis.LoadPolygons(path, layer, "--outline-layer")
	switch {
	case errors.Is(err, gis.ErrNoPolygons):
		outline, note, err = m.loadCorners(path, layer)
	case err == nil:
		outline, note, err = m.outlineOf(polygons.Features, cmp.Or(polygons.System.Metres(), m.scaleOfPositions()))
	}
	if errors.Is(err, os.ErrNotExist) {
		return nil, "", err
	}
	if err != nil {
		return nil, "", fmt.Errorf("%s: %w", path, err)
	}
	return outline, fmt.Sprintf("read an outline of %.6g ha: %s", outline.Area()/1e4, note), nil
}

func (m *StemMap) outlineOf(features [][]gis.Polygon, scale float64) (stand.Outline, string, error) {
	var taken [][][2]float64
	count := 0
	for _, feature := range features {
		var rings [][][2]float64
		for _, polygon := range feature {
			rings = append(rings, polygon...)
		}
		for _, ring := range rings {
			for i, corner := range ring {
				ring[i] = [2]float64{corner[0] * scale, corner[1] * scale}
			}
		}
		outline, err := stand.Polygon(rings...)
		if err != nil {
			return nil, "", err
		}
		if len(features) == 1 || m.standsWithin(outline) {
			taken, count = append(taken, rings...), count+1
		}
	}
	if count == 0 {
		return nil, "", fmt.Errorf("no stem is inside any of its %d polygons: are they in the stems' coordinates?", len(features))
	}
	outline, err := stand.Polygon(taken...)
	if len(features) == 1 {
		return outline, "one polygon", err
	}
	return outline, fmt.Sprintf("the %d of its %d polygons with stems in them", count, len(features)), err
}

// standsWithin leaves out a stem on the very edge, which may be the next plot's.
func (m *StemMap) standsWithin(outline stand.Outline) bool {
	const margin = 0.01 // metres
	for i := range m.Len() {
		if m.Standing(i) && outline.Holds(m.X[i], m.Y[i], margin) {
			return true
		}
	}
	return false
}

// loadCorners reads a table as it would one of stems, but for their positions alone.
func (m *StemMap) loadCorners(path, layer string) (stand.Outline, string, error) {
	r, err := m.openPoints(path, StemOptions{Sheet: layer}, sheetAt(path, "--outline-layer"))
	if err != nil {
		return nil, "", err
	}
	if !r.Has(RoleX) {
		return nil, "", fmt.Errorf("an outline needs a header with one column called x and one called y, but this has %s", listOf(r.header.names))
	}
	if err := r.readPoints(m, "corners"); err != nil {
		return nil, "", err
	}
	// A ring that comes back to its first corner is closed, as is one before a row of missing values. Any further rows begin another.
	rings := [][][2]float64{nil}
	for i := range r.X {
		corner, ring := [2]float64{r.X[i], r.Y[i]}, &rings[len(rings)-1]
		switch {
		case math.IsNaN(corner[0]) != math.IsNaN(corner[1]):
			return nil, "", fmt.Errorf("%s: the corner lacks its x or its y", r.lineOf(i))
		case math.IsNaN(corner[0]), len(*ring) > 2 && corner == (*ring)[0]:
			rings = append(rings, nil)
		default:
			*ring = append(*ring, corner)
		}
	}
	outline, err := stand.Polygon(slices.DeleteFunc(rings, func(ring [][2]float64) bool { return ring == nil })...)
	return outline, fmt.Sprintf("%s, x %q, y %q", countOfRows(r.Len()), r.header.names[r.columns[RoleX]], r.header.names[r.columns[RoleY]]), err
}
