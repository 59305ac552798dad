package sheet

import (
	"cmp"
	"errors"
)

// batch is some rows, with their cells end to end.
type batch struct {
	lines []int
	cells []string
}

const batchCells, batchesAhead = 1 << 13, 4

var errUnwanted = errors.New("no more rows are wanted")

// Each visits the rows that are not empty, in order, until there is an error.
// Meanwhile another goroutine parses the rows ahead, which takes about as long.
func (s *Sheet) Each(visit Visitor) (err error) {
	full, free := make(chan batch, batchesAhead), make(chan batch, batchesAhead)
	for range batchesAhead {
		free <- batch{}
	}
	var parseErr error
	go func() {
		defer close(full)
		parseErr = s.fill(free, full)
	}()

	width := len(s.Header)
	for b := range full {
		if err != nil {
			continue
		}
		for i := 0; i < len(b.lines) && err == nil; i++ {
			err = visit(b.lines[i], b.cells[i*width:][:width])
		}
		if err != nil {
			close(free)
		} else {
			free <- batch{lines: b.lines[:0], cells: b.cells[:0]}
		}
	}
	return cmp.Or(err, parseErr)
}

// fill parses rows into free batches, until there are no more of either.
func (s *Sheet) fill(free <-chan batch, full chan<- batch) error {
	b, wanted := <-free
	err := s.rows(func(line int, cells []string) error {
		b.lines, b.cells = append(b.lines, line), append(b.cells, cells...)
		if len(b.cells) >= batchCells {
			full <- b
			if b, wanted = <-free; !wanted {
				return errUnwanted
			}
		}
		return nil
	})
	full <- b
	return err
}
