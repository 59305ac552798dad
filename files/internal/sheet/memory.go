package sheet

import (
	"slices"
	"strings"
)

// InMemory returns a table whose cells a function spells out. Its first row is on line 1.
func InMemory(header []string, rows int, appendCell func(text []byte, row, column int) []byte) (*Sheet, error) {
	const rowsPerText = 256 // one string serves the cells of many rows
	sheet := &Sheet{Header: slices.Clone(header), Size: rows}
	sheet.rows = func(visit Visitor) error {
		var spelt []byte
		var ends []int
		cells := make([]string, len(header))
		for first := 0; first < rows; first += rowsPerText {
			last := min(first+rowsPerText, rows)
			spelt, ends = spelt[:0], append(ends[:0], 0)
			for row := first; row < last; row++ {
				for column := range cells {
					spelt = appendCell(spelt, row, column)
					ends = append(ends, len(spelt))
				}
			}
			text, bounds := string(spelt), ends
			for row := first; row < last; row, bounds = row+1, bounds[len(cells):] {
				for column := range cells {
					cells[column] = strings.TrimSpace(text[bounds[column]:bounds[column+1]])
				}
				if trim(cells) == 0 {
					continue
				}
				if err := visit(row+1, cells); err != nil {
					return err
				}
			}
		}
		return nil
	}
	return sheet.withinLimits()
}
