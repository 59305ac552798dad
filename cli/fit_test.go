package cli

import (
	"encoding/json"
	"math"
	"strings"
	"testing"
)

func TestFitRunAndCompare(t *testing.T) {
	t.Chdir(t.TempDir())
	wealdRuns(t, "run five-trees --set world.width=70 --set world.height=70 --set plants=400 --steps 10 --set output.snapshot_every=5 --leave-out pictures --out real")
	const first, second = "real/plants-000005.csv", "real/plants-000010.csv"
	putText(t, "first.csv", strings.ReplaceAll(textOf(t, first), "beech", "=<b>eech"))
	putText(t, "second.csv", strings.ReplaceAll(textOf(t, second), "beech", "=<b>eech"))
	if said := wealdRuns(t, "fit first.csv second.csv --set competition.beta=1.25 --set competition.radius=8 --out fitted"); !strings.Contains(said, "on held-out blocks") {
		t.Errorf("it said %s", said)
	}
	for file, want := range map[string]string{"species.csv": "\n'=<b>eech,", "report.html": "=&lt;b&gt;eech", "scenario.toml": "\nbeta = 1.25\n"} {
		if !strings.Contains(textOf(t, "fitted/"+file), want) {
			t.Errorf("%s lacks %q", file, want)
		}
	}

	if said := wealdRuns(t, "run fitted/scenario.toml --plants first.csv --steps 5 --leave-out pictures --out forecast"); !strings.Contains(said, "fitted to first.csv and second.csv") {
		t.Errorf("the run said %s", said)
	}
	type scores struct {
		Main struct {
			Deaths map[string]float64 `json:"deaths_percent_year"`
			RMSE   float64            `json:"growth_rmse_mm_year"`
			SD     float64            `json:"growth_sd_mm_year"`
		}
		Gain map[string]float64 `json:"basal_area_gain_m2_ha_year"`
	}
	var fitted struct{ Run scores }
	var compared scores
	said := wealdRuns(t, "compare forecast second.csv --json")
	if err := json.Unmarshal([]byte(said[strings.Index(said, "{"):]), &compared); err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal([]byte(textOf(t, "fitted/fit.json")), &fitted); err != nil {
		t.Fatal(err)
	}
	if compared.Main.RMSE > compared.Main.SD/2 || compared.Main.Deaths["predicted"] != fitted.Run.Main.Deaths["predicted"] ||
		math.Abs(compared.Gain["predicted"]-fitted.Run.Gain["predicted"]) > 1e-4 {
		t.Errorf("the run scores %+v, and the fit's own %+v", compared, fitted.Run)
	}

	putText(t, "few.csv", "tag,x,y,dbh_cm,year\n1,1,1,10,2000\n2,9,9,10,2000\n1,1,1,11,2005\n2,9,9,11,2005")
	for line, want := range map[string]string{
		"fit first.csv":                            "two censuses are needed",
		"fit first.csv first.csv":                  "--years",
		"fit first.csv second.csv --out fitted":    "--overwrite",
		"fit first.csv second.csv --from zoi":      "only a woodland",
		"fit few.csv --census year":                "as in year=2008,2013",
		"fit few.csv --census year=2000,2005":      "needs at least 30",
		"compare real second.csv":                  "did not start from a stem map",
		"compare nowhere second.csv":               "not the folder of a finished run",
		"compare forecast second.csv --plants x.y": "x.y",
	} {
		if got := wealdFails(t, line); !strings.Contains(got, want) {
			t.Errorf("weald %s: got %q, want %q", line, got, want)
		}
	}
}
