package files

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/models"
)

// WriteGrid writes a raster as an ESRI ASCII grid (.asc). The cells come row by
// row from the lower left, as [engine.Field.Cells] gives them.
//
// The format has square cells only. Others get the dx and dy lines that GDAL,
// and so QGIS and R, read.
func WriteGrid(w io.Writer, raster engine.Raster, cells []float32) error {
	return writeASCIIGrid(w, &models.Grid{Raster: raster, Cells: cells})
}

func writeASCIIGrid(w io.Writer, grid *models.Grid) error {
	if err := checkCells(grid); err != nil {
		return err
	}
	if err := grid.Ranks().Lead(func() error { return writeGridHeader(w, grid.Raster) }); err != nil {
		return err
	}
	return grid.FromTheNorth(func(first int, cells []float32) error {
		lines := len(cells) / grid.Columns
		return inPieces(lines, cellsPerPiece/grid.Columns+1, func(text []byte, from, to int) []byte {
			for line := lines - 1 - from; line >= lines-to; line-- {
				text = appendGridLine(text, cells[line*grid.Columns:][:grid.Columns])
				if first+line == grid.Rows-1 && !bytes.ContainsAny(text, ".e") {
					// Without a decimal point near its start, readers take the grid for whole numbers.
					text = slices.Insert(text, bytes.IndexAny(text, " \n"), '.', '0')
				}
			}
			return text
		}, w.Write)
	})
}

func writeGridHeader(w io.Writer, raster engine.Raster) error {
	width, height := gridMetres(raster.Width/float64(raster.Columns)), gridMetres(raster.Height/float64(raster.Rows))
	size := "cellsize " + width
	if width != height {
		size = "dx " + width + "\ndy " + height
	}
	_, err := fmt.Fprintf(w, "ncols %d\nnrows %d\nxllcorner %s\nyllcorner %s\n%s\n",
		raster.Columns, raster.Rows, gridMetres(raster.Left), gridMetres(raster.Bottom), size)
	return err
}

const cellsPerPiece = 1 << 16

// appendGridLine writes whole numbers without a point, since a grid has one type for all its cells.
func appendGridLine(text []byte, cells []float32) []byte {
	for _, value := range cells {
		if value == float32(math.Trunc(float64(value))) {
			text = strconv.AppendFloat(text, float64(value), 'g', -1, 32)
		} else {
			text = appendFloat32(text, value)
		}
		text = append(text, ' ')
	}
	text[len(text)-1] = '\n'
	return text
}

func checkCells(g *models.Grid) error {
	if g.Columns < 1 || g.Rows < 1 || g.Ranks() == nil && len(g.Cells) != g.Columns*g.Rows {
		return fmt.Errorf("a grid of %d by %d cells cannot hold %d values", g.Columns, g.Rows, len(g.Cells))
	}
	return nil
}

// gridMetres drops the last digits, where cells that are square differ by rounding.
func gridMetres(metres float64) string {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(metres, 'e', 12, 64), 64)
	return strconv.FormatFloat(rounded, 'f', -1, 64)
}
