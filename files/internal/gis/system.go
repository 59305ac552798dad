package gis

import (
	"cmp"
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
	// Only the code of the whole system has just one bracket after its own.
	lastCode   = regexp.MustCompile(`\b(?:ID|AUTHORITY)\["EPSG",\s*"?(\d+)"?\]\][,\s]*$`)
	lineBreak  = regexp.MustCompile(`[\r\n]\s*`)
	wellFormed = regexp.MustCompile(`(?is)^((EPSG|ESRI):\d+(\+\d+)?|\s*\w+(CS|CRS)\[.*\]\s*)$`)
)

// SystemOf drops the texts with which programs say that there is no system.
func SystemOf(text string) System {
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

// Code is the EPSG's code for the system's positions, such as EPSG:32632, if the text gives it.
func (s System) Code() string {
	if match := lastCode.FindStringSubmatch(heights.Split(string(s), 2)[0]); match != nil {
		return "EPSG:" + match[1]
	}
	return ""
}

// Short is the system's code if it has one, or else its text on one line.
func (s System) Short() string {
	return cmp.Or(s.Code(), strings.TrimSpace(lineBreak.ReplaceAllString(string(s), "")))
}

// IsWellFormed reports whether a system that a user gave is a code or well-known text.
func (s System) IsWellFormed() bool { return wellFormed.MatchString(string(s)) }
