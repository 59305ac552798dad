package gis

import (
	"errors"
	"math"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/ncruces/go-sqlite3"

	"github.com/weald-sim/weald/internal/gdaltest"
)

// draw has GDAL write one shape to a file.
func draw(t *testing.T, path, shape string, options ...string) {
	t.Helper()
	if err := os.WriteFile("shape.csv", []byte("WKT,n\n\""+shape+"\",1\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	gdaltest.Run(t, "ogr2ogr", append(options, path, "shape.csv")...)
}

func TestPolygonsKeepTheirPartsAndHoles(t *testing.T) {
	t.Chdir(t.TempDir())
	want := [][]Polygon{{{{{0, 0}, {0, 40}, {60, 40}, {60, 0}}, {{10, 10}, {20, 20}, {10, 20}}}, {{{70, 0}, {80, 10}, {80, 0}}}}}
	for _, path := range []string{"a.gpkg", "a.shp", "a.geojson"} {
		draw(t, path, "MULTIPOLYGON (((0 0,0 40,60 40,60 0,0 0),(10 10,20 20,10 20,10 10)),((70 0,80 10,80 0,70 0)))", "-dim", "XYZ")
		if got, err := LoadPolygons(path, "", ""); err != nil || !reflect.DeepEqual(got.Features, want) || got.System != "" {
			t.Errorf("%s has %v: %v", path, got, err)
		}
	}
	if _, err := LoadPolygons("shape.csv", "", ""); !errors.Is(err, ErrNoPolygons) {
		t.Errorf("a table gave %v", err)
	}
}

func TestALayerOfPolygonsIsChosenNotGuessed(t *testing.T) {
	t.Chdir(t.TempDir())
	draw(t, "a.gpkg", "POINT (1 2)", "-nln", "trees")
	if _, err := LoadPolygons("a.gpkg", "", ""); !errors.Is(err, ErrNoPolygons) {
		t.Errorf("points gave %v", err)
	}
	draw(t, "a.gpkg", "LINESTRING (0 0,9 0,9 9,0 0)", "-update", "-nln", "fence")
	draw(t, "a.gpkg", "LINESTRING (0 0,9 0,9 9,0 9)", "-update", "-nln", "path")
	for layer, want := range map[string]string{"": `choose one with --layer "fence"`, "path": "does not close"} {
		if _, err := LoadPolygons("a.gpkg", layer, "--layer"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if got, err := LoadPolygons("a.gpkg", "fence", "--layer"); err != nil || len(got.Features[0][0][0]) != 3 {
		t.Errorf("the fence is %v: %v", got, err)
	}
}

func TestEditsThatAreSavedButStillInTheLogAreRead(t *testing.T) {
	t.Chdir(t.TempDir())
	draw(t, "a.gpkg", "POLYGON ((0 0,9 0,9 9,0 0))", "-lco", "SPATIAL_INDEX=NO")
	editor, err := sqlite3.Open("a.gpkg")
	if err == nil {
		defer editor.Close() //nolint:errcheck // the test is over
		err = editor.Exec("PRAGMA journal_mode = WAL; INSERT INTO shape (geom) SELECT geom FROM shape")
	}
	if err != nil {
		t.Fatal(err)
	}
	if got, err := LoadPolygons("a.gpkg", "", ""); err != nil || len(got.Features) != 2 {
		t.Errorf("got %v: %v", got, err)
	}
}

func TestAdviceToProjectWorks(t *testing.T) {
	for _, system := range []string{"EPSG:4326", "EPSG:3857"} {
		t.Chdir(t.TempDir())
		draw(t, "a.gpkg", "POLYGON ((147 -42,147.001 -42,147 -42.001,147 -42))", "-s_srs", "EPSG:4326", "-t_srs", system)
		_, err := LoadPolygons("a.gpkg", "", "")
		gdaltest.Follow(t, err)
		got, err := LoadPolygons("a-projected.gpkg", "", "")
		if err != nil || got.System.Name() != "WGS 84 / UTM zone 55S" || math.Abs(got.Features[0][0][0][0][0]-500_000) > 0.01 {
			t.Errorf("from %s: %v, %v", system, got, err)
		}
	}
}

func TestUnitsOfSystemsInEveryDialect(t *testing.T) {
	const surveyFoot = 1200.0 / 3937
	for code, want := range map[string]float64{"EPSG:2263": surveyFoot, "EPSG:26918+6360": 1, "EPSG:4326+5773": 0} {
		for _, dialect := range []string{"wkt1", "wkt2", "wkt_esri"} {
			system := SystemOf(gdaltest.Run(t, "gdalsrsinfo", "-o", dialect, code))
			if math.Abs(system.Metres()-want) > 1e-12 || system.InDegrees() != (want == 0) {
				t.Errorf("%s as %s has a unit of %g m", code, dialect, system.Metres())
			}
		}
	}
}
