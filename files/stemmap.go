package files

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/weald-sim/weald/files/internal/sheet"
	"github.com/weald-sim/weald/models/stand"
)

// StemOptions says how to read a stem map. The zero value reads positions and
// statuses. Errors name each option by its flag in the weald command.
type StemOptions struct {
	// Want lists the roles to read besides those. A file may lack them: see [StemMap.Need].
	Want []Role
	// Sheet names a workbook's sheet or a GeoPackage's layer.
	Sheet string
	// Columns names the columns whose names are not the usual ones, or [NoColumn].
	Columns map[Role]string
	// DBHUnit and XYUnit are mm, cm, m, in or ft, where the header has no unit.
	// Positions are in metres by default; diameters have no default.
	DBHUnit, XYUnit string
	// Units holds those of the other lengths, and that of RoleBearing: deg, gon or radians.
	Units map[Role]string
	// Where keeps only the rows that match, each as COLUMN=VALUE. Values of one column are alternatives.
	Where []string
	// OneStand takes all rows as one stand, whatever signs they show of several plots or censuses.
	OneStand bool
	// Alive and Dead are further statuses, and Missing further spellings of a missing value.
	Alive, Dead, Missing []string
	// Decimal settles numbers like 1,234. By default the file's other numbers do.
	Decimal DecimalMark
}

// StemMap is a table of mapped stems, one for each row that was kept.
type StemMap struct {
	stand.Stems
	// Notes tell the user what was read, and then what was missing, left out or converted.
	Notes []string

	name    string
	sheet   stemSheet
	header  header
	columns map[Role]int
	// radii lists the columns whose mean is the crown radius, if there are several.
	radii   []int
	units   map[Role]string
	filter  rowFilter
	numbers numberReader
	decimal DecimalMark
	lines   []int32
	// skipped counts the rows that the filter left out.
	skipped  int
	oneStand bool
	where    []string
}

func newStemMap(name string, options StemOptions) *StemMap {
	return &StemMap{
		name: name, columns: map[Role]int{}, units: map[Role]string{}, oneStand: options.OneStand, where: options.Where,
		numbers: numberReader{stated: options.Decimal, missing: options.Missing},
	}
}

// LoadStemMap reads a stem map from a CSV, TSV or Parquet file.
func LoadStemMap(path string, options StemOptions) (*StemMap, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return ReadStemMap(file, path, options)
}

// ReadStemMap is [LoadStemMap] for any reader. Its errors begin with the name.
func ReadStemMap(r io.Reader, name string, options StemOptions) (*StemMap, error) {
	return readStemMap(name, options, func() (*sheet.Sheet, error) {
		return sheet.Read(r, sheet.Options{Score: options.rateHeader, Part: options.Sheet, Chooser: "--sheet"})
	})
}

func (o StemOptions) check() error {
	if o.Decimal != "" && o.Decimal != DecimalPoint && o.Decimal != DecimalComma {
		return fmt.Errorf("--decimal is %q, but must be point or comma", o.Decimal)
	}
	return o.checkUnits()
}

// rateHeader counts the roles that the cells of a line could fill. A position outweighs all others.
func (o StemOptions) rateHeader(cells []string) (roles int) {
	h := parseHeader(cells)
	for role := range usualNames {
		if h.candidates(role, o.Columns[role]) != nil || h.candidates(role, "") != nil {
			roles++
		}
	}
	if h.hasPosition(o.Columns) {
		roles += len(usualNames)
	}
	return roles
}

// Has reports whether a role was wanted and found.
func (m *StemMap) Has(role Role) bool {
	_, ok := m.columns[role]
	return ok
}

// Need returns an error for the first of the roles that no column fills.
func (m *StemMap) Need(roles ...Role) error {
	for _, role := range roles {
		if !m.Has(role) {
			return fmt.Errorf("%s: %w", m.name, m.header.lacks(role))
		}
	}
	return nil
}

// NeedDBHUnit returns an error unless the map has diameters, and they are known in centimetres.
func (m *StemMap) NeedDBHUnit() error {
	if m.DBHUnitless {
		return fmt.Errorf("%s: the result depends on the unit of %q, which the header does not give: pass --dbh-unit mm, cm, m or in",
			m.name, m.header.names[m.columns[RoleDBH]])
	}
	return m.Need(RoleDBH)
}

// Place says where a stem stands in the file, as in "plot.csv: line 12".
func (m *StemMap) Place(stem int) string { return m.name + ": " + m.lineOf(stem) }

// Explain puts an error of package stand in the file's terms: its line, its columns and the flag that helps.
func (m *StemMap) Explain(err error) error {
	if stem, ok := errors.AsType[*stand.StemError](err); ok {
		return fmt.Errorf("%s: %s", m.Place(stem.Stem), stem.Reason)
	}
	if far, ok := errors.AsType[*stand.FarStemError](err); ok {
		return m.explainFarStem(far)
	}
	switch {
	case errors.Is(err, stand.ErrNoDBH), errors.Is(err, stand.ErrNoDBHUnit):
		return cmp.Or(m.NeedDBHUnit(), err)
	case errors.Is(err, stand.ErrNoHeight):
		return cmp.Or(m.Need(RoleHeight), err)
	case errors.Is(err, stand.ErrNoSpecies):
		return cmp.Or(m.Need(RoleSpecies), err)
	}
	return err
}

func (m *StemMap) explainFarStem(far *stand.FarStemError) error {
	role := RoleX
	switch {
	case m.Has(RoleDistance) && !m.Has(RoleX):
		role = RoleDistance
	case far.AlongY:
		role = RoleY
	}
	var cell string
	_ = m.sheet.Each(func(line int, cells []string) error { // it has been read once without error
		if line == int(m.lines[far.Stem]) {
			cell = cells[m.columns[role]]
		}
		return nil
	})
	return fmt.Errorf("%s: %s: correct its position, or leave it out with --missing=%s", m.Place(far.Stem), far.Reason, shellWord(cell))
}
