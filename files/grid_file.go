package files

import (
	"bufio"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/engine/ranks"
	"github.com/weald-sim/weald/files/internal/gis"
	"github.com/weald-sim/weald/models"
)

// LoadGrid reads an ESRI ASCII grid, or with GDAL's programs a GeoTIFF. Cells without data are [models.NoData].
// It refuses a raster whose coordinate system is not in metres. That of an ASCII grid is in the .prj file beside it.
func LoadGrid(path string) (*models.Grid, error) { return loadGrid(nil, path) }

// loadGrid keeps only a rank's share of the lines. It exchanges nothing.
func loadGrid(team *ranks.Team, path string) (*models.Grid, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close() //nolint:errcheck // it is only read
	contents := bufio.NewReader(file)
	var grid *models.Grid
	if start, _ := contents.Peek(4); gis.IsTIFF(start) {
		grid, err = loadGeoTIFF(team, path)
	} else {
		grid, err = loadASCIIGrid(team, path, contents)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return grid, nil
}

func loadGeoTIFF(team *ranks.Team, path string) (*models.Grid, error) {
	grid, err := gis.ReadGeoTIFF(team, path)
	if err != nil {
		return nil, err
	}
	for i, value := range grid.Cells {
		if isNoValue(float64(value)) {
			grid.Cells[i] = models.NoData
		}
	}
	return grid, nil
}

func loadASCIIGrid(team *ranks.Team, path string, contents io.Reader) (*models.Grid, error) {
	grid, err := readGrid(team, contents)
	if err != nil {
		return nil, err
	}
	text, _ := os.ReadFile(strings.TrimSuffix(path, filepath.Ext(path)) + ".prj") // most have none
	system := gis.SystemOf(string(text))
	grid.System = string(system)
	return grid, system.CheckRaster(path, grid.Extent, [2]float64{})
}

// isGeoTIFF judges by a file's name.
func isGeoTIFF(path string) bool { return containsFold([]string{".tif", ".tiff"}, filepath.Ext(path)) }

// SaveGrid writes a grid atomically: as a GeoTIFF if the path ends in .tif or .tiff, and otherwise as [WriteGrid] does.
// A GeoTIFF needs GDAL's programs. It has the grid's coordinate system, and square cells. If the grid is spread, all its ranks call.
func SaveGrid(path string, grid *models.Grid) error {
	return WriteThroughLeader(grid.Ranks(), path, func(w io.Writer) error {
		if !isGeoTIFF(path) {
			return writeASCIIGrid(w, grid)
		}
		if err := checkCells(grid); err != nil {
			return err
		}
		square, side := squared(grid)
		return gis.WriteGeoTIFF(w, square, side)
	})
}

// CheckGridFormat returns the error that [SaveGrid] would, for want of GDAL or of a coordinate system that it knows.
// It writes nothing, and so can be called before long work.
func CheckGridFormat(path, system string) error {
	if !isGeoTIFF(path) {
		return nil
	}
	return gis.WriteGeoTIFF(io.Discard, &models.Grid{Raster: engine.Raster{Columns: 1, Rows: 1}, Cells: []float32{0}, System: system}, 1)
}

// GridSystem returns the coordinate system for rasters that are made from the stems. One in feet will not do, since those rasters are in metres.
func (m *StemMap) GridSystem() string {
	if system := m.CoordinateSystem(); gis.System(system).Metres() == 1 && metresIn[m.units[RoleX]] == 1 {
		return system
	}
	return ""
}

// squared redraws oblong cells as squares of their shorter side, each with the value under its centre.
func squared(grid *models.Grid) (square *models.Grid, side float64) {
	side, _ = strconv.ParseFloat(gridMetres(min(grid.Width/float64(grid.Columns), grid.Height/float64(grid.Rows))), 64)
	r := grid.Raster
	r.Columns, r.Rows = int(math.Round(grid.Width/side)), int(math.Round(grid.Height/side))
	r.Width, r.Height = side*float64(r.Columns), side*float64(r.Rows)
	return grid.Resample(r), side
}
