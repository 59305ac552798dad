package cli

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

const futures = `from = 'spin-up'
replicates = 2
[set]
steps = 6
[grid]
light.memory = [9]
[control]
light.memory = 2
`

func TestASweepBranchesFromACheckpoint(t *testing.T) {
	inStudy(t, futures)
	const start = "woodland --set plants=300 --set light.memory=2 --seed 7"
	wealdRuns(t, "run "+start+" --steps 3 --out spin-up")
	sweepEnds(t, "s.toml", 0, "4 runs of woodland from step 3")
	endsAsRun(t, "--from spin-up --set light.memory=9 --seed 8 --steps 6")

	wealdRuns(t, "run "+start+" --steps 6 --out unbroken")
	digests := columnsOf(t, "s-results/runs.csv")["digest"]
	if digests[0] != recordOf(t, "unbroken")["digest"] || len(slices.Compact(slices.Sorted(slices.Values(digests)))) != 4 {
		t.Errorf("the first of %s should be the unbroken run's, and all should differ", digests)
	}
	for _, table := range []string{"results", "means"} {
		if steps := slices.Compact(columnsOf(t, "s-results/"+table+".csv")["step"]); !strings.HasPrefix(fmt.Sprint(steps), "[3 4 5 6 3") {
			t.Errorf("%s.csv has the steps %s", table, steps)
		}
	}
	if !strings.Contains(textOf(t, "s-results/report.html"), "<td>9</td><td>6</td><td>2</td>") {
		t.Error("the report does not end at step 6")
	}

	putText(t, "s.toml", strings.Replace(futures, "steps = 6", "steps = 8", 1))
	sweepEnds(t, "s.toml", 0, "4 of them from checkpoints")
	endsAsRun(t, "--from spin-up --set light.memory=9 --seed 8 --steps 8")
	wealdRuns(t, "run --resume spin-up --steps 4")
	sweepEnds(t, "s.toml", 0, "from step 4", "0 done already")

	putText(t, "s.toml", "scenario = 'woodland'\n"+futures)
	sweepEnds(t, "s.toml --dry-run", 0, "take over from the checkpoint with", "seed=1")
}

func TestASweepThatCannotBranchSaysWhy(t *testing.T) {
	inStudy(t, futures)
	wealdRuns(t, "run --set plants=100 --steps 3 --out spin-up")
	wealdRuns(t, "run lsystem-understory --set plants=50 --steps 1 --out shapes")
	for study, want := range map[string]string{
		"from = 'spin-up'":                               "give a later one as steps",
		"from = 'spin-up'\nset.steps = 2":                "the checkpoint is at step 3",
		"from = 'shapes'\nreplicates = 2\nset.steps = 2": "can have only one",
		"from = 'nowhere'":                               "nowhere does not exist",
		"from = 's.toml'":                                "cannot branch from s.toml",
		"scenario = 'zoi'\n" + futures:                   "the checkpoint's is woodland",
		futures + "[stem_map]\nfile = 'trees.csv'":       "cannot go with from",
		futures + "plants = 50":                          "says how a run starts",
	} {
		putText(t, "s.toml", study)
		sweepEnds(t, "s.toml", 1, want)
	}
}

func TestATreatmentThatClosesTheEdgesClosesThemForItsControlToo(t *testing.T) {
	const study = "scenario = 'woodland'\n[set]\nplants = 200\nsteps = 3\n[grid]\nenvironment.barrier.raster = ['wall.asc', '']\n"
	inStudy(t, study)
	putText(t, "wall.asc", "ncols 2\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 50\n0 1\n")
	sweepEnds(t, "s.toml", 0, "closed in all")
	endsAsRun(t, "--set plants=200 --steps 3 --set world.torus=false")
	putText(t, "s.toml", study+"world.torus = [false, true]")
	sweepEnds(t, "s.toml", 0)
	endsAsRun(t, "--set plants=200 --steps 3")
}
