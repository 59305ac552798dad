package files

import (
	"fmt"
	"os"
	"slices"

	"github.com/weald-sim/weald/files/internal/sheet"
)

// LoadHeights reads a table of diameters, heights and perhaps species, which needs no positions.
// The options are those of a census, so their names of columns and their units hold only where the table has none of its own.
func LoadHeights(path string, census StemOptions) (*StemMap, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close() //nolint:errcheck // it is only read
	options := StemOptions{Missing: census.Missing, Decimal: census.Decimal, Columns: map[Role]string{}, Units: map[Role]string{}}
	r := &reading{StemMap: newStemMap(path, options), options: options}
	if r.sheet.Sheet, err = sheet.Read(file, sheet.Options{Score: census.rateHeader}); err == nil {
		err = inOrder(r.readHeader, func() error { return r.chooseSizes(census) }, r.chooseUnits, r.readSizes, r.settleNumbers, r.checkSlenderness)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	r.Notes = []string{r.summary()}
	return r.StemMap, nil
}

func (r *reading) chooseSizes(census StemOptions) error {
	for role, name := range census.Columns {
		if r.header.called(name) != nil {
			r.options.Columns[role] = name
		}
	}
	if err := inOrder(func() error { return r.need(RoleDBH, RoleHeight) }, func() error { return r.take(RoleSpecies) }); err != nil {
		return err
	}
	if r.header.headings[r.columns[RoleHeight]].unit == "" {
		r.options.Units[RoleHeight] = census.Units[RoleHeight]
	}
	if dbh := r.columns[RoleDBH]; r.header.headings[dbh].unit == "" {
		if r.options.DBHUnit = census.DBHUnit; census.DBHUnit == "" {
			return fmt.Errorf("%q has no unit: call it dbh_cm or dbh_mm, or pass --dbh-unit", r.header.names[dbh])
		}
	}
	return nil
}

func (r *reading) readSizes() error {
	r.addReader(r.columns[RoleDBH], r.measureReader(RoleDBH, &r.DBH))
	r.addReader(r.columns[RoleHeight], r.measureReader(RoleHeight, &r.Height))
	if r.Has(RoleSpecies) {
		r.addReader(r.columns[RoleSpecies], r.speciesReader())
	}
	return r.sheet.Each(func(line int, cells []string) error {
		if isTotal(cells) {
			return nil
		}
		r.X, r.Y = append(r.X, 0), append(r.Y, 0)
		return r.readCells(line, cells)
	})
}

// checkSlenderness finds a wrong unit, as when a census is in millimetres and its heights' diameters are not.
func (r *reading) checkSlenderness() error {
	const stoutest, slenderest = 0.15, 3 // metres a centimetre
	var ratios []float64
	for i, dbh := range r.DBH {
		if dbh > 0 && r.Height[i] > 0 {
			ratios = append(ratios, r.Height[i]/dbh)
		}
	}
	if ratios == nil {
		return fmt.Errorf("no row has both a %s and a %s", RoleDBH, RoleHeight)
	}
	slices.Sort(ratios)
	if usual := ratios[len(ratios)/2]; usual < stoutest || usual > slenderest {
		return fmt.Errorf("a stem of 30 cm would be %.3g m high: put the right units in the header, as in dbh_cm and height_m", 30*usual)
	}
	return nil
}
