package files

import (
	"fmt"
	"math"
	"strings"

	"github.com/weald-sim/weald/models/stand"
)

// summary says how many rows were read, and which column was taken for each role, in which unit.
func (m *StemMap) summary() string {
	var taken []string
	for _, role := range []Role{
		RoleX, RoleY, RoleBearing, RoleDistance, RoleDBH, RoleHeight, RoleCrownRadius, RoleCrownBase, RoleCrownLAD, RoleCrownType,
		RoleSpecies, RoleAge, RoleTree, RoleStem, RoleStatus,
	} {
		column, ok := m.columns[role]
		if !ok {
			continue
		}
		text := fmt.Sprintf("%s %.40q", role, m.header.names[column])
		if role == RoleCrownRadius && m.radii != nil {
			text = fmt.Sprintf("%s the mean of %s", role, m.radiusNames())
		}
		switch unit, measured := m.units[role]; {
		case measured && unit == "":
			text += " (no unit)"
		case m.isCrownWidth(role):
			text += " (" + unit + ", halved)"
		case measured:
			text += " (" + unit + ")"
		}
		taken = append(taken, text)
	}
	rows := countOfRows(m.Len())
	if m.skipped > 0 {
		rows = fmt.Sprintf("%d of %d rows", m.Len(), m.Len()+m.skipped)
	}
	if m.sheet.Part != "" {
		rows += fmt.Sprintf(" of %.40q", m.sheet.Part)
	}
	return "read " + rows + ": " + strings.Join(taken, ", ")
}

func (m *StemMap) alive(stem int) bool { return m.Absent == nil || !m.Absent[stem] }

// noteGaps counts the living stems that lack a value.
func (m *StemMap) noteGaps() {
	m.note("with a missing position", func(i int) bool { return m.alive(i) && !m.Standing(i) })
	for _, role := range []Role{RoleDBH, RoleHeight, RoleCrownRadius} {
		if values := *m.lengths(role); values != nil {
			m.note("with a missing "+string(role), func(i int) bool { return math.IsNaN(values[i]) && m.Standing(i) })
			m.note("with a "+string(role)+" of zero", func(i int) bool { return values[i] == 0 && m.Standing(i) })
		}
	}
	if m.Species != nil {
		m.note("with a missing species", func(i int) bool { return m.Species[i] == stand.NoSpecies && m.Standing(i) })
	}
}

func (m *StemMap) count(matches func(stem int) bool) (count int) {
	for i := range m.Len() {
		if matches(i) {
			count++
		}
	}
	return count
}

func (m *StemMap) note(what string, matches func(stem int) bool) {
	var stems []int
	for i := range m.Len() {
		if matches(i) {
			stems = append(stems, i)
		}
	}
	m.noteRows(stems, what)
}

func (m *StemMap) noteRows(stems []int, what string) {
	if len(stems) > 0 {
		m.notef("%s (from %s) %s", countOfRows(len(stems)), m.lineOf(stems[0]), what)
	}
}

func (m *StemMap) notef(format string, args ...any) {
	m.Notes = append(m.Notes, fmt.Sprintf(format, args...))
}

func (m *StemMap) lineOf(stem int) string { return m.sheet.Place(int(m.lines[stem])) }

func countOfRows(count int) string {
	if count == 1 {
		return "1 row"
	}
	return fmt.Sprint(count, " rows")
}
