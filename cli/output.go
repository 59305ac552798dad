package cli

import (
	"fmt"
	"os"
)

// outputFile is where a command writes, and whether it may replace what is there.
type outputFile struct {
	path      string
	overwrite bool
}

// checkUnused refuses, before any work is done, to replace a file unasked.
func (o outputFile) checkUnused(paths ...string) error {
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Size() > 0 && !o.overwrite {
			return fmt.Errorf("%s exists: choose another name, or pass --overwrite", path)
		}
	}
	return nil
}

// freshName returns the first of stem.png, stem-2.png and so on that is not taken.
func freshName(stem, extension string) string {
	name := stem + extension
	for n := 2; ; n++ {
		if _, err := os.Lstat(name); err != nil {
			return name
		}
		name = fmt.Sprintf("%s-%d%s", stem, n, extension)
	}
}
