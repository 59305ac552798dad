package bench

import (
	"bufio"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Read returns the case with its rows from plain CSV, the form that the peers read too.
func (c Case) Read(input io.Reader) (Workload, error) {
	reader, wanted := csv.NewReader(transform.NewReader(input, unicode.BOMOverride(transform.Nop))), taskColumns[c.Task]
	reader.ReuseRecord, reader.TrimLeadingSpace, reader.FieldsPerRecord = true, true, -1
	header, err := reader.Read()
	if errors.Is(err, io.EOF) {
		return Workload{}, errors.New("the file is empty")
	} else if err != nil {
		return Workload{}, fmt.Errorf("reading the header: %w", err)
	}
	columns := make([]int, len(wanted))
	for i, name := range wanted {
		columns[i] = slices.IndexFunc(header, func(found string) bool { return strings.EqualFold(strings.TrimSpace(found), name) })
		if columns[i] < 0 {
			return Workload{}, fmt.Errorf("line 1 has no column %s: case %s needs comma-separated values under the header %s",
				name, c.Name, strings.Join(wanted, ","))
		}
	}

	w := Workload{Case: c}
	for {
		cells, err := reader.Read()
		switch {
		case errors.Is(err, io.EOF) && w.Rows() == 0:
			return w, errors.New("there are no rows under the header")
		case errors.Is(err, io.EOF):
			return w, nil
		case err != nil:
			return w, err
		case !slices.ContainsFunc(cells, func(cell string) bool { return cell != "" }):
			continue
		case len(cells) != len(header):
			line, _ := reader.FieldPos(0)
			return w, fmt.Errorf("line %d has %d cells, but the header has %d", line, len(cells), len(header))
		}
		var r record
		for i, column := range columns {
			if r[i], err = strconv.ParseFloat(strings.TrimSpace(cells[column]), 64); err != nil || !(math.Abs(r[i]) <= math.MaxFloat32) {
				line, _ := reader.FieldPos(column)
				return w, fmt.Errorf("line %d: %s is %q, which is not a finite number", line, wanted[i], cells[column])
			}
		}
		w.records = append(w.records, r)
	}
}

// Write writes the rows as CSV.
func (w Workload) Write(output io.Writer) error {
	buffered, columns := bufio.NewWriter(output), taskColumns[w.Task]
	fmt.Fprintln(buffered, strings.Join(columns, ","))
	for _, r := range w.records {
		line := buffered.AvailableBuffer()
		for _, value := range r[:len(columns)] {
			line = append(strconv.AppendFloat(line, value, 'f', -1, 64), ',')
		}
		line[len(line)-1] = '\n'
		_, _ = buffered.Write(line) // Flush reports it
	}
	return buffered.Flush()
}
