package report_test

import (
	"strings"
	"testing"

	"github.com/weald-sim/weald/bench"
	"github.com/weald-sim/weald/bench/report"
)

func TestReportHasAPlotForEachCaseAndKeepsNamesAsText(t *testing.T) {
	results := []bench.Result{
		{Case: "even", Backend: "cpu", ISA: "avx2", Threads: 2, Rows: 1000, Median: 2, Fastest: 1, Slowest: 3},
		{Case: "even", Backend: "gpu", Device: "<b>card</b>", Rows: 1000, Median: 1, Fastest: 1, Slowest: 1},
		{Case: "dense", Backend: "cpu", ISA: "avx2", Threads: 2, Rows: 1000, Median: 5, Fastest: 5, Slowest: 5},
	}
	var page strings.Builder
	if err := report.Write(&page, results); err != nil {
		t.Fatal(err)
	}
	if text := page.String(); strings.Count(text, `<img src="data:image/svg`) != 2 || strings.Contains(text, "<b>") ||
		!strings.Contains(text, "card&lt;/b&gt; was fastest, at 1 ms. Its runs overlap") || strings.Count(text, `class="best"`) != 2 ||
		!strings.Contains(text, "faster than the CPU from 1,000 rows") {
		t.Error(text)
	}
}
