package cli

import (
	"strings"
	"testing"
)

func TestAnInfiniteAsymmetrySurvivesFilesAndResuming(t *testing.T) {
	t.Chdir(t.TempDir())
	wealdRuns(t, "run zoi --set asymmetry=inf --steps 4 --out set")
	wealdRuns(t, "init mine --from zoi")
	putText(t, "mine.toml", strings.Replace(textOf(t, "mine.toml"), "asymmetry = 0.0", "asymmetry = inf", 1))
	wealdRuns(t, "run mine.toml --steps 2 --out file")
	wealdRuns(t, "run --resume file --steps 4")
	set, file := recordOf(t, "set"), recordOf(t, "file")
	if set["digest"] != file["digest"] || file["scenario"].(map[string]any)["asymmetry"] != "inf" {
		t.Errorf("run.json has %v and %v", set, file)
	}
	if summary := columnsOf(t, "file/summary.csv"); len(summary["mean_mass"]) != 5 || len(summary["cv_mass"]) != 5 {
		t.Errorf("summary.csv has %v", summary)
	}
}
