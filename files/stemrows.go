package files

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/weald-sim/weald/models/stand"
)

// cellReader adds one cell of each row to the stems.
type cellReader struct {
	column int
	read   func(cell string, line int) error
}

func (m *StemMap) read(options StemOptions) (err error) {
	m.header = parseHeader(m.sheet.Header)
	if m.filter, err = newRowFilter(m.header, options.Where); err != nil {
		return err
	}
	readers, err := m.cellReaders(options)
	if err != nil {
		return err
	}
	m.lines = make([]int32, 0, m.expectedRows())
	if !options.OneStand {
		readers = append(m.surveyCheckers(), readers...)
	}
	err = m.sheet.Each(func(line int, cells []string) error {
		if !m.filter.keeps(cells) {
			return nil
		}
		m.lines = append(m.lines, int32(line))
		for _, r := range readers {
			if err := r.read(cells[r.column], line); err != nil {
				return fmt.Errorf("%s: %.40q in column %q %w", m.sheet.Place(line), cells[r.column], m.header.names[r.column], err)
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	if m.Len() == 0 && m.filter != nil {
		return m.explainNoMatch()
	}
	if m.Len() == 0 {
		return errors.New("it has a header but no rows")
	}
	if m.decimal, err = m.numbers.settle(m.sheet.Separator, m.sheet.Place, passDecimal); err != nil {
		return err
	}
	m.noteGaps()
	return m.checkProjected(options.XYUnit)
}

// expectedRows is how many rows to make room for. It trusts the file only so far.
func (m *StemMap) expectedRows() int {
	if m.filter != nil {
		return 0
	}
	return min(m.sheet.Size, 1<<24)
}

func (m *StemMap) cellReaders(options StemOptions) (readers []cellReader, err error) {
	for _, role := range slices.Concat([]Role{RoleX, RoleY, RoleStatus}, options.Want) {
		column, err := m.header.find(role, options.Columns[role])
		switch {
		case err != nil:
			return nil, err
		case column < 0 && (role == RoleX || role == RoleY):
			return nil, m.header.lacks(role)
		case column < 0 || m.Has(role):
			continue
		}
		m.columns[role] = column
		reader := cellReader{column: column}
		switch role {
		case RoleStatus:
			reader.read = m.statusReader(m.header.headings[column].name, options)
		case RoleSpecies:
			reader.read = m.speciesReader()
		case RoleAge:
			continue // only a run's start reads them
		case RoleTree:
			reader.read = m.treeReader()
		default:
			if reader.read, err = m.lengthReader(role, options); err != nil {
				return nil, err
			}
		}
		readers = append(readers, reader)
	}
	if m.columns[RoleX] == m.columns[RoleY] {
		return nil, fmt.Errorf("--x and --y both name the column %q", m.header.names[m.columns[RoleX]])
	}
	return readers, nil
}

func (m *StemMap) lengths(role Role) *[]float64 {
	return map[Role]*[]float64{
		RoleX: &m.X, RoleY: &m.Y, RoleDBH: &m.DBH, RoleHeight: &m.Height, RoleCrownRadius: &m.CrownRadius, RoleCrownBase: &m.CrownBase,
	}[role]
}

func (m *StemMap) lengthReader(role Role, options StemOptions) (func(string, int) error, error) {
	const largest = 1e9
	scale, err := m.scaleOf(role, options)
	values, signed := m.lengths(role), role == RoleX || role == RoleY
	*values = make([]float64, 0, m.expectedRows())
	return func(cell string, line int) error {
		value, err := m.numbers.read(cell, line)
		switch {
		case value < 0 && !signed:
			return fmt.Errorf("is negative: if it stands for no value, pass --missing=%s", cell)
		case math.Abs(value) > largest:
			return fmt.Errorf("is beyond the limit of %g", largest)
		}
		*values = append(*values, value*scale)
		return err
	}, err
}

// scaleOf returns what turns a column's numbers into the unit that [stand.Stems] has.
func (m *StemMap) scaleOf(role Role, options StemOptions) (float64, error) {
	name, heading := m.header.names[m.columns[role]], m.header.headings[m.columns[role]]
	var flag, stated string
	switch role {
	case RoleDBH:
		flag, stated = "--dbh-unit", options.DBHUnit
	case RoleX, RoleY:
		flag, stated = "--xy-unit", options.XYUnit
	}
	if stated != "" && heading.unit != "" && metresIn[stated] != metresIn[heading.unit] {
		return 0, fmt.Errorf("the column %q is in %s, but %s says %s: drop the flag, or correct the header", name, heading.unit, flag, stated)
	}
	unit := cmp.Or(stated, heading.unit)
	scale := cmp.Or(metresIn[unit], 1)
	switch {
	case role == RoleDBH && unit == "":
		m.DBHUnitless = true
	case role == RoleDBH:
		scale *= 100
	case role == RoleCrownRadius && heading.isOneOf(crownWidthNames):
		scale /= 2
	case role == RoleX && scale != 1:
		m.Notes = append(m.Notes, "positions are in "+unit+", but every distance in flags and results is in metres")
	}
	return scale, nil
}

var (
	aliveStatuses = []string{"A", "alive", "L", "live", "living"}
	deadStatuses  = []string{"D", "dead", "G", "gone", "M", "missing", "P", "prior", "stem_gone", "lost_stem", "snag"}
	yes, no       = []string{"1", "true", "T", "yes", "Y"}, []string{"0", "false", "F", "no", "N"}
)

func (m *StemMap) statusReader(name string, options StemOptions) func(string, int) error {
	alive, dead := aliveStatuses, deadStatuses
	switch name {
	case "alive":
		alive, dead = slices.Concat(alive, yes), slices.Concat(dead, no)
	case "dead":
		alive, dead = slices.Concat(alive, no), slices.Concat(dead, yes)
	}
	return func(cell string, _ int) error {
		if m.numbers.isMissing(cell) && !containsFold(options.Alive, cell) {
			cell = "NA"
		}
		absent := true
		switch {
		case containsFold(options.Dead, cell):
		case containsFold(options.Alive, cell), containsFold(alive, cell):
			absent = false
		case cell == "NA":
			m.withoutStatus++
		case !containsFold(dead, cell):
			return fmt.Errorf("is an unknown status: pass --alive %.40q or --dead %.40[1]q", cell)
		}
		m.Absent = append(m.Absent, absent)
		return nil
	}
}

func (m *StemMap) speciesReader() func(string, int) error {
	known := map[string]int32{}
	return func(cell string, _ int) error {
		species, ok := known[cell]
		if !ok {
			if species = stand.NoSpecies; !m.numbers.isMissing(cell) {
				species, m.SpeciesNames = int32(len(m.SpeciesNames)), append(m.SpeciesNames, plainText(cell))
			}
			known[cell] = species
		}
		m.Species = append(m.Species, species)
		return nil
	}
}

// treeReader numbers each tree by its first stem.
func (m *StemMap) treeReader() func(string, int) error {
	// Most ids are small numbers, which need no hashing. Both tables hold a stem plus one.
	var byNumber []int32
	byText, limit := map[string]int32{}, 4*m.expectedRows()
	m.Tree = make([]int32, 0, m.expectedRows())
	return func(cell string, _ int) error {
		first := int32(len(m.Tree)) + 1
		switch number, small := smallNumber(cell, limit); {
		case m.numbers.isMissing(cell): // a tree by itself
		case small:
			byNumber = append(byNumber, make([]int32, max(0, number+1-len(byNumber)))...)
			first = cmp.Or(byNumber[number], first)
			byNumber[number] = first
		case byText[cell] > 0:
			first = byText[cell]
		default:
			byText[strings.Clone(cell)] = first
		}
		m.Tree = append(m.Tree, first-1)
		return nil
	}
}

// smallNumber refuses a leading zero, since the tags 007 and 7 differ.
func smallNumber(text string, limit int) (int, bool) {
	if text == "" || text[0] < '1' || text[0] > '9' {
		return 0, false
	}
	number, err := strconv.Atoi(text)
	return number, err == nil && number < limit
}
