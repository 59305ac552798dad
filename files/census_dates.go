package files

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

var censusDateNames = nameGroups("exactdate",
	"date obsdate censusdate surveydate measdate measuredate measurementdate datemeasured sampledate eventdate datum fecha",
	"year censusyear surveyyear measyear yr jahr année annee año", "invyr")

const daysInYear = 365.25

// dates holds when each stem was visited, in years, or NaN.
type dates struct {
	years []float64
	// middle is the median for the living stems.
	middle float64
	// counted says that the file counts days from an origin that it does not state.
	counted bool
	// doubt says why they cannot be used.
	doubt error
}

// readDates takes the first of the columns that dates any living stem.
func (c *Census) readDates(columns []int, cells map[int][]string) {
	for _, column := range columns {
		d, name := parseDates(cells[column]), c.header.names[column]
		var living []float64
		for i, year := range d.years {
			if c.alive(i) && !math.IsNaN(year) {
				living = append(living, year)
			}
		}
		if living == nil {
			continue
		}
		slices.Sort(living)
		d.middle = living[len(living)/2]
		if d.doubt != nil {
			d.doubt = fmt.Errorf("%s: in %q, %w", c.Name, name, d.doubt)
		}
		c.dates, c.Notes = d, append(c.Notes, fmt.Sprintf("dates are in %.40q", name))
		return
	}
}

var (
	// dayAndMonth matches a date that begins with either.
	dayAndMonth = regexp.MustCompile(`^(\d\d?)([-/. ])(\d\d?)[-/. ]+(\d{4}|\d\d)$`)
	timeOfDay   = regexp.MustCompile(`[ T]\d\d?:\d\d.*$`)
	dateLayouts = []string{
		"2006-1-2", "2006/1/2", "2006.1.2", "20060102", "2006-1", "2-Jan-2006", "2-Jan-06", "2Jan2006", "2 Jan 2006", "2 January 2006",
		"Jan 2, 2006", "January 2, 2006", "Jan 2006", "January 2006",
	}
)

// parseDates reads a column as dates, as years or as counts of days, whichever most of its cells are.
func parseDates(cells []string) dates {
	const firstYear, lastYear, mostDays = 1700, 2200, 1e5
	type reading struct{ year, days float64 }
	dayFirst, doubt := orderOfDates(cells)
	known, calendar, counts := map[string]reading{}, dates{doubt: doubt}, dates{counted: true}
	lead := 0 // of the counts
	for _, cell := range cells {
		r, ok := known[cell]
		if !ok {
			r = reading{math.NaN(), math.NaN()}
			switch number, err := strconv.ParseFloat(strings.Replace(cell, ",", ".", 1), 64); {
			case err == nil && number >= firstYear && number <= lastYear:
				r.year = number
			case err == nil && number > lastYear && number < mostDays:
				r.days = number
			default:
				r.year = parseDate(cell, dayFirst)
			}
			known[cell] = r
		}
		calendar.years, counts.years = append(calendar.years, r.year), append(counts.years, r.days/daysInYear)
		if !math.IsNaN(r.days) {
			lead++
		} else if !math.IsNaN(r.year) {
			lead--
		}
	}
	if lead > 0 {
		return counts
	}
	return calendar
}

// orderOfDates says whether dates such as 03/04/2008 begin with the day, as the other dates show.
func orderOfDates(cells []string) (dayFirst bool, doubt error) {
	lead := 0 // of the day
	for i, cell := range cells {
		if i > 0 && cell == cells[i-1] || len(cell) > 4 && cell[4] == '-' && cell[2] != '-' && cell[1] != '-' {
			continue
		}
		parts := dayAndMonth.FindStringSubmatch(timeOfDay.ReplaceAllString(cell, ""))
		if parts == nil {
			continue
		}
		first, _ := strconv.Atoi(parts[1])
		second, _ := strconv.Atoi(parts[3])
		switch {
		case first > 12 && second <= 12, parts[2] == ".":
			lead++
		case second > 12 && first <= 12:
			lead--
		case first != second && doubt == nil:
			doubt = fmt.Errorf("%q could begin with the day or the month: write dates as in 2008-10-21", cell)
		}
	}
	if lead != 0 {
		return lead > 0, nil
	}
	return false, doubt
}

// parseDate returns NaN for text that is no date.
func parseDate(text string, dayFirst bool) (year float64) {
	text, layouts := timeOfDay.ReplaceAllString(text, ""), dateLayouts
	if parts := dayAndMonth.FindStringSubmatch(text); parts != nil {
		text, layouts = parts[1]+"/"+parts[3]+"/"+parts[4], []string{"1/2/2006", "1/2/06"}
		if dayFirst {
			layouts = []string{"2/1/2006", "2/1/06"}
		}
	}
	for _, layout := range layouts {
		if date, err := time.Parse(layout, text); err == nil {
			return 1970 + float64(date.Unix())/(24*60*60)/daysInYear
		}
	}
	return math.NaN()
}

// YearsTo returns the time between the middles of two censuses, which is negative if the other came first, or NaN if they have no dates.
func (c *Census) YearsTo(other *Census) (float64, error) {
	a, b := c.dates, other.dates
	switch {
	case a.years == nil || b.years == nil:
		return math.NaN(), nil
	case a.doubt != nil:
		return 0, a.doubt
	case b.doubt != nil:
		return 0, b.doubt
	case a.counted != b.counted:
		return 0, fmt.Errorf("of %s and %s, one has dates and the other counts of days: name columns of one kind with --date", c.Name, other.Name)
	}
	return b.middle - a.middle, nil
}

// YearsBetween returns the time between two visits to a stem, in censuses for which [Census.YearsTo] gives a time.
// A visit without a date is taken to be in the middle of its census, as is a later row below 0.
func (c *Census) YearsBetween(row int, later *Census, laterRow int) (years float64, dated bool) {
	from, fromDated := c.dates.of(row)
	to, toDated := later.dates.of(laterRow)
	return to - from, fromDated && toDated
}

func (d dates) of(row int) (year float64, dated bool) {
	if row < 0 || math.IsNaN(d.years[row]) {
		return d.middle, false
	}
	return d.years[row], true
}
