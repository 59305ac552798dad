package sweep

import (
	"bytes"
	"fmt"
	"io"

	"github.com/weald-sim/weald/files"
	"github.com/weald-sim/weald/models"
)

// layout gives a column to each measure of a table's runs, which may differ in their species.
type layout struct {
	measures []models.Measure
	columns  map[string]int
}

func (l *layout) add(measures []models.Measure) {
	if l.columns == nil {
		l.columns = map[string]int{}
	}
	for _, measure := range measures {
		if _, known := l.columns[measure.Heading()]; !known {
			l.columns[measure.Heading()] = len(l.measures)
			l.measures = append(l.measures, measure)
		}
	}
}

// eachStep calls visit with a cell for each column, which is empty where the run has none.
func (l *layout) eachStep(done *result, visit func(step []byte, cells [][]byte)) {
	columns := make([]int, len(done.Measures))
	for i, measure := range done.Measures {
		columns[i] = l.columns[measure.Heading()]
	}
	cells, comma := make([][]byte, len(l.measures)), []byte(",")
	for line := range bytes.Lines(done.Summary) {
		step, rest, _ := bytes.Cut(line[:len(line)-1], comma)
		for _, column := range columns {
			cells[column], rest, _ = bytes.Cut(rest, comma)
		}
		visit(step, cells)
	}
}

// The writers' errors stick, and are returned when the file is closed.

func (l *layout) writeHeader(w io.Writer, start []byte) {
	line := append(start, ",step"...)
	for _, measure := range l.measures {
		line = files.AppendText(append(line, ','), measure.Heading())
	}
	fmt.Fprintf(w, "%s\n", line)
}

// writeSteps writes a run's rows, each after the same first cells.
func (l *layout) writeSteps(w io.Writer, start []byte, done *result) {
	var line []byte
	l.eachStep(done, func(step []byte, cells [][]byte) {
		line = append(append(append(line[:0], start...), ','), step...)
		for _, cell := range cells {
			line = append(append(line, ','), cell...)
		}
		line = append(line, '\n')
		_, _ = w.Write(line)
	})
}
