package viewer

import (
	"cmp"
	"encoding/json"
	"math"
	"slices"

	"github.com/weald-sim/weald/models"
)

const (
	// mostPoints is about as many as a chart has pixels across.
	mostPoints = 400
	// mostLines leaves room for the whole stand, and a species of each colour.
	mostLines = 13
)

// history holds the summaries of evenly spaced steps, and of the last. A copy is not changed by later steps.
type history struct {
	measures []models.Measure
	samples  []sample
	last     sample
	stride   int
}

type sample struct {
	step   int
	values []float64
}

func (h *history) add(step int, summary []models.Measure) {
	if h.measures == nil {
		h.measures, h.stride = slices.Clone(summary), 1
	} else if h.last.step%h.stride == 0 {
		h.samples = append(h.samples, h.last)
	}
	h.last = sample{step: step, values: make([]float64, len(summary))}
	for i, measure := range summary {
		h.last.values[i] = measure.Value
	}
	if len(h.samples) == mostPoints {
		h.stride *= 2
		h.samples = slices.DeleteFunc(slices.Clone(h.samples), func(s sample) bool { return s.step%h.stride != 0 })
	}
}

// names lists the measures, the leading one and those that are known by species first.
func (h *history) names(leading string) (names []string) {
	if slices.ContainsFunc(h.measures, func(m models.Measure) bool { return m.Name == leading }) {
		names = append(names, leading)
	}
	for _, bySpecies := range []bool{true, false} {
		for _, measure := range h.measures {
			if (measure.Species != "") == bySpecies && !slices.Contains(names, measure.Name) {
				names = append(names, measure.Name)
			}
		}
	}
	return names
}

type chart struct {
	Steps []int  `json:"steps"`
	Lines []line `json:"lines"`
}

type line struct {
	// Species is empty for the whole stand.
	Species string   `json:"species"`
	Values  []number `json:"values"`
}

// chart returns the lines of a measure that end highest. It leaves out a species that has never had any, such as a herb's basal area.
func (h *history) chart(name string) chart {
	samples := append(slices.Clip(h.samples), h.last)
	var columns []int
	for i, measure := range h.measures {
		hasSome := func(s sample) bool { return math.Abs(s.values[i]) > 0 }
		if measure.Name == name && (measure.Species == "" || slices.ContainsFunc(samples, hasSome)) {
			columns = append(columns, i)
		}
	}
	slices.SortStableFunc(columns, func(a, b int) int { return cmp.Compare(h.last.values[b], h.last.values[a]) })
	columns = columns[:min(len(columns), mostLines)]
	slices.Sort(columns)

	c := chart{Lines: make([]line, len(columns))}
	for _, s := range samples {
		c.Steps = append(c.Steps, s.step)
		for i, column := range columns {
			c.Lines[i] = line{h.measures[column].Species, append(c.Lines[i].Values, number(s.values[column]))}
		}
	}
	return c
}

// number is null in JSON if it does not exist.
type number float32

func (n number) MarshalJSON() ([]byte, error) {
	if math.IsNaN(float64(n)) || math.IsInf(float64(n), 0) {
		return []byte("null"), nil
	}
	return json.Marshal(float32(n))
}
