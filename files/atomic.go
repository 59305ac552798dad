package files

import (
	"bufio"
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// WriteAtomically creates or replaces a file with what write gives. After an
// error, a kill or a power cut, the path holds the old file or the whole new one.
// The writer is buffered. A device or a pipe is written directly.
func WriteAtomically(path string, write func(io.Writer) error) error {
	return unwritten(path, replace(path, write))
}

func unwritten(path string, err error) error {
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, withoutPath(err))
	}
	return nil
}

// withoutPath drops that of a temporary file.
func withoutPath(err error) error {
	if cause, ok := errors.AsType[*fs.PathError](err); ok && cause.Op != "read" {
		return cause.Err
	}
	return err
}

func replace(path string, write func(io.Writer) error) error {
	if old, err := os.Stat(path); err == nil && !old.Mode().IsRegular() {
		device, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		return cmp.Or(buffered(device, write), device.Close())
	}
	return replaceFile(path, func(temporary *os.File) error {
		syncing := &syncingFile{file: temporary}
		return cmp.Or(buffered(syncing, write), syncing.Sync())
	})
}

// replaceFile has a temporary file filled and synced, and then puts it in the path's place.
func replaceFile(path string, fill func(temporary *os.File) error) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}

	folder := filepath.Dir(path)
	temporary := filepath.Join(folder, "."+filepath.Base(path)+"."+rand.Text()[:8]+".tmp")
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	if old, err := os.Stat(path); err == nil {
		_ = file.Chmod(old.Mode().Perm()) // not every file system has permissions
	}
	if err = cmp.Or(fill(file), file.Close()); err == nil {
		err = os.Rename(temporary, path)
	}
	if err != nil {
		_ = os.Remove(temporary)
		return err
	}
	// Syncing the folder makes the rename last. Windows has no way to.
	if entries, err := os.Open(folder); err == nil {
		_, _ = entries.Sync(), entries.Close()
	}
	return nil
}

func buffered(file io.Writer, write func(io.Writer) error) error {
	buffer := bufio.NewWriterSize(file, 1<<16)
	if err := write(buffer); err != nil {
		return err
	}
	return buffer.Flush()
}
