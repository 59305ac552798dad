package cli

import (
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

// TestTutorial saves the tutorial's files, runs its commands, and checks what it says of their results.
func TestTutorial(t *testing.T) {
	page, plot := textOf(t, "../docs/tutorial.md"), textOf(t, "../examples/tutorial/plot.csv")
	t.Chdir(t.TempDir())
	putText(t, "plot.csv", plot)
	printed := ""
	for _, block := range regexp.MustCompile("(?s)```(\\w+)\n(?:# (\\S+)\n)?(.*?)```").FindAllStringSubmatch(page, -1) {
		if language, name := block[1], block[2]; language == "toml" {
			putText(t, name, block[3])
			continue
		}
		for line := range strings.Lines(block[3]) {
			printed += wealdRuns(t, strings.TrimPrefix(line, "weald "))
		}
	}
	for _, phrase := range []string{"7 rows left out", " 22.1", "3 treatments × 10 replicates", "30 of 30 runs"} {
		if !strings.Contains(printed, phrase) {
			t.Errorf("the commands did not print %q", phrase)
		}
	}
	for _, path := range regexp.MustCompile("`([\\w-]+/[\\w.]+)`").FindAllStringSubmatch(page, -1) {
		if _, err := os.Stat(path[1]); err != nil {
			t.Error(err)
		}
	}
	if columnsOf(t, "warmed-results/runs.csv")["digest"][22] != recordOf(t, "warm")["digest"] {
		t.Error("the run alone is not the sweep's")
	}

	means, checked := columnsOf(t, "warmed-results/means.csv"), 0
	for i, measure := range means["measure"] {
		sign := map[string]float64{"basal_area_m2_ha_oak": 1, "basal_area_m2_ha_pine": -1}[measure]
		if sign == 0 || means["step"][i] != "100" || means["treatment"][i] == "1" {
			continue
		}
		cell := func(column string) float64 {
			x, _ := strconv.ParseFloat(means[column][i], 64)
			return x
		}
		paired, unpaired := cell("difference_high")-cell("difference"), cell("high")-cell("mean")
		if checked++; sign*cell("difference") <= paired || paired > unpaired/2 {
			t.Errorf("%s differs by %g ± %g, and its mean is ± %g", measure, cell("difference"), paired, unpaired)
		}
	}
	if checked != 4 {
		t.Errorf("%d differences were checked", checked)
	}
}
