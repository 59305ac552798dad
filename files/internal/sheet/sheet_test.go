package sheet

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/weald-sim/weald/internal/gdaltest"
)

func countPositions(cells []string) int {
	return len(slices.DeleteFunc(slices.Clone(cells), func(cell string) bool { return cell != "x" && cell != "y" }))
}

func load(path, part string) (*Sheet, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close() //nolint:errcheck // it is only read
	return Read(file, Options{Score: countPositions, Part: part, Chooser: "--sheet", MostBytes: 1 << 20})
}

// wantTable compares a file's header and numbered rows, with bars between the cells.
func wantTable(t *testing.T, path, part string, want ...string) *Sheet {
	t.Helper()
	sheet, err := load(path, part)
	if err != nil {
		t.Fatal(path, err)
	}
	got := []string{strings.Join(sheet.Header, "|")}
	err = sheet.Each(func(line int, cells []string) error {
		got = append(got, fmt.Sprint(line, ": ", strings.Join(cells, "|")))
		return nil
	})
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("%s (%v):\n%s\nwant\n%s", path, err, strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
	return sheet
}

func wantRefusal(t *testing.T, path, part, want string) {
	t.Helper()
	if _, err := load(path, part); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("%s: got %v, want %q", path, err, want)
	}
}

func put(t *testing.T, path, contents string) string {
	t.Helper()
	if err := os.WriteFile(path, []byte(contents), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func zipped(text string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write([]byte(text))
	_ = w.Close()
	return packed.String()
}

func TestAWorkbookGivesItsValuesAndNotTheirLooks(t *testing.T) {
	sheet := wantTable(t, "testdata/plots.xlsx", "Trees", "plot|tag|x|y|dbh|seen|alive|",
		"4: A|007|512345.678901|0.3|1234.5|2015-06-01|TRUE|",
		"5: A|8|2|3|12.34|2015-06-02T10:30:00|FALSE|leaning",
		"7: B|9|-4|0.0000005||09:05:00||")
	if unaided, err := load("testdata/plots.xlsx", ""); err != nil || unaided.Part != "Trees" || sheet.Place(4) != "row 4" {
		t.Errorf("took %+v: %v", unaided, err)
	}
	wantTable(t, "testdata/plots.xlsx", "old", "x|y|dbh", "2: 1|2|3")
	wantRefusal(t, "testdata/plots.xlsx", "New", `no sheet called "New", only "Read me" "Trees" "Old"`)
}

func TestTwoSheetsOfStemsNeedAChoice(t *testing.T) {
	book, path := excelize.NewFile(), filepath.Join(t.TempDir(), "censuses.xlsx")
	for i, name := range []string{"2008", "2013"} {
		_, _ = book.NewSheet(name)
		_, _ = book.SetSheetRow(name, "A1", &[]string{"x", "y"}), book.SetSheetRow(name, "A2", &[]int{i, i})
	}
	if err := book.SaveAs(path); err != nil {
		t.Fatal(err)
	}
	wantRefusal(t, path, "", `"2008" "2013" could be meant: choose one with --sheet "2008"`)
	wantTable(t, path, "2013", "x|y", "2: 1|1")
}

func TestParquetWithListsRecordsAndTimes(t *testing.T) {
	wantTable(t, "testdata/nested.parquet", "", "photos|x|crown.radius|crown.sides|tags.key|tags.value|y|local|utc|clock",
		"1: [a.jpg, b.jpg]|1.5|2.5|[1, 2]|[k]|[1]|4|2015-06-01T10:30:00.5|2015-06-01T10:30:00.5Z|09:05:00",
		"2: |2|||||5|||",
		"3: |3||[3]|||6|1960-01-02T00:00:00||")
	wantTable(t, "testdata/spark-times.parquet", "", "x|seen", "1: 1|2015-06-01T10:30:00.5", "2: 2|1960-01-02T00:00:00")
}

func TestAGeoPackageNeedsNoGDAL(t *testing.T) {
	t.Setenv("PATH", "")
	sheet := wantTable(t, "testdata/plot.gpkg.gz", "", "fid|tag|species|dbh|x|y",
		"1: 1|007|Föhre|12.5|512000.125|5204000.5", "2: 2|008|oak|||", "3: 3|009|oak|30|512003|5204004")
	if p := sheet.Points; p.X != 4 || p.Y != 5 || p.Check() != nil || p.System.Metres() != 1 || p.System.Name() != "WGS 84 / UTM zone 32N" || sheet.Part != "trees" {
		t.Errorf("took the layer %q, with %+v", sheet.Part, p)
	}
	wantRefusal(t, "testdata/plot.gpkg.gz", "outline", "row 1: its shape is not a single point")
}

func TestShapefiles(t *testing.T) {
	t.Chdir(t.TempDir())
	put(t, "points.csv", "east,north,fid,X,species\n8.5,47.25,a,1,Föhre\n8.5001,47.25,a,2,oak\n")
	const path = "-it's $HOME; here.shp"
	gdaltest.Run(t, "ogr2ogr", "-a_srs", "EPSG:4326", "-oo", "X_POSSIBLE_NAMES=east", "-oo", "Y_POSSIBLE_NAMES=north", "-oo", "KEEP_GEOM_COLUMNS=NO", "./"+path, "points.csv")
	sheet := wantTable(t, path, "", "fid|X|species|geometry_x|geometry_y", "1: a|1|Föhre|8.5|47.25", "2: a|2|oak|8.5001|47.25")

	gdaltest.Follow(t, sheet.Points.Check())
	if projected, err := load(strings.TrimSuffix(path, ".shp")+"-projected.gpkg", ""); err != nil || projected.Points.Check() != nil || projected.Points.System.Name() != "WGS 84 / UTM zone 32N" {
		t.Errorf("after the advice: %+v, %v", projected, err)
	}

	stem := strings.TrimSuffix(path, "shp")
	_ = os.Remove(stem + "prj")
	if bare, err := load(path, ""); err != nil || bare.Points.System != "" {
		t.Errorf("without a .prj: %+v, %v", bare, err)
	}
	wantRefusal(t, stem+"shx", "", "name its .shp")
	wantRefusal(t, stem+"dbf", "", "a shapefile's .shp")
	t.Setenv("PATH", "")
	wantRefusal(t, path, "", "apt install gdal-bin")
	_ = os.Remove(stem + "dbf")
	wantRefusal(t, path, "", ".dbf is not beside it")
}

func TestAHeaderInAComment(t *testing.T) {
	t.Chdir(t.TempDir())
	wantTable(t, put(t, "file", "# We give x and y below\n# x y\n1 2\n"), "", "x|y", "3: 1|2")
	wantTable(t, put(t, "file", "% x, y, mean size\n\n  1  2  3\n"), "", "x|y|mean size", "3: 1|2|3")
	wantTable(t, put(t, "file", "#,x,y,remark\n7,1,2\n"), "", "#|x|y|remark", "2: 7|1|2|")
}

func TestGzip(t *testing.T) {
	t.Chdir(t.TempDir())
	wantTable(t, put(t, "two-members", zipped("x;y\n1;2\n")+zipped("3;4\n")), "", "x|y", "2: 1|2", "3: 3|4")
	wantRefusal(t, put(t, "cut", zipped("x,y\n1,2\n")[:20]), "", "cannot unpack its gzip")
	wantRefusal(t, put(t, "huge", zipped(strings.Repeat("1,2\n", 1<<19))), "", "larger than the limit of 1 MiB")
}

func TestOtherFilesAreCalledWhatTheyAre(t *testing.T) {
	t.Chdir(t.TempDir())
	for contents, want := range map[string]string{
		"x\x00,\x00y\x00\n\x00":      "UTF-16",
		"\xd0\xcf\x11\xe0\xa1\xb1":   "save it as a plain .xlsx",
		"PK\x03\x04cut":              "not a whole .xlsx",
		"SQLite format 3\x00cut":     "not a whole GeoPackage",
		"II*\x00\x08\x00\x00\x00abc": "it is not text",
	} {
		wantRefusal(t, put(t, "file", contents), "", want)
	}
	wantRefusal(t, put(t, "file", "x,y\n1,2\n"), "Trees", "drop --sheet")
}
