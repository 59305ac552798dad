// Package report turns benchmark results into one self-contained page with plots.
package report

import (
	"cmp"
	_ "embed"
	"fmt"
	"io"
	"slices"

	"github.com/weald-sim/weald/bench"
	"github.com/weald-sim/weald/internal/chart"
)

//go:embed report.html
var source string

var page = chart.Page(source)

// Write writes the page.
func Write(output io.Writer, results []bench.Result) error {
	var charts []chart.Chart
	var winners []string
	var rows []row
	for _, r := range results {
		rows = append(rows, row{r.TableRow(), r == ranking(results, r.Case, r.Rows)[0]})
	}
	labels := distinct(results, bench.Result.Label)
	for _, name := range distinct(results, func(r bench.Result) string { return r.Case }) {
		charts, winners = append(charts, times(name, labels, results)), append(winners, winner(name, results))
	}
	return page.Execute(output, map[string]any{
		"Charts": charts, "Winners": winners, "Header": bench.TableHeader(), "Rows": rows, "Overtaking": bench.Overtaking(results),
		"Devices": distinct(results, func(r bench.Result) string { return r.Device }),
	})
}

// row is a line of the table.
type row struct {
	Text      string
	IsFastest bool
}

// ranking returns the results for a case and size, the fastest first.
func ranking(results []bench.Result, name string, rows int) []bench.Result {
	ranks := slices.DeleteFunc(slices.Clone(results), func(r bench.Result) bool { return r.Case != name || r.Rows != rows })
	slices.SortStableFunc(ranks, func(a, b bench.Result) int { return cmp.Compare(a.Median, b.Median) })
	return ranks
}

// winner says what was fastest at a case's largest size, and whether that is beyond the spread of the runs.
func winner(name string, results []bench.Result) string {
	largest := 0
	for _, r := range results {
		if r.Case == name {
			largest = max(largest, r.Rows)
		}
	}
	ranks := ranking(results, name, largest)
	text := fmt.Sprintf("%s, at %s rows: %s was fastest, at %s ms", name, chart.Number(float64(largest)), ranks[0].Label(), chart.Rounded(ranks[0].Median, 3))
	switch {
	case len(ranks) == 1:
		return text + "."
	case ranks[0].Slowest >= ranks[1].Fastest:
		return fmt.Sprintf("%s. Its runs overlap with those of the next, %s.", text, ranks[1].Label())
	}
	return fmt.Sprintf("%s. The next, %s, took %s times as long.", text, ranks[1].Label(), chart.Rounded(ranks[1].Median/ranks[0].Median, 3))
}

func distinct(results []bench.Result, key func(bench.Result) string) (keys []string) {
	for _, r := range results {
		if !slices.Contains(keys, key(r)) {
			keys = append(keys, key(r))
		}
	}
	return keys
}

// times charts each device's times for a case, with their spread.
func times(name string, labels []string, results []bench.Result) chart.Chart {
	c := chart.Chart{Title: name, X: chart.Axis{Label: "rows", Log: true}, Y: chart.Axis{Label: "milliseconds", Log: true}}
	if standard, err := bench.FindCase(name); err == nil {
		c.Caption = standard.About
	}
	for _, label := range labels {
		series := chart.Series{Label: label, Style: chart.Markers | chart.Bars}
		for _, r := range results {
			if r.Case == name && r.Label() == label {
				series.Points = append(series.Points, chart.Point{X: float64(r.Rows), Y: r.Median, Low: r.Fastest, High: r.Slowest})
			}
		}
		c.Series = append(c.Series, series)
	}
	return c
}
