package sheet

import (
	"bytes"
	"slices"
	"strings"
)

const (
	// The header is looked for in so many lines, each of at most so many bytes.
	mostTitleLines, longestHeader = 200, 1 << 18

	separators = "\t;,| "
	// commentMarks begin the remarks at the top of many data files, of which the last is often the header.
	commentMarks = "#%"
)

// findHeader returns the header, and the text below it.
func findHeader(data []byte, score func([]string) int) (best text, header []string) {
	highest := 0
	for line := 0; line < mostTitleLines && len(data) > 0; line++ {
		for _, separator := range separators {
			cells, below := text{data: data, separator: separator, linesBefore: line}.firstRow()
			if trim(cells) == 0 || len(cells) > 2*MostColumns {
				continue
			}
			points, several := score(cells), len(cells) > 1 && separator != ' '
			if rate(points, true, several) <= highest || slices.Equal(cells, header) { // a header may be repeated further down
				continue
			}
			prose := !several || strings.IndexAny(cells[0], commentMarks) == 0
			cells, below, fits := fitted(cells, below)
			if rating := rate(points, fits || !prose, several); rating > highest {
				best, header, highest = below, cells, rating
			}
		}
		_, data, _ = bytes.Cut(data, []byte("\n"))
	}
	return best, header
}

// rate breaks ties between scores in favour of a line that is not mere prose, and then of one with several cells.
func rate(score int, tabular, severalCells bool) int {
	rating := 1 + 4*score
	if tabular {
		rating += 2
	}
	if severalCells {
		rating++
	}
	return rating
}

// firstRow returns no cells if the first line that is not blank is malformed.
func (t text) firstRow() (cells []string, below text) {
	r := t.reader(t.data[:min(len(t.data), longestHeader)])
	cells, _ = r.Read()
	row := t.data[:r.InputOffset()]
	return cells, text{data: t.data[len(row):], separator: t.separator, linesBefore: t.linesBefore + bytes.Count(row, []byte("\n"))}
}

// fitted reports whether a header has as many cells as the row below it, which has a number.
// If it is in a comment and does not, it is tried without its mark, above rows that are set out with spaces.
func fitted(header []string, below text) (_ []string, _ text, fits bool) {
	if below.fits(header) {
		return header, below, true
	}
	name := strings.TrimLeft(header[0], commentMarks+" ")
	if name == header[0] {
		return header, below, false
	}
	bare, spaced := header[1:], below
	if name != "" {
		bare = slices.Concat([]string{name}, bare)
	}
	if spaced.separator = ' '; spaced.fits(bare) {
		return bare, spaced, true
	}
	return header, below, false
}

func (t text) fits(header []string) bool {
	t.data = bytes.TrimLeft(t.data, " \r\n")
	cells, _ := t.firstRow()
	if filled := trim(cells); t.separator == ' ' {
		cells, header = cells[:filled], header[:trim(header)]
	}
	return len(header) > 1 && len(cells) == len(header) && !strings.ContainsAny(cells[0], commentMarks) && slices.ContainsFunc(cells, startsAsNumber)
}

func startsAsNumber(cell string) bool {
	digits := strings.TrimLeft(cell, "+-.")
	return digits != "" && '0' <= digits[0] && digits[0] <= '9'
}
