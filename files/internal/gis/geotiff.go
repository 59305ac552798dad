package gis

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/engine/ranks"
	"github.com/weald-sim/weald/models"
)

// MostCells is the limit of a raster.
const MostCells = 1 << 29

// IsTIFF reports whether a file's first bytes are those of a TIFF or a BigTIFF, in either byte order.
func IsTIFF(start []byte) bool {
	return slices.ContainsFunc([]string{"II*\x00", "MM\x00*", "II+\x00", "MM\x00+"}, func(magic string) bool { return bytes.HasPrefix(start, []byte(magic)) })
}

// description is what gdalinfo says of a raster.
type description struct {
	Size [2]int
	// GeoTransform has x at the first cell's corner, its steps for a column and for a row, and the same for y.
	GeoTransform     []float64
	CoordinateSystem struct{ WKT string }
	WGS84Extent      struct{ Coordinates [][][2]float64 }
	Bands            []struct{ ColorInterpretation string }
}

// ReadGeoTIFF reads a raster of one band, with its scale and offset applied. A cell without data is NaN.
// Each rank of a team reads its share of the lines.
func ReadGeoTIFF(team *ranks.Team, path string) (*models.Grid, error) {
	if err := need("gdal_translate", "reading a GeoTIFF"); err != nil {
		return nil, fmt.Errorf("%w. An ESRI ASCII grid needs nothing", err)
	}
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	// With the driver named, no file can be taken for one of those that point GDAL to others.
	report, err := run("gdalinfo", "-if", "GTiff", "-json", "-nomd", "-noct", "-norat", absolute)
	if err != nil {
		return nil, err
	}
	var about description
	if err := json.Unmarshal(report, &about); err != nil {
		return nil, fmt.Errorf("cannot understand what gdalinfo says of it: %w", err)
	}
	if err := about.check(path); err != nil {
		return nil, err
	}
	first, end := team.Share(about.Size[1])
	grid := models.SpreadGrid(team, about.raster(), first, nil)
	if grid.System = string(SystemOf(about.CoordinateSystem.WKT)); first == end {
		return grid, nil
	}
	skipped := first
	if about.beginsInTheNorth() {
		skipped = grid.Rows - end
	}
	err = inScratch(func(folder string) error {
		raw := filepath.Join(folder, "cells.bil")
		_, err := run("gdal_translate", "-q", "--config", "GDAL_CACHEMAX", "256", "-if", "GTiff",
			"-srcwin", "0", strconv.Itoa(skipped), strconv.Itoa(grid.Columns), strconv.Itoa(end-first),
			"-b", "1", "-b", "mask,1", "-unscale", "-ot", "Float32", "-of", "ENVI", "-co", "INTERLEAVE=BIL", absolute, raw)
		if err == nil {
			grid.Cells, err = about.readCells(raw, end-first)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return grid, nil
}

func (d *description) check(path string) error {
	bands := len(d.Bands)
	if bands == 2 && d.Bands[1].ColorInterpretation == "Alpha" {
		bands = 1
	}
	switch t := d.GeoTransform; {
	case len(t) != 6:
		return errors.New("it is a TIFF that does not say where on the ground it lies: export it from a GIS as a GeoTIFF")
	case bands != 1:
		return fmt.Errorf("it has %d bands: take out the one that is meant, as by `gdal_translate -b 1 %s %s`", bands, shellWord(path), beside(path, "band1.tif"))
	case d.Size[0]*d.Size[1] > MostCells:
		return fmt.Errorf("it has %d by %d cells, but the limit is %d in all: crop it to the world, with gdal_translate -projwin", d.Size[0], d.Size[1], MostCells)
	case t[2] != 0 || t[4] != 0 || t[1] <= 0 || t[5] == 0:
		return fmt.Errorf("its rows do not run from west to east: turn it, as by `%s`", Warp(path, "", ""))
	}
	raster := d.raster()
	var place [2]float64
	if outline := d.WGS84Extent.Coordinates; len(outline) > 0 && len(outline[0]) > 2 {
		place = [2]float64{(outline[0][0][0] + outline[0][2][0]) / 2, (outline[0][0][1] + outline[0][2][1]) / 2}
	}
	return SystemOf(d.CoordinateSystem.WKT).CheckRaster(path, raster.Extent, place)
}

func (d *description) raster() engine.Raster {
	t, columns, rows := d.GeoTransform, d.Size[0], d.Size[1]
	rise := float64(t[5] * float64(rows))
	return engine.Raster{Columns: columns, Rows: rows,
		Extent: engine.Extent{Left: t[0], Bottom: min(t[3], t[3]+rise), Width: t[1] * float64(columns), Height: math.Abs(rise)}}
}

func (d *description) beginsInTheNorth() bool { return d.GeoTransform[5] < 0 }

// readCells reads each row's values and then its mask, in which 0 stands for any of GDAL's ways to say that there are no data.
func (d *description) readCells(path string, rows int) ([]float32, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close() //nolint:errcheck // it is only read
	columns := d.Size[0]
	cells, line, input := make([]float32, columns*rows), make([]float32, 2*columns), bufio.NewReader(file)
	for row := range rows {
		if err := binary.Read(input, binary.NativeEndian, line); err != nil {
			return nil, err
		}
		if d.beginsInTheNorth() {
			row = rows - 1 - row
		}
		for column, value := range line[:columns] {
			if line[columns+column] == 0 {
				value = float32(math.NaN())
			}
			cells[row*columns+column] = value
		}
	}
	return cells, nil
}

// rawRaster describes bare cells to GDAL.
const rawRaster = `<VRTDataset rasterXSize="%d" rasterYSize="%d">
<GeoTransform>%g, %g, 0, %g, 0, -%[4]g</GeoTransform>
<VRTRasterBand dataType="Float32" band="1" subClass="VRTRawRasterBand">
<SourceFilename relativeToVRT="1">cells.raw</SourceFilename><ByteOrder>LSB</ByteOrder><NoDataValue>%[6]g</NoDataValue>
</VRTRasterBand>
</VRTDataset>`

// WriteGeoTIFF writes a grid whose cells are squares of a side. If it is spread, all its ranks call, and the leader writes.
func WriteGeoTIFF(w io.Writer, grid *models.Grid, side float64) error {
	team, arguments := grid.Ranks(), []string{"-q", "--config", "GDAL_CACHEMAX", "256", "-of", "GTiff", "-co", "TILED=YES", "-co", "COMPRESS=DEFLATE", "-co", "PREDICTOR=3", "-co", "BIGTIFF=IF_SAFER"}
	if err := team.Lead(func() error { return need("gdal_translate", "writing a GeoTIFF") }); err != nil {
		return err
	}
	if system := System(grid.System); system != "" {
		if !system.IsWellFormed() { // GDAL would take it for a file's name, or an address
			return fmt.Errorf("the coordinate system %.40q is neither a code, such as EPSG:32632, nor well-known text", system)
		}
		arguments = append(arguments, "-a_srs", system.Short())
	}
	var folder string
	err := team.Lead(func() (err error) {
		folder, err = newScratch()
		return err
	})
	defer os.RemoveAll(folder) //nolint:errcheck // the system clears its temporary folder too
	if err != nil {
		return err
	}
	err = grid.FromTheNorth(func(_ int, cells []float32) error {
		return appendRaw(filepath.Join(folder, "cells.raw"), cells, grid.Columns)
	})
	if err != nil || !team.Leads() {
		return err
	}
	top := grid.Bottom + float64(side*float64(grid.Rows))
	source, made := filepath.Join(folder, "cells.vrt"), filepath.Join(folder, "cells.tif")
	if err := os.WriteFile(source, fmt.Appendf(nil, rawRaster, grid.Columns, grid.Rows, grid.Left, side, top, models.NoData), 0o600); err != nil {
		return err
	}
	if _, err := run("gdal_translate", append(arguments, source, made)...); err != nil {
		return err
	}
	tiff, err := os.Open(made)
	if err != nil {
		return err
	}
	_, err = io.Copy(w, tiff)
	return cmp.Or(err, tiff.Close())
}

// appendRaw adds lines to a file, the last first.
func appendRaw(path string, cells []float32, columns int) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	raw := bufio.NewWriter(file)
	for end := len(cells); end > 0 && err == nil; end -= columns {
		err = binary.Write(raw, binary.LittleEndian, cells[end-columns:end])
	}
	return cmp.Or(err, raw.Flush(), file.Close())
}
