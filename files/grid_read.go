package files

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/engine/ranks"
	"github.com/weald-sim/weald/files/internal/gis"
	"github.com/weald-sim/weald/models"
)

var (
	gridKeys   = []string{"ncols", "nrows", "xllcorner", "yllcorner", "xllcenter", "yllcenter", "cellsize", "dx", "dy", "nodata_value"}
	errNotGrid = errors.New("it is not an ESRI ASCII grid, which begins with ncols and nrows, or a GeoTIFF: gdal_translate -of GTiff makes one from other formats")
)

// ReadGrid reads an ESRI ASCII grid, as [WriteGrid] and GIS programs write it.
func ReadGrid(r io.Reader) (*models.Grid, error) { return readGrid(nil, r) }

// readGrid keeps only a rank's share of the lines.
func readGrid(team *ranks.Team, r io.Reader) (*models.Grid, error) {
	words := bufio.NewScanner(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
	words.Split(bufio.ScanWords)
	header, err := readGridHeader(words)
	if err != nil {
		return nil, err
	}
	raster, err := header.raster()
	if err != nil {
		return nil, err
	}
	first, end := team.Share(raster.Rows)
	grid := models.SpreadGrid(team, raster, first, nil)
	noData, stated := header["nodata_value"]
	if !stated {
		noData = -9999 // the format's default
	}

	// The cells grow with the file, whatever its header claims. Line ends mean nothing in this format.
	at, count := 0, grid.Columns*grid.Rows
	for more := len(words.Bytes()) > 0; more; at, more = at+1, words.Scan() {
		if at == count {
			return nil, fmt.Errorf("it has more values than its %d columns by %d rows", grid.Columns, grid.Rows)
		}
		if at < count-end*grid.Columns || at >= count-first*grid.Columns {
			continue
		}
		value, err := gridNumber(words.Bytes())
		if err != nil {
			return nil, fmt.Errorf("row %d, column %d: %w", at/grid.Columns+1, at%grid.Columns+1, err)
		}
		if isNoValue(value) || float32(value) == float32(noData) {
			value = models.NoData
		}
		grid.Cells = append(grid.Cells, float32(value))
	}
	if err := words.Err(); err != nil {
		return nil, err
	}
	if at < count {
		return nil, fmt.Errorf("it ends after %d values, but %d columns by %d rows need %d", at, grid.Columns, grid.Rows, count)
	}
	slices.Reverse(grid.Cells) // the file begins in the north
	for row := range slices.Chunk(grid.Cells, grid.Columns) {
		slices.Reverse(row)
	}
	return grid, nil
}

// isNoValue is true for NaN and the largest floats, which programs round differently.
func isNoValue(value float64) bool { return !(math.Abs(value) <= 3e38) }

type gridHeader map[string]float64

// readGridHeader stops with the first cell scanned.
func readGridHeader(words *bufio.Scanner) (gridHeader, error) {
	header := gridHeader{}
	for words.Scan() && slices.Contains(gridKeys, strings.ToLower(words.Text())) {
		key := strings.ToLower(words.Text())
		if _, twice := header[key]; twice {
			return nil, fmt.Errorf("its header has %s twice", key)
		}
		words.Scan()
		value, err := gridNumber(words.Bytes())
		if err != nil {
			return nil, fmt.Errorf("%s: %w", key, err)
		}
		header[key] = value
	}
	if err := words.Err(); len(header) == 0 && (err == nil || errors.Is(err, bufio.ErrTooLong)) {
		return nil, errNotGrid
	}
	return header, words.Err()
}

func (h gridHeader) raster() (engine.Raster, error) {
	columns, rows := h["ncols"], h["nrows"]
	width, height := cmp.Or(h["cellsize"], h["dx"]), cmp.Or(h["cellsize"], h["dy"])
	left, hasLeft := h.corner("x", width)
	bottom, hasBottom := h.corner("y", height)
	switch {
	case !(columns >= 1 && rows >= 1) || columns != math.Trunc(columns) || rows != math.Trunc(rows):
		return engine.Raster{}, errors.New("its header needs ncols and nrows, as whole numbers from 1")
	case columns*rows > gis.MostCells:
		return engine.Raster{}, fmt.Errorf("it has %.0f by %.0f cells, but the limit is %d in all: crop it to the world", columns, rows, gis.MostCells)
	case !(width > 0 && height > 0 && width+height < 1e9):
		return engine.Raster{}, errors.New("its header needs a cellsize, in metres")
	case !hasLeft || !hasBottom:
		return engine.Raster{}, errors.New("its header needs xllcorner and yllcorner, or xllcenter and yllcenter")
	}
	return engine.Raster{Extent: engine.Extent{Left: left, Bottom: bottom, Width: columns * width, Height: rows * height}, Columns: int(columns), Rows: int(rows)}, nil
}

func (h gridHeader) corner(axis string, cell float64) (at float64, ok bool) {
	at, isCorner := h[axis+"llcorner"]
	centre, isCentre := h[axis+"llcenter"]
	if isCentre {
		at = centre - float64(cell/2)
	}
	return at, isCorner != isCentre && math.Abs(at) < 1e12
}

// gridNumber takes a comma for a decimal mark, as ArcGIS writes it in much of Europe, and returns NaN for a missing value.
func gridNumber(word []byte) (float64, error) {
	value, err := strconv.ParseFloat(string(word), 64)
	if err != nil && !bytes.HasSuffix(word, []byte(",")) {
		value, err = strconv.ParseFloat(strings.Replace(string(word), ",", ".", 1), 64)
	}
	switch {
	case err == nil:
		return value, nil
	case containsFold([]string{"NA", "null", "-nan", "*"}, string(word)):
		return math.NaN(), nil
	}
	return 0, fmt.Errorf("%.40q is not a number", string(word))
}
