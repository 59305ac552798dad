package files

import (
	"fmt"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/weald-sim/weald/files/internal/sheet"
)

const longestSmallTable = 64 << 20

// smallTable is a table that a scenario names, such as its species. It is read as a stem map is.
type smallTable struct {
	*sheet.Sheet
	path string
	// keys has the headings as a scenario would spell them.
	keys    []string
	numbers numberReader
}

// keyOfHeading turns "Max DBH" into max_dbh.
func keyOfHeading(heading string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(heading), func(r rune) bool { return strings.ContainsRune(" _-.\u00a0", r) }), "_")
}

func openSmallTable(path string, options sheet.Options) (*smallTable, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close() //nolint:errcheck // it is only read
	t := &smallTable{path: path}
	options.MostBytes = longestSmallTable
	if t.Sheet, err = sheet.Read(file, options); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	for _, heading := range t.Header {
		t.keys = append(t.keys, keyOfHeading(heading))
	}
	return t, nil
}

// openKeyedTable takes for the header the line with the most of the expected keys, each of which it may have once.
func openKeyedTable(path string, expected ...string) (*smallTable, error) {
	t, err := openSmallTable(path, sheet.Options{Score: func(cells []string) int {
		return len(slices.DeleteFunc(slices.Clone(cells), func(cell string) bool { return !slices.Contains(expected, keyOfHeading(cell)) }))
	}})
	if err != nil {
		return nil, err
	}
	for i, key := range t.keys {
		if slices.Contains(expected, key) && slices.Contains(t.keys[:i], key) {
			return nil, fmt.Errorf("%s has two columns called %.40q", path, key)
		}
	}
	return t, nil
}

// each visits the rows, and then makes sure that their numbers could be read in only one way.
func (t *smallTable) each(visit func(row smallRow) error) error {
	err := t.Each(func(line int, cells []string) error {
		if err := visit(smallRow{t, line, cells}); err != nil {
			return fmt.Errorf("%s: %w", t.Place(line), err)
		}
		return nil
	})
	if err == nil {
		_, err = t.numbers.settle(t.Separator, t.Place, "write it without a mark between thousands, or with a fourth decimal")
	}
	if err != nil {
		return fmt.Errorf("%s, %w", t.path, err)
	}
	return nil
}

type smallRow struct {
	*smallTable
	line  int
	cells []string
}

// optional returns NaN if the column or the value is missing.
func (r smallRow) optional(key string) (float64, error) {
	column := slices.Index(r.keys, key)
	if column < 0 {
		return math.NaN(), nil
	}
	value, err := r.numbers.read(r.cells[column], r.line)
	if err != nil {
		return 0, fmt.Errorf("%s is %.40q, which is not a number", key, r.cells[column])
	}
	return value, nil
}

func (r smallRow) number(key string) (float64, error) {
	value, err := r.optional(key)
	if math.IsNaN(value) {
		return 0, fmt.Errorf("%s has no value", key)
	}
	return value, err
}

// holdsUnits reports whether a row has no number, but some text besides that in the column of names.
func (r smallRow) holdsUnits(names int) bool {
	others := slices.Delete(slices.Clone(r.cells), names, names+1)
	return !slices.ContainsFunc(others, isNumber) && slices.ContainsFunc(others, func(cell string) bool { return !r.numbers.isMissing(cell) })
}
