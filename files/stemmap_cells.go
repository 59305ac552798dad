package files

import (
	"fmt"

	"github.com/weald-sim/weald/files/internal/sheet"
)

// Cells is a table in memory, such as a data frame.
type Cells struct {
	Header []string
	Rows   int
	// Append appends the text that a file would have in a cell: none for a missing value.
	Append func(text []byte, row, column int) []byte
}

// StemMap is [ReadStemMap] for a table in memory.
func (c *Cells) StemMap(name string, options StemOptions) (*StemMap, error) {
	return readStemMap(name, options, func() (*sheet.Sheet, error) { return sheet.InMemory(c.Header, c.Rows, c.Append) })
}

func readStemMap(name string, options StemOptions, open func() (*sheet.Sheet, error)) (*StemMap, error) {
	m := newStemMap(name, options)
	if err := options.check(); err != nil {
		return nil, err
	}
	var err error
	if m.sheet.Sheet, err = open(); err == nil {
		err = m.read(options)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return m, nil
}

// RowOf returns the row of the [Cells] that a stem came from, counted from 0. Rows that were left out have no stem.
func (m *StemMap) RowOf(stem int) int { return int(m.lines[stem]) - 1 }
