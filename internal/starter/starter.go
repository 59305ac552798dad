// Package starter writes a module with a model of its own, from examples/starter.
package starter

import (
	"errors"
	"fmt"
	"go/format"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"strings"
)

const (
	wealdModule = "github.com/weald-sim/weald"
	example     = "examples/starter"
	// CopyFolder is where a module has its copy of Weald, if it needs one.
	CopyFolder = "third_party/weald"
)

// Module says what to write.
type Module struct {
	// Folder must be empty, or not exist. Its name is the model's.
	Folder string
	// Path is the module's.
	Path string
	// Source is Weald's module. Checkout, if not empty, is a folder that has it, which the new module then builds against.
	Source   fs.FS
	Checkout string
	// Release is the version of Source that Go can fetch, if it has a Sum. Without that or a Checkout, the module gets a copy of Source.
	Release debug.Module
	// CPUOnly is for a machine that cannot compile shaders.
	CPUOnly bool
}

// HasCopy reports whether the module gets its own copy of Weald.
func (m Module) HasCopy() bool { return m.Checkout == "" && m.Release.Sum == "" }

// modelName suits a scenario, a program and the end of a module's path.
var modelName = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_-]{0,63}$`)

// Name returns the model's.
func (m Module) Name() string { return filepath.Base(m.Folder) }

// Write needs neither Go nor a network. The generated code comes from Source too, so it suits that Weald.
func (m Module) Write() error {
	if !modelName.MatchString(m.Name()) {
		return fmt.Errorf("%q cannot name a model: use letters, digits, - and _, and begin with a letter", m.Name())
	}
	entries, err := os.ReadDir(m.Folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, entry := range entries {
		if entry.Name() != ".git" {
			return fmt.Errorf("%s is not empty: choose another name", m.Folder)
		}
	}
	contents := map[string][]byte{}
	if contents["go.mod"], contents["go.sum"], err = m.requirements(); err != nil {
		return err
	}
	if err := errors.Join(m.addModel(contents), m.addWeald(contents)); err != nil {
		return err
	}
	for name, content := range contents {
		file := filepath.Join(m.Folder, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(file, content, 0o666); err != nil {
			return err
		}
	}
	return nil
}

func (m Module) addModel(contents map[string][]byte) error {
	own := []string{wealdModule + "/" + example, m.Path, `"starter"`, `"` + m.Name() + `"`, "# starter", "# " + m.Name()}
	if m.CPUOnly {
		own = append(own, "go tool wealdgen\n", "go tool wealdgen -cpu-only\n")
	}
	return m.eachFile(example, func(name string, content []byte) (err error) {
		name = strings.TrimPrefix(name, example+"/")
		if path.Ext(name) == ".go" || path.Ext(name) == ".md" {
			content = []byte(strings.NewReplacer(own...).Replace(string(content)))
		}
		if path.Ext(name) == ".go" {
			content, err = format.Source(content) // the imports have another order now
		}
		contents[name] = content
		return err
	})
}

func (m Module) addWeald(contents map[string][]byte) error {
	if !m.HasCopy() {
		return nil
	}
	return m.eachFile(".", func(name string, content []byte) error {
		if !strings.HasSuffix(name, "_test.go") && !strings.Contains(name, "/testdata/") && !strings.HasPrefix(name, "examples/") {
			contents[path.Join(CopyFolder, name)] = content
		}
		return nil
	})
}

func (m Module) eachFile(folder string, visit func(name string, content []byte) error) error {
	return fs.WalkDir(m.Source, folder, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(m.Source, name)
		if err != nil {
			return err
		}
		return visit(name, content)
	})
}
