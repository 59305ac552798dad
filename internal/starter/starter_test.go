package starter

import (
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"testing"
	"testing/fstest"
)

var source = fstest.MapFS{
	"go.mod":                          {Data: []byte("module " + wealdModule + "\ngo 1.26.0\nrequire a.org/b v1.0.0\n")},
	"go.sum":                          {Data: []byte("a.org/b v1.0.0 h1:b\n")},
	"engine/world.go":                 {Data: []byte("package engine\n")},
	"engine/world_test.go":            {Data: []byte("package engine\n")},
	"examples/starter/model/rules.go": {Data: []byte("package model\n\n//go:generate go tool wealdgen\n\nconst name = \"starter\"\n")},
}

func TestAModuleFindsWealdAsItWasBuilt(t *testing.T) {
	release := debug.Module{Version: "v1.2.3", Sum: "h1:weald"}
	for name, c := range map[string]struct {
		Module
		inGoMod, inGoSum string
		hasCopy          bool
	}{
		"from a checkout or an archive": {Module{Release: debug.Module{Version: "v1.2.3"}}, "=> ./third_party/weald", "h1:b", true},
		"by go install":                 {Module{Release: release}, wealdModule + " v1.2.3", wealdModule + " v1.2.3 h1:weald\n" + wealdModule + " v1.2.3/go.mod h1:", false},
		"against a checkout":            {Module{Release: release, Checkout: "/my files/weald"}, `=> "/my files/weald"`, "h1:b", false},
	} {
		m := c.Module
		m.Folder, m.Path, m.Source, m.CPUOnly = filepath.Join(t.TempDir(), "mine"), "example/mine", source, true
		if err := m.Write(); err != nil {
			t.Fatal(err)
		}
		read := func(name string) string {
			text, _ := os.ReadFile(filepath.Join(m.Folder, name))
			return string(text)
		}
		if goMod := read("go.mod"); !strings.Contains(goMod, c.inGoMod) || !strings.Contains(goMod, "a.org/b v1.0.0") || !strings.Contains(read("go.sum"), c.inGoSum) {
			t.Errorf("%s:\n%s\n%s", name, goMod, read("go.sum"))
		}
		if hasCopy := read(CopyFolder+"/engine/world.go") != ""; hasCopy != c.hasCopy || read(CopyFolder+"/engine/world_test.go") != "" {
			t.Errorf("%s: it has a copy: %v", name, hasCopy)
		}
		if rules := read("model/rules.go"); !strings.Contains(rules, `"mine"`) || !strings.Contains(rules, "wealdgen -cpu-only") {
			t.Errorf("%s:\n%s", name, rules)
		}
	}
}

func TestARefusedModuleWritesNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.MkdirAll("used/notes", 0o777); err != nil {
		t.Fatal(err)
	}
	for want, m := range map[string]Module{
		"cannot name a model": {Folder: `a "b`, Path: "example/b", Source: source},
		"is not empty":        {Folder: "used", Path: "example/used", Source: source},
		"malformed import":    {Folder: "new", Path: "my model", Source: source},
		"Weald's own path":    {Folder: "new", Path: wealdModule, Source: source},
		"no checkout":         {Folder: "new", Path: "example/new", Source: fstest.MapFS{}, Checkout: "elsewhere"},
	} {
		if err := m.Write(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if written, _ := filepath.Glob("*/*"); len(written) != 1 {
		t.Errorf("there are now %q", written)
	}
}
