package files

import (
	"sync"

	"github.com/weald-sim/weald/engine/bulk"
)

// inPieces has all cores add rows to pieces, and writes those in order. A goroutine writes its own piece,
// which is still in its cache, while the others go on adding.
func inPieces[T any](rows, rowsPerPiece int, add func(piece []T, from, to int) []T, write func(piece []T) (int, error)) (err error) {
	written, turn := 0, sync.NewCond(new(sync.Mutex))
	threads := 2 * bulk.Threads(bulk.AllCores.Count()) // some are waiting for their turn
	threads.SplitAmong(rows, rowsPerPiece, func() func(int, int) {
		var piece []T
		failed := false
		return func(from, to int) {
			if !failed {
				piece = add(piece[:0], from, to)
			}
			turn.L.Lock()
			defer turn.L.Unlock()
			for written < from {
				turn.Wait()
			}
			if err == nil {
				_, err = write(piece)
			}
			written, failed = to, err != nil
			turn.Broadcast()
		}
	})
	return err
}
