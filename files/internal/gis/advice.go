package gis

import (
	"fmt"
	"math"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/weald-sim/weald/engine"
)

// CheckShapes refuses the points or polygons of a file, one of which is at x and y, unless their distances are those on the ground.
func (s System) CheckShapes(path string, x, y float64) error {
	cause, better := s.distortion(x, y)
	if cause == "" {
		return nil
	}
	if !strings.EqualFold(filepath.Ext(path), ".gpkg") {
		better += " -nln projected" // not every file's name may be a layer's
	}
	return fmt.Errorf("its coordinates are %s: they need projecting, as by `ogr2ogr -t_srs %s %s %s`", cause, better, beside(path, "projected.gpkg"), shellWord(path))
}

// CheckRaster refuses a raster unless it is in metres on the ground. The place is its longitude and latitude, if they are known.
func (s System) CheckRaster(path string, e engine.Extent, place [2]float64) error {
	cause, better := s.distortion(e.Left+e.Width/2, e.Bottom+e.Height/2)
	if metres := s.Metres(); cause == "" && metres != 0 && metres != 1 {
		cause, better = fmt.Sprintf("in units of %.4g m, not in metres", metres), "EPSG:CODE"
		if place != [2]float64{} {
			better = utmAt(place[0], place[1])
		}
	}
	if cause == "" {
		return nil
	}
	return fmt.Errorf("its coordinates are %s: they need projecting, as by `%s`", cause, Warp(path, "", better))
}

// RefuseDegrees is the error for a raster that names no coordinate system, but lies as if it were in degrees.
func RefuseDegrees(path string, e engine.Extent) error {
	return fmt.Errorf("it runs from (%.7g, %.7g) to (%.7g, %.7g), which looks like degrees, not metres: it needs projecting, as by `%s`",
		e.Left, e.Bottom, e.Left+e.Width, e.Bottom+e.Height, Warp(path, "EPSG:4326", utmAt(e.Left+e.Width/2, e.Bottom+e.Height/2)))
}

// Warp returns the command that redraws a raster with north up. The codes of the systems that it is from and to may be empty.
func Warp(path, from, to string) string {
	command := "gdalwarp"
	if from != "" {
		command += " -s_srs " + from
	}
	if to != "" {
		command += " -t_srs " + to
	}
	// Without a value for no data, the new corners would be zeros.
	return fmt.Sprintf("%s -ot Float32 -dstnodata nan %s %s", command, shellWord(path), beside(path, "projected.tif"))
}

// distortion says why the system's distances are not those on the ground, if so, and gives a system that suits a point.
func (s System) distortion(x, y float64) (cause, better string) {
	const earthRadius = 6378137
	switch {
	case s.InDegrees():
		return "in degrees, not metres", utmAt(x, y)
	case webMercator.MatchString(string(s)):
		return fmt.Sprintf("in %s, where a metre on the ground counts as %.2f", s.Name(), math.Cosh(y/earthRadius)), utmAt(x/earthRadius*180/math.Pi, y)
	}
	return "", ""
}

// utmAt returns the code of the UTM zone at a longitude, in the hemisphere that north's sign gives.
func utmAt(longitude, north float64) string {
	zone := 1 + int(math.Mod(longitude+540, 360)/6)
	if north < 0 {
		return fmt.Sprint("EPSG:", 32700+zone)
	}
	return fmt.Sprint("EPSG:", 32600+zone)
}

// beside spells the name of a new file that is made from another.
func beside(path, ending string) string {
	return shellWord(strings.TrimSuffix(path, filepath.Ext(path)) + "-" + ending)
}

var plainWord = regexp.MustCompile(`^[\pL\pN_./:+-]+$`)

// shellWord spells a path for a command that the user is advised to type.
func shellWord(path string) string {
	if strings.HasPrefix(path, "-") {
		path = "./" + path
	}
	if plainWord.MatchString(path) {
		return path
	}
	return "'" + strings.ReplaceAll(path, "'", `'\''`) + "'"
}
