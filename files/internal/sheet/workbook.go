package sheet

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"
)

type workbook struct{ *excelize.File }

// titled is the header of a workbook's sheet.
type titled struct {
	header      []string
	line, score int
}

func (o Options) openWorkbook(data []byte) (sheet *Sheet, err error) {
	if !bytes.Contains(data, []byte("xl/workbook.xml")) { // an archive has the names of its files in plain text
		return nil, errors.New("this is a zip archive, or a workbook that is not a whole .xlsx: unpack it, or save it as .xlsx")
	}
	const markupPerByte = 8 // a cell takes so much more room in a workbook than in a text
	limit := min(markupPerByte*o.MostBytes, MostBytes)
	file, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{UnzipSizeLimit: limit, UnzipXMLSizeLimit: limit})
	if err != nil {
		return nil, fmt.Errorf("the workbook is damaged, or too large: %w", err)
	}
	defer file.Close() //nolint:errcheck // it is only read
	book, names := workbook{file}, file.GetSheetList()
	book.showValuesWhole()

	titles, scores := make([]titled, len(names)), make([]int, len(names))
	for i, name := range names {
		titles[i] = book.findHeader(name, o.Score)
		if visible, _ := book.GetSheetVisible(name); visible {
			scores[i] = titles[i].score
		} else {
			scores[i] = -1
		}
	}
	chosen, part, err := o.choose("sheet", names, scores)
	if err != nil {
		return nil, err
	}
	if titles[chosen].header == nil {
		return nil, errEmpty
	}
	if sheet, err = book.read(names[chosen], titles[chosen]); err != nil {
		return nil, fmt.Errorf("the workbook is damaged: %w", err)
	}
	sheet.Part = part
	return sheet, nil
}

var (
	// literals are the parts of a number format that say nothing of the value.
	literals      = regexp.MustCompile(`"[^"]*"|\[[^\]]*\]|[\\_*].|(?i:general)`)
	builtInFormat = map[int]string{14: "d", 15: "d", 16: "d", 17: "d", 18: "h", 19: "h", 20: "h", 21: "h", 22: "d h", 45: "h", 47: "h"}
)

// showValuesWhole changes the formats of the copy in memory. Those of the file round numbers and write dates in some country's way.
func (b workbook) showValuesWhole() {
	if b.Styles == nil || b.Styles.CellXfs == nil {
		return
	}
	// The library gives a cell's own value if it does not know its format.
	const unknownFormat = -1
	ids := slices.Repeat([]int{unknownFormat}, len(b.Styles.CellXfs.Xf))
	for i := range ids {
		if style, err := b.GetStyle(i); err == nil && wholeFormat(style) != "" {
			if made, err := b.NewStyle(&excelize.Style{CustomNumFmt: new(wholeFormat(style))}); err == nil {
				ids[i] = *b.Styles.CellXfs.Xf[made].NumFmtID
			}
		}
	}
	for i := range ids {
		b.Styles.CellXfs.Xf[i].NumFmtID = &ids[i]
	}
}

// wholeFormat returns ISO's format in place of one for dates or times, and nothing in place of one for numbers.
func wholeFormat(style *excelize.Style) string {
	format := builtInFormat[style.NumFmt]
	if style.CustomNumFmt != nil {
		format = strings.ToLower(literals.ReplaceAllString(*style.CustomNumFmt, ""))
	}
	switch date, clock := strings.ContainsAny(format, "yd"), strings.ContainsAny(format, "hs"); {
	case strings.ContainsAny(format, "0#") && !strings.Contains(format, "s.0"): // a number, with a unit such as "0.0 yd"
		return ""
	case date && clock:
		return `yyyy-mm-dd\Thh:mm:ss`
	case date:
		return "yyyy-mm-dd"
	case clock:
		return "hh:mm:ss"
	}
	return ""
}

// eachRow visits a sheet's rows, empty ones too, for as long as visit returns true.
func (b workbook) eachRow(name string, visit func(line int, cells []string) bool) error {
	rows, err := b.Rows(name)
	if err != nil {
		return err
	}
	for line, more := 1, true; more && rows.Next(); line++ {
		var cells []string
		cells, err = rows.Columns()
		more = err == nil && visit(line, cells)
	}
	return cmp.Or(err, rows.Error(), rows.Close())
}

// findHeader gives a score of -1 to a sheet without cells, such as a chart.
func (b workbook) findHeader(name string, score func([]string) int) titled {
	best, highest := titled{score: -1}, 0
	_ = b.eachRow(name, func(line int, cells []string) bool { // if this is the sheet to read, that will report the error
		if cells = cells[:trim(cells)]; len(cells) > 0 {
			if rating := rate(score(cells), false, len(cells) > 1); rating > highest {
				best, highest = titled{header: cells, line: line, score: score(cells)}, rating
			}
		}
		return line < mostTitleLines
	})
	return best
}

func (b workbook) read(name string, title titled) (*Sheet, error) {
	merges, err := b.mergesBelow(name, title.line)
	if err != nil {
		return nil, err
	}
	var above []string
	rows, width := make(stored, title.line), len(title.header)
	err = b.eachRow(name, func(line int, cells []string) bool {
		if line <= title.line {
			return true
		}
		for _, column := range merges[line] {
			if column < len(above) {
				cells = append(cells, make([]string, max(0, column+1-len(cells)))...)
				cells[column] = above[column]
			}
		}
		width, above = max(width, trim(cells)), cells
		rows.add(cells)
		return true
	})
	return rows.sheet(slices.Concat(title.header, make([]string, width-len(title.header)))), err
}

// mergesBelow returns, for each line, the columns whose cell is merged with the one above. Such a cell, a plot's name say, holds for all of its rows.
func (b workbook) mergesBelow(name string, header int) (map[int][]int, error) {
	// The library must hold a whole sheet in memory to list them, so it is not asked without need.
	merged := false
	for _, part := range b.Pkg.Range {
		markup, _ := part.([]byte)
		merged = merged || bytes.Contains(markup, []byte("mergeCell "))
	}
	if !merged {
		return nil, nil
	}
	ranges, err := b.GetMergeCells(name, true)
	merges := map[int][]int{}
	for _, cells := range ranges {
		column, first, _ := excelize.CellNameToCoordinates(cells.GetStartAxis())
		_, last, _ := excelize.CellNameToCoordinates(cells.GetEndAxis())
		for line := first + 1; line <= last && first > header; line++ {
			merges[line] = append(merges[line], column-1)
		}
	}
	return merges, err
}
