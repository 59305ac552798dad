// Package sheet reads a table as cells of text, from CSV, TSV or Parquet.
package sheet

import (
	"bytes"
	"errors"
	"fmt"
)

// The limits of a table.
const (
	MostBytes   = 4 << 30
	MostRows    = 200_000_000
	MostColumns = 4096
)

// Sheet is a table whose rows can be read any number of times.
type Sheet struct {
	Header []string
	// Separator is 0 for Parquet.
	Separator rune
	// Size is about the number of rows.
	Size int

	rows func(Visitor) error
}

// Visitor is given a row's line, and a cell for each column. It must not keep the slice.
type Visitor func(line int, cells []string) error

// Open finds the table in a file's contents. Of the first lines of a text, the
// header is the one that score rates highest.
func Open(data []byte, score func(cells []string) int) (*Sheet, error) {
	var sheet *Sheet
	var err error
	switch starts := func(magic string) bool { return bytes.HasPrefix(data, []byte(magic)) }; {
	case starts("PAR1"):
		sheet, err = openParquet(data)
	case starts("PK\x03\x04"), starts("\xd0\xcf\x11\xe0"):
		err = errors.New("this is a workbook or an archive: save the sheet as CSV")
	case starts("\x1f\x8b"):
		err = errors.New("this is compressed with gzip: unpack it first")
	default:
		sheet, err = openText(data, score)
	}
	switch {
	case err != nil:
		return nil, err
	case len(sheet.Header) > MostColumns:
		return nil, fmt.Errorf("it has %d columns, and the limit is %d", len(sheet.Header), MostColumns)
	case sheet.Size > MostRows:
		return nil, fmt.Errorf("it has %d rows, and the limit is %d", sheet.Size, MostRows)
	}
	return sheet, nil
}

// Place names a row's line as the user would look for it.
func (s *Sheet) Place(line int) string {
	if s.Separator == 0 {
		return fmt.Sprint("row ", line)
	}
	return fmt.Sprint("line ", line)
}
