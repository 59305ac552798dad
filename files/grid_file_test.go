package files_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/files"
	"github.com/weald-sim/weald/internal/gdaltest"
	"github.com/weald-sim/weald/models"
)

func putFile(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

// putSlope writes slope.asc in a fresh present folder. It spans several tiles of 16 cells, and one cell has no data.
func putSlope(t *testing.T) *models.Grid {
	t.Chdir(t.TempDir())
	text := "ncols 37\nnrows 21\nxllcorner 512000.25\nyllcorner 5204000\ncellsize 2.5\nNODATA_value -9999\n-9999"
	for i := 1; i < 37*21; i++ {
		text += fmt.Sprint(" ", i*14%1000-201)
	}
	putFile(t, "slope.asc", text)
	grid, err := files.LoadGrid("slope.asc")
	if err != nil {
		t.Fatal(err)
	}
	return grid
}

func translate(t *testing.T, options, from, to string) {
	t.Helper()
	gdaltest.Run(t, "gdal_translate", append(strings.Fields(options), from, to)...)
}

func TestGeoTIFFsAsGDALWritesThem(t *testing.T) {
	want := putSlope(t)
	const path = "-it's $HOME; `here`.tif"
	for _, options := range []string{
		"-ot Int16",
		"-ot Int32 -co COMPRESS=LZW -co PREDICTOR=2 -co TILED=YES -co BLOCKXSIZE=16 -co BLOCKYSIZE=16",
		"-ot Float32 -co COMPRESS=DEFLATE -co PREDICTOR=3 -co BIGTIFF=YES -mo AREA_OR_POINT=Point",
		"-ot Float64 -co COMPRESS=PACKBITS -co ENDIANNESS=BIG",
		"-ot Float32 -of COG -co COMPRESS=ZSTD",
		"-ot Int16 -scale 0 1 100 104 -a_scale 0.25 -a_offset -25",
		"-mask mask -a_nodata none --config GDAL_TIFF_INTERNAL_MASK YES",
	} {
		translate(t, options+" -a_srs EPSG:32632", "slope.asc", "./"+path)
		got, err := files.LoadGrid(path)
		if err != nil || got.Raster != want.Raster || !slices.Equal(got.Cells, want.Cells) || !strings.Contains(got.System, "UTM zone 32N") {
			t.Errorf("%s: got %v: %v", options, got, err)
		}
	}
	translate(t, "-a_ullr 0 0 37 21", "slope.asc", "south-up.tif")
	if got, err := files.LoadGrid("south-up.tif"); err != nil || got.Bottom != 0 || got.Cells[0] != models.NoData || got.Cells[1] != -187 {
		t.Errorf("with south up: got %v: %v", got, err)
	}
}

func TestAdviceOnARasterWorks(t *testing.T) {
	for options, test := range map[string]struct{ from, want, made string }{
		"-a_srs EPSG:4326 -a_ullr 8.5 47.21 8.51 47.2":   {"a b.tif", "in degrees", "a b-projected.tif"},
		"-a_srs EPSG:4326 -a_ullr 8.5 47.221 8.537 47.2": {"a.asc", "in degrees", "a-projected.tif"},
		"-a_srs EPSG:3857": {"a.tif", "a metre on the ground counts as 1.35", "a-projected.tif"},
		"-a_srs EPSG:2263 -a_ullr 1000000 200210 1000370 200000 ": {"a.tif", "units of 0.3048 m", "a-projected.tif"},
		"-a_srs EPSG:32632 -b 1 -b 1":                             {"a.tif", "2 bands", "a-band1.tif"},
	} {
		putSlope(t)
		translate(t, options, "slope.asc", test.from)
		_, err := files.LoadGrid(test.from)
		if gdaltest.Follow(t, err); !strings.Contains(err.Error(), test.want) {
			t.Errorf("got %v, want %q", err, test.want)
		}
		if grid, err := files.LoadGrid(test.made); err != nil || !strings.Contains(grid.System, "UTM") || slices.Contains(grid.Cells, 0) {
			t.Errorf("%s: after the advice, %v: %v", options, grid, err)
		}
	}
}

func TestBadGeoTIFFsNameTheCause(t *testing.T) {
	putSlope(t)
	translate(t, "-co PROFILE=BASELINE --config GDAL_PAM_ENABLED NO", "slope.asc", "picture.tif")
	translate(t, "", "slope.asc", "whole.tif")
	whole, _ := os.ReadFile("whole.tif")
	putFile(t, "cut.tif", string(whole[:len(whole)/2]))
	for path, want := range map[string]string{"picture.tif": "where on the ground", "cut.tif": "gdal_translate failed"} {
		if _, err := files.LoadGrid(path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", path, err, want)
		}
	}
	for _, system := range []string{"EPSG:1", "slope.asc"} {
		if files.CheckGridFormat("out.tif", system) == nil {
			t.Errorf("%s passes for a coordinate system", system)
		}
	}
}

func TestWithoutGDALTheErrorSaysHowToGetIt(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("PATH", "")
	putFile(t, "a.tif", "II*\x00")
	_, reading := files.LoadGrid("a.tif")
	for _, err := range []error{reading, files.CheckGridFormat("a.TIFF", "")} {
		if err == nil || !strings.Contains(err.Error(), "apt install gdal-bin") {
			t.Errorf("got %v", err)
		}
	}
}

func TestGDALReadsOurGeoTIFFsWithTheirSystem(t *testing.T) {
	want := putSlope(t)
	for _, system := range []string{"EPSG:25832", "+proj=laea +lat_0=47 +lon_0=9 +ellps=GRS80"} {
		gdaltest.Run(t, "gdal_translate", "-a_srs", system, "slope.asc", "in.tif")
		grid, err := files.LoadGrid("in.tif")
		if err == nil {
			err = files.SaveGrid("out.tif", grid)
		}
		if err != nil {
			t.Fatal(err)
		}
		translate(t, "", "out.tif", "out.asc")
		if got, err := files.LoadGrid("out.asc"); err != nil || got.Raster != want.Raster || !slices.Equal(got.Cells, want.Cells) {
			t.Errorf("got %v: %v", got, err)
		}
		if in, out := gdaltest.Run(t, "gdalsrsinfo", "-o", "proj4", "in.tif"), gdaltest.Run(t, "gdalsrsinfo", "-o", "proj4", "out.tif"); in != out {
			t.Errorf("%s became %s", in, out)
		}
	}
}

func TestOblongCellsAreWrittenSquare(t *testing.T) {
	t.Chdir(t.TempDir())
	gdaltest.Run(t, "gdalinfo", "--version")
	raster := engine.Raster{Extent: engine.Extent{Left: -4, Bottom: 10, Width: 4, Height: 8}, Columns: 2, Rows: 2}
	if err := files.SaveGrid("a.tif", &models.Grid{Raster: raster, Cells: []float32{1, 2, 3, 4}}); err != nil {
		t.Fatal(err)
	}
	const want = "-3 17 3 -1 17 4 -3 15 3 -1 15 4 -3 13 1 -1 13 2 -3 11 1 -1 11 2"
	if got := strings.Join(strings.Fields(gdaltest.Run(t, "gdal_translate", "-q", "-of", "XYZ", "a.tif", "/vsistdout/")), " "); got != want {
		t.Errorf("the cells' centres and values are %s", got)
	}
}
