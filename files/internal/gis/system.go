package gis

import (
	"fmt"
	"math"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

// System is a coordinate system as well-known text, of either version. It is empty where a file names none.
type System string

var (
	projected   = regexp.MustCompile(`\bPROJ(CS|CRS)\[`)
	geographic  = regexp.MustCompile(`\b(GEOGCS|GEOGCRS|GEODCRS)\["`)
	placeholder = regexp.MustCompile(`(?i)^\w+\["undefined`)
	webMercator = regexp.MustCompile(`(?i)(pseudo|web|world)[ _-]mercator|mercator_auxiliary_sphere`)
	// The part about heights follows the part about positions, in which the last unit is that of the axes.
	heights = regexp.MustCompile(`\b(VERT_CS|VERTCS|VERTCRS|TARGETCRS)\[`)
	unit    = regexp.MustCompile(`\b(?:LENGTH)?UNIT\["[^"]*",\s*([0-9.eE+-]+)`)
	name    = regexp.MustCompile(`\b(?:PROJCS|PROJCRS|GEOGCS|GEOGCRS|GEODCRS|LOCAL_CS|ENGCRS)\["([^"]*)"`)
)

// systemOf drops the texts with which programs say that there is no system.
func systemOf(text string) System {
	if !name.MatchString(text) || placeholder.MatchString(text) {
		return ""
	}
	return System(text)
}

// Name is a name such as "WGS 84 / UTM zone 32N".
func (s System) Name() string {
	if match := name.FindStringSubmatch(string(s)); match != nil {
		return match[1]
	}
	return ""
}

// InDegrees reports whether positions are longitudes and latitudes.
func (s System) InDegrees() bool {
	return !projected.MatchString(string(s)) && geographic.MatchString(string(s))
}

// Metres returns the length of the system's unit, or 0 if it is unknown or a degree.
func (s System) Metres() float64 {
	units := unit.FindAllStringSubmatch(heights.Split(string(s), 2)[0], -1)
	if units == nil || s.InDegrees() {
		return 0
	}
	metres, _ := strconv.ParseFloat(units[len(units)-1][1], 64)
	return metres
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

// CheckShapes refuses the points or polygons of a file, one of which is at x and y, unless their distances are those on the ground.
func (s System) CheckShapes(path string, x, y float64) error {
	cause, better := s.distortion(x, y)
	if cause == "" {
		return nil
	}
	if !strings.EqualFold(filepath.Ext(path), ".gpkg") {
		better += " -nln projected" // not every file's name may be a layer's
	}
	return fmt.Errorf("its coordinates are %s: they need projecting, as by `ogr2ogr -t_srs %s projected.gpkg %s`", cause, better, shellWord(path))
}
