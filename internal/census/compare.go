package census

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/weald-sim/weald/files"
)

// Forecast is what a run made of the first census of an interval.
type Forecast struct {
	Years float64
	// Growth and Died have a value for each row of that census. Growth is in centimetres a year, or NaN if it is not known.
	Growth []float64
	Died   []bool
	// Standing has the plants at its end.
	Standing []Plant
}

// Plant is one that is alive at the end of a run.
type Plant struct {
	X, Y, DBH float64
	Species   int
	IsRecruit bool
}

// NewForecast returns one that knows no stem's growth, and in which none has died.
func NewForecast(from *files.Census, years float64) *Forecast {
	return &Forecast{Years: years, Growth: slices.Repeat([]float64{math.NaN()}, from.Len()), Died: make([]bool, from.Len())}
}

// ForecastOf reads one from a run's first plants and its last.
func ForecastOf(first, last *files.Census, years float64) (*Forecast, error) {
	rows, _, err := first.Join(last)
	if err != nil {
		return nil, err
	}
	f := NewForecast(first, years)
	for row, dbh := range last.DBH {
		f.Standing = append(f.Standing, Plant{X: last.X[row], Y: last.Y[row], DBH: dbh, IsRecruit: true})
	}
	for row, later := range rows {
		if f.Died[row] = later == files.Unlisted; later >= 0 {
			f.Growth[row], f.Standing[later].IsRecruit = (last.DBH[later]-first.DBH[row])/years, false
		}
	}
	return f, nil
}

// Figure is a number that JSON gives as null if it is NaN.
type Figure float64

// MarshalJSON implements [json.Marshaler].
func (f Figure) MarshalJSON() ([]byte, error) {
	if math.IsNaN(float64(f)) {
		return []byte("null"), nil
	}
	return fmt.Appendf(nil, "%.6g", f), nil
}

// String has three figures or so.
func (f Figure) String() string {
	switch size := math.Abs(float64(f)); {
	case math.IsNaN(size):
		return "-"
	case size >= 10:
		return fmt.Sprintf("%.1f", f)
	}
	return fmt.Sprintf("%.2f", f)
}

// Pair is a figure from the censuses, and the same from a run.
type Pair struct {
	Observed  Figure `json:"observed"`
	Predicted Figure `json:"predicted"`
}

// Score compares the growth and death of a group of stems.
type Score struct {
	Group string `json:"group"`
	// Stems have a known fate. Grown are those whose growth counts.
	Stems   int    `json:"stems"`
	Grown   int    `json:"stems_with_growth"`
	MeanDBH Figure `json:"mean_dbh_cm"`
	Growth  Pair   `json:"growth_mm_year"`
	Bias    Figure `json:"growth_bias_mm_year"`
	RMSE    Figure `json:"growth_rmse_mm_year"`
	// Spread is the RMSE that the group's own mean growth has.
	Spread Figure `json:"growth_sd_mm_year"`
	Deaths Pair   `json:"deaths_percent_year"`
}

// Comparison scores forecasts against censuses. All rates are yearly, so a run need not be just as long as its interval.
type Comparison struct {
	Years  Pair    `json:"years"`
	Margin float64 `json:"margin_m"`
	// Main is for the stems of the scope's MinDBH and over.
	Main    Score   `json:"main"`
	All     Score   `json:"all"`
	Sizes   []Score `json:"sizes"`
	Species []Score `json:"species"`
	// BasalArea is that of all stems at the start, and MainGain that of the main stems alone.
	BasalArea Figure `json:"basal_area_m2_ha"`
	Gain      Pair   `json:"basal_area_gain_m2_ha_year"`
	MainGain  Pair   `json:"main_basal_area_gain_m2_ha_year"`
	Recruits  Pair   `json:"recruits_ha_year"`
}

// Total is a figure for the whole plot.
type Total struct {
	Name string
	Pair
}

// Totals lists them for people to read.
func (c Comparison) Totals() []Total {
	return []Total{
		{"years", c.Years},
		{"gain in basal area, m²/ha a year", c.Gain},
		{"the same for " + c.Main.Group, c.MainGain},
		{"recruits a hectare and year", c.Recruits},
	}
}

// sizeClasses are the diameters in centimetres at which classes begin.
var sizeClasses = []float64{0, 2, 5, 10, 20, 40, 60}

// Compare scores a forecast for each interval, and takes them together.
func Compare(intervals []*Interval, forecasts []*Forecast, scope Scope) Comparison {
	var main, all tally
	sizes, species := make([]tally, len(sizeClasses)), map[string]*tally{}
	for i, v := range intervals {
		for _, stem := range v.Stems {
			dbh, name := v.From.DBH[stem.Row], cmp.Or(v.From.SpeciesOf(stem.Row), "(none)")
			if !stem.Fate.IsNatural() || !scope.Edges.Holds(v.From.X[stem.Row], v.From.Y[stem.Row], 0) {
				continue
			}
			if species[name] == nil {
				species[name] = &tally{}
			}
			class, _ := slices.BinarySearch(sizeClasses, math.Nextafter(dbh, math.Inf(1)))
			tallies := []*tally{&all, &sizes[class-1], species[name]}
			if dbh >= scope.MinDBH {
				tallies = append(tallies, &main)
			}
			for _, t := range tallies {
				t.add(stem, dbh, forecasts[i], scope.IsInner(v.From, stem.Row))
			}
		}
	}
	c := Comparison{Margin: scope.Margin, Main: main.score(scope.Main()), All: all.score("all")}
	for i, t := range sizes {
		if t.stems > 0 {
			c.Sizes = append(c.Sizes, t.score(nameOfClass(i)))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(species)) {
		c.Species = append(c.Species, species[name].score(name))
	}
	slices.SortStableFunc(c.Species, func(a, b Score) int { return b.Stems - a.Stems })
	c.compareStands(intervals, forecasts, scope)
	return c
}

func nameOfClass(i int) string {
	if i == len(sizeClasses)-1 {
		return fmt.Sprintf("%g cm and over", sizeClasses[i])
	}
	return fmt.Sprintf("%g to %g cm", sizeClasses[i], sizeClasses[i+1])
}

// tally holds the sums behind a score.
type tally struct {
	stems, grown, died, diedInRun               float64
	dbh, years, yearsOfRun                      float64
	observed, predicted, squares, squaredErrors float64
}

func (t *tally) add(stem Stem, dbh float64, f *Forecast, inner bool) {
	t.stems, t.dbh, t.years, t.yearsOfRun = t.stems+1, t.dbh+dbh, t.years+stem.Years, t.yearsOfRun+f.Years
	if stem.Fate == Died {
		t.died++
	}
	if f.Died[stem.Row] {
		t.diedInRun++
	}
	if observed, predicted := 10*stem.Growth, 10*f.Growth[stem.Row]; inner && !math.IsNaN(observed+predicted) {
		t.grown, t.observed, t.predicted = t.grown+1, t.observed+observed, t.predicted+predicted
		t.squares, t.squaredErrors = t.squares+observed*observed, t.squaredErrors+(predicted-observed)*(predicted-observed)
	}
}

func (t *tally) score(group string) Score {
	yearly := func(died, years float64) Figure { return Figure(100 * (1 - math.Pow(1-died/t.stems, t.stems/years))) }
	observed, predicted := t.observed/t.grown, t.predicted/t.grown
	return Score{
		Group: group, Stems: int(t.stems), Grown: int(t.grown), MeanDBH: Figure(t.dbh / t.stems),
		Growth: Pair{Figure(observed), Figure(predicted)}, Bias: Figure(predicted - observed),
		RMSE: Figure(math.Sqrt(t.squaredErrors / t.grown)), Spread: Figure(math.Sqrt(max(t.squares/t.grown-observed*observed, 0))),
		Deaths: Pair{yearly(t.died, t.years), yearly(t.diedInRun, t.yearsOfRun)},
	}
}

// stock is what stands within a plot: basal areas in square metres, and a count.
type stock struct{ all, main, recruits float64 }

func (s Scope) stockOf(plants []Plant, threshold float64) (sum stock) {
	for _, p := range plants {
		if p.IsRecruit && p.DBH < threshold || !s.Edges.Holds(p.X, p.Y, 0) {
			continue
		}
		area := math.Pi / 40_000 * p.DBH * p.DBH
		if sum.all += area; p.DBH >= s.MinDBH {
			sum.main += area
		}
		if p.IsRecruit {
			sum.recruits++
		}
	}
	return sum
}

func plantsOf(c *files.Census, recruits []int) (plants []Plant) {
	for row, dbh := range c.DBH {
		if _, isRecruit := slices.BinarySearch(recruits, row); c.Measured(row) {
			plants = append(plants, Plant{X: c.X[row], Y: c.Y[row], DBH: dbh, IsRecruit: isRecruit})
		}
	}
	return plants
}

func (c *Comparison) compareStands(intervals []*Interval, forecasts []*Forecast, scope Scope) {
	add := func(p *Pair, observed, predicted float64) {
		p.Observed, p.Predicted = p.Observed+Figure(observed), p.Predicted+Figure(predicted)
	}
	for i, v := range intervals {
		start, end := scope.stockOf(plantsOf(v.From, nil), 0), scope.stockOf(plantsOf(v.To, v.Recruits), 0)
		run := scope.stockOf(forecasts[i].Standing, v.Threshold)
		if i == 0 {
			c.BasalArea = Figure(start.all / scope.Hectares())
		}
		add(&c.Years, v.Years, forecasts[i].Years)
		add(&c.Gain, end.all-start.all, run.all-start.all)
		add(&c.MainGain, end.main-start.main, run.main-start.main)
		add(&c.Recruits, end.recruits, run.recruits)
	}
	for _, p := range []*Pair{&c.Gain, &c.MainGain, &c.Recruits} {
		p.Observed /= c.Years.Observed * Figure(scope.Hectares())
		p.Predicted /= c.Years.Predicted * Figure(scope.Hectares())
	}
}
