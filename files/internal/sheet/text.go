package sheet

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
)

var errEmpty = errors.New("it is empty, or has no header")

// text is the part of a file below its header.
type text struct {
	data        []byte
	separator   rune
	linesBefore int
	keepMisfits bool
}

func (o Options) openText(data []byte) (*Sheet, error) {
	data, err := decode(data)
	if err != nil {
		return nil, err
	}
	if bytes.IndexByte(data, 0) >= 0 {
		return nil, whyNotText(data)
	}
	if bytes.IndexByte(bytes.TrimSpace(data), '\n') < 0 { // Excel's "CSV (Macintosh)"
		data = bytes.ReplaceAll(data, []byte("\r"), []byte("\n"))
	}
	t, header := findHeader(data, o.Score)
	if header == nil {
		return nil, errEmpty
	}
	t.keepMisfits = o.KeepMisfits
	return &Sheet{
		Header: header, Separator: t.separator, Size: 1 + bytes.Count(t.data, []byte("\n")),
		rows: func(visit Visitor) error { return t.each(len(header), visit) },
	}, nil
}

func whyNotText(data []byte) error {
	if len(data) >= 6 && (data[0]|data[2]|data[4] == 0) != (data[1]|data[3]|data[5] == 0) {
		return errors.New("it looks like UTF-16 with no byte-order mark: save it as UTF-8")
	}
	return errors.New("it has zero bytes, so it is not text, and it is not Parquet, .xlsx, a GeoPackage, a shapefile's .shp or gzip either: save it as one of those or as CSV")
}

// decode turns UTF-8, UTF-16 or Windows-1252 into UTF-8.
func decode(data []byte) ([]byte, error) {
	start := slices.IndexFunc(data, func(b byte) bool { return b >= utf8.RuneSelf })
	if start < 0 {
		return data, nil
	}
	// The library judges by a kilobyte, less its last character, so it is shown one that tells.
	encoding, _, _ := charset.DetermineEncoding(slices.Concat(data[start:min(start+1024, len(data))], []byte("\n")), "")
	data, err := encoding.NewDecoder().Bytes(data)
	return bytes.TrimPrefix(data, []byte("\ufeff")), err
}

func (t text) reader(data []byte) *csv.Reader {
	r := csv.NewReader(bytes.NewReader(data))
	r.Comma, r.FieldsPerRecord, r.ReuseRecord, r.TrimLeadingSpace = t.separator, -1, true, t.separator != '\t'
	return r
}

// trim removes the cells' padding, and returns their number up to the last that is not empty.
func trim(cells []string) (filled int) {
	for i, cell := range cells {
		if cells[i] = strings.TrimSpace(cell); cells[i] != "" {
			filled = i + 1
		}
	}
	return filled
}

func (t text) each(width int, visit Visitor) error {
	r := t.reader(t.data)
	padded := make([]string, width)
	for {
		cells, line, err := t.next(r)
		if err != nil || cells == nil {
			return err
		}
		switch filled := trim(cells); {
		case filled == 0, len(cells) == 1 && (strings.HasPrefix(cells[0], "#") || cells[0] == "```"):
			continue
		case t.keepMisfits && (filled > width || filled < width && t.separator == ' '):
			cells = append(cells, make([]string, width)...)[:width]
			for i := range cells {
				cells[i] = Misfit + cells[i]
			}
		case filled > width:
			return fmt.Errorf("line %d has %d cells, but the header has %d: a cell that holds %q needs quotes", line, filled, width, t.separator)
		case filled < width && t.separator == ' ':
			return fmt.Errorf("line %d has %d cells, but the header has %d: between spaces, write a missing value as NA", line, filled, width)
		case len(cells) != width:
			clear(padded[copy(padded, cells):])
			cells = padded
		}
		if err := visit(line, cells); err != nil {
			return err
		}
	}
}

// next returns no cells at the end of the text.
func (t text) next(r *csv.Reader) (cells []string, line int, err error) {
	start := r.InputOffset()
	cells, err = r.Read()
	if err == nil {
		line, _ = r.FieldPos(0)
		return cells, t.linesBefore + line, nil
	}
	if errors.Is(err, io.EOF) {
		return nil, 0, nil
	}
	if failure, ok := errors.AsType[*csv.ParseError](err); ok {
		line = t.linesBefore + failure.StartLine
	}
	if !errors.Is(err, csv.ErrBareQuote) {
		return nil, 0, fmt.Errorf("line %d: a cell opens with a quote but does not end with one", line)
	}
	// An inch mark, say. Lazy quotes throughout would let an open quote swallow the rest of the file.
	lazy := t.reader(t.data[start:r.InputOffset()])
	lazy.LazyQuotes = true
	cells, err = lazy.Read()
	return cells, line, err
}
