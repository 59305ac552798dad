package files

import (
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/weald-sim/weald/engine"
)

// WriteGrid writes a raster as an ESRI ASCII grid (.asc). The cells come row by
// row from the lower left, as [engine.Field.Cells] gives them.
//
// The format has square cells only. Others get the dx and dy lines that GDAL,
// and so QGIS and R, read.
func WriteGrid(w io.Writer, raster engine.Raster, cells []float32) error {
	if err := checkCells(raster, cells); err != nil {
		return err
	}
	width, height := gridMetres(raster.Width/float64(raster.Columns)), gridMetres(raster.Height/float64(raster.Rows))
	size := "cellsize " + width
	if width != height {
		size = "dx " + width + "\ndy " + height
	}
	_, err := fmt.Fprintf(w, "ncols %d\nnrows %d\nxllcorner %s\nyllcorner %s\n%s\n",
		raster.Columns, raster.Rows, gridMetres(raster.Left), gridMetres(raster.Bottom), size)

	var line []byte
	for row := raster.Rows - 1; row >= 0 && err == nil; row-- {
		line = line[:0]
		for _, value := range cells[row*raster.Columns:][:raster.Columns] {
			line = append(strconv.AppendFloat(line, float64(value), 'g', -1, 32), ' ')
		}
		if row == raster.Rows-1 && !slices.Contains(line, '.') && !slices.Contains(line, 'e') {
			// Without a decimal point near its start, readers take the grid for whole numbers.
			line = slices.Insert(line, slices.Index(line, ' '), '.', '0')
		}
		line[len(line)-1] = '\n'
		_, err = w.Write(line)
	}
	return err
}

func checkCells(raster engine.Raster, cells []float32) error {
	if raster.Columns < 1 || raster.Rows < 1 || len(cells) != raster.Columns*raster.Rows {
		return fmt.Errorf("a grid of %d by %d cells cannot hold %d values", raster.Columns, raster.Rows, len(cells))
	}
	return nil
}

// gridMetres drops the last digits, where cells that are square differ by rounding.
func gridMetres(metres float64) string {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(metres, 'e', 12, 64), 64)
	return strconv.FormatFloat(rounded, 'f', -1, 64)
}
