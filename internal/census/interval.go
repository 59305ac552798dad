// Package census follows stems from one census of a plot to the next, and scores a run against what became of them.
package census

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/weald-sim/weald/files"
)

// Interval is what happened between two censuses. Diameters are in centimetres.
type Interval struct {
	From, To *files.Census
	// Years is the time between their middles.
	Years float64
	// Stems are those that the first census measured.
	Stems []Stem
	// Recruits are the rows of the second that have entered since, and Threshold is the diameter at which a stem enters.
	Recruits  []int
	Threshold float64
	// Notes tell the user how the stems were followed.
	Notes []string

	setAside [reasonCount]int
	// dated says that each stem has its own time.
	dated bool
	// rows is what [files.Census.Join] gave.
	rows []int
}

// Stem is one that is followed through an interval.
type Stem struct {
	Row int
	// Years is the time between its two visits. Growth is in centimetres a year, or NaN if it is not known.
	Years, Growth float64
	Fate          Fate
}

// Fate is what became of a stem.
type Fate uint8

// The fates.
const (
	Unknown Fate = iota
	Survived
	Died
	Felled
)

// IsNatural reports whether a fate tells of the stem's own chance of dying.
func (f Fate) IsNatural() bool { return f == Survived || f == Died }

// Options says how to follow stems. The zero value serves most censuses.
type Options struct {
	// Years has the length of each interval, or one for all, in place of dates.
	Years []float64
	// Undated is the length of an interval that nothing else gives.
	Undated float64
	// GrowthLimits are the least and the most growth that is believed, in centimetres a year. If it is nil, they follow from the stems.
	GrowthLimits []float64
	// Unlisted is "dead" or "unknown": the fate of a stem that the later census lacks. By default it is dead unless that census lists its dead.
	Unlisted string
}

const shortestInterval, longestInterval = 0.5, 100 // years

// Follow returns the intervals between censuses, which it puts in the order of their dates.
func Follow(censuses []*files.Census, o Options) ([]*Interval, error) {
	switch {
	case len(o.Years) > 1 && len(o.Years) != len(censuses)-1:
		return nil, fmt.Errorf("--years has %d values, but %d censuses need one, or one for each interval between them", len(o.Years), len(censuses))
	case !slices.Contains([]string{"", "dead", "unknown"}, o.Unlisted):
		return nil, fmt.Errorf("--unlisted is %q, but must be dead or unknown", o.Unlisted)
	case o.GrowthLimits != nil && !(o.GrowthLimits[0] < o.GrowthLimits[1]):
		return nil, errors.New("--growth-limits must give the least growth and then the most")
	}
	if o.Years == nil && o.Undated == 0 {
		censuses = inOrder(censuses)
	}
	intervals := make([]*Interval, len(censuses)-1)
	for i := range intervals {
		v := &Interval{From: censuses[i], To: censuses[i+1]}
		rows, note, err := v.From.Join(v.To)
		if err != nil {
			return nil, err
		}
		v.rows, v.Notes = rows, []string{note}
		if err := v.time(o, i); err != nil {
			return nil, err
		}
		intervals[i] = v
	}
	var returned map[int]bool
	for i, v := range intervals {
		if err := v.followStems(o); err != nil {
			return nil, err
		}
		v.findRecruits(v.checkGrowth(o.GrowthLimits), returned)
		if err := v.checkMeasurements(); err != nil {
			return nil, err
		}
		if i+2 < len(censuses) {
			returned = v.revive(censuses[i+2])
		}
	}
	return intervals, nil
}

// inOrder leaves the censuses as they are unless all have dates.
func inOrder(censuses []*files.Census) []*files.Census {
	since := map[*files.Census]float64{}
	for _, c := range censuses {
		years, err := censuses[0].YearsTo(c)
		if err != nil || math.IsNaN(years) {
			return censuses
		}
		since[c] = years
	}
	return slices.SortedStableFunc(slices.Values(censuses), func(a, b *files.Census) int { return cmp.Compare(since[a], since[b]) })
}

// time takes the interval's length from the options, the dates or the stems' ages.
func (v *Interval) time(o Options, nth int) error {
	const remedy = "give the years between them with --years"
	byDates, err := v.From.YearsTo(v.To)
	var source string
	switch byAges := v.yearsByAges(); {
	case o.Years != nil:
		v.Years, source = o.Years[min(nth, len(o.Years)-1)], "by --years"
	case err != nil:
		return fmt.Errorf("%w, or %s", err, remedy)
	case !math.IsNaN(byDates):
		v.Years, v.dated, source = byDates, true, "by their dates"
	case byAges != 0:
		v.Years, source = byAges, "by the stems' ages"
	case o.Undated > 0:
		v.Years, source = o.Undated, "by assumption, since they lack dates and --years is not given"
	default:
		return fmt.Errorf("%s and %s do not both have dates: name their column with --date, or %s", v.From.Name, v.To.Name, remedy)
	}
	if !(v.Years >= shortestInterval && v.Years <= longestInterval) {
		return fmt.Errorf("%s is %.3g years after %s, %s, but must be from %v to %v years after it: check their order, or %s",
			v.To.Name, v.Years, v.From.Name, source, shortestInterval, longestInterval, remedy)
	}
	v.Notes = append(v.Notes, fmt.Sprintf("they are %.3g years apart, %s", v.Years, source))
	return nil
}

// yearsByAges returns 0 if ages do not tell.
func (v *Interval) yearsByAges() float64 {
	if v.From.Ages == nil || v.To.Ages == nil {
		return 0
	}
	var gains []float64
	for row, later := range v.rows {
		if later >= 0 && v.To.Measured(later) && !math.IsNaN(v.To.Ages[later]+v.From.Ages[row]) {
			gains = append(gains, v.To.Ages[later]-v.From.Ages[row])
		}
	}
	return Quantile(0.5, gains)
}

// yearsOf disbelieves dates that give a stem a time far from the census's.
func (v *Interval) yearsOf(row int) float64 {
	const leeway = 3
	if !v.dated {
		return v.Years
	}
	years, dated := v.From.YearsBetween(row, v.To, v.rows[row])
	believed := years >= v.Years/leeway && years <= v.Years*leeway
	if !believed || !dated && v.rows[row] >= 0 && v.To.Statuses[v.rows[row]] == files.Alive {
		v.setAside[oddDate]++
	}
	if !believed {
		return v.Years
	}
	return years
}
