package report

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/weald-sim/weald/internal/chart"
	"github.com/weald-sim/weald/internal/picture"
	"github.com/weald-sim/weald/models"
)

// history is a run's summary. Of a very long one, it holds evenly spaced steps and the last.
type history struct {
	steps []float64
	// marks are the steps at which events came.
	marks    []float64
	measures []models.Measure
	// names lists the measures in the summary's order, and values holds each for a species or the stand.
	names  []string
	values map[measure][]float64
}

type measure struct{ name, species string }

func readHistory(summary []byte, measures []models.Measure) (*history, error) {
	const mostSteps = 4000
	h, table := &history{measures: measures, values: map[measure][]float64{}}, csv.NewReader(bytes.NewReader(summary))
	table.FieldsPerRecord, table.ReuseRecord = -1, true
	for _, m := range measures {
		if !slices.Contains(h.names, m.Name) {
			h.names = append(h.names, m.Name)
		}
	}
	lines := bytes.Count(summary, []byte("\n"))
	for line := 0; ; line++ {
		cells, err := table.Read()
		switch {
		case errors.Is(err, io.EOF):
			h.addBiomass()
			return h, nil
		case err != nil:
			return nil, fmt.Errorf("the summary: %w", err)
		case line == 0 || (line-1)%(lines/mostSteps+1) != 0 && line != lines-1 || len(cells) != 1+len(measures):
			continue
		}
		h.steps = append(h.steps, numberIn(cells[0]))
		for i, m := range measures {
			key := measure{m.Name, m.Species}
			h.values[key] = append(h.values[key], numberIn(cells[1+i]))
		}
	}
}

func numberIn(cell string) float64 {
	if value, err := strconv.ParseFloat(cell, 64); err == nil {
		return value
	}
	return math.NaN()
}

// charts returns one for each measure, by species if it is taken so. The leading one comes first.
func (h *history) charts(site picture.Site, species []int) (charts []chart.Chart) {
	rank := func(name string) int {
		return slices.Index([]bool{name == h.leading(site), strings.Contains(name, "biomass"), true}, true)
	}
	for _, name := range slices.SortedStableFunc(slices.Values(h.names), func(a, b string) int { return cmp.Compare(rank(a), rank(b)) }) {
		quantity := chart.Spell(name)
		c := chart.Chart{Title: quantity.Title(), X: chart.Axis{Label: site.Step}, Y: chart.Axis{Label: quantity.Label(), FromZero: true}}
		if len(h.marks) <= mostMarks {
			c.Marks = h.marks
		}
		for _, i := range species {
			if values := h.values[measure{name, site.Species[i]}]; slices.ContainsFunc(values, func(x float64) bool { return x != 0 && !math.IsNaN(x) }) {
				c.Series = append(c.Series, seriesOf(site, i, points(h.steps, values)))
			}
		}
		if values := h.values[measure{name: name}]; c.Series == nil && values != nil {
			c.Series = []chart.Series{{Colour: chart.Ink, Points: points(h.steps, values)}}
		}
		charts = append(charts, c)
	}
	return charts
}

func seriesOf(site picture.Site, species int, points []chart.Point) chart.Series {
	if len(site.Species) == 1 {
		return chart.Series{Colour: chart.Ink, Points: points}
	}
	return chart.Series{Label: site.Species[species], Colour: site.SpeciesColour(species), Points: points}
}

func points(x, y []float64) []chart.Point {
	points := make([]chart.Point, len(y))
	for i := range y {
		points[i] = chart.Point{X: x[i], Y: y[i]}
	}
	return points
}

// census is the last step's summary: a table of the measures that go by species, and the others.
type census struct {
	Headings     []string
	Rows, Others []censusRow
}

type censusRow struct {
	Name  string
	Cells []string
}

// censusOf puts the species in the order of the leading measure.
func censusOf(summary []models.Measure, leading string) (c census) {
	var names, species []string
	cells, values := map[measure]string{}, map[measure]float64{}
	for _, m := range summary {
		cells[measure{m.Name, m.Species}], values[measure{m.Name, m.Species}] = chart.Rounded(m.Value, 3), m.Value
		if m.Species != "" && !slices.Contains(names, m.Name) {
			names, c.Headings = append(names, m.Name), append(c.Headings, chart.Spell(m.Name).Label())
		}
		if m.Species != "" && !slices.Contains(species, m.Species) {
			species = append(species, m.Species)
		}
	}
	slices.SortStableFunc(species, func(a, b string) int { return cmp.Compare(values[measure{leading, b}], values[measure{leading, a}]) })
	if len(species) > 0 {
		species = append(species, "")
	}
	for _, s := range species {
		row := censusRow{Name: cmp.Or(s, "all")}
		for _, name := range names {
			row.Cells = append(row.Cells, cells[measure{name, s}])
		}
		c.Rows = append(c.Rows, row)
	}
	for _, m := range summary {
		if !slices.Contains(names, m.Name) {
			c.Others = append(c.Others, censusRow{chart.Spell(m.Name).Label(), []string{cells[measure{name: m.Name}]}})
		}
	}
	return c
}
