package files

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/weald-sim/weald/files/internal/sheet"
)

// metresIn holds the units of length, and degreesIn those of angle.
var (
	metresIn = map[string]float64{
		"mm": 0.001, "cm": 0.01, "dm": 0.1, "m": 1, "km": 1000, "in": inch, "ft": foot,
		"metre": 1, "metres": 1, "meter": 1, "meters": 1, "inch": inch, "inches": inch, "foot": foot, "feet": foot,
		"centimetre": 0.01, "centimetres": 0.01, "centimeter": 0.01, "centimeters": 0.01,
		"millimetre": 0.001, "millimetres": 0.001, "millimeter": 0.001, "millimeters": 0.001,
	}
	degreesIn = map[string]float64{"deg": 1, "degree": 1, "degrees": 1, "gon": 0.9, "gons": 0.9, "radians": 180 / math.Pi}
)

const inch, foot = 0.0254, 0.3048

func isUnit(word string) bool { return metresIn[word] > 0 || degreesIn[word] > 0 }

// measuredRoles are those whose cells are numbers with a unit.
var measuredRoles = []Role{RoleX, RoleY, RoleBearing, RoleDistance, RoleDBH, RoleHeight, RoleCrownRadius, RoleCrownBase}

func unitsFor(role Role) (sizes map[string]float64, names string) {
	if role == RoleBearing {
		return degreesIn, "deg, gon or radians"
	}
	return metresIn, "mm, cm, m, in or ft"
}

func unitFlag(role Role) string {
	if role == RoleX || role == RoleY {
		return "--xy-unit"
	}
	return "--" + string(role) + "-unit"
}

func (o StemOptions) unit(role Role) string {
	switch role {
	case RoleX, RoleY:
		return o.XYUnit
	case RoleDBH:
		return o.DBHUnit
	}
	return o.Units[role]
}

func (o StemOptions) checkUnits() error {
	for _, role := range measuredRoles {
		if sizes, names := unitsFor(role); o.unit(role) != "" && sizes[o.unit(role)] == 0 {
			return fmt.Errorf("%s is %q, but must be %s", unitFlag(role), o.unit(role), names)
		}
	}
	return nil
}

// stemSheet is a sheet less its row of units.
type stemSheet struct {
	*sheet.Sheet
	unitsLine int
	// unitSuffixes holds what that row adds to a column's name, such as " (cm)". Its other texts are in unknownUnits.
	unitSuffixes, unknownUnits map[int]string
}

func (s stemSheet) Each(visit sheet.Visitor) error {
	if s.unitSuffixes == nil {
		return s.Sheet.Each(visit)
	}
	return s.Sheet.Each(func(line int, cells []string) error {
		if line == s.unitsLine {
			return nil
		}
		return visit(line, cells)
	})
}

// readRowOfUnits takes the first row for one of units if it has some, and no number.
func (m *StemMap) readRowOfUnits() error {
	var first []string
	_ = m.sheet.Each(func(line int, cells []string) error { // a fault in the file shows when its rows are read
		first, m.sheet.unitsLine = slices.Clone(cells), line
		return errors.New("one row is enough")
	})
	known, unknown, measured, numbers := map[int]string{}, map[int]string{}, false, numberReader{}
	for column, cell := range first {
		switch unit := strings.ToLower(strings.Trim(cell, "#()[]<>. ")); {
		case numbers.isMissing(cell) || unit == "°":
		case numbers.plain(cell, 0) != "":
			return nil
		case isUnit(unit):
			// M may as well be the status of a stem that has no position.
			known[column], measured = unit, measured || cell != "M" && !m.header.couldBe(column, RoleStatus, RoleSpecies) || m.header.couldBe(column, measuredRoles...)
		default:
			unknown[column] = cell
		}
	}
	if !measured {
		return nil
	}
	m.sheet.unitSuffixes, m.sheet.unknownUnits = map[int]string{}, unknown
	for column := range first {
		switch heading, unit := &m.header.headings[column], known[column]; {
		case unit == "":
		case heading.unit == "":
			heading.unit, m.sheet.unitSuffixes[column] = unit, " ("+unit+")"
		case metresIn[heading.unit] != metresIn[unit]:
			return fmt.Errorf("the column %q is in %s by its name, but in %s by %s: correct one of them", m.header.names[column], heading.unit, unit, m.sheet.Place(m.sheet.unitsLine))
		}
	}
	return nil
}

// chooseUnits takes each unit from its flag or its heading. Otherwise a length is in
// metres, unless it is a dbh, or the file has feet or inches and the length is no x or y.
func (r *reading) chooseUnits() error {
	imperial := r.imperialColumn()
	var open, advice []string
	for _, role := range measuredRoles {
		column, ok := r.columns[role]
		if !ok {
			continue
		}
		name, own, stated := r.header.names[column], r.header.headings[column].unit, r.options.unit(role)
		sizes, names := unitsFor(role)
		if sizes[own] == 0 {
			own = "" // degrees in x and y are refused later, with their cause
		}
		if stated != "" && own != "" && sizes[stated] != sizes[own] {
			return fmt.Errorf("the column %q is in %s, but %s says %s: drop the flag, or correct the header", name, own, unitFlag(role), stated)
		}
		unit := cmp.Or(stated, own, r.impliedUnit(role))
		switch text := r.sheet.unknownUnits[column]; {
		case unit != "" || role == RoleDBH:
		case text != "" && role != RoleX && role != RoleY:
			return fmt.Errorf("the unit of %q is %.40q, which is not %s: if it is one of them, name it with %s", name, text, names, unitFlag(role))
		case role == RoleBearing:
			unit = "deg"
		case imperial != "" && role != RoleX && role != RoleY && (role != RoleCrownBase || !r.Has(RoleHeight)):
			open, advice = append(open, name), append(advice, unitFlag(role)+" ft")
		default:
			unit = "m"
		}
		r.units[role] = unit
	}
	if open != nil {
		flags := strings.Join(advice, " ")
		return fmt.Errorf("%s, so the unit of %s is not taken for metres: pass %s, or %s", imperial, listOf(open), flags, strings.ReplaceAll(flags, " ft", " m"))
	}
	r.DBHUnitless = r.Has(RoleDBH) && r.units[RoleDBH] == ""
	if unit := cmp.Or(r.units[RoleX], r.units[RoleDistance]); metresIn[unit] != 1 {
		r.notef("positions are in %s, but every distance in flags and results is in metres", unit)
	}
	return nil
}

// impliedUnit returns the unit of another column that a role's must share, if that is known.
func (r *reading) impliedUnit(role Role) string {
	switch role {
	case RoleX, RoleY:
		if r.CoordinateSystem() != "" && r.sheet.Points.System.Metres() > 0 {
			return nameOfLength(r.sheet.Points.System.Metres())
		}
		for _, axis := range []Role{RoleX, RoleY} {
			if unit := r.header.headings[r.columns[axis]].unit; metresIn[unit] > 0 {
				return unit
			}
		}
	case RoleDistance:
		if !r.Has(RoleX) {
			return r.options.XYUnit
		}
	case RoleCrownBase:
		return r.units[RoleHeight]
	}
	return ""
}

func nameOfLength(metres float64) string {
	for _, name := range []string{"m", "ft", "km", "cm", "mm"} {
		if math.Abs(metres/metresIn[name]-1) < 1e-4 {
			return name
		}
	}
	return fmt.Sprintf("%.6g m", metres)
}

// imperialColumn says which of the stems' lengths is in feet or inches, if any, whether or not it is read.
func (r *reading) imperialColumn() string {
	for _, role := range measuredRoles {
		columns := r.header.candidates(role, r.options.Columns[role])
		if r.Has(role) {
			columns = []int{r.columns[role]}
		}
		for _, column := range columns {
			unit := cmp.Or(r.options.unit(role), r.header.headings[column].unit)
			if r.Has(role) {
				unit = cmp.Or(unit, r.impliedUnit(role))
			}
			if name := map[float64]string{foot: "feet", inch: "inches"}[metresIn[unit]]; name != "" {
				return fmt.Sprintf("%q is in %s", r.header.names[column], name)
			}
		}
	}
	return ""
}

func (m *StemMap) isCrownWidth(role Role) bool {
	return role == RoleCrownRadius && m.header.headings[m.columns[role]].mentions("dia width")
}

// scaleOf returns what turns a column's numbers into the unit that [stand.Stems] has.
func (m *StemMap) scaleOf(role Role) float64 {
	sizes, _ := unitsFor(role)
	scale := cmp.Or(sizes[m.units[role]], 1)
	switch {
	case (role == RoleX || role == RoleY) && m.CoordinateSystem() != "":
		if own := m.sheet.Points.System.Metres(); own > 0 && nameOfLength(own) == m.units[role] {
			return own // a survey foot is not quite a foot
		}
	case role == RoleDBH && !m.DBHUnitless:
		return scale * 100
	case m.isCrownWidth(role):
		return scale / 2
	}
	return scale
}
