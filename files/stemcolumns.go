package files

import (
	"fmt"
	"regexp"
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
	// RoleStem is a stem's id, or its number within its tree.
	RoleStem Role = "stem-id"
	// RoleBearing, clockwise from north, and RoleDistance place a stem from the origin, or from the x and y that are named with them.
	RoleBearing  Role = "bearing"
	RoleDistance Role = "distance"
	RoleAge      Role = "age"
	// RoleCrownLAD is a crown's leaf area density in m² a m³, and RoleCrownType its shape.
	RoleCrownLAD  Role = "crown-lad"
	RoleCrownType Role = "crown-type"
)

// NoColumn, as a column's name, leaves its role unfilled.
const NoColumn = "none"

// usualNames holds each role's names, in lower case and without punctuation.
// A later group is heeded only if no column has a name of an earlier one.
var usualNames = map[Role][][]string{
	RoleX:           nameGroups("x gx px easting east utmx xutm utme utmeasting xcoord xcoordinate coordx xpos posx pointx rechtswert", degreesX),
	RoleY:           nameGroups("y gy py northing north utmy yutm utmn utmnorthing ycoord ycoordinate coordy ypos posy pointy hochwert", degreesY),
	RoleBearing:     nameGroups("azimuth bearing azimut azimute stemazimuth treeazimuth az azi azim azm", "angle direction winkel rumbo"),
	RoleDistance:    nameGroups("horizontaldistance hdist hordist", "distance dist stemdistance treedistance distanz entfernung abstand distancia"),
	RoleDBH:         nameGroups("dbh diameter diam dia d13 d130 bhd dap dhp stemdiameter diameteratbreastheight", "d"),
	RoleHeight:      nameGroups("height ht treeheight totalheight höhe hoehe", "h"),
	RoleCrownRadius: nameGroups("crownradius crownrad", "crowndiameter crownwidth", "crowndiam crowndia crwidth"),
	RoleCrownBase: nameGroups("crownbase crownbaseheight heighttocrownbase hcb",
		"hbase baseheight basecrownheight crownbaseht heightcrownbase heightofcrownbase livecrownbase livecrownbaseheight heighttolivecrown "+
			"heighttolivecrownbase hlc hlcb hblc htlc htlcb htcb kronenansatz kronenansatzhöhe kronenansatzhoehe", doubtfulBaseName),
	RoleCrownLAD:  nameGroups("crownlad crownladm2m3", "lad ladm2m3 leafareadensity leafareadensitym2m3"),
	RoleCrownType: nameGroups("crowntype crownshape crownform kronenform"),
	RoleSpecies:   nameGroups("species sp spp spcode speciescode spcd mnemonic art baumart", "taxon latin speciesname scientificname", "taxonid"),
	RoleTree:      nameGroups("treeid treeno treenumber", "tree baum", "tag treetag", "individualid", "idtree", "treenr baumnr"),
	RoleStem:      nameGroups("stemid idstem", "stemtag", "stemno stemnr stemnum stemnumber", "stem"),
	RoleAge:       nameGroups("age ageyears ageyrs ageyr treeage alter"),
	RoleStatus:    nameGroups("status treestatus statuscd", "dfstatus alive dead", "plantstatus"),
}

const (
	// doubtfulBaseName may be a crown's base height, or a circumference at breast height.
	doubtfulBaseName = "cbh"
	degreesX         = "lon long lng longitude decimallongitude"
	degreesY         = "lat latitude decimallatitude"
)

func nameGroups(lists ...string) (groups [][]string) {
	for _, list := range lists {
		groups = append(groups, strings.Fields(list))
	}
	return groups
}

// heading is a column's name, taken apart: "DBH (cm)" and dbh_cm are both dbh in cm.
type heading struct{ name, unit string }

func parseHeading(text string) heading {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	var unit string
	if last := len(words) - 1; last > 0 && isUnit(words[last]) {
		unit, words = words[last], words[:last]
		if last > 1 && words[last-1] == "in" {
			words = words[:last-1]
		}
	}
	name := strings.Join(words, "")
	for _, size := range []string{"dbh", "diameter", "height", "ht"} {
		if rest, ok := strings.CutPrefix(name, size); ok && unit == "" && metresIn[rest] > 0 {
			name, unit = size, rest
		}
	}
	return heading{name: name, unit: unit}
}

func (h heading) isOneOf(names string) bool { return slices.Contains(strings.Fields(names), h.name) }

func (h heading) mentions(parts string) bool {
	return slices.ContainsFunc(strings.Fields(parts), func(part string) bool { return strings.Contains(h.name, part) })
}

var wordPattern = regexp.MustCompile(`\p{Lu}?\p{Ll}+|\p{Lu}+`)

// wordsOf splits plotID and PLOT_ID alike into plot and id.
func wordsOf(text string) []string {
	return strings.Fields(strings.ToLower(strings.Join(wordPattern.FindAllString(text, -1), " ")))
}

func hasAny(words []string, list string) bool {
	return slices.ContainsFunc(strings.Fields(list), func(word string) bool { return slices.Contains(words, word) })
}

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

// couldBe reports whether a column has one of the usual names of some roles.
func (h header) couldBe(column int, roles ...Role) bool {
	return slices.ContainsFunc(roles, func(role Role) bool {
		return slices.Contains(slices.Concat(usualNames[role]...), h.headings[column].name)
	})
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
		return -1, fmt.Errorf("both %q and %q could be the %s column: choose with --%[3]s, as in --%[3]s %s", h.names[found[0]], h.names[found[1]], role, h.typed(found[0]))
	case choice != "" && choice != NoColumn:
		return -1, fmt.Errorf("--%s: there is no column %q among %s", role, choice, listOf(h.names))
	}
	return -1, nil
}

func (h header) lacks(role Role) error {
	return fmt.Errorf("found no %s column among %s: name it with --%[1]s", role, listOf(h.names))
}

// typed returns a column's name as a flag's value.
func (h header) typed(column int) string { return shellWord(plainText(h.names[column])) }

// shellWord quotes text so that a shell passes it on as it is.
func shellWord(text string) string {
	if strings.ContainsAny(text, "\"$`\\!") {
		return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
	}
	return `"` + text + `"`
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
