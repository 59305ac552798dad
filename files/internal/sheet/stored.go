package sheet

import "strings"

// stored holds the rows of a file that is slow to read again. Each is its cells with zero bytes between them, and the first is on line 1.
type stored []string

func (s *stored) add(cells []string) {
	cells = cells[:trim(cells)]
	for i, cell := range cells {
		cells[i] = strings.ReplaceAll(cell, "\x00", "")
	}
	*s = append(*s, strings.Join(cells, "\x00"))
}

func (s stored) sheet(header []string) *Sheet {
	return &Sheet{Header: header, Size: len(s), rows: func(visit Visitor) error {
		cells := make([]string, len(header))
		for i, row := range s {
			if row == "" {
				continue
			}
			for column := range cells {
				cells[column], row, _ = strings.Cut(row, "\x00")
			}
			if err := visit(i+1, cells); err != nil {
				return err
			}
		}
		return nil
	}}
}
