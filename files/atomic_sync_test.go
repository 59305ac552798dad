package files

import (
	"cmp"
	"errors"
	"sync/atomic"
	"testing"
)

// forgetfulDisk fails its first sync, and as Linux does, not those after it.
type forgetfulDisk struct{ syncs atomic.Int32 }

var errLostPages = errors.New("input/output error")

func (*forgetfulDisk) Write(bytes []byte) (int, error) { return len(bytes), nil }

func (d *forgetfulDisk) Sync() error {
	if d.syncs.Add(1) == 1 {
		return errLostPages
	}
	return nil
}

func TestASyncThatFailsInTheBackgroundIsReported(t *testing.T) {
	for _, megabytes := range []int{1, 40, 500} {
		file, piece := &syncingFile{file: &forgetfulDisk{}}, make([]byte, 1<<20)
		var err error
		for i := 0; i < megabytes && err == nil; i++ {
			_, err = file.Write(piece)
		}
		if err = cmp.Or(err, file.Sync()); !errors.Is(err, errLostPages) {
			t.Errorf("after %d MB it gave %v", megabytes, err)
		}
	}
}
