package sheet

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/twpayne/go-geom"

	"github.com/weald-sim/weald/files/internal/gis"
)

// Points says which columns were made from the shapes of a GIS file.
type Points struct {
	X, Y   int
	System gis.System

	fault error
}

// Check refuses points whose distances are not those on the ground, such as degrees.
func (p *Points) Check() error { return p.fault }

func (o Options) openFeatures(data []byte, path string) (sheet *Sheet, err error) {
	err = gis.WithLayers(data, path, func(layers []*gis.Layer) error {
		scores := make([]int, len(layers))
		for i, layer := range layers {
			if _, _, point := gis.PointOf(layer.Sample); point || layer.Sample == nil || len(layers) == 1 {
				scores[i] = o.Score(headerOf(layer))
			} else {
				scores[i] = -1
			}
		}
		chosen, part, err := o.choose("layer", gis.NamesOf(layers), scores)
		if err != nil {
			return err
		}
		if sheet, err = readLayer(layers[chosen], cmp.Or(path, "FILE")); err == nil {
			sheet.Part = part
		}
		return err
	})
	return sheet, err
}

// headerOf names a layer's attributes, and then the coordinates of its shapes.
func headerOf(layer *gis.Layer) []string {
	header := slices.Clone(layer.Columns)
	switch {
	case layer.Sample == nil:
		return header
	case slices.ContainsFunc(header, func(name string) bool { return strings.EqualFold(name, "x") || strings.EqualFold(name, "y") }):
		return append(header, "geometry_x", "geometry_y")
	}
	return append(header, "x", "y")
}

func readLayer(layer *gis.Layer, path string) (*Sheet, error) {
	var rows stored
	var cells []string
	err := layer.Each(func(attributes []string, shape geom.T) (err error) {
		cells = append(cells[:0], attributes...)
		if x, y, point := gis.PointOf(shape); point {
			cells = append(cells, strconv.FormatFloat(x, 'f', -1, 64), strconv.FormatFloat(y, 'f', -1, 64))
		} else if shape != nil {
			return fmt.Errorf("row %d: its shape is not a single point: give a layer with a point for each row, such as the centroids", len(rows)+1)
		}
		for i := 0; i < len(cells) && err == nil; i++ {
			cells[i], err = asUTF8(cells[i])
		}
		rows.add(cells)
		return err
	})
	if err != nil {
		return nil, err
	}
	sheet := rows.sheet(headerOf(layer))
	if x, y, point := gis.PointOf(layer.Sample); point {
		sheet.Points = &Points{X: len(layer.Columns), Y: len(layer.Columns) + 1, System: layer.System, fault: layer.System.CheckShapes(path, x, y)}
	}
	return sheet, nil
}

// asUTF8 is for a shapefile that does not name its encoding.
func asUTF8(cell string) (string, error) {
	if utf8.ValidString(cell) {
		return cell, nil
	}
	text, err := decode([]byte(cell))
	return string(text), err
}
