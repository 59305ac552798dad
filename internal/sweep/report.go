package sweep

import (
	"cmp"
	_ "embed"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"

	"github.com/weald-sim/weald/internal/chart"
	"github.com/weald-sim/weald/internal/run"
	"github.com/weald-sim/weald/models"
)

//go:embed report.html
var reportSource string

var reportPage = chart.Page(reportSource)

// The report shows only so much. The tables have the rest.
const (
	mostListed, mostFailures = 200, 20
	mostPoints, mostSpecies  = 120, 16
	mostFollowed             = 4
	mostResponses            = 6
	// A panel is a set of charts, with as many treatments as there are colours.
	mostPanels, panelSize = 3, 7
)

// finding is what the report keeps of a treatment.
type finding struct {
	// end is the last step that all its runs reached, and atEnd has the outcome of each measure there.
	end   int
	atEnd []outcome
	// steps are some of its steps, if it is drawn, and outcomes has the same for each of those.
	steps    []int
	outcomes [][]outcome
}

// choosePanels spreads the treatments to draw over the sweep. Controls come with those that they serve.
func (m *merger) choosePanels() {
	all := slices.DeleteFunc(slices.Clone(m.Treatments), func(t *Treatment) bool { return t.Control == t || len(m.doneRuns(t)) == 0 })
	chosen := all
	if len(all) > mostPanels*panelSize {
		chosen = spread(all, panelSize)
	}
	if len(chosen) > 0 {
		panels := (len(chosen) + panelSize - 1) / panelSize
		m.panels = slices.Collect(slices.Chunk(chosen, (len(chosen)+panels-1)/panels))
	}
	m.sampled = len(chosen) < len(all)
}

// spread returns at most so many items, evenly spaced from the first to the last.
func spread[T any](items []T, most int) (some []T) {
	if len(items) <= most {
		return items
	}
	for i := range most {
		some = append(some, items[i*(len(items)-1)/(most-1)])
	}
	return some
}

func (m *merger) note(t *Treatment, outcomes []outcome, end int) {
	if len(outcomes) == 0 {
		return
	}
	at := func(step int) []outcome { return slices.Clone(outcomes[step*len(m.measures):][:len(m.measures)]) }
	f := finding{end: t.firstStep + end, atEnd: at(end)}
	if slices.ContainsFunc(slices.Concat(m.panels...), func(drawn *Treatment) bool { return drawn == t || drawn.Control == t }) {
		for step := range len(outcomes) / len(m.measures) {
			f.steps = append(f.steps, t.firstStep+step)
		}
		f.steps = spread(f.steps, mostPoints)
		for _, step := range f.steps {
			f.outcomes = append(f.outcomes, at(step-t.firstStep))
		}
	}
	m.findings[t] = f
}

// standMeasures returns the places of the measures that are of no one species, the leading one first.
func (m *merger) standMeasures() (places []int) {
	for i, measure := range m.measures {
		if i == m.leading() {
			places = slices.Insert(places, 0, i)
		} else if measure.Species == "" {
			places = append(places, i)
		}
	}
	return places
}

// aspect is a treatment's values, or its differences from its control.
type aspect struct {
	// suffix ends a chart's title.
	suffix string
	paired bool
}

// chart returns an empty one of a measure. The time is such as " at the end".
func (a aspect) chart(measure models.Measure, time string, across chart.Axis) chart.Chart {
	quantity := chart.Spell(measure.Name)
	c := chart.Chart{Title: quantity.Title(), X: across, Y: chart.Axis{Label: quantity.Label(), FromZero: a.paired}}
	if measure.Species != "" {
		c.Title += " of " + measure.Species
	}
	if c.Title += time + a.suffix; a.paired {
		c.Y.Label = "difference in " + c.Y.Label
	}
	return c
}

func (a aspect) of(o outcome) estimate {
	if a.paired {
		return o.Difference
	}
	return o.Value
}

func (a aspect) covers(t *Treatment) bool { return !a.paired || isCompared(t) }

func (m *merger) aspects() []aspect {
	if len(m.Control) == 0 {
		return []aspect{{}}
	}
	return []aspect{{}, {", less the control's", true}}
}

func (m *merger) writeReport(w io.Writer) error {
	var failures []string
	for _, r := range m.Runs() {
		if m.progress[r] == Failed && len(failures) < mostFailures && (r.Refusal == nil || r.Replicate == 1) {
			failures = append(failures, fmt.Sprintf("Replicate %d of %s: %s", r.Replicate, m.Describe(r.Treatment), m.store.failure(r)))
		}
	}
	var tables []table
	for _, a := range slices.Backward(m.aspects()) {
		if len(m.findings) > 0 {
			tables = append(tables, m.tables(a)...)
		}
	}
	verdicts, areExtremes := m.verdicts()
	var panels [][]chart.Chart
	for _, panel := range m.panels {
		panels = append(panels, m.panelCharts(panel))
	}
	return reportPage.Execute(w, map[string]any{
		"Sweep": m.Sweep, "About": m.about, "Version": run.Version(), "FirstSeed": m.Treatments[0].Runs[0].Seed,
		"Runs": len(m.progress), "Done": m.progress.Count(Done), "Failures": failures,
		"Verdicts": verdicts, "AreExtremes": areExtremes, "Tables": tables, "Cut": len(m.findings) > mostListed, "Responses": m.responseCharts(), "Panels": panels, "Sampled": m.sampled,
	})
}

// table has a row of headings, and then one for each treatment at its end.
type table struct {
	Title string
	Rows  [][]string
}

func (m *merger) tables(a aspect) []table {
	title := "Means at the end"
	if a.paired {
		title = "Each run less its control's run of the same seed, at the end"
	}
	tables := []table{{title, m.rows(a, m.standMeasures())}}
	if species := m.leadingBySpecies(mostSpecies); len(species) > 1 {
		label := chart.Spell(m.measures[m.leading()].Name).Label()
		tables = append(tables, table{chart.Capitalised(label) + " of each species" + a.suffix, m.rows(a, species)})
	}
	return tables
}

func (m *merger) rows(a aspect, measures []int) [][]string {
	rows := [][]string{slices.Concat([]string{"treatment"}, m.Keys, []string{m.about.Step, "n"})}
	for _, i := range measures {
		rows[0] = append(rows[0], cmp.Or(m.measures[i].Species, chart.Spell(m.measures[i].Name).Label()))
	}
	for _, t := range m.Treatments {
		f, found := m.findings[t]
		if !found || !a.covers(t) || len(rows) > mostListed {
			continue
		}
		name, most, cells := strconv.Itoa(t.Number), 0, []string{}
		if a.paired {
			name += fmt.Sprint(" − ", t.Control.Number)
		} else if t.Control == t {
			name += " (control)"
		}
		for _, measure := range measures {
			e := a.of(f.atEnd[measure])
			most, cells = max(most, e.N), append(cells, e.String())
		}
		rows = append(rows, slices.Concat([]string{name}, briefValues(t), []string{strconv.Itoa(f.end), strconv.Itoa(most)}, cells))
	}
	return rows
}

// String gives the margin to two figures, and the mean to the same place.
func (e estimate) String() string {
	margin := e.High - e.Mean
	switch {
	case e.N == 0:
		return "–"
	case !(margin > 0):
		return chart.Number(e.Mean)
	}
	decimals := max(0, 1-int(math.Floor(math.Log10(margin))))
	if math.Abs(e.Mean) <= math.Pow10(-decimals)/2 {
		e.Mean = 0 // and not -0
	}
	return fmt.Sprintf("%.*f ± %.*f", decimals, e.Mean, decimals, margin)
}

// briefValues rounds a hypercube's long numbers.
func briefValues(t *Treatment) []string {
	values := slices.Clone(t.Values)
	for i, value := range values {
		if x, err := strconv.ParseFloat(value, 64); err == nil && len(value) > 10 {
			values[i] = strconv.FormatFloat(x, 'g', 5, 64)
		}
	}
	return values
}
