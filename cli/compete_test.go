package cli

import (
	"encoding/csv"
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const (
	awkwardMaps   = "../files/testdata/stems/"
	treecomprMaps = "../../shared/stem-maps/treecompr/"
)

func runOnStems(t *testing.T, command, path, flags string) (stdout, stderr string, status int) {
	var out, errs strings.Builder
	status = execute(t.Context(), append([]string{command, path}, strings.Fields(flags)...), &out, &errs)
	return out.String(), errs.String(), status
}

// resultColumn runs a command, and returns one column of the CSV that it prints.
func resultColumn(t *testing.T, name, command, path, flags string) (cells []string, stderr string) {
	t.Helper()
	stdout, stderr, status := runOnStems(t, command, path, flags)
	rows, err := csv.NewReader(strings.NewReader(stdout)).ReadAll()
	if status != 0 || err != nil || !slices.Contains(rows[0], name) {
		t.Fatalf("%s %s: status %d, %v\n%s%s", path, flags, status, err, stdout, stderr)
	}
	for _, row := range rows[1:] {
		cells = append(cells, row[slices.Index(rows[0], name)])
	}
	return cells, stderr
}

func numberNear(cell string, want, tolerance float64) bool {
	got, err := strconv.ParseFloat(cell, 64)
	return err == nil && math.Abs(got-want) <= tolerance
}

func TestCompeteOnAwkwardFiles(t *testing.T) {
	for _, c := range []struct{ file, flags, column, want, note string }{
		{"at-the-radius.csv", "", "hegyi", "0.2,0.05", ""},
		{"utm.csv", "", "hegyi", "10.0,2.5", ""},
		{"one-spot.csv", "", "hegyi", ",,0.2", "empty for 2 stems"},
		{"one-spot.csv", "--index count", "count", "2,2,2", ""},
		{"one-spot.csv", "--min-distance 0.5", "hegyi", "1.3,4.6,0.2", ""},
		{"census.csv", "", "hegyi", "0.4,0.8,0.15,", "1 row left out as dead"},
		{"census.csv", "--index bal --dbh-unit mm", "bal", "0.1256637,0.1256637,0.0,", ""},
		{"census.csv", "--where sp=litu --tree-id none --index count", "count", "1,1", ""},
		{"zero-dbh.csv", "", "hegyi", ",0.1,0.4", "dbh of zero"},
		{"unmapped.csv", "", "hegyi", "0.4,,0.1", "1 row (from line 3) with a missing position"},
		{"unmapped.csv", "", "tag", "007,008,009", ""},
		{"spreadsheet.csv", "", "hegyi", "0.4,0.1", ""},
		{"spreadsheet.csv", "--extent -10,-10,12,20", "edge", "false,true", ""},
	} {
		cells, stderr := resultColumn(t, c.column, "compete", awkwardMaps+c.file, "--radius 10 "+c.flags)
		if got := strings.Join(cells, ","); got != c.want || !strings.Contains(stderr, c.note) {
			t.Errorf("%s %s: got %s and %q, want %s and %q", c.file, c.flags, got, stderr, c.want, c.note)
		}
	}
}

func TestStemCommandsRefuseWithTheCause(t *testing.T) {
	for line, message := range map[string]string{
		"compete degrees.csv --radius 10":                         "need projecting",
		"compete census.csv --radius 10 --index bal":              "--dbh-unit",
		"compete census.csv --radius 10 --index bal --dbh-unit m": "line 2: a dbh of 20000 cm",
		"compete census.csv --radius 10 --where sp=oak":           `sp has "litu", "quru", "cagl"`,
		"compete spreadsheet.csv --radius 10 --dbh-unit mm":       "is in cm",
		"compete utm.csv":                                             "--radius",
		"compete utm.csv --radius NaN":                                "--radius",
		"compete utm.csv --radius 1 --index hegy":                     "not one of",
		"compete utm.csv --radius 1 --size height":                    "--height",
		"compete utm.csv --radius 1 --extent 0,0,9,9 --torus":         "line 2: the stem is outside",
		"compete utm.csv --radius 1 --extent 0,0,9":                   "x0,y0,x1,y1",
		"compete utm.csv --radius 1 -o " + awkwardMaps + "census.csv": "--overwrite",
		"describe census.csv":                                         "--dbh-unit",
		"light census.csv --elevation 40":                             "--dbh-unit",
		"light spreadsheet.csv":                                       "--latitude",
		"light spreadsheet.csv --latitude 80 --season 355,5":          "does not rise",
	} {
		words := strings.Fields(line)
		stdout, stderr, status := runOnStems(t, words[0], awkwardMaps+words[1], strings.Join(words[2:], " "))
		if status == 0 || stdout != "" || !strings.Contains(stderr, message) {
			t.Errorf("%s: status %d, %q and %q, want an error with %q", line, status, stdout, stderr, message)
		}
	}
}

// TreeCompR's example inventories are not ours to ship, so this runs only where they lie beside the checkout.
func TestCompeteAgreesWithTreeCompR(t *testing.T) {
	if _, err := os.Stat(treecomprMaps); err != nil {
		t.Skip(err)
	}
	for file, flags := range map[string]string{"inventory.csv": "", "inventory1.csv": "--dbh DiaBrHgt"} {
		ids, _ := resultColumn(t, "TreeID", "compete", treecomprMaps+file, "--index nearest")
		row := slices.Index(ids, "48")
		for index, want := range map[string]float64{"hegyi": 4.388, "rk1": 1.068, "rk2": 1.581} {
			cells, _ := resultColumn(t, index, "compete", treecomprMaps+file, flags+" --radius 10 --dbh-unit m --index "+index)
			if !numberNear(cells[row], want, 0.0005) {
				t.Errorf("%s: %s of tree 48 is %s, want %v", file, index, cells[row], want)
			}
		}
	}
	want, _ := resultColumn(t, "hegyi", "compete", treecomprMaps+"smallinv1.csv", "--radius 10")
	for _, file := range []string{"smallinv2.csv", "smallinv3.txt"} {
		if got, _ := resultColumn(t, "hegyi", "compete", treecomprMaps+file, "--radius 10"); !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", file, got, want)
		}
	}
	if got, _ := resultColumn(t, "hegyi", "compete", treecomprMaps+"inventory_ALS.csv", "--radius 10 --size height"); len(got) != 1772 || slices.Contains(got, "") {
		t.Errorf("heights gave %d results, or left some empty", len(got))
	}
}

func TestNCITakesASpeciesTable(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{
		"trees.csv":  "x,y,dbh_cm,species\n0,0,20,oak\n3,4,40,ash\n1,1,9,NA\n",
		"lambda.csv": "target;ash;oak;beta\noak;0,5;1;2\nash;1;0,25;\n",
	} {
		if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	cells, _ := resultColumn(t, "nci", "compete", "trees.csv", "--radius 10 --index nci --lambda lambda.csv")
	if !numberNear(cells[0], 0.5*40*40/25, 1e-4) || !numberNear(cells[1], 0.25*20*20/5, 1e-4) || cells[2] != "" {
		t.Errorf("got %q", cells)
	}
}

func TestDescribePrintsWhatACensusWould(t *testing.T) {
	stdout, stderr, _ := runOnStems(t, "describe", awkwardMaps+"census.csv", "--dbh-unit mm --extent 0,0,50,20 --json")
	var got map[string]json.Number
	if err := json.Unmarshal([]byte(stdout), &got); err != nil {
		t.Fatal(err, stderr)
	}
	for key, want := range map[string]float64{"trees": 2, "stems_per_ha": 30, "basal_area_m2_per_ha": math.Pi * 0.525, "clark_evans": 10 / math.Sqrt(500)} {
		if !numberNear(got[key].String(), want, 1e-5) {
			t.Errorf("%s is %s, want %v", key, got[key], want)
		}
	}
}

func TestLightWritesCrownsAndGround(t *testing.T) {
	path, _ := filepath.Abs(awkwardMaps + "spreadsheet.csv")
	t.Chdir(t.TempDir())
	cells, stderr := resultColumn(t, "light_m2", "light", path, "--elevation 90 --transparency 0 --crown-allometry 0.05,1 --extent -4,-4,8,8 --cell 0.5 --ground ground.asc")
	if !numberNear(cells[0], math.Pi, 0.01) || !numberNear(cells[1], 4*math.Pi, 0.01) || !strings.Contains(stderr, "0.05·dbh^1") {
		t.Errorf("got %q and %q", cells, stderr)
	}
	grid, err := os.ReadFile("ground.asc")
	if err != nil || !strings.HasPrefix(string(grid), "ncols 24\nnrows 24\nxllcorner -4\nyllcorner -4\ncellsize 0.5\n") {
		t.Errorf("got %s, %v", grid, err)
	}
}
