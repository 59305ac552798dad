package compiler

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var directive = regexp.MustCompile(`(?m)^//go:generate go tool wealdgen(.*)$`)

func TestCommittedFilesAreCurrent(t *testing.T) {
	packages := 0
	must(t, filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == "testdata" {
			return filepath.SkipDir // as go generate does
		}
		if err != nil || !strings.HasSuffix(path, ".go") || strings.Contains(entry.Name(), "_gen") {
			return err
		}
		source, err := os.ReadFile(path)
		if line := directive.FindSubmatch(source); line != nil {
			packages++
			t.Run(strings.TrimPrefix(filepath.ToSlash(filepath.Dir(path)), root+"/"), func(t *testing.T) {
				t.Parallel()
				must(t, Check(filepath.Dir(path), Options{CPUOnly: strings.Contains(string(line[1]), "-cpu-only")}))
			})
		}
		return err
	}))
	if packages == 0 {
		t.Error("no package has rules")
	}
}
