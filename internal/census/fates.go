package census

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/weald-sim/weald/files"
	"github.com/weald-sim/weald/internal/chart"
)

// reason is why a part of a stem's record is not used.
type reason int

const (
	changedHOM reason = iota
	impossibleGrowth
	unmeasured
	oddDate
	notFound
	notListed
	felled
	unidentified
	diedButLived
	returnedToLife
	missedBefore
	underThreshold
	reasonCount
)

// String says what the stems have in common, and what follows.
func (r reason) String() string {
	return [...]string{
		changedHOM:       "measured at another height: no growth",
		impossibleGrowth: "with impossible growth: no growth",
		unmeasured:       "alive but not measured again: no growth",
		oddDate:          "with a missing or unlikely date: the census's usual time",
		notFound:         "not found, or without a status: no fate",
		notListed:        "not in the later census, and not taken as dead: no fate",
		felled:           "felled or removed: no death",
		unidentified:     "without an id of their own: no fate",
		diedButLived:     "taken for dead but alive in the next census: no death",
		returnedToLife:   "alive after being dead or missing: not recruits",
		missedBefore:     "new but too thick to have entered since: not recruits",
		underThreshold:   "new but thinner than the earlier census took: not recruits",
	}[r]
}

// Omission counts the stems that share a reason.
type Omission struct {
	Reason string `json:"reason"`
	Stems  int    `json:"stems"`
}

func (o Omission) String() string { return chart.Counted(o.Stems, "stem") + " " + o.Reason }

// SetAside lists what is not used of some intervals.
func SetAside(intervals ...*Interval) []Omission {
	omissions := []Omission{}
	for r := range reasonCount {
		stems := 0
		for _, v := range intervals {
			stems += v.setAside[r]
		}
		if stems > 0 {
			omissions = append(omissions, Omission{r.String(), stems})
		}
	}
	return omissions
}

// Quantile returns the value with a part of the others below it, or 0 if there are none.
func Quantile(part float64, values []float64) float64 {
	if len(values) == 0 {
		return 0
	}
	return stat.Quantile(part, stat.Empirical, slices.Sorted(slices.Values(values)), nil)
}

// thresholdOf returns the diameter from which a census takes stems, passing over a few slips.
func thresholdOf(c *files.Census) float64 {
	var diameters []float64
	for row, dbh := range c.DBH {
		if c.Measured(row) {
			diameters = append(diameters, dbh)
		}
	}
	return Quantile(0.002, diameters)
}

func (v *Interval) followStems(o Options) error {
	unlistedDied := v.unlistedRule(o.Unlisted)
	unlistedDead := 0
	for row, later := range v.rows {
		if !v.From.Measured(row) {
			continue
		}
		stem := Stem{Row: row, Years: v.yearsOf(row), Growth: math.NaN()}
		switch {
		case later == files.Unidentified:
			v.setAside[unidentified]++
		case later == files.Unlisted && unlistedDied(row):
			stem.Fate = Died
			unlistedDead++
		case later == files.Unlisted:
			v.setAside[notListed]++
		default:
			v.revisit(&stem, later)
		}
		v.Stems = append(v.Stems, stem)
	}
	if v.Stems == nil {
		return fmt.Errorf("%s has no living stem with a position and a diameter", v.From.Name)
	}
	if unlistedDead > 0 {
		v.Notes = append(v.Notes, fmt.Sprintf("%d of the stems are not in %s, and are taken as dead; --unlisted unknown sets them aside", unlistedDead, v.To.Name))
	}
	if v.setAside[notListed] > 0 && o.Unlisted == "" {
		v.Notes = append(v.Notes, fmt.Sprintf("%d of the stems are not in %s, which lists its dead or does not cover them; --unlisted dead takes them as dead", v.setAside[notListed], v.To.Name))
	}
	return nil
}

func (v *Interval) revisit(stem *Stem, later int) {
	const sameHeight = 0.006 // m
	switch status := v.To.Statuses[later]; {
	case status == files.Dead:
		stem.Fate = Died
	case status == files.Felled:
		stem.Fate = Felled
		v.setAside[felled]++
	case status != files.Alive:
		v.setAside[notFound]++
	case !(v.To.DBH[later] > 0):
		stem.Fate = Survived
		v.setAside[unmeasured]++
	case v.From.HOM != nil && v.To.HOM != nil && math.Abs(v.From.HOM[stem.Row]-v.To.HOM[later]) > sameHeight:
		stem.Fate = Survived
		v.setAside[changedHOM]++
	default:
		stem.Fate, stem.Growth = Survived, (v.To.DBH[later]-v.From.DBH[stem.Row])/stem.Years
	}
}

// unlistedRule returns what tells whether a stem that the later census lacks has died. Unless the user says so,
// it has not if that census lists its dead, keeps to another part of the plot, or no longer takes stems so thin.
func (v *Interval) unlistedRule(choice string) func(row int) bool {
	const beyond, enoughToTell = 20, 20 // metres, and stems
	threshold, bounds := thresholdOf(v.To), boundsOf(v.To)
	var dead, thin, thinListed int
	for row, later := range v.rows {
		if !v.From.Measured(row) {
			continue
		}
		if later >= 0 && v.To.Statuses[later] == files.Dead {
			dead++
		}
		if v.From.DBH[row] < threshold/2 {
			if thin++; later >= 0 {
				thinListed++
			}
		}
	}
	raised := thin >= enoughToTell && 20*thinListed < thin && !v.To.IsFromRun()
	return func(row int) bool {
		if choice != "" {
			return choice == "dead"
		}
		covered := v.To.IsFromRun() || bounds.Holds(v.From.X[row], v.From.Y[row], -beyond)
		return dead == 0 && covered && (!raised || v.From.DBH[row] >= threshold)
	}
}

// checkGrowth forgets the growth that no stem has, and returns the most that any is believed to have.
func (v *Interval) checkGrowth(limits []float64) (fastest float64) {
	const least, most, slip = -0.2, 2.5, 0.5 // cm a year, and cm
	bySpecies, upper := map[string][]float64{}, map[string]float64{}
	for _, stem := range v.Stems {
		if species := v.From.SpeciesOf(stem.Row); !math.IsNaN(stem.Growth) {
			bySpecies[species] = append(bySpecies[species], stem.Growth)
		}
	}
	fastest = most
	for species, growths := range bySpecies {
		if upper[species] = most; len(growths) >= 8 {
			upper[species] = max(most, 3*Quantile(0.75, growths))
		}
		fastest = max(fastest, upper[species])
	}
	for i, stem := range v.Stems {
		low, high := min(least, -slip/stem.Years), upper[v.From.SpeciesOf(stem.Row)]
		if limits != nil {
			low, high, fastest = limits[0], limits[1], limits[1]
		}
		if stem.Growth < low || stem.Growth > high {
			v.Stems[i].Growth = math.NaN()
			v.setAside[impossibleGrowth]++
		}
	}
	return fastest
}

// checkMeasurements refuses a census that is a copy of the one before, or is in another unit.
func (v *Interval) checkMeasurements() error {
	const enoughToTell = 10
	var believed, changed int
	for _, stem := range v.Stems {
		if math.IsNaN(stem.Growth) {
			continue
		}
		if believed++; stem.Growth != 0 {
			changed++
		}
	}
	switch impossible := v.setAside[impossibleGrowth]; {
	case impossible > max(believed, enoughToTell):
		return fmt.Errorf("most stems have impossible growth from %s to %s: check their order, their unit of dbh and the years between them, or widen --growth-limits", v.From.Name, v.To.Name)
	case believed > enoughToTell && changed == 0:
		return fmt.Errorf("every stem has the same diameter in %s as in %s: are they one census, or is --dbh the wrong column?", v.To.Name, v.From.Name)
	}
	return nil
}

// findRecruits passes over the rows that have returned from a census before the interval.
func (v *Interval) findRecruits(fastest float64, returned map[int]bool) {
	const rounding = 0.95
	v.Threshold = thresholdOf(v.From)
	if v.To.IsFromRun() && v.From.IsFromRun() {
		v.Threshold = 0
	}
	before, unclear := map[int]files.Status{}, map[[2]float64]bool{}
	for row, later := range v.rows {
		if later >= 0 {
			before[later] = v.From.Statuses[row]
		} else if later == files.Unidentified && v.From.Standing(row) {
			unclear[[2]float64{v.From.X[row], v.From.Y[row]}] = true
		}
	}
	for row, dbh := range v.To.DBH {
		switch status, listed := before[row]; {
		case !v.To.Measured(row), listed && status == files.Alive, !listed && unclear[[2]float64{v.To.X[row], v.To.Y[row]}]:
		case listed && status != files.Prior, returned[row]:
			v.setAside[returnedToLife]++
		case dbh > v.Threshold+fastest*v.Years:
			v.setAside[missedBefore]++
		case dbh < rounding*v.Threshold:
			v.setAside[underThreshold]++
		default:
			v.Recruits = append(v.Recruits, row)
		}
	}
}

// revive takes back the deaths that the next census belies, and returns their rows in it. A stem that comes back much thinner has sprouted anew.
func (v *Interval) revive(next *files.Census) (returned map[int]bool) {
	const sameStem = 0.8
	rows, _, err := v.From.Join(next)
	if err != nil { // no stem has lasted
		return nil
	}
	returned = map[int]bool{}
	for i, stem := range v.Stems {
		if row := rows[stem.Row]; stem.Fate == Died && row >= 0 && next.Measured(row) && next.DBH[row] >= sameStem*v.From.DBH[stem.Row] {
			v.Stems[i].Fate, returned[row] = Survived, true
			v.setAside[diedButLived]++
		}
	}
	return returned
}
