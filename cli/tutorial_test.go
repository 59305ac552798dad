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
	page, censuses := textOf(t, "../docs/tutorial.md"), map[string]string{}
	for _, name := range []string{"2010.csv", "2015.csv", "2020.csv"} {
		censuses[name] = textOf(t, "../examples/tutorial/"+name)
	}
	t.Chdir(t.TempDir())
	for name, text := range censuses {
		putText(t, name, text)
	}
	printed := ""
	for _, block := range regexp.MustCompile("(?s)```(sh|toml)\n(?:# (\\S+)\n)?(.*?)```").FindAllStringSubmatch(page, -1) {
		if language, name := block[1], block[2]; language == "toml" {
			putText(t, name, block[3])
			continue
		}
		for line := range strings.Lines(block[3]) {
			printed += wealdRuns(t, strings.TrimPrefix(line, "weald "))
		}
	}
	for _, phrase := range []string{"32 rows left out", " 42.9", "RMSE", "3 treatments × 10 replicates", "30 of 30 runs"} {
		if !strings.Contains(printed, phrase) {
			t.Errorf("the commands did not print %q", phrase)
		}
	}
	for _, path := range regexp.MustCompile("`([\\w-]+/[\\w.]+)`").FindAllStringSubmatch(page, -1) {
		if _, err := os.Stat(path[1]); err != nil {
			t.Error(err)
		}
	}

	means, checked := columnsOf(t, "thinned-results/means.csv"), 0
	for i, measure := range means["measure"] {
		sign := map[string]float64{"basal_area_m2_ha_maple": 1, "basal_area_m2_ha_beech": -1}[measure]
		if sign == 0 || means["step"][i] != "30" || means["treatment"][i] == "1" {
			continue
		}
		cell := func(column string) float64 {
			x, _ := strconv.ParseFloat(means[column][i], 64)
			return x
		}
		paired, unpaired := cell("difference_high")-cell("difference"), cell("high")-cell("mean")
		if checked++; sign*cell("difference") <= paired || measure == "basal_area_m2_ha_maple" && paired > unpaired/2 {
			t.Errorf("%s differs by %g ± %g, and its mean is ± %g", measure, cell("difference"), paired, unpaired)
		}
	}
	if checked != 4 {
		t.Errorf("%d differences were checked", checked)
	}
}
