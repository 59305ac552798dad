package files

import (
	"strconv"

	"github.com/weald-sim/weald/models"
)

// SummaryHeader returns the first line of a CSV table for [AppendSummary].
func SummaryHeader(model models.Model) []byte {
	line := []byte("step")
	for _, measure := range model.Summary() {
		line = AppendText(append(line, ','), measure.Heading())
	}
	return append(line, '\n')
}

// AppendSummary appends a line for the model's present step. A measure that does not exist is an empty cell.
func AppendSummary(table []byte, model models.Model) []byte {
	table = strconv.AppendInt(table, int64(model.Engine().Steps()), 10)
	for _, measure := range model.Summary() {
		table = appendMeasure(append(table, ','), measure.Value, measure.Count)
	}
	return append(table, '\n')
}
