package files

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/weald-sim/weald/models/stand"
)

// CensusOptions names the columns that only a census needs, where their names are not the usual ones. [NoColumn] ignores one.
type CensusOptions struct{ Date, HOM string }

// Census is a stem map with what it takes to follow its stems to another. Its columns have a value for each row.
type Census struct {
	*StemMap
	// Name is the file's, with any --where that chose the census.
	Name string
	// HOM is the height of measurement in metres, and Ages are in years. Each is nil if the file has none, and NaN where a stem has.
	HOM, Ages []float64
	Statuses  []Status
	// Notes tell the user what was read besides the stem map.
	Notes []string

	dates dates
	keys  []stemKey
}

// Status is what a census says of a stem.
type Status uint8

// The statuses.
const (
	Alive Status = iota
	Dead
	// Felled stems did not die by themselves.
	Felled
	// Prior stems had not yet entered the census.
	Prior
	// NotFound stems may be alive or dead.
	NotFound
)

var homNames = nameGroups("hom heightofmeasurement measurementheight dbhheight htdbh diaht", "pom pointofmeasurement")

// Census reads the ids, dates, heights of measurement and statuses of a map that has diameters.
func (m *StemMap) Census(options CensusOptions) (*Census, error) {
	if err := m.NeedDBHUnit(); err != nil {
		return nil, err
	}
	c := &Census{StemMap: m, Name: m.name}
	for _, condition := range m.filter {
		c.Name += fmt.Sprintf(" (%s=%s)", condition.name, strings.Join(condition.values, ","))
	}
	dateColumns, dateErr := m.header.usual("date", options.Date, censusDateNames)
	homColumns, homErr := m.header.usual("hom", options.HOM, homNames)
	if err := cmp.Or(dateErr, homErr); err != nil {
		return nil, fmt.Errorf("%s: %w", m.name, err)
	}
	keys := m.keyColumns()
	cells := m.cellsOf(slices.Concat(dateColumns, homColumns, slices.Concat(keys...), m.columnOf(RoleStatus), m.columnOf(RoleAge)))
	c.readStatuses(cells)
	c.readKeys(keys, cells)
	c.readDates(dateColumns, cells)
	if homColumns != nil {
		c.readHOM(homColumns[0], cells[homColumns[0]])
	}
	if m.Has(RoleAge) {
		c.Ages = m.numbersIn(cells[m.columns[RoleAge]])
	}
	return c, nil
}

// usual returns the column that a flag names, or else those with the usual names, likeliest first.
func (h header) usual(flag, choice string, groups [][]string) (columns []int, err error) {
	if choice != "" {
		column, err := h.find(Role(flag), choice)
		if column < 0 {
			return nil, err
		}
		return []int{column}, nil
	}
	for _, group := range groups {
		columns = append(columns, h.matching(func(i int) bool { return slices.Contains(group, h.headings[i].name) })...)
	}
	return columns, nil
}

func (m *StemMap) columnOf(role Role) []int {
	if !m.Has(role) {
		return nil
	}
	return []int{m.columns[role]}
}

// cellsOf returns the text of some columns, for each row that was kept.
func (m *StemMap) cellsOf(columns []int) map[int][]string {
	columns = slices.Compact(slices.Sorted(slices.Values(columns)))
	texts := make([][]string, len(columns))
	_ = m.sheet.Each(func(_ int, cells []string) error { // it has been read once without error
		if m.filter.keeps(cells) {
			for i, column := range columns {
				texts[i] = append(texts[i], strings.Clone(plainText(cells[column])))
			}
		}
		return nil
	})
	byColumn := map[int][]string{}
	for i, column := range columns {
		byColumn[column] = texts[i]
	}
	return byColumn
}

// numbersIn gives NaN for a cell that is no number.
func (m *StemMap) numbersIn(cells []string) []float64 {
	values, numbers := make([]float64, len(cells)), numberReader{missing: m.numbers.missing}
	for i, cell := range cells {
		value, err := numbers.read(cell, 0)
		if values[i] = value; err != nil {
			values[i] = math.NaN()
		}
	}
	return values
}

func (c *Census) readHOM(column int, cells []string) {
	const highest = 20 // metres; more is centimetres
	c.HOM = c.numbersIn(cells)
	stated := metresIn[c.header.headings[column].unit]
	for i, height := range c.HOM {
		switch {
		case height <= 0:
			c.HOM[i] = math.NaN()
		case stated > 0:
			c.HOM[i] *= stated
		case height > highest:
			c.HOM[i] /= 100
		}
	}
	c.Notes = append(c.Notes, fmt.Sprintf("heights of measurement are in %.40q", c.header.names[column]))
}

func (c *Census) readStatuses(cells map[int][]string) {
	c.Statuses = make([]Status, c.Len())
	known := map[string]Status{}
	for i := range c.Statuses {
		switch {
		case c.alive(i):
		case !c.Has(RoleStatus): // it was entered twice
			c.Statuses[i] = NotFound
		default:
			cell := cells[c.columns[RoleStatus]][i]
			if _, ok := known[cell]; !ok {
				known[cell] = c.whyAbsent(cell)
			}
			c.Statuses[i] = known[cell]
		}
	}
}

// whyAbsent tells apart the statuses that a stem map takes alike.
func (c *Census) whyAbsent(status string) Status {
	words, isFIA := wordsOf(status), c.header.headings[c.columns[RoleStatus]].name == "statuscd"
	switch {
	case hasAny(words, "dead died stem"):
		return Dead
	case strings.EqualFold(status, "P"), hasAny(words, "prior"):
		return Prior
	case hasAny(words, "removed felled harvested stump cut logged thinned"), isFIA && status == "3":
		return Felled
	case strings.EqualFold(status, "M"), hasAny(words, "missing lost qualifies"), c.numbers.isMissing(status), isFIA && status == "0":
		return NotFound
	}
	return Dead
}

// Measured reports whether a stem is alive, and has a position and a diameter above zero.
func (c *Census) Measured(row int) bool { return c.Standing(row) && c.DBH[row] > 0 }

// SpeciesOf returns "" for a stem without one.
func (m *StemMap) SpeciesOf(row int) string {
	if m.Species == nil || m.Species[row] == stand.NoSpecies {
		return ""
	}
	return m.SpeciesNames[m.Species[row]]
}

// IsFromRun reports whether the file is a run's table of plants, which lacks none that is alive.
func (c *Census) IsFromRun() bool { return c.header.isFromRun() }
