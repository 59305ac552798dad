package files

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAFailedWriteKeepsTheOldFile(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, "plants.csv")
	for _, attempt := range []struct {
		text, want string
		err        error
	}{{"first", "first", nil}, {strings.Repeat("half", 1<<16), "first", io.ErrShortWrite}, {"third", "third", nil}} {
		err := WriteAtomically(path, func(w io.Writer) error {
			_, err := io.WriteString(w, attempt.text)
			return errors.Join(err, attempt.err)
		})
		got, _ := os.ReadFile(path)
		entries, _ := os.ReadDir(folder)
		if !errors.Is(err, attempt.err) || string(got) != attempt.want || len(entries) != 1 {
			t.Errorf("got %.20q, %d files and error %v, want %q alone and %v", got, len(entries), err, attempt.want, attempt.err)
		}
	}
}
