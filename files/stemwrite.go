package files

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/weald-sim/weald/models/stand"
)

// WriteCSV writes the map's rows in order, with all their columns and then the
// results, as UTF-8 with commas and decimal points. A result that is NaN is left
// empty. A row of units becomes part of the header. A column that has a result's name gets "_old" added to its own.
func (m *StemMap) WriteCSV(w io.Writer, results ...stand.Result) error {
	for _, result := range results {
		if len(result.Values) != m.Len() {
			return fmt.Errorf("%s has %d values for %d stems", result.Name, len(result.Values), m.Len())
		}
	}
	columns := m.copiedColumns()
	out := bufio.NewWriterSize(w, 1<<16)
	_, _ = out.Write(m.headerLine(columns, results)) // Flush reports it

	numbers, stem := numberReader{stated: m.decimal}, 0
	var line []byte
	err := m.sheet.Each(func(_ int, cells []string) error {
		if !m.filter.keeps(cells) {
			return nil
		}
		line = line[:0]
		for _, column := range columns {
			cell := cells[column.index]
			if column.respells(cell) {
				cell = cmp.Or(numbers.plain(cell, 0), cell)
			}
			line = append(AppendText(line, plainText(cell)), ',')
		}
		for _, result := range results {
			if value := float64(result.Values[stem]); result.Boolean && !math.IsNaN(value) {
				line = strconv.AppendBool(line, value != 0)
			} else {
				line = appendMeasure(line, value, result.Count)
			}
			line = append(line, ',')
		}
		line[len(line)-1] = '\n'
		stem++
		_, err := out.Write(line)
		return err
	})
	return cmp.Or(err, out.Flush())
}

// copiedColumn is a column of the file that is written again.
type copiedColumn struct {
	index int
	// measured marks a column that was read as numbers, and commas any column of numbers with decimal commas.
	measured, commas bool
}

// respells reports whether a cell may be a number that is not written plainly.
func (c copiedColumn) respells(cell string) bool {
	if c.measured {
		return c.commas || !isNumeral(cell, '.')
	}
	return c.commas && strings.Contains(cell, ",")
}

// copiedColumns leaves out the columns with neither a name nor a value, which spreadsheets pad a table with.
func (m *StemMap) copiedColumns() (columns []copiedColumn) {
	names := m.header.names
	filled, wordy := make([]bool, len(names)), make([]bool, len(names))
	if m.decimal == DecimalComma || slices.Contains(names, "") {
		numbers := numberReader{missing: m.numbers.missing}
		_ = m.sheet.Each(func(_ int, cells []string) error { // it has been read once without error
			for i, cell := range cells {
				filled[i] = filled[i] || cell != ""
				wordy[i] = wordy[i] || !numbers.isMissing(cell) && numbers.plain(cell, 0) == ""
			}
			return nil
		})
	}
	measured := make([]bool, len(names))
	for role, i := range m.columns {
		_, measured[i] = m.units[role]
	}
	for i, name := range names {
		if name != "" || filled[i] {
			columns = append(columns, copiedColumn{index: i, measured: measured[i], commas: m.decimal == DecimalComma && (measured[i] || !wordy[i])})
		}
	}
	return columns
}

func (m *StemMap) headerLine(columns []copiedColumn, results []stand.Result) (line []byte) {
	taken := map[string]bool{}
	for _, name := range m.header.names {
		taken[name] = true
	}
	for _, column := range columns {
		name := m.header.names[column.index]
		if slices.ContainsFunc(results, func(r stand.Result) bool { return r.Name == name }) {
			for taken[name] {
				name += "_old"
			}
			taken[name] = true
		}
		line = append(AppendText(line, plainText(name)+m.sheet.unitSuffixes[column.index]), ',')
	}
	for _, result := range results {
		line = append(AppendText(line, result.Name), ',')
	}
	line[len(line)-1] = '\n'
	return line
}
