package cli

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/engine/enginetest"
	"github.com/weald-sim/weald/files"
)

const smallStudy = `scenario = 'woodland'
replicates = 3
[set]
plants = 200
steps = 4
seed = 10
[grid]
light.memory = [2, 9]
[control]
light.memory = 1
`

func inStudy(t *testing.T, text string) {
	t.Helper()
	t.Chdir(t.TempDir())
	putText(t, "s.toml", text)
}

// sweepEnds runs a sweep, checks its exit status, and looks for some phrases in what it prints.
func sweepEnds(t *testing.T, line string, status int, phrases ...string) {
	t.Helper()
	var out strings.Builder
	got := execute(t.Context(), strings.Fields("sweep "+line), &out, &out)
	if got != status || slices.ContainsFunc(phrases, func(phrase string) bool { return !strings.Contains(out.String(), phrase) }) {
		t.Fatalf("sweep %s: status %d, want %d with %q\n%s", line, got, status, phrases, &out)
	}
}

func sameTables(t *testing.T, other string) {
	t.Helper()
	for _, name := range []string{"/results.csv", "/means.csv", "/runs.csv", "/report.html"} {
		if textOf(t, "s-results"+name) != textOf(t, other+name) {
			t.Errorf("%s%s differs", other, name)
		}
	}
}

// endsAsRun checks that a sweep's last run is what weald run makes of some arguments.
func endsAsRun(t *testing.T, arguments string) {
	t.Helper()
	wealdRuns(t, "run --overwrite --out alone "+arguments)
	swept := columnsOf(t, "s-results/results.csv")
	for name, want := range columnsOf(t, "alone/summary.csv") {
		if got := swept[name]; len(got) < len(want) || !slices.Equal(got[len(got)-len(want):], want) {
			t.Errorf("%s: %s is %v, want it to end in %v", arguments, name, got, want)
		}
	}
	if digests := columnsOf(t, "s-results/runs.csv")["digest"]; digests[len(digests)-1] != recordOf(t, "alone")["digest"] {
		t.Errorf("%s: the digests differ", arguments)
	}
}

func TestSweepOfEveryModelGivesWhatRunDoes(t *testing.T) {
	for _, name := range files.ScenarioNames() {
		scenario, err := files.LoadScenario(name)
		if err != nil {
			t.Fatal(err)
		}
		if scenario.Model != name {
			continue
		}
		study, flags := fmt.Sprintf("scenario = '%s'\nreplicates = 2\n[grid]\nsteps = [1, 3]\n[set]\nseed = 5\n", name), " --seed 6 --steps 3"
		if scenario.Settings.Rows() > 10_000 {
			study, flags = study+"plants = 200", flags+" --set plants=200"
		}
		inStudy(t, study)
		sweepEnds(t, "s.toml", 0, "4 of 4 runs are done")
		endsAsRun(t, name+flags)
		putText(t, "s.toml", strings.Replace(study, "[1, 3]", "[2, 4]", 1))
		sweepEnds(t, "s.toml", 0, "4 of them from checkpoints")
		endsAsRun(t, name+flags+" --steps 4")
	}
}

func TestSweepsMeansAndPairedDifferences(t *testing.T) {
	inStudy(t, smallStudy)
	sweepEnds(t, "s.toml", 0, "3 treatments × 3 replicates")
	results, means := columnsOf(t, "s-results/results.csv"), columnsOf(t, "s-results/means.csv")
	if got := strings.Join(columnsOf(t, "s-results/runs.csv")["seed"], " "); got != "10 11 12 10 11 12 10 11 12" || len(results["step"]) != 9*5 {
		t.Fatalf("the seeds are %s, and there are %d rows", got, len(results["step"]))
	}
	number := func(text string) float64 {
		x, _ := strconv.ParseFloat(text, 64)
		return x
	}
	var values, differences []float64
	for replicate := range 3 {
		at := func(treatment int) float64 { return number(results["basal_area_m2_ha"][(3*treatment+replicate)*5+4]) }
		values, differences = append(values, at(2)), append(differences, at(2)-at(0))
	}
	row := len(means["measure"]) - 1
	for means["measure"][row] != "basal_area_m2_ha" {
		row--
	}
	const t975With2Degrees = 4.30265273 // (2p - 1) / sqrt(2p(1 - p))
	for columns, sample := range map[[3]string][]float64{{"mean", "low", "high"}: values, {"difference", "difference_low", "difference_high"}: differences} {
		mean, deviation := stat.MeanStdDev(sample, nil)
		margin := t975With2Degrees * deviation / math.Sqrt(3)
		for i, want := range []float64{mean, mean - margin, mean + margin} {
			if got := number(means[columns[i]][row]); margin == 0 || math.Abs(got-want) > 1e-6*(math.Abs(mean)+margin) {
				t.Errorf("%s is %g, want %g", columns[i], got, want)
			}
		}
		decimals := max(0, 1-int(math.Floor(math.Log10(margin))))
		if cell := fmt.Sprintf("%.*f ± %.*f</td>", decimals, math.Abs(mean), decimals, margin); !strings.Contains(textOf(t, "s-results/report.html"), cell) {
			t.Errorf("the report lacks %s", cell)
		}
	}
}

func TestSweepDoesOnlyWhatIsMissing(t *testing.T) {
	inStudy(t, smallStudy)
	sweepEnds(t, "s.toml --dry-run", 0, "3          1        3      9")
	sweepEnds(t, "s.toml --merge", 1, "holds no run")
	if _, err := os.Stat("s-results"); err == nil {
		t.Error("a folder was made without a run")
	}
	sweepEnds(t, "s.toml", 0, "0 done already, and 9 to do")
	sweepEnds(t, "s.toml --threads 1", 0, "9 done already, and 0 to do")
	putText(t, "s.toml", strings.NewReplacer("replicates = 3", "replicates = 4", "[2, 9]", "[5, 2.0, 9]").Replace(smallStudy))
	sweepEnds(t, "s.toml", 0, "9 done already, and 7 to do")

	kept, _ := filepath.Glob("s-results/kept/*.done")
	putText(t, kept[0], textOf(t, kept[0])[:200])
	sweepEnds(t, "s.toml --merge", 1, "is damaged")
	sweepEnds(t, "s.toml", 0, "15 done already, and 1 to do")
	sweepEnds(t, "s.toml --out fresh --threads 3", 0)
	sameTables(t, "fresh")
}

func TestSweepHeedsChangesToItsFilesAndNotWhereItStarts(t *testing.T) {
	inStudy(t, "scenario = 'mine.toml'\nreplicates = 2\n[stem_map]\nfile = 'trees.csv'\ndbh_unit = 'cm'\n[set]\nspecies_map.'*' = 'oak'")
	putText(t, "mine.toml", "steps = 3")
	putText(t, "trees.csv", "x,y,dbh\n1,2,30\n5,5,20\n9,3,45\n")
	sweepEnds(t, "s.toml", 0, "2 to do", "taken from the stems' bounds")
	putText(t, "mine.toml", "# The same\nsteps = 3\n[output]\nsnapshot_every = 1")
	sweepEnds(t, "s.toml", 0, "0 to do")
	putText(t, "mine.toml", "steps = 3\nmin_dbh = 25")
	sweepEnds(t, "s.toml", 0, "2 to do")
	putText(t, "trees.csv", "x,y,dbh\n1,2,30\n5,5,21\n9,3,45\n")
	sweepEnds(t, "s.toml", 0, "2 to do")
	endsAsRun(t, "mine.toml --plants trees.csv --dbh-unit cm --set species_map.*=oak --seed 2")
	t.Chdir("alone")
	sweepEnds(t, "../s.toml", 0, "0 to do")
}

func TestSweepHeedsARastersContentsAndNotItsPlace(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.Mkdir("a", 0o777); err != nil {
		t.Fatal(err)
	}
	const header = "ncols 2\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 50\n"
	putText(t, "a/s.toml", "scenario = 'woodland'\n[set]\nplants = 50\nsteps = 1\nenvironment.temperature.raster = 'air.asc'")
	putText(t, "a/air.asc", header+"8 9\n")
	sweepEnds(t, "a/s.toml", 0, "1 to do")
	if err := os.Rename("a", "b"); err != nil {
		t.Fatal(err)
	}
	sweepEnds(t, "b/s.toml", 0, "0 to do")
	putText(t, "b/air.asc", header+"7 9\n")
	sweepEnds(t, "b/s.toml", 0, "1 to do")
}

func TestAFailedRunStopsNoOther(t *testing.T) {
	inStudy(t, "scenario = 'woodland'\n[set]\nsteps = 2\n[grid]\nplants = [100, -1, 5e6, 200]")
	sweepEnds(t, "s.toml --memory 0.1", 3, "treatment 2 (plants=-1) cannot run", "treatment 3 (plants=5000000) failed: not enough memory", "2 of 4 runs")
	runs := columnsOf(t, "s-results/runs.csv")
	if fmt.Sprint(runs["status"]) != "[done failed failed done]" || !strings.Contains(runs["error"][2], "not enough memory") {
		t.Errorf("runs.csv has %v", runs)
	}
	if got := fmt.Sprint(columnsOf(t, "s-results/results.csv")["set.plants"]); got != "[100 100 100 200 200 200]" {
		t.Errorf("the table has %s", got)
	}
	sweepEnds(t, "s.toml --memory 0.1", 3, "2 done already, and 1 to do")
}

func TestTreatmentsWithOtherSpeciesHaveTheirOwnColumns(t *testing.T) {
	inStudy(t, "scenario = 'woodland'\n[set]\nsteps = 0\nplants = 200\n[grid]\nspecies.oak.name = ['oak', '=elm,<b>']")
	sweepEnds(t, "s.toml", 0)
	got := columnsOf(t, "s-results/results.csv")
	if oak := got["plants_oak"]; oak[1] != "" || !slices.Equal(got["plants_=elm,<b>"], []string{"", oak[0]}) || got["set.species.oak.name"][1] != "'=elm,<b>" {
		t.Errorf("got %v", got)
	}
	if strings.Contains(textOf(t, "s-results/report.html"), "<b>") {
		t.Error("a name became markup")
	}
}

func TestSweepKeepsOutOfOthersFiles(t *testing.T) {
	inStudy(t, smallStudy)
	putText(t, "results.csv", "mine")
	if sweepEnds(t, "s.toml --out .", 1, "no sweep wrote"); textOf(t, "results.csv") != "mine" {
		t.Error("the file was replaced")
	}
}

func TestSweepOnEachDeviceGivesTheSameTables(t *testing.T) {
	inStudy(t, strings.Replace(smallStudy, "replicates = 3", "replicates = 1", 1))
	sweepEnds(t, "s.toml", 0)
	enginetest.OnEachDevice(t, func(t *testing.T, hardware engine.Hardware) {
		t.Setenv("WEALD_ISA", hardware.ISA)
		out := hardware.ISA + hardware.Device + "-results"
		sweepEnds(t, fmt.Sprintf("s.toml --out %s --backend %s --device=%s", out, hardware.Backend, hardware.Device), 0, "3 to do")
		sameTables(t, out)
	})
}
