package files

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/weald-sim/weald/files/internal/sheet"
	"github.com/weald-sim/weald/models"
)

// mostYears keeps a scenario small enough to be saved with its series.
const mostYears = 50_000

var (
	gapCodes = []float64{-99.9, -99.99, -999, -999.9, -999.99, -9999}
	// heatGapCodes could be true values of anything but a temperature.
	heatGapCodes = []float64{-99, 99.9, 99.99, 999, 999.9, 9999}

	// dated matches a year with more to it: 1850.5, 2024*, 201912, 2019-12-31 or 31/12/2019.
	dated = regexp.MustCompile(`^(\d{4})(?:[.,]\d+|\*)$|^(1[5-9]\d\d|2[0-4]\d\d)(?:0[1-9]|1[0-2])(?:[0-3]\d)?$|` +
		`^(\d{4})[-/.](?:0?[1-9]|1[0-2])(?:[-/.]\d\d?(?:[T ].*)?)?$|^(?:\d\d?[-/.]){1,2}(\d{4})(?: .*)?$`)
	// misspeltYear matches what is likelier a slip than a remark. To pass over the earliest year would shift all others.
	misspeltYear = regexp.MustCompile(`^(.?\d|$)`)
	// period matches the label of a row of means, such as 1961-1990.
	period = regexp.MustCompile(`^\d{4} ?[-–] ?\d{4}\b`)
)

// series is a table with a row for each year.
type series struct {
	*smallTable
	wanted      models.Series
	filter      rowFilter
	year, value int
}

// yearRows is what a series says of one year.
type yearRows struct {
	first smallRow
	// other is a later row with another value, if there is one.
	other *smallRow
}

// readSeries returns a value for each year from the first, for as long as there is no gap. It refuses one within the run's years.
func readSeries(wanted models.Series, years int) ([]float32, error) {
	s, path := &series{wanted: wanted}, wanted.File
	var err error
	s.smallTable, err = openSmallTable(path, sheet.Options{Score: s.rateHeader, Part: wanted.Sheet, Chooser: s.key("sheet") + " =", KeepMisfits: true})
	if err != nil {
		return nil, err
	}
	if err := s.findColumns(); err != nil {
		return nil, fmt.Errorf("%s %w", path, err)
	}
	rows, err := s.byYear()
	if err != nil {
		return nil, err
	}
	yearly, err := s.inOrder(rows, max(years, 1))
	if err != nil {
		return nil, fmt.Errorf("%s %w", path, err)
	}
	return yearly, nil
}

func (s *series) key(name string) string { return joinKey(s.wanted.Key, name) }

// yearOf takes the year out of a date.
func yearOf(cell string) (year int, ok bool) {
	if match := dated.FindStringSubmatch(cell); match != nil {
		cell = strings.Join(match[1:], "")
	}
	number, err := strconv.ParseFloat(cell, 64)
	return int(number), err == nil && number == math.Trunc(number) && math.Abs(number) < 1e9
}

// byYear passes over remarks, and headers that are repeated further down.
func (s *series) byYear() (map[int]*yearRows, error) {
	rows := map[int]*yearRows{}
	err := s.each(func(row smallRow) error {
		label, misfit := strings.CutPrefix(row.cells[s.year], sheet.Misfit)
		if !misfit && !s.filter.keeps(row.cells) {
			return nil
		}
		value := row.cells[s.value]
		number, notNumber := s.numbers.read(value, row.line)
		year, ok := yearOf(label)
		if !ok {
			if misspeltYear.MatchString(label) && !period.MatchString(label) && notNumber == nil && !math.IsNaN(number) {
				return fmt.Errorf("%.40q in column %q is not a year", label, s.Header[s.year])
			}
			return nil
		}
		switch known := rows[year]; {
		case known == nil:
			row.cells = slices.Clone(row.cells)
			rows[year] = &yearRows{first: row}
		case known.other == nil && known.first.cells[s.value] != value:
			row.cells = slices.Clone(row.cells)
			known.other = &row
		}
		return nil
	})
	return rows, err
}

func (s *series) inOrder(rows map[int]*yearRows, needed int) (yearly []float32, err error) {
	if len(rows) == 0 {
		return nil, fmt.Errorf("has no rows with a year in column %q", s.Header[s.year])
	}
	earliest, latest := math.MaxInt, math.MinInt
	for year := range rows {
		earliest, latest = min(earliest, year), max(latest, year)
	}
	first := earliest
	if s.wanted.FirstYear != nil {
		first = *s.wanted.FirstYear
	}
	if first < earliest || first > latest {
		return nil, fmt.Errorf("runs from %d to %d, but first_year is %d", earliest, latest, first)
	}
	for year := first; year <= latest && len(yearly) < mostYears; year++ {
		value, gap := s.valueIn(rows[year])
		switch {
		case gap == nil:
			yearly = append(yearly, float32(value))
		case len(yearly) >= needed:
			return yearly, nil
		case rows[year] != nil && rows[year].other != nil:
			return nil, s.explainRepeat(year, rows[year])
		default:
			return nil, fmt.Errorf("has a gap in %d, which is year %d of the run: %w. Fill it in%s", year, len(yearly)+1, gap, s.waysAround(rows, year, len(yearly), needed))
		}
	}
	if len(yearly) == mostYears && needed > mostYears {
		return nil, fmt.Errorf("would be needed for %d years, but the limit is %d", needed, mostYears)
	}
	return yearly, nil
}

func (s *series) valueIn(rows *yearRows) (float64, error) {
	if rows == nil {
		return 0, errors.New("no row is for it")
	}
	place, name, cell := s.Place(rows.first.line), s.Header[s.value], rows.first.cells[s.value]
	switch value, err := new(numberReader).read(cell, 0); {
	case rows.other != nil:
		return 0, errors.New("it has several rows")
	case strings.HasPrefix(cell, sheet.Misfit):
		return 0, fmt.Errorf("%s has too many or too few cells", place)
	case err != nil:
		return 0, fmt.Errorf("%s: %s is %.40q, which is not a number", place, name, cell)
	case math.IsNaN(value):
		return 0, fmt.Errorf("%s: %s has no value", place, name)
	case slices.Contains(gapCodes, value) || s.wanted.Celsius && slices.Contains(heatGapCodes, value):
		return 0, fmt.Errorf("%s: %s is %g, which weather records write for a missing value", place, name, value)
	default:
		return value, nil
	}
}

// waysAround gives the settings with which a run would miss a gap.
func (s *series) waysAround(rows map[int]*yearRows, gap, yearsBefore, needed int) (ways string) {
	if yearsBefore > 0 {
		ways = fmt.Sprintf(", or end before it with steps = %d", yearsBefore)
	}
	whole := 0
	for year := gap + 1; year < gap+mostYears; year++ {
		if _, err := s.valueIn(rows[year]); err != nil {
			whole = 0
		} else if whole++; whole == needed {
			return ways + fmt.Sprintf(", or start after it with %s = %d", s.key("first_year"), year+1-needed)
		}
	}
	return ways
}

// explainRepeat names the column that tells a year's rows apart. Text, such as a station's name, is likelier to than a number.
func (s *series) explainRepeat(year int, rows *yearRows) error {
	a, b := rows.first, rows.other
	repeat := fmt.Sprintf("has several values for %d, in %s and %s", year, s.Place(a.line), s.Place(b.line))
	if strings.Contains(a.cells[0]+b.cells[0], sheet.Misfit) {
		return fmt.Errorf("%s, and one of them has too many or too few cells", repeat)
	}
	apart := -1
	for i := range a.cells {
		if i == s.value || a.cells[i] == b.cells[i] {
			continue
		}
		if i == s.year || slices.Contains(monthNames, parseHeading(s.Header[i]).name) {
			return fmt.Errorf("%s: they are for parts of the year, and a series needs one value for the whole of each", repeat)
		}
		if apart < 0 || isNumber(a.cells[apart]) && !isNumber(a.cells[i]) {
			apart = i
		}
	}
	if apart < 0 {
		return fmt.Errorf("%s: remove one", repeat)
	}
	where := strings.TrimPrefix(s.wanted.Where+", "+s.Header[apart]+"="+a.cells[apart], ", ")
	return fmt.Errorf("%s: keep one series with %s = %q", repeat, s.key("where"), where)
}
