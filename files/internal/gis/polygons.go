package gis

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/twpayne/go-geom"

	"github.com/weald-sim/weald/files/internal/choice"
)

// Polygon is an outer ring and then its holes. A ring does not repeat its first point at its end.
type Polygon [][][2]float64

// Polygons is a layer's features, each of one or more parts, in the unit of its coordinate system.
type Polygons struct {
	Features [][]Polygon
	System   System
}

// ErrNoPolygons is the error for a file that may yet be a table of corners.
var ErrNoPolygons = errors.New("it has no polygons")

// LoadPolygons reads the polygons, or closed lines, of a GeoPackage, a shapefile or GeoJSON.
// The layer may be left empty if only one has any. The chooser is the flag that names it.
func LoadPolygons(path, layer, chooser string) (*Polygons, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular(): // a pipe can be read only once
		return nil, ErrNoPolygons
	case info.Size() > MostBytes:
		return nil, fmt.Errorf("it is larger than the limit of %d GiB", MostBytes>>30)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if !HoldsFeatures(data) {
		return nil, ErrNoPolygons
	}
	var polygons Polygons
	err = WithLayers(data, path, func(layers []*Layer) error {
		return polygons.read(layers, choice.Wish{Name: layer, Chooser: chooser})
	})
	if err != nil {
		return nil, err
	}
	return &polygons, polygons.check(path)
}

// MostBytes is the limit of a file that is read into memory.
const MostBytes = 4 << 30

func (p *Polygons) read(layers []*Layer, wish choice.Wish) error {
	encloses := func(layer *Layer) bool {
		_, _, point := PointOf(layer.Sample)
		return layer.Sample != nil && !point
	}
	if !slices.ContainsFunc(layers, encloses) {
		return ErrNoPolygons
	}
	chosen, err := wish.Among("layer", NamesOf(layers), func(i int) bool { return encloses(layers[i]) })
	if err != nil {
		return err
	}
	if !encloses(layers[chosen]) {
		return ErrNoPolygons
	}
	p.System = layers[chosen].System
	return layers[chosen].Each(func(_ []string, shape geom.T) error {
		if shape == nil {
			return nil
		}
		parts, err := partsOf(shape)
		if err == nil && len(parts) > 0 {
			p.Features = append(p.Features, parts)
		}
		return err
	})
}

// NamesOf returns the layers' names.
func NamesOf(layers []*Layer) (names []string) {
	for _, layer := range layers {
		names = append(names, layer.Name)
	}
	return names
}

func partsOf(shape geom.T) (parts []Polygon, err error) {
	var shapes [][][]geom.Coord
	switch s := shape.(type) {
	case *geom.Polygon:
		shapes = append(shapes, s.Coords())
	case *geom.MultiPolygon:
		shapes = s.Coords()
	case *geom.LineString:
		shapes = append(shapes, [][]geom.Coord{s.Coords()})
	case *geom.MultiLineString:
		for _, line := range s.Coords() {
			shapes = append(shapes, [][]geom.Coord{line})
		}
	default:
		return nil, errors.New("it has a shape that is neither a polygon nor a line")
	}
	for _, rings := range shapes {
		var polygon Polygon
		for _, ring := range rings {
			last := len(ring) - 1
			if last < 3 || !slices.Equal(ring[0][:2], ring[last][:2]) {
				return nil, errors.New("it has a line that does not close around any ground")
			}
			corners := make([][2]float64, last)
			for i := range corners {
				corners[i] = [2]float64(ring[i])
			}
			polygon = append(polygon, corners)
		}
		if polygon != nil {
			parts = append(parts, polygon)
		}
	}
	return parts, nil
}

// check refuses degrees. GeoJSON claims them for any coordinates, so a ring that spans several is taken for metres on a plot's own axes.
func (p *Polygons) check(path string) error {
	if len(p.Features) == 0 {
		return ErrNoPolygons
	}
	ring := p.Features[0][0][0]
	x, y := ring[0][0], ring[0][1]
	const widestInDegrees = 2
	if p.System.InDegrees() && slices.ContainsFunc(ring, func(c [2]float64) bool { return max(c[0]-x, x-c[0], c[1]-y, y-c[1]) > widestInDegrees }) {
		p.System = ""
	}
	return p.System.CheckShapes(path, x, y)
}
