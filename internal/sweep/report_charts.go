package sweep

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/weald-sim/weald/internal/chart"
	"github.com/weald-sim/weald/models"
)

func (e estimate) at(x float64) chart.Point {
	return chart.Point{X: x, Y: e.Mean, Low: e.Low, High: e.High}
}

// line is a treatment, and how it is drawn.
type line struct {
	finding
	chart.Series
}

// lines returns a panel's treatments. Their controls are dashed: in ink if there is one, or else like the first that each serves.
func (m *merger) lines(panel []*Treatment, a aspect) (lines []line) {
	add := func(t *Treatment, series chart.Series) {
		series.Label = fmt.Sprintf("%d. %s", t.Number, m.label(t))
		if f, found := m.findings[t]; found {
			lines = append(lines, line{f, series})
		}
	}
	oneControl := !slices.ContainsFunc(panel, func(t *Treatment) bool { return t.Control != panel[0].Control })
	for i, t := range panel {
		if first := slices.IndexFunc(panel, func(other *Treatment) bool { return other.Control == t.Control }); t.Control != nil && first == i && !a.paired {
			series := chart.Series{Colour: chart.Colour(i), Style: chart.Dashed, Shape: i + 1}
			if oneControl {
				series.Colour = chart.Ink
			}
			add(t.Control, series)
		}
		add(t, chart.Series{Colour: chart.Colour(i), Shape: i + 1})
	}
	// A control goes on top, or a treatment that does little would hide its dashes.
	slices.SortStableFunc(lines, func(x, y line) int { return cmp.Compare(x.Style, y.Style) })
	return lines
}

func (m *merger) panelCharts(panel []*Treatment) (charts []chart.Chart) {
	followed := m.standMeasures()
	if species := m.leadingBySpecies(mostFollowed); len(species) > 1 {
		followed = slices.Insert(followed, 1, species...)
	}
	for _, i := range followed {
		for _, a := range m.aspects() {
			charts = append(charts, m.overTime(m.lines(panel, a), i, a))
		}
	}
	var names []string
	for _, measure := range m.measures {
		if measure.Species != "" && !slices.Contains(names, measure.Name) {
			names = append(names, measure.Name)
		}
	}
	for _, name := range slices.DeleteFunc(names, func(name string) bool { return m.bySpecies(name) == nil }) {
		for _, a := range m.aspects() {
			charts = append(charts, m.acrossSpecies(m.lines(panel, a), name, a))
		}
	}
	return charts
}

func (m *merger) overTime(lines []line, measure int, a aspect) chart.Chart {
	c := a.chart(m.measures[measure], "", chart.Axis{Label: m.about.Step})
	for _, l := range lines {
		for i, step := range l.steps {
			l.Points = append(l.Points, a.of(l.outcomes[i][measure]).at(float64(step)))
		}
		l.Style |= chart.Band
		c.Series = append(c.Series, l.Series)
	}
	return c
}

func (m *merger) acrossSpecies(lines []line, name string, a aspect) chart.Chart {
	c := a.chart(models.Measure{Name: name}, " at the end", chart.Axis{})
	species := m.bySpecies(name)
	if len(species) > mostSpecies {
		species, c.Caption = species[:mostSpecies], fmt.Sprintf("The highest %d of %d species.", mostSpecies, len(species))
	}
	slices.Sort(species)
	for _, measure := range species {
		c.X.Names = append(c.X.Names, m.measures[measure].Species)
	}
	for i, l := range lines {
		aside := 0.7 * ((float64(i)+0.5)/float64(len(lines)) - 0.5)
		for place, measure := range species {
			l.Points = append(l.Points, a.of(l.atEnd[measure]).at(float64(place)+aside))
		}
		l.Style |= chart.Markers | chart.NoLine | chart.Bars
		c.Series = append(c.Series, l.Series)
	}
	return c
}

// responseCharts plots the end of every treatment against each key that takes several numbers.
func (m *merger) responseCharts() (charts []chart.Chart) {
	keys := 0
	for key := range m.Keys {
		values := map[float64][]*Treatment{}
		for _, t := range m.Treatments {
			if x, err := strconv.ParseFloat(t.Values[key], 64); err == nil && m.findings[t].atEnd != nil {
				values[x] = append(values[x], t)
			}
		}
		if len(values) < 4 || keys == mostResponses {
			continue
		}
		keys++
		for _, measure := range m.standMeasures() {
			for _, a := range m.aspects() {
				charts = append(charts, m.response(m.Keys[key], values, measure, a))
			}
		}
	}
	return charts
}

func (m *merger) response(key string, values map[float64][]*Treatment, measure int, a aspect) chart.Chart {
	c := a.chart(m.measures[measure], " at the end", chart.Axis{Label: key})
	for _, span := range m.Hypercube.Ranges {
		c.X.Log = c.X.Log || span.Key == key && span.Log
	}
	var points []chart.Point
	for x, treatments := range values {
		for _, t := range treatments {
			if a.covers(t) {
				points = append(points, a.of(m.findings[t].atEnd[measure]).at(x))
			}
		}
	}
	slices.SortStableFunc(points, func(a, b chart.Point) int { return cmp.Compare(a.X, b.X) })
	if len(points) > mostListed {
		c.Caption = fmt.Sprintf("%d of %d treatments.", mostListed, len(points))
	}
	c.Series = []chart.Series{{Points: spread(points, mostListed), Style: chart.Markers | chart.NoLine | chart.Bars}}
	return c
}
