package cli

import (
	"bytes"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/weald-sim/weald/examples/starter/model"
	"github.com/weald-sim/weald/models"
)

var mine = programFor("bin/mine.exe", []models.Definition{model.Model})

// mineEnds returns all that the program of another module prints.
func mineEnds(t *testing.T, status int, line string) string {
	t.Helper()
	var out bytes.Buffer
	if got := mine.execute(t.Context(), strings.Fields(line), &out, &out); got != status {
		t.Fatalf("mine %s: status %d, want %d\n%s", line, got, status, &out)
	}
	return out.String()
}

func digestOfMine(t *testing.T, line string) string {
	t.Helper()
	return regexp.MustCompile(`Digest.*?([0-9a-f]{32})`).FindStringSubmatch(mineEnds(t, 0, line))[1]
}

func TestAnotherModelHasTheCommands(t *testing.T) {
	t.Chdir(t.TempDir())
	mineEnds(t, 0, "init small --set trees=400 --set world.width=40 --steps 6 --set output.leave_out=['pictures']")
	whole := digestOfMine(t, "run small.toml --out whole")
	mineEnds(t, 0, "run small.toml --steps 3 --set output.snapshot_every=1 --set output.leave_out= --out part")
	putText(t, "s.toml", "scenario = 'small.toml'\nreplicates = 2\ngrid.growth = [1, 2]")
	mineEnds(t, 0, "sweep s.toml")
	for how, got := range map[string]string{
		"branched": digestOfMine(t, "run --from part --steps 6"),
		"resumed":  digestOfMine(t, "run --resume part --steps 6"),
		"profiled": digestOfMine(t, "profile small.toml --backend cpu"),
		"swept":    columnsOf(t, "s-results/runs.csv")["digest"][0],
	} {
		if got != whole {
			t.Errorf("%s, the run ends at %s, not %s", how, got, whole)
		}
	}
	mineEnds(t, 0, "render part --colour crowding --animate --width 320")
	if header, _, _ := strings.Cut(textOf(t, "part/trees.csv"), "\n"); header != "id,x,y,dbh_cm,crowding,age" {
		t.Errorf("the listing begins %q", header)
	}
	if report := textOf(t, "part/report.html"); strings.Contains(report, "plants") || strings.Contains(report, "Light") {
		t.Error("the report speaks of plants or light")
	}
}

func TestChangesAreKeptByResumingAndBranching(t *testing.T) {
	t.Chdir(t.TempDir())
	const run = "run --set trees=400 --set world.width=40 --leave-out pictures "
	const changes = "--set changes=[{step=2,kind='growth',amount=2},{step=3,kind='fell',x=9,y=9,radius=9}] "
	whole := digestOfMine(t, run+changes+"--steps 6")
	mineEnds(t, 0, run+changes+"--steps 3 --out part")
	mineEnds(t, 0, run+"--steps 1 --out start")
	branched, undone := digestOfMine(t, "run --from part --steps 6"), digestOfMine(t, "run --from part --steps 6 --set growth=1")
	if resumed := digestOfMine(t, "run --resume part --steps 6"); resumed != whole || branched != whole || undone == whole {
		t.Errorf("the whole run ends at %s, but resumed at %s, branched at %s, and with another growth at %s", whole, resumed, branched, undone)
	}
	if digestOfMine(t, "run --from start --steps 3 --set growth=2") != digestOfMine(t, run+"--steps 3 --set changes=[{step=2,kind='growth',amount=2}]") {
		t.Error("a change to a setting is not what a branch makes")
	}
	for flags, want := range map[string]string{
		run + "--set changes=[{step=1,kind='burn'}]":                      "the model offers fell, growth, mortality",
		run + "--set changes=[{step=1,kind='growth',amount=11}]":          "changes.1 cannot be made: growth is 11",
		run + "--set changes=[{step=1,kind='growth'}]":                    "it needs an amount",
		run + "--set changes=[{step=1,kind='fell',x=3}]":                  "a place needs a radius",
		"run --from start --steps 3 --set trees=5":                        "cannot change after a checkpoint",
		"run --from start --steps 3 --set changes=[{step=1,kind='fell'}]": "the next is 2",
	} {
		if got := mineEnds(t, 1, flags); !strings.Contains(got, want) {
			t.Errorf("%s: got %q, want %q", flags, got, want)
		}
	}
}

func TestARunReplacesOnlyWhatARunWrote(t *testing.T) {
	t.Chdir(t.TempDir())
	const run = "run --set trees=9 --steps 1 --leave-out pictures --out ."
	putText(t, "trees.csv", "my own")
	if mineEnds(t, 1, run); textOf(t, "trees.csv") != "my own" {
		t.Error("a file was replaced unasked")
	}
	putText(t, "plants.csv", "my own")
	if mineEnds(t, 0, run+" --overwrite"); textOf(t, "plants.csv") != "my own" {
		t.Error("a file that the model does not write was replaced")
	}
	wealdRuns(t, "run zoi --steps 0 --leave-out pictures --out . --overwrite")
	if _, err := os.Stat("trees.csv"); err == nil {
		t.Error("the earlier run's table stands among this one's results")
	}
}

func TestHelpSpeaksOfTheProgramsOwnModel(t *testing.T) {
	foreign := regexp.MustCompile(` weald [a-z]|woodland|lsystem|five-trees|plants=|species\.oak|species_map`)
	for _, command := range mine.rootCommand(nil, nil).Commands() {
		if help := mineEnds(t, 0, "help "+command.Name()); foreign.MatchString(help) {
			t.Errorf("%s has %q:\n%s", command.Name(), foreign.FindString(help), help)
		}
	}
}
