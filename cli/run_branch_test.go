package cli

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestABranchWithoutAChangeEndsAsTheUnbrokenRun(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, scenario := range []string{"grazing --set plants=500", "evolution --set plants=500", "lsystem --set plants=50", "zoi --set plants=50 --set arena.points=100"} {
		wealdRuns(t, "run "+scenario+" --steps 6 --set output.snapshot_every=3 --out whole --overwrite")
		wealdRuns(t, "run --from whole/state-000003.weald --out branch --overwrite")
		whole, branch := textOf(t, "whole/summary.csv"), textOf(t, "branch/summary.csv")
		if _, rows, _ := strings.Cut(branch, "\n"); !strings.HasPrefix(rows, "3,") || !strings.HasSuffix(whole, rows) {
			t.Errorf("%s: the branch's summary is\n%s", scenario, branch)
		}
		if recordOf(t, "whole")["digest"] != recordOf(t, "branch")["digest"] {
			t.Errorf("%s: the digests differ", scenario)
		}
	}
}

func TestABranchTakesSettingsOrAFileAndCanBeResumed(t *testing.T) {
	t.Chdir(t.TempDir())
	putText(t, "map.csv", "tag,x,y,species,dbh_cm\nA,5,5,oak,40\nB,15,5,beech,50\n")
	putText(t, "soil.asc", "ncols 2 nrows 1 xllcorner 0 yllcorner 0 cellsize 10 0.5 0.6")
	putText(t, "future.toml", "seed = 7\nsteps = 9\nevents = [{kind = 'clear', year = 6, species = 'oak'}]\nenvironment.soil.raster = 'soil.asc'")
	wealdRuns(t, "run --plants map.csv --extent 0,0,20,10 --set environment.soil.raster=soil.asc --steps 4 --out trunk")
	wealdRuns(t, "run future.toml --from trunk --out filed")
	if err := os.Remove("soil.asc"); err != nil {
		t.Fatal(err)
	}
	printed := wealdRuns(t, "run --from trunk --steps 5 --seed 7 --set events=[{kind='clear',year=6,species='oak'}] --out set")
	if !strings.Contains(printed, "events.1.year=6, seed=7, steps=5") {
		t.Errorf("it prints:\n%s", printed)
	}
	wealdRuns(t, "run --resume set --steps 9")
	record, plants := recordOf(t, "set"), columnsOf(t, "set/plants.csv")
	if record["digest"] != recordOf(t, "filed")["digest"] || record["from"].(map[string]any)["step"] != 4.0 {
		t.Errorf("run.json has %v", record)
	}
	if slices.Contains(plants["tag"], "A") || plants["tag"][0] != "B" {
		t.Errorf("the tags are %q", plants["tag"])
	}
}

func TestABranchRefusesWhatItCannotChange(t *testing.T) {
	t.Chdir(t.TempDir())
	wealdRuns(t, "run five-trees --steps 4 --out wood")
	wealdRuns(t, "run lsystem --set plants=20 --steps 2 --out shapes")
	for flags, want := range map[string]string{
		"wood":                          "give a later one with --steps",
		"wood --steps 3":                "the checkpoint is at step 4",
		"wood --steps 9 --set plants=5": "plants says how a run starts",
		"wood --steps 9 --set species.oak.share=5": "share says how a run starts",
		"wood --steps 9 --extent 0,0,50,50":        "but the checkpoint's from (-75, -75)",
		"wood --steps 9 --plants wood/plants.csv":  "--plants cannot go with --from",
		"wood --steps 9 zoi":                       "the checkpoint's is woodland",
		"wood --resume wood":                       "cannot go with --resume",
		"shapes --steps 9 --set world.torus=false": "world.torus shapes the first plants",
		"nowhere":         "nothing to branch from",
		"wood/plants.csv": "does not begin as a Weald checkpoint does",
		"wood --steps 9 --set events=[{kind='clear',year=1}]": "the next is 5",
	} {
		if message := wealdFails(t, "run --out new --from "+flags); !strings.Contains(message, want) {
			t.Errorf("%s: got %q, want %q", flags, message, want)
		}
	}
	if _, err := os.Stat("new"); err == nil {
		t.Error("a refused branch has made its folder")
	}
}

func TestATrendInABranchStartsWithTheBranch(t *testing.T) {
	t.Chdir(t.TempDir())
	const site = "run five-trees --set environment.temperature.value=9 "
	const warming = " --steps 310 --set environment.temperature.trend=0.1"
	wealdRuns(t, site+"--steps 300 --out spun")
	wealdRuns(t, site+"--out whole --set environment.temperature.trend_after=300"+warming)
	if printed := wealdRuns(t, "run --from spun --out branch"+warming); strings.Count(printed, "weald:") != 1 {
		t.Errorf("it prints:\n%s", printed)
	}
	if recordOf(t, "whole")["digest"] != recordOf(t, "branch")["digest"] {
		t.Error("the digests differ")
	}
}

func TestABranchOfTheFirstReleasesCheckpointEndsAsItsResumedRun(t *testing.T) {
	released, err := filepath.Abs("../internal/run/testdata/version-1")
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir(t.TempDir())
	if err := os.CopyFS("resumed", os.DirFS(released)); err != nil {
		t.Fatal(err)
	}
	wealdRuns(t, "run --from resumed --steps 5 --leave-out pictures --out branch")
	wealdRuns(t, "run --resume resumed --steps 5")
	if recordOf(t, "resumed")["digest"] != recordOf(t, "branch")["digest"] {
		t.Error("the digests differ")
	}
}
