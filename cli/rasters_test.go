package cli

import (
	"strings"
	"testing"

	"github.com/weald-sim/weald/internal/gdaltest"
)

func TestARunOnAGeoTIFFKeepsItsPlaceAndSystem(t *testing.T) {
	t.Chdir(t.TempDir())
	putText(t, "dem.asc", "ncols 2\nnrows 1\nxllcorner 512000\nyllcorner 5204000\ncellsize 25\n600 610\n")
	gdaltest.Run(t, "gdal_translate", "-a_srs", "EPSG:25832", "dem.asc", "dem.tif")
	wealdRuns(t, "run woodland --steps 1 --out a --set environment.elevation.raster=dem.tif")
	wealdRuns(t, "run woodland --from a --steps 2 --out b --set environment.elevation.raster=dem.tif")
	putText(t, "dem.tif", "a checkpoint needs it no more")
	wealdRuns(t, "run --resume b --steps 3")
	about := gdaltest.Run(t, "gdalinfo", "b/ground_light.tif")
	for _, want := range []string{`ID["EPSG",25832]`, "Lower Left  (  512000.000, 5204000.000)", "Size is 13, 7", "Pixel Size = (4.000000000000000,-4.000000000000000)"} {
		if !strings.Contains(about, want) {
			t.Errorf("the ground light lacks %s:\n%s", want, about)
		}
	}
}

func TestGroundLightHasTheSystemOfPointsInMetres(t *testing.T) {
	t.Chdir(t.TempDir())
	putText(t, "trees.csv", "x,y,dbh_cm,species\n512000,200000,30,oak\n512020,200020,40,oak\n")
	for code, kept := range map[string]bool{"32632": true, "2263": false} {
		gdaltest.Run(t, "ogr2ogr", "-a_srs", "EPSG:"+code, "-oo", "X_POSSIBLE_NAMES=x", "-oo", "Y_POSSIBLE_NAMES=y", code+".gpkg", "trees.csv")
		wealdRuns(t, "light "+code+".gpkg --elevation 60 --spacing 0.5 --ground "+code+".tif")
		wealdRuns(t, "run --steps 0 --plants "+code+".gpkg --set output.raster_format=tif --out "+code)
		for _, path := range []string{code + ".tif", code + "/ground_light.tif"} {
			if about := gdaltest.Run(t, "gdalinfo", path); strings.Contains(about, `ID["EPSG",`+code) != kept {
				t.Errorf("%s:\n%s", path, about)
			}
		}
	}
}
