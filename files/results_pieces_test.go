package files

import (
	"errors"
	"testing"
)

func TestPiecesAreWrittenInOrderUntilOneFails(t *testing.T) {
	full, next := errors.New("the disk is full"), 0
	err := inPieces(10_000, 7, func(piece []int, from, to int) []int {
		for row := from; row < to; row++ {
			piece = append(piece, row)
		}
		return piece
	}, func(piece []int) (int, error) {
		if piece[0] != next || len(piece) != 7 {
			t.Errorf("%v came at row %d", piece, next)
		}
		if next += len(piece); next >= 7000 {
			return 0, full
		}
		return len(piece), nil
	})
	if !errors.Is(err, full) || next != 7000 {
		t.Errorf("it stopped at row %d with %v", next, err)
	}
}
