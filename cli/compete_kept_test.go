package cli

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/weald-sim/weald/internal/gdaltest"
)

// inKeptMaps moves to a folder of its own, with the small stem maps and some further files in it.
func inKeptMaps(t *testing.T, further map[string]string) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(awkwardMaps)); err != nil {
		t.Fatal(err)
	}
	t.Chdir(dir)
	for name, text := range further {
		putText(t, name, text)
	}
}

var typedWord = regexp.MustCompile(`(?:[^\s"']|"[^"]*"|'[^']*')+`)

// typed runs a command line, whose words it splits and unquotes as a shell does.
func typed(t *testing.T, line string) (stdout, stderr string, status int) {
	quoted := regexp.MustCompile(`"([^"]*)"|'([^']*)'`)
	var words []string
	for _, word := range typedWord.FindAllString(line, -1) {
		words = append(words, quoted.ReplaceAllString(word, "$1$2"))
	}
	var out, errs strings.Builder
	status = execute(t.Context(), words, &out, &errs)
	return out.String(), errs.String(), status
}

// wantFigure checks a key of describe, or a column of compete or light, whose cells are given between commas.
func wantFigure(t *testing.T, line, name, want string) {
	t.Helper()
	stdout, stderr, status := typed(t, line)
	if status != 0 {
		t.Errorf("%s: %s", line, stderr)
		return
	}
	var figures map[string]json.Number
	got := []string{""}
	if json.Unmarshal([]byte(stdout), &figures) == nil {
		got[0] = figures[name].String()
	} else {
		putText(t, "printed.csv", stdout)
		got = columnsOf(t, "printed.csv")[name]
	}
	for i, cell := range strings.Split(want, ",") {
		var number float64
		if _, err := fmt.Sscan(cell, &number); i >= len(got) || got[i] != cell && (err != nil || !numberNear(got[i], number, 0.005*math.Abs(number))) {
			t.Errorf("%s: %s is %q, want %s", line, name, got, want)
			return
		}
	}
}

const armsOutline = "x,y\n0,0\n60,0\n60,20\n20,20\n20,60\n0,60\n"

func TestFilesAsPeopleKeepThem(t *testing.T) {
	inKeptMaps(t, map[string]string{
		"arms.csv": armsOutline, "arms-ft.csv": "corner;X (ft);Y (ft)\na;0;0\nb;100;0\nc;100;100\nd;0;100\na;0;0\n",
		"arms.geojson": `{"type":"FeatureCollection","features":[` +
			`{"type":"Feature","properties":{},"geometry":{"type":"Polygon","coordinates":[[[0,0],[60,0],[60,20],[20,20],[20,60],[0,60],[0,0]]]}},` +
			`{"type":"Feature","properties":{},"geometry":{"type":"Polygon","coordinates":[[[100,0],[160,0],[160,20],[100,0]]]}}]}`,
	})
	for _, c := range [][3]string{
		{"compete entered-twice.csv --radius 6", "hegyi", "0.4,0.1,"},
		{"compete entered-twice.csv --radius 6 --stem-id none", "hegyi", "0.8"},
		{"compete condition.csv --radius 6", "hegyi", "0,,0"},
		{"describe status-with-comma.csv --json", "stems", "2"},
		{"describe forestgeo-statuses.csv --json", "stems", "1"},
		{"compete two-positions.csv --index nearest --x itcEasting", "nearest", "12,12,,20.12"},
		{"light crown-base.csv --elevation 45 --transparency 0", "light", "1,0"},
		{"compete polar.csv --index nearest", "nearest", "0.0698,5,0.0698"},
		{"describe round.csv --circle 30,30,25 --json", "basal_area_m2_per_ha", "22.3"},
		{"compete polar.csv --radius 2 --circle 0,0,5", "edge", "true,false,true"},
		{"describe l-shape.csv --outline arms.csv --json", "stems_per_ha", "100"},
		{"describe l-shape.csv --outline arms-ft.csv --json", "area_ha", "0.0929"},
		{"compete l-shape.csv --outline arms.csv --radius 5", "edge", "false,false,false,false,false,false,false,false,false,false"},
		{"compete l-shape.csv --outline arms.csv --radius 7", "edge", "true,true,true,true,true,true,true,false,true,true"},
		{"describe units-row.tsv --json", "mean_dbh_cm", "25"},
		{"compete units-row.tsv --index count --radius 9", "dbh (cm)", "30,20"},
	} {
		wantFigure(t, c[0], c[1], c[2])
	}
	t.Run("GeoJSON", func(t *testing.T) {
		gdaltest.Run(t, "ogr2ogr", "--version")
		wantFigure(t, "describe l-shape.csv --outline arms.geojson --json", "stems_per_ha", "100")
	})

	stdout, _, _ := typed(t, "describe round.csv --json")
	var figures map[string]json.Number
	if err := json.Unmarshal([]byte(stdout), &figures); err != nil || !numberNear(figures["basal_area_m2_per_ha"].String(), 22.3, 1.2) {
		t.Errorf("without its circle, the round plot gives %s", stdout)
	}
	const read = `weald: read 2 of 4 rows: x "gx" (m), y "gy" (m), dbh "dbh" (mm), tree-id "treeID", stem-id "stemID", status "status"` + "\n"
	if _, stderr, _ := typed(t, "compete census.csv --radius 5 --dbh-unit mm --where sp=litu"); stderr != read {
		t.Errorf("it says %q", stderr)
	}
}

// Each refusal is followed with the first flags that it suggests. Where it can only name a flag, the case supplies the value.
func TestAdviceWorks(t *testing.T) {
	const two = "0,0,20\n3,4,40\n"
	inKeptMaps(t, map[string]string{
		"arms.csv":      armsOutline,
		"comma.csv":     "x,y,dbh,status\n0,0,20,Live\n3,4,40,\"Broken, $5 \"\"tag\"\" lost in the storm of the year before last\"\n0,5,20,Broken\n",
		"statuses.csv":  "x,y,dbh,in2008,in2013\n0,0,20,alive,alive\n3,4,40,alive,dead\n",
		"pairs.csv":     "x,y,dbh,easting,northing\n0,0,20,0,0\n3,4,40,6,8\n",
		"sizes.csv":     "x,y,dbh,diameter\n0,0,20,1\n3,4,40,1\n",
		"word.csv":      "x,y,dbh\n" + two + "1,1,not measured\n",
		"negative.csv":  "x,y,dbh\n" + two + "1,1,-999\n",
		"thousands.csv": "x,y,dbh\n0,0,\"2,000\"\n3,4,4000\n",
		"small.csv":     "lon,lat,dbh\n" + two,
		"points.csv":    "easting,northing,stemAzimuth,stemDistance,dbh\n100,100,0,3,20\n100,100,90,4,40\n",
		"gon.csv":       "azimuth,distance,dbh\n399.999,3,20\n100,4,40\n",
		"unseen.csv":    "azimuth,distance,dbh\n0,3,20\n90,4,40\n999,1,9\n",
		"radians.csv":   "azimuth,distance,dbh\n0,3,20\n1.5708,4,40\n1,50,9\n2,50,9\n3,50,9\n4,50,9\n",
		"fia.csv":       "SUBP,TREE,AZIMUTH,DIST,STATUSCD,DIA\n1,1,0,30,1,10\n1,2,90,40,1,20\n1,3,10,30,2,9\n",
		"far.csv":       "x,y,dbh_cm\n" + two + "9,9,20\n30000.0,30000.0,20\n",
		"farther.csv":   "x,y,dbh_cm\n500000,5400000,20\n500003,5400004,40\n500030,5400004,40\n500003,540000.4,20\n",
		"wide.csv":      "x,y,dbh_cm\n0,0,20\n21000,21000,20\n",
		"base.csv":      "x,y,height,crown_radius,hbase\n0,0,10,2,12\n",
		"tall.csv":      "x,y,height\n0,0,2200\n",
		"dates.csv":     "x,y,dbh,date\n0,0,20,2008-12-01\n3,4,40,2009-01-07\n0,0,22,2013-05-01\n3,4,41,2013-05-02\n",
	})
	advice := regexp.MustCompile(`(?:pass|with|as in)((?: --[a-z-]+(?:[ =](?:"[^"]*"|'[^']*'|[\w.-]+))?)+)`)
	for _, c := range []struct{ line, cause, flags, name, want string }{
		{"compete two-stands.csv --radius 5", "stand_id", "", "hegyi", "0.125"},
		{"describe two-censuses.csv --extent 0,0,20,20 --json", "obsDate", "", "basal_area_m2_per_ha", "2.553"},
		{"describe two-censuses.csv --extent 0,0,20,20 --json", "obsDate", "--one-stand", "basal_area_m2_per_ha", "5.641"},
		{"compete dates.csv --radius 6", "date", "", "hegyi", "0.4,0.1"},
		{"describe more-wood-than-ground.csv --extent 0,0,1,1 --json", "no forest has", "--one-stand", "stems", "3"},
		{"compete two-positions.csv --index nearest", "two pairs", "", "nearest", "12,12,,20.12"},
		{"compete pairs.csv --index nearest", "two pairs", "", "nearest", "5"},
		{"compete points.csv --index nearest", "two pairs", "", "nearest", "5"},
		{"compete sizes.csv --radius 6", "could be the dbh", `--dbh "dbh"`, "hegyi", "0.4"},
		{"light feet.csv --elevation 45 --transparency 0 --tolerance 0.002", `"HT"`, "", "light", "1,0.067"},
		{"compete comma.csv --radius 6 --dead Broken", "unknown status", "", "hegyi", "0.4,0.1,"},
		{"compete comma.csv --radius 6", "unknown status", "--status none", "hegyi", "0.6"},
		{"compete statuses.csv --radius 6", "they differ", "", "hegyi", "0.4"},
		{"compete word.csv --radius 6", "not a number", "", "hegyi", "0.4"},
		{"compete negative.csv --radius 6", "negative", "", "hegyi", "0.4"},
		{"compete thousands.csv --radius 6", "thousands", "", "hegyi", "0.4"},
		{"compete small.csv --radius 6", "degrees", "", "hegyi", "0.4"},
		{"describe census.csv --json", "unit", "", "stems", "3"},
		{"compete gon.csv --index nearest", "360 degrees", "", "nearest", "5"},
		{"compete unseen.csv --index nearest", "full turn", "", "nearest", "5,5,"},
		{"compete radians.csv --index nearest", "2π", "", "nearest", "5"},
		{"compete fia.csv --index nearest --dbh-unit in", `"DIST"`, "", "nearest", "15.24,15.24,"},
		{"compete tops.csv --radius 9", "dbh", "--size height", "hegyi", "0.0958"},
		{"describe l-shape.csv --json", "do not fill", "--outline", "stems_per_ha", "100"},
		{"light far.csv --elevation 90 --transparency 0 --ground far.asc", "line 5", "", "light", "0.8,1,1,"},
		{"compete farther.csv --index nearest", "line 5", "", "nearest", "5,5,27,"},
		{"light wide.csv --elevation 90 --ground wide.asc", "over the limit", "--cell", "light", "1,1"},
		{"light base.csv --elevation 90", "above its height", "", "light", "1"},
		{"light tall.csv --elevation 90", "unit", "--height-unit", "light", "1"},
	} {
		_, stderr, status := typed(t, c.line)
		refusal := stderr[max(0, strings.LastIndex(stderr, "weald:")):]
		if suggested := advice.FindStringSubmatch(refusal); c.flags == "" && suggested != nil {
			c.flags = suggested[1]
		}
		if status == 0 || !strings.Contains(refusal, c.cause) || !strings.Contains(refusal, c.flags) {
			t.Errorf("%s: status %d and %q, want a refusal with %s and %s", c.line, status, refusal, c.cause, c.flags)
			continue
		}
		value := map[string]string{"--outline": "arms.csv", "--cell": "200", "--height-unit": "cm"}[c.flags]
		wantFigure(t, c.line+" "+c.flags+" "+value, c.name, c.want)
	}
}

func TestRunStartsFromHeights(t *testing.T) {
	inKeptMaps(t, nil)
	wealdRuns(t, "run --set species_map.*=oak --plants tops.csv --steps 0 --out out")
	if heights := columnsOf(t, "out/plants.csv")["height_m"]; !numberNear(heights[0], 22, 1e-4) || !numberNear(heights[1], 17, 1e-4) {
		t.Errorf("the heights are %v", heights)
	}
	wealdFails(t, "run --set species_map.*=oak --plants feet.csv --steps 0 --out feet")
	wealdRuns(t, "run --set species_map.*=oak --plants feet.csv --steps 0 --out feet --height none")
}

// These censuses are not ours to ship, so this runs only where they lie beside the checkout.
func TestRealForestsLoadAsTheyAre(t *testing.T) {
	forests, _ := filepath.Abs("../../shared/forests")
	if _, err := os.Stat(forests); err != nil {
		t.Skip(err)
	}
	t.Chdir(t.TempDir())
	wantFigure(t, "describe "+forests+"/scbi/census-2013.csv.gz --dbh-unit mm --json", "area_ha", "25.6")
	wantFigure(t, "describe "+forests+"/cloture/trees.csv --json --outline "+forests+"/cloture/outline.csv", "stems", "112")
}
