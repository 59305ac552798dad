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

var (
	yearNames  = strings.Fields("year years yr yyyy jahr année annee año ano anno jaar år rok vuosi")
	dateNames  = strings.Fields("time date datum")
	monthNames = strings.Fields("month mon mo mm monat mois mes day doy season")
	// annualNames are what tables of months call the whole year. They serve only as an example in a message.
	annualNames = strings.Fields("annual ann jd metann mean anomaly annualanomaly")
)

// rateHeader rates a line by its column of years, and by whether it has the column that the scenario asks for.
func (s *series) rateHeader(cells []string) (score int) {
	h := parseHeader(cells)
	switch {
	case s.wanted.YearColumn != "" && h.called(s.wanted.YearColumn) != nil, s.wanted.YearColumn == "" && namedOneOf(cells, yearNames) != nil:
		score = 2
	case namedOneOf(cells, dateNames) != nil:
		score = 1
	}
	if s.wanted.Column != "" && h.called(s.wanted.Column) != nil {
		score += 3
	}
	return score
}

func namedOneOf(headings, names []string) (columns []int) {
	for i, heading := range headings {
		if slices.Contains(names, parseHeading(heading).name) {
			columns = append(columns, i)
		}
	}
	return columns
}

// columnProfile is what the rows that are kept have in a column.
type columnProfile struct {
	years, numbers int
	// calendar counts the years that a record of the weather could have.
	calendar int
	first    string
	varies   bool
}

func (p *columnProfile) add(cell string) {
	if year, ok := yearOf(strings.TrimPrefix(cell, sheet.Misfit)); ok {
		if p.years++; year >= 1500 && year < 2500 {
			p.calendar++
		}
	}
	if isNumber(cell) {
		p.numbers, p.first = p.numbers+1, cmp.Or(p.first, cell)
		p.varies = p.varies || cell != p.first
	}
}

func isNumber(cell string) bool {
	value, err := new(numberReader).read(cell, 0)
	return err == nil && !math.IsNaN(value)
}

// findColumns returns an error that follows the file's name.
func (s *series) findColumns() (err error) {
	if s.filter, err = newRowFilter(parseHeader(s.Header), conditionsOf(s.wanted.Where)); err != nil {
		return fmt.Errorf("has the columns %s, but where is %q: name one, and the value to keep, as in 'station=Oxford'", listOf(s.Header), s.wanted.Where)
	}
	const sampled = 1000
	profiles, kept := make([]columnProfile, len(s.Header)), 0
	err = s.Each(func(_ int, cells []string) error {
		if !s.filter.keeps(cells) {
			return nil
		}
		kept++
		for i, cell := range cells {
			if profiles[i].numbers < sampled {
				profiles[i].add(cell)
			}
		}
		return nil
	})
	switch {
	case err != nil:
		return fmt.Errorf("is malformed: %w", err)
	case kept == 0 && s.wanted.Where != "":
		return fmt.Errorf("has no row where %s: the value must be spelt as in the file", s.wanted.Where)
	case kept == 0:
		return errors.New("has no rows")
	}
	if s.year, err = s.yearColumn(profiles); err != nil {
		return err
	}
	s.value, err = s.valueColumn(profiles)
	return err
}

// conditionsOf splits "station=Oxford, UK, element=tmean" at those commas that a further condition follows.
func conditionsOf(where string) (conditions []string) {
	for piece := range strings.SplitSeq(where, ",") {
		if last := len(conditions) - 1; last >= 0 && !strings.Contains(piece, "=") {
			conditions[last] += "," + piece
		} else if piece != "" {
			conditions = append(conditions, piece)
		}
	}
	return conditions
}

func (s *series) yearColumn(profiles []columnProfile) (int, error) {
	candidates := slices.Concat(namedOneOf(s.Header, yearNames), namedOneOf(s.Header, dateNames))
	if s.wanted.YearColumn != "" {
		candidates = parseHeader(s.Header).called(s.wanted.YearColumn)
	} else if first := profiles[0]; first.calendar > 0 && first.calendar >= first.numbers {
		candidates = append(candidates, 0)
	}
	if _, isYear := yearOf(s.Header[0]); isYear && len(s.Header) > 1 && isNumber(s.Header[1]) {
		return 0, errors.New("has no header: add a first line that names its columns, such as year and " + s.wanted.Name)
	}
	if i := slices.IndexFunc(candidates, func(i int) bool { return profiles[i].years > 0 }); i >= 0 {
		return candidates[i], nil
	}
	likeliest := slices.IndexFunc(profiles, func(p columnProfile) bool { return p.calendar > 0 })
	if likeliest < 0 {
		likeliest = slices.IndexFunc(profiles, func(p columnProfile) bool { return p.years > 0 && p.years >= p.numbers })
	}
	if likeliest < 0 {
		return 0, fmt.Errorf("has no years in any of its columns, which are %s", listOf(s.Header))
	}
	return 0, fmt.Errorf("has no column called %s with years in it, among %s: name theirs, as with %s = %q",
		cmp.Or(s.wanted.YearColumn, "year"), listOf(s.Header), s.key("year_column"), s.Header[likeliest])
}

// valueColumn takes the column that is asked for, or that has the layer's name, or else the only one with numbers.
func (s *series) valueColumn(profiles []columnProfile) (int, error) {
	named := parseHeader(s.Header).called(cmp.Or(s.wanted.Column, s.wanted.Name))
	var numeric, varying []int
	for i, p := range profiles {
		if i != s.year && p.numbers > 0 && s.Header[i] != "" && s.filter.on(i) == nil {
			if numeric = append(numeric, i); p.varies {
				varying = append(varying, i)
			}
		}
	}
	switch {
	case len(named) > 1:
		return 0, fmt.Errorf("has %d columns called %q: rename all but one", len(named), s.Header[named[0]])
	case len(named) == 1 && named[0] != s.year:
		return named[0], nil
	case len(numeric) == 0:
		return 0, fmt.Errorf("has no numbers besides its years; its columns are %s", listOf(s.Header))
	case s.wanted.Column == "" && len(numeric) == 1:
		return numeric[0], nil
	}
	example := slices.Concat(namedOneOf(s.Header, annualNames), varying, numeric)[0]
	return 0, fmt.Errorf("has the columns %s: say which to read, as with %s = %q", listOf(s.Header), s.key("column"), s.Header[example])
}
