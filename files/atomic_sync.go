package files

import (
	"cmp"
	"io"
)

// syncingFile sends what it has been given to the disk while more is written, so that
// little is left to wait for at the end. For a gigabyte, that wait is about as long as the writing.
type syncingFile struct {
	file interface {
		io.Writer
		Sync() error
	}
	unsynced int
	// underWay gets the result of the sync in the background. It is nil if there is none.
	underWay chan error
}

func (f *syncingFile) Write(bytes []byte) (int, error) {
	const worthSyncing = 32 << 20
	written, err := f.file.Write(bytes)
	f.unsynced += written
	if isBusy := f.underWay != nil && len(f.underWay) == 0; err != nil || isBusy || f.unsynced < worthSyncing {
		return written, err
	}
	err = f.await()
	result := make(chan error, 1)
	f.unsynced, f.underWay = 0, result
	go func() { result <- f.file.Sync() }()
	return written, err
}

// Sync also returns the error of one in the background, since a system reports each only once.
func (f *syncingFile) Sync() error { return cmp.Or(f.await(), f.file.Sync()) }

func (f *syncingFile) await() (err error) {
	if f.underWay != nil {
		err, f.underWay = <-f.underWay, nil
	}
	return err
}
