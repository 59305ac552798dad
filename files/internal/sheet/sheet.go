// Package sheet reads a table as cells of text, from CSV, TSV, Parquet, a workbook or a GIS file.
package sheet

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"

	"github.com/weald-sim/weald/files/internal/choice"
	"github.com/weald-sim/weald/files/internal/gis"
)

// The limits of a table.
const (
	MostBytes   = gis.MostBytes
	MostRows    = 200_000_000
	MostColumns = 4096
)

// Sheet is a table whose rows can be read any number of times.
type Sheet struct {
	Header []string
	// Separator is 0 unless the file is text.
	Separator rune
	// Size is about the number of rows.
	Size int
	// Part names the sheet or layer that was read, if the file has several.
	Part string
	// Points is nil unless the rows are points of a GIS file.
	Points *Points

	rows func(Visitor) error
}

// Visitor is given a row's line, and a cell for each column. It must not keep the slice.
type Visitor func(line int, cells []string) error

// Options says how to find the table in a file.
type Options struct {
	// Score rates cells as a header. Of a text's or a sheet's first lines, the best is taken.
	Score func(cells []string) int
	// Part names a workbook's sheet or a GeoPackage's layer, and Chooser is the flag or key by which users name one.
	Part, Chooser string
	// MostBytes lowers the limit on the file's size, when unpacked.
	MostBytes int64
	// KeepMisfits is for a table of which only some rows are needed. A line with the wrong number of cells is then no error.
	KeepMisfits bool
}

// Misfit begins every cell of a line whose cells may not belong to the columns that they are in.
const Misfit = "\x00"

// Read finds the table in a file, whose format it knows by its contents. A shapefile must come as an [os.File], since it has others beside it.
func Read(r io.Reader, options Options) (*Sheet, error) {
	options.MostBytes = cmp.Or(options.MostBytes, MostBytes)
	data, path, err := options.contents(r)
	if err != nil {
		return nil, err
	}
	sheet, err := options.open(data, path)
	if err != nil {
		return nil, err
	}
	return sheet.withinLimits()
}

func (s *Sheet) withinLimits() (*Sheet, error) {
	switch {
	case len(s.Header) > MostColumns:
		return nil, fmt.Errorf("it has %d columns, and the limit is %d", len(s.Header), MostColumns)
	case s.Size > MostRows:
		return nil, fmt.Errorf("it has %d rows, and the limit is %d", s.Size, MostRows)
	}
	return s, nil
}

// contents returns a file's bytes, unpacked, and its path if they are those of a file on a disk.
func (o Options) contents(r io.Reader) (data []byte, path string, err error) {
	var size int64
	if file, ok := r.(*os.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			size, path = info.Size(), file.Name()
		}
	}
	if data, err = o.readAll(r, size); err != nil || !bytes.HasPrefix(data, []byte("\x1f\x8b")) {
		return data, path, err
	}
	unpacked, err := gzip.NewReader(bytes.NewReader(data))
	if err == nil {
		data, err = o.readAll(unpacked, 0)
	}
	if err != nil {
		return nil, "", fmt.Errorf("cannot unpack its gzip: %w", err)
	}
	return data, "", nil
}

func (o Options) readAll(r io.Reader, size int64) ([]byte, error) {
	errTooLarge := fmt.Errorf("it is larger than the limit of %d GiB", o.MostBytes>>30)
	if o.MostBytes < 1<<30 {
		errTooLarge = fmt.Errorf("it is larger than the limit of %d MiB", o.MostBytes>>20)
	}
	if size > o.MostBytes {
		return nil, errTooLarge
	}
	data := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	size, err := data.ReadFrom(io.LimitReader(r, o.MostBytes+1))
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	if size > o.MostBytes {
		err = errTooLarge
	}
	return data.Bytes(), err
}

func (o Options) open(data []byte, path string) (*Sheet, error) {
	switch starts := func(magic string) bool { return bytes.HasPrefix(data, []byte(magic)) }; {
	case starts("PK\x03\x04"):
		return o.openWorkbook(data)
	case gis.HoldsFeatures(data):
		return o.openFeatures(data, path)
	case starts("\xd0\xcf\x11\xe0"):
		return nil, errors.New("this is an old .xls workbook, or one with a password: save it as a plain .xlsx")
	case o.Part != "":
		return nil, fmt.Errorf("it has no sheets or layers to choose from: drop %s", o.Chooser)
	case starts("PAR1"):
		return openParquet(data)
	}
	return o.openText(data)
}

// choose returns the part that the user named, or else the one whose header scores far better than any other. A score below 0 rules a part out.
func (o Options) choose(kind string, names []string, scores []int) (chosen int, part string, err error) {
	chosen, err = choice.Wish{Name: o.Part, Chooser: o.Chooser}.Among(kind, names, func(i int) bool {
		best := slices.Max(scores)
		return best >= 0 && (scores[i] == best || 2*scores[i] > best)
	})
	if err == nil && len(names) > 1 {
		part = names[chosen]
	}
	return chosen, part, err
}

// Place names a row's line as the user would look for it.
func (s *Sheet) Place(line int) string {
	if s.Separator == 0 {
		return fmt.Sprint("row ", line)
	}
	return fmt.Sprint("line ", line)
}
