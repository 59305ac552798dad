package files

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// Role is what a column of a stem map holds. It is also the name of the flag that picks the column.
type Role string

// The roles.
const (
	RoleX           Role = "x"
	RoleY           Role = "y"
	RoleDBH         Role = "dbh"
	RoleHeight      Role = "height"
	RoleCrownRadius Role = "crown-radius"
	RoleCrownBase   Role = "crown-base"
	RoleSpecies     Role = "species"
	RoleTree        Role = "tree-id"
	RoleStatus      Role = "status"
	RoleAge         Role = "age"
)

// NoColumn, as a column's name, leaves its role unfilled.
const NoColumn = "none"

// usualNames holds each role's names, in lower case and without punctuation.
// A later group is heeded only if no column has a name of an earlier one.
var usualNames = map[Role][][]string{
	RoleX:           nameGroups("x gx px easting east utmx xutm utme utmeasting xcoord xcoordinate coordx xpos posx pointx rechtswert", degreeNames[0]),
	RoleY:           nameGroups("y gy py northing north utmy yutm utmn utmnorthing ycoord ycoordinate coordy ypos posy pointy hochwert", degreeNames[1]),
	RoleDBH:         nameGroups("dbh diameter diam dia d13 d130 bhd dap dhp stemdiameter diameteratbreastheight", "d"),
	RoleHeight:      nameGroups("height ht treeheight totalheight höhe hoehe", "h"),
	RoleCrownRadius: nameGroups("crownradius crownrad", crownWidthNames),
	RoleCrownBase:   nameGroups("crownbase crownbaseheight heighttocrownbase hcb"),
	RoleSpecies:     nameGroups("species sp spp spcode speciescode spcd mnemonic art baumart", "taxon latin speciesname scientificname"),
	RoleTree:        nameGroups("treeid treeno treenumber", "tree baum", "tag treetag"),
	RoleAge:         nameGroups("age ageyears ageyrs ageyr treeage alter"),
	RoleStatus:      nameGroups("status treestatus statuscd", "dfstatus alive dead"),
}

const crownWidthNames = "crowndiameter crownwidth"

var (
	degreeNames = [2]string{"lon long lng longitude decimallongitude", "lat latitude decimallatitude"}
	// surveyNames are the columns that tell plots or censuses apart.
	surveyNames = strings.Fields("plot plotid plotno plotnumber plotname plotcode parzelle site siteid " +
		"census censusid censusno censusnumber plotcensusnumber censusyear year step")
)

func nameGroups(lists ...string) (groups [][]string) {
	for _, list := range lists {
		groups = append(groups, strings.Fields(list))
	}
	return groups
}

// metresIn holds the units of length.
var metresIn = map[string]float64{
	"mm": 0.001, "cm": 0.01, "dm": 0.1, "m": 1, "km": 1000, "in": 0.0254, "ft": 0.3048,
	"metres": 1, "meters": 1, "inch": 0.0254, "inches": 0.0254, "feet": 0.3048,
}

// heading is a column's name, taken apart: "DBH (cm)" and dbh_cm are both dbh in cm.
type heading struct{ name, unit string }

func parseHeading(text string) heading {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	var unit string
	if last := len(words) - 1; last > 0 && metresIn[words[last]] > 0 {
		unit, words = words[last], words[:last]
		if last > 1 && words[last-1] == "in" {
			words = words[:last-1]
		}
	}
	name := strings.Join(words, "")
	if rest, ok := strings.CutPrefix(name, "dbh"); ok && unit == "" && metresIn[rest] > 0 {
		name, unit = "dbh", rest
	}
	return heading{name: name, unit: unit}
}

func (h heading) isOneOf(names string) bool { return slices.Contains(strings.Fields(names), h.name) }

// header is the names of a table's columns.
type header struct {
	names    []string
	headings []heading
}

func parseHeader(names []string) header {
	h := header{names: names}
	for _, name := range names {
		h.headings = append(h.headings, parseHeading(name))
	}
	return h
}

// called returns the columns that a user may mean by a name: those that match it most closely.
func (h header) called(name string) []int {
	if exact := h.matching(func(i int) bool { return plainText(h.names[i]) == name }); exact != nil {
		return exact
	}
	want := parseHeading(name)
	return h.matching(func(i int) bool {
		return want.name != "" && h.headings[i].name == want.name && (want.unit == "" || h.headings[i].unit == want.unit)
	})
}

// candidates returns the columns that might fill a role, given the user's choice if there is one.
func (h header) candidates(role Role, choice string) []int {
	if choice != "" {
		return h.called(choice)
	}
	if role == RoleSpecies && h.isFromRun() { // it may carry the species codes of the map that the run started from
		return h.called("species")
	}
	for _, group := range usualNames[role] {
		if found := h.matching(func(i int) bool { return slices.Contains(group, h.headings[i].name) }); found != nil {
			return found
		}
	}
	return nil
}

func (h header) matching(matches func(column int) bool) (columns []int) {
	for i := range h.names {
		if matches(i) {
			columns = append(columns, i)
		}
	}
	return columns
}

// find returns the column that fills a role, or -1.
func (h header) find(role Role, choice string) (int, error) {
	switch found := h.candidates(role, choice); {
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1 && h.names[found[0]] == h.names[found[1]]:
		return -1, fmt.Errorf("columns %d and %d are both called %q: rename one, or choose another with --%s", found[0]+1, found[1]+1, h.names[found[0]], role)
	case len(found) > 1:
		return -1, fmt.Errorf("both %q and %q could be the %s column: choose with --%[3]s", h.names[found[0]], h.names[found[1]], role)
	case choice != "" && choice != NoColumn:
		return -1, fmt.Errorf("--%s: there is no column %q among %s", role, choice, listOf(h.names))
	}
	return -1, nil
}

func (h header) lacks(role Role) error {
	return fmt.Errorf("found no %s column among %s: name it with --%[1]s", role, listOf(h.names))
}

// listOf quotes the first of some names, for a message.
func listOf(names []string) string {
	const most = 20
	var quoted []string
	for _, name := range names[:min(len(names), most)] {
		quoted = append(quoted, fmt.Sprintf("%.40q", name))
	}
	if len(names) > most {
		quoted = append(quoted, "...")
	}
	return strings.Join(quoted, ", ")
}
