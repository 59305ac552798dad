package files_test

import (
	"strings"
	"testing"

	"github.com/weald-sim/weald/files"
	"github.com/weald-sim/weald/internal/gdaltest"
	"github.com/weald-sim/weald/models/woodland"
)

const elevationIs = "environment.elevation.raster="

func TestAWorldWithoutASizeTakesWhatItsRastersCover(t *testing.T) {
	putSlope(t)
	putFile(t, "soil.asc", "ncols 1 nrows 1 xllcorner 512010.1 yllcorner 5203950 cellsize 90 0.5")
	for settings, want := range map[string]struct {
		left, bottom, width, height float64
		plants                      int
	}{
		"density=0.01": {512000.25, 5204000, 92.5, 52.5, 49},
		"plants=7 environment.soil.raster=soil.asc":            {512010.1, 5204000, 82.65, 40, 7},
		"plants=7 world.left=512020 world.bottom=5204010":      {512020, 5204010, 0, 0, 7},
		"plants=0 environment.soil.raster=soil.asc steps=1000": {}, // a stem map will place it
	} {
		s, err := files.LoadScenario("woodland", append(strings.Fields(settings), elevationIs+"slope.asc")...)
		if err != nil {
			t.Fatal(err)
		}
		c := s.Settings.(*woodland.Config)
		if w := c.World; w.Left != want.left || w.Bottom != want.bottom || w.Width != want.width || w.Height != want.height || c.Plants != want.plants {
			t.Errorf("%s: %d plants in %+v", settings, c.Plants, w)
		}
		if said := strings.Contains(strings.Join(s.Doubts(), ""), "its rasters cover"); said != (want.width > 0) {
			t.Errorf("%s: the notes are %q", settings, s.Doubts())
		}
	}
}

func TestARasterInDegreesIsKnownByItsNumbers(t *testing.T) {
	t.Chdir(t.TempDir())
	row := strings.Repeat(" 500", 66)
	for header, degrees := range map[string]bool{
		"xllcorner 8.5 yllcorner 47.2 cellsize 0.0003":        true,
		"xllcorner -5 yllcorner 40 cellsize 0.16666666666667": true,
		"xllcorner -5 yllcorner 40 cellsize 0.25":             false,
		"xllcorner 0 yllcorner 0 cellsize 0.16666666666667":   false,
	} {
		putFile(t, "dem.asc", "ncols 66 nrows 66 "+header+strings.Repeat(row, 66))
		if _, err := files.LoadScenario("woodland", elevationIs+"dem.asc"); (err != nil) != degrees || degrees && !strings.Contains(err.Error(), "looks like degrees") {
			t.Errorf("%s: %v", header, err)
		}
	}

	putFile(t, "dem.asc", "ncols 2\nnrows 2\nxllcorner 8.5\nyllcorner 47.2\ncellsize 0.0003\n500 510\n520 530\n")
	_, err := files.LoadScenario("woodland", elevationIs+"dem.asc")
	gdaltest.Follow(t, err)
	if s, err := files.LoadScenario("woodland", elevationIs+"dem-projected.tif"); err != nil || s.Output.CRS != "EPSG:32632" || s.Output.RasterExtension() != ".tif" {
		t.Errorf("after the advice: %+v, %v", s, err)
	}
}

func TestRastersInTwoSystemsAreRefused(t *testing.T) {
	putSlope(t)
	translate(t, "-a_srs EPSG:32632+5773", "slope.asc", "dem.tif")
	translate(t, "-a_srs EPSG:25832", "slope.asc", "soil.tif")
	_, err := files.LoadScenario("woodland", elevationIs+"dem.tif", "environment.soil.raster=soil.tif")
	gdaltest.Follow(t, err)
	if _, err := files.LoadScenario("woodland", elevationIs+"dem.tif", "environment.soil.raster=soil-projected.tif"); err != nil {
		t.Errorf("after the advice: %v", err)
	}
}
