package files

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/weald-sim/weald/models/stand"
)

// cellReader adds one cell of each row to the stems.
type cellReader struct {
	column int
	read   func(cell string, line int) error
}

// reading is a stem map being read, with what is gathered only to judge it.
type reading struct {
	*StemMap
	options StemOptions
	readers []cellReader

	bearings, distances []float64
	statuses            []*statusColumn
	surveys             []*surveyColumn
	ids                 stemIDs
	sample              rowSample
	shapes              shapeWords
	// totals lists the rows that begin with a word such as Total.
	totals []int
	// points says that the rows are corners or sensors, to which the flags for stems do not apply.
	points bool
}

func (m *StemMap) read(options StemOptions) error {
	r := &reading{StemMap: m, options: options}
	err := inOrder(
		r.readHeader, r.choosePosition, r.chooseColumns, r.chooseUnits, r.readRows, r.settleNumbers, r.settleShapes, r.dropTotals,
		r.checkBearings, r.checkProjected, r.checkRivalPositions, r.settleStatuses, r.checkOneStand, r.countRepeatsOnce,
	)
	if err != nil {
		return err
	}
	r.dropCircumferences()
	r.separateTrees()
	m.noteGaps()
	m.Notes = slices.Insert(m.Notes, 0, m.summary())
	return nil
}

// inOrder takes steps until one fails.
func inOrder(steps ...func() error) error {
	for _, step := range steps {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

func (r *reading) readHeader() (err error) {
	r.header = parseHeader(r.sheet.Header)
	if r.filter, err = newRowFilter(r.header, r.options.Where); err != nil {
		return err
	}
	return r.readRowOfUnits()
}

// take gives a role its column, if the file has one.
func (r *reading) take(role Role) error {
	if role == RoleCrownRadius {
		if r.radii = r.header.severalRadii(r.options.Columns[role]); r.radii != nil {
			r.columns[role] = r.radii[0]
			return nil
		}
	}
	column, err := r.header.find(role, r.options.Columns[role])
	if column >= 0 {
		r.columns[role] = column
	}
	return err
}

// takes reports whether a column fills a role.
func (m *StemMap) takes(column int) bool {
	_, filled := m.roleOf(column)
	return filled || slices.Contains(m.radii, column)
}

func (r *reading) chooseColumns() error {
	for _, role := range slices.Concat([]Role{RoleStatus}, r.options.Want) {
		if err := r.take(role); err != nil {
			return err
		}
	}
	return r.chooseIDs()
}

func (r *reading) readRows() error {
	r.addReaders()
	r.lines, r.sample = make([]int32, 0, r.expectedRows()), newRowSample(len(r.header.names))
	err := r.sheet.Each(func(line int, cells []string) error {
		if !r.filter.keeps(cells) {
			r.skipped++
			return nil
		}
		stem := len(r.lines)
		r.lines = append(r.lines, int32(line))
		if err := r.readCells(line, cells); err != nil {
			return err
		}
		if r.bearings != nil {
			r.placeByBearing(stem)
		}
		if isTotal(cells) {
			r.totals = append(r.totals, stem)
		}
		r.ids.add(cells, &r.numbers)
		r.sample.add(stem, r.X[stem], r.Y[stem], cells)
		return nil
	})
	switch {
	case err != nil || r.Len() > 0:
		return err
	case r.filter != nil:
		return r.explainNoMatch()
	}
	return errors.New("it has a header but no rows")
}

func (r *reading) readCells(line int, cells []string) error {
	for _, reader := range r.readers {
		if err := reader.read(cells[reader.column], line); err != nil {
			return fmt.Errorf("%s: %.40q in column %q %w", r.sheet.Place(line), cells[reader.column], r.header.names[reader.column], err)
		}
	}
	return nil
}

var totalWords = []string{"total", "totals", "grand total", "sum", "summe", "gesamt", "mean", "average"}

func isTotal(cells []string) bool {
	first := slices.IndexFunc(cells, func(cell string) bool { return cell != "" })
	return first >= 0 && cells[first][0] > '9' && containsFold(totalWords, strings.TrimSuffix(cells[first], ":"))
}

// dropTotals takes the position from the totals that a spreadsheet has under its table. The same words further up are only names.
func (r *reading) dropTotals() error {
	const most = 3
	if len(r.totals) == 0 || len(r.totals) > most || r.totals[0] == 0 || r.totals[0] != r.Len()-len(r.totals) {
		return nil
	}
	for _, stem := range r.totals {
		r.X[stem], r.Y[stem] = math.NaN(), math.NaN()
		if r.bearings != nil {
			r.bearings[stem] = math.NaN()
		}
	}
	r.sample.dropFrom(r.totals[0])
	r.noteRows(r.totals, "of totals, and so taken as having no position")
	return nil
}

func (r *reading) settleNumbers() (err error) {
	r.decimal, err = r.numbers.settle(r.sheet.Separator, r.sheet.Place, passDecimal)
	return err
}

// expectedRows is how many rows to make room for. It trusts the file only so far.
func (m *StemMap) expectedRows() int {
	if m.filter != nil {
		return 0
	}
	return min(m.sheet.Size, 1<<24)
}

func (r *reading) addReader(column int, read func(cell string, line int) error) {
	r.readers = append(r.readers, cellReader{column, read})
}

func (r *reading) addReaders() {
	for _, role := range measuredRoles {
		if role == RoleCrownRadius && r.radii != nil {
			r.addRadiusReaders()
		} else if r.Has(role) {
			values := cmp.Or(r.lengths(role), map[Role]*[]float64{RoleBearing: &r.bearings, RoleDistance: &r.distances}[role])
			r.addReader(r.columns[role], r.measureReader(role, values))
		}
	}
	if r.Has(RoleCrownLAD) {
		r.addReader(r.columns[RoleCrownLAD], r.measureReader(RoleCrownLAD, &r.CrownLAD))
	}
	if r.Has(RoleCrownType) {
		r.addReader(r.columns[RoleCrownType], r.shapeReader())
	}
	if r.Has(RoleSpecies) {
		r.addReader(r.columns[RoleSpecies], r.speciesReader())
	}
	if r.Has(RoleTree) {
		r.addReader(r.columns[RoleTree], r.treeReader())
	}
	r.watchStatuses()
	r.watchSurveys()
}

func (m *StemMap) lengths(role Role) *[]float64 {
	return map[Role]*[]float64{
		RoleX: &m.X, RoleY: &m.Y, RoleDBH: &m.DBH, RoleHeight: &m.Height, RoleCrownRadius: &m.CrownRadius, RoleCrownBase: &m.CrownBase,
	}[role]
}

func (r *reading) measureReader(role Role, values *[]float64) func(string, int) error {
	const largest = 1e9
	scale, signed := r.scaleOf(role), role == RoleX || role == RoleY || role == RoleBearing
	*values = make([]float64, 0, r.expectedRows())
	return func(cell string, line int) error {
		value, err := r.numbers.read(cell, line)
		switch {
		case r.points && role != RoleHeight && (err != nil || math.Abs(value) > largest):
			return errors.New("is not a coordinate")
		case err != nil:
			return fmt.Errorf("%w: correct it, or if it stands for no value, pass --missing=%s", err, shellWord(cell))
		case value < 0 && !signed:
			return fmt.Errorf("is negative: if it stands for no value, pass --missing=%s", cell)
		case math.Abs(value) > largest:
			return fmt.Errorf("is beyond the limit of %g: if it stands for no value, pass --missing=%s", largest, shellWord(cell))
		}
		*values = append(*values, value*scale)
		return nil
	}
}

// dropCircumferences forgets crown bases that were taken by a doubtful name, unless they lie below the trees' tops.
func (r *reading) dropCircumferences() {
	if !r.Has(RoleCrownBase) || r.options.Columns[RoleCrownBase] != "" || r.header.headings[r.columns[RoleCrownBase]].name != doubtfulBaseName {
		return
	}
	if r.Height == nil || 10*r.count(func(i int) bool { return r.CrownBase[i] > r.Height[i] }) > r.count(func(i int) bool { return r.CrownBase[i] <= r.Height[i] }) {
		r.CrownBase = nil
		delete(r.columns, RoleCrownBase)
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
