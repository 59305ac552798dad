package cli

import (
	"encoding/csv"
	"encoding/json"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/weald-sim/weald/files"
)

// wealdFails runs a command line that must fail, and returns its standard error.
func wealdFails(t *testing.T, line string) string {
	t.Helper()
	var stdout, stderr strings.Builder
	if execute(t.Context(), strings.Fields(line), &stdout, &stderr) == 0 {
		t.Errorf("%s: it did not fail", line)
	}
	return stderr.String()
}

// wealdRuns runs a command line that must succeed, and returns all that it prints.
func wealdRuns(t *testing.T, line string) string {
	t.Helper()
	var out strings.Builder
	if status := execute(t.Context(), strings.Fields(line), &out, &out); status != 0 {
		t.Fatalf("%s: status %d\n%s", line, status, &out)
	}
	return out.String()
}

func textOf(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func putText(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

func columnsOf(t *testing.T, path string) map[string][]string {
	t.Helper()
	rows, err := csv.NewReader(strings.NewReader(textOf(t, path))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	columns := map[string][]string{}
	for _, row := range rows[1:] {
		for i, name := range rows[0] {
			columns[name] = append(columns[name], row[i])
		}
	}
	return columns
}

func recordOf(t *testing.T, folder string) (record map[string]any) {
	t.Helper()
	if err := json.Unmarshal([]byte(textOf(t, folder+"/run.json")), &record); err != nil {
		t.Fatal(err)
	}
	return record
}

func TestRunWritesResultsThatAgree(t *testing.T) {
	t.Chdir(t.TempDir())
	printed := wealdRuns(t, "run --set plants=40000 --steps 2 --seed 7 --backend cpu")
	record, summary, plants := recordOf(t, "weald-run"), columnsOf(t, "weald-run/summary.csv"), columnsOf(t, "weald-run/plants.csv")
	for _, want := range []string{"40,000 plants", "because it was asked for", "illustrative", record["digest"].(string), "weald-run"} {
		if !strings.Contains(printed, want) {
			t.Errorf("it does not print %q:\n%s", want, printed)
		}
	}
	second, _ := strconv.ParseFloat(summary["plants"][1], 64)
	if record["backend"] != "cpu" || record["isa"] == "" || record["plant_steps"] != 40000+second || record["scenario"].(map[string]any)["seed"] != 7.0 {
		t.Errorf("run.json has %v", record)
	}
	if n := len(plants["id"]); !slices.Equal(summary["step"], []string{"0", "1", "2"}) || summary["plants"][2] != strconv.Itoa(n) || record["plants"] != float64(n) {
		t.Errorf("plants.csv has %d rows, run.json says %v, and summary.csv %v", n, record["plants"], summary["plants"])
	}
	var last uint64
	for _, cell := range plants["id"] {
		id, _ := strconv.ParseUint(strings.TrimPrefix(cell, "id"), 10, 64)
		if id <= last || !strings.HasPrefix(cell, "id") {
			t.Fatalf("id %d follows %d", id, last)
		}
		last = id
	}
}

func TestRunOverwritesNothingUnasked(t *testing.T) {
	t.Chdir(t.TempDir())
	wealdRuns(t, "run five-trees --steps 2 --set output.snapshot_every=1")
	wealdRuns(t, "run five-trees --steps 3")
	if message := wealdFails(t, "run five-trees --out weald-run"); !strings.Contains(message, "--overwrite") {
		t.Error(message)
	}
	wealdFails(t, "run --set plants=1e11 --out weald-run --overwrite")
	if first, second := recordOf(t, "weald-run")["steps"], recordOf(t, "weald-run-2")["steps"]; first != 2.0 || second != 3.0 {
		t.Errorf("the runs have %v and %v steps", first, second)
	}

	putText(t, "weald-run/notes.txt", "mine")
	wealdRuns(t, "run five-trees --steps 1 --out weald-run --overwrite")
	if _, err := os.Stat("weald-run/plants-000002.csv"); err == nil || textOf(t, "weald-run/notes.txt") != "mine" {
		t.Error("--overwrite must remove the old run's files, and no others")
	}
}

func TestInitWritesTheScenarioItNames(t *testing.T) {
	t.Chdir(t.TempDir())
	wealdRuns(t, "init five-trees")
	wealdRuns(t, "run five-trees.toml --steps 3 --out file")
	if printed := wealdRuns(t, "run five-trees --steps 3 --out built-in"); !strings.Contains(printed, "five-trees.toml") {
		t.Errorf("it does not point out the file:\n%s", printed)
	}
	if recordOf(t, "file")["digest"] != recordOf(t, "built-in")["digest"] {
		t.Error("the file gives another forest")
	}
	if message := wealdFails(t, "init five-trees.toml --from woodland"); !strings.Contains(message, "already exists") {
		t.Error(message)
	}
}

func TestInitTakesSettings(t *testing.T) {
	t.Chdir(t.TempDir())
	const settings = " --set plants=300 --set species.oak.growth=2 --steps 3 --seed 7"
	wealdFails(t, "init mine --set plants=-1")
	wealdRuns(t, "init mine"+settings)
	wealdRuns(t, "run mine.toml --out file")
	wealdRuns(t, "run --out flags"+settings)
	if recordOf(t, "file")["digest"] != recordOf(t, "flags")["digest"] {
		t.Error("the file gives another forest")
	}
}

func TestARunThatEndsEarlySaysWhy(t *testing.T) {
	t.Chdir(t.TempDir())
	for settings, want := range map[string]string{
		"--set stop_below=0.5":           "under 50% of the first trees remain",
		"--set stop_below=0.001":         "outgrown the torus",
		"--set stop_below=0.5 --steps 1": "",
	} {
		printed := wealdRuns(t, "run lsystem --set plants=500 "+settings)
		if strings.Contains(printed, "ended before day 120") != (want != "") || !strings.Contains(printed, want) {
			t.Errorf("%s: want %q in:\n%s", settings, want, printed)
		}
	}
}

func TestRunFromAStemMap(t *testing.T) {
	t.Chdir(t.TempDir())
	putText(t, "map.csv", "tag;sp;easting;northing;DBH (mm);status\n"+
		"007;FASY;500010,25;5400020,5;400;A\n=1+1;Oak;500030;5400040;200;A\n009;ULGL;500050;5400060,125;50;A\n"+
		"010;FASY;500070;5400080;900;D\n011;FASY;500071;5400081;NA;A\n012;FASY;500072;5400082;0;A\n")
	const flags = " --steps 0 --extent 500000,5400000,500100,5400200"
	wealdRuns(t, "run --plants map.csv --set species_map.FASY=beech --set species_map.*=maple --out first"+flags)
	plants, summary := columnsOf(t, "first/plants.csv"), columnsOf(t, "first/summary.csv")
	for column, want := range map[string]string{
		"tag": "007 '=1+1 009 012", "sp": "FASY Oak ULGL FASY", "species": "beech oak maple beech", "dbh_cm": "40.0 20.0 5.0 0.3",
		"x": "500010.25 500030.0 500050.0 500072.0", "y": "5400020.5 5400040.0 5400060.125 5400082.0",
	} {
		if got := strings.Join(plants[column], " "); got != want {
			t.Errorf("%s is %s, want %s", column, got, want)
		}
	}
	for column, want := range map[string]float64{"stems_ha": 1, "stems_ha_maple": 0, "plants_maple": 1, "basal_area_m2_ha_beech": 0.1256637 / 2} {
		if !numberNear(summary[column][0], want, 1e-6) {
			t.Errorf("%s is %s, want %g", column, summary[column], want)
		}
	}
	if grid := textOf(t, "first/ground_light.asc"); !strings.HasPrefix(grid, "ncols 25\nnrows 50\nxllcorner 500000\nyllcorner 5400000\ncellsize 4\n") {
		t.Errorf("the raster begins %.80q", grid)
	}

	wealdRuns(t, "run --plants first/plants.csv --out second"+flags)
	again := columnsOf(t, "second/plants.csv")
	for name, want := range plants {
		if !slices.Equal(again[name], want) {
			t.Errorf("from a run's own plants.csv, %s is %q, want %q", name, again[name], want)
		}
	}
	wealdRuns(t, "run --resume first --steps 1")
	if tags := columnsOf(t, "first/plants.csv")["tag"]; tags[0] != "007" {
		t.Errorf("after resuming, the tags are %q", tags)
	}
}

func TestRunTellsOfLostStemsAndIdleSettings(t *testing.T) {
	t.Chdir(t.TempDir())
	putText(t, "map.csv", "x,y,species,dbh_cm\n5,5,oak,20\n15,5,oak,20\n16,5,oak,20\n")
	putText(t, "soil.asc", "ncols 2 nrows 1 xllcorner 0 yllcorner 0 cellsize 10 0.5 -9999")
	out := wealdRuns(t, "run --plants map.csv --extent 0,0,20,10 --steps 0 --set environment.soil.raster=soil.asc --set grazers.speed=5")
	if !strings.Contains(out, "2 stems left out, on a barrier or a cell without data") || !strings.Contains(out, "grazers.density is 0") {
		t.Errorf("it prints:\n%s", out)
	}
}

func TestAWorldLaidAroundStemsMovesNone(t *testing.T) {
	t.Chdir(t.TempDir())
	putText(t, "map.csv", "x,y,dbh_cm\n-20,0.5,10\n30,3,20\n")
	for _, edge := range []string{"--torus", "--torus=false"} {
		wealdRuns(t, "run --plants map.csv --set species_map.*=oak --steps 0 --out out --overwrite "+edge)
		if plants := columnsOf(t, "out/plants.csv"); !slices.Equal(slices.Concat(plants["x"], plants["y"]), []string{"-20.0", "30.0", "0.5", "3.0"}) {
			t.Errorf("%s: the stems are at %v, %v", edge, plants["x"], plants["y"])
		}
	}
}

func TestParquetSnapshotsHoldWhatTheCSVDoes(t *testing.T) {
	t.Chdir(t.TempDir())
	wealdRuns(t, "run --set plants=500 --steps 4 --set output.snapshot_every=2 --set output.format=parquet --out out")
	var maps []*files.StemMap
	for _, name := range []string{"plants.csv", "plants-000004.parquet"} {
		m, err := files.LoadStemMap("out/"+name, files.StemOptions{Want: files.StandRoles})
		if err != nil {
			t.Fatal(err)
		}
		maps = append(maps, m)
	}
	text, binary := maps[0], maps[1]
	sameDBH := slices.EqualFunc(text.DBH, binary.DBH, func(a, b float64) bool { return float32(a) == float32(b) })
	if !sameDBH || !slices.Equal(text.X, binary.X) || !slices.Equal(text.Species, binary.Species) {
		t.Error("the two differ")
	}
}

func TestRunRefusesBadInputAndWritesNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	putText(t, "bad.toml", "steps = 3\n[world]\nwidth = nan\n")
	putText(t, "long.toml", strings.Repeat("#\n", 4<<20))
	putText(t, "map.csv", "x,y,dbh,sp\n1,1,20,oak\n50,1,20,ULGL\n")
	const mapped = "--plants map.csv --dbh-unit cm "
	for flags, want := range map[string]string{
		"bad.toml":                "bad.toml, line 3: world.width is NaN",
		"long.toml":               "longer than the 4 MiB",
		"woodlnd":                 "neither a file nor a built-in scenario (",
		"--set plnts=3":           `unknown key "plnts"`,
		"--set world.width=-1":    "world.width is -1",
		"--set plants=1e11":       "not enough memory",
		"--steps -1":              "steps is -1",
		"--threads -1":            "threads is -1",
		"--segments 99999":        "segments is 99999",
		"--backend abacus":        "not one of auto, cpu and gpu",
		"--dbh-unit cm":           "needs --plants",
		"--plants 1000":           "--set plants=N",
		"--plants map.csv":        "--dbh-unit",
		mapped:                    `line 3: the scenario has no species "ULGL"`,
		mapped + "--species none": "line 2: the stem has no species",
		mapped + "--set species_map.ULGL=oak --extent 0,0,20,20 --torus=false": "line 3: (50, 1) is outside the world",
		"--resume nowhere":          "nothing to resume",
		"--resume . --seed 2":       "--seed cannot go with --resume",
		"five-trees --out bad.toml": "bad.toml",
	} {
		if message := wealdFails(t, "run "+flags); !strings.Contains(message, want) {
			t.Errorf("%s: got %q, want %q", flags, message, want)
		}
	}
	if entries, _ := os.ReadDir("."); len(entries) != 3 {
		t.Errorf("the folder now holds %v", entries)
	}
}
