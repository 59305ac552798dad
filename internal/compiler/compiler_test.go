package compiler

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const root = "../.."

// goTool runs the go command in a folder, and returns what it prints.
func goTool(t *testing.T, dir string, args ...string) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), "go", args...)
	command.Dir = dir
	out, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("go %s: %v\n%s", strings.Join(args, " "), err, out)
	}
	return string(out)
}

func must(t *testing.T, err error) {
	if t.Helper(); err != nil {
		t.Fatal(err)
	}
}

func put(t *testing.T, dir, name, content string) {
	t.Helper()
	must(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o666))
}

// usersModule returns the folder of a module that requires this copy of Weald.
func usersModule(t *testing.T, source string) string {
	weald, err := filepath.Abs(root)
	must(t, err)
	dir := t.TempDir()
	put(t, dir, "go.mod", fmt.Sprintf("module example.com/model\ngo 1.26.0\nrequire %s v0.0.0\nreplace %[1]s => %q\n", "github.com/weald-sim/weald", weald))
	put(t, dir, "model.go", source)
	return dir
}

func fails(t *testing.T, err error, cause string) {
	if t.Helper(); err == nil || !strings.Contains(err.Error(), cause) {
		t.Errorf("got %v, want an error with %q", err, cause)
	}
}

const model = `package model

import "github.com/weald-sim/weald/kernels"

type Tree struct {
	kernels.Row
	Age int32
}

//weald:each
func age(t *Tree) { t.Age++ }

var step = agePass
`

var cpuOnly = Options{CPUOnly: true}

func TestOutputMayBeMissingStaleOrSpoilt(t *testing.T) {
	dir := usersModule(t, model)
	regenerate := func(stale string) {
		t.Helper()
		fails(t, Check(dir, cpuOnly), stale)
		must(t, Write(dir, cpuOnly))
		must(t, Check(dir, cpuOnly))
		goTool(t, dir, "build", "./...")
	}
	regenerate("passes_gen.go")

	put(t, dir, "model.go", strings.NewReplacer("func age", "func grow", "agePass", "growPass", "Tree", "Oak", "package model", "package oaks").Replace(model))
	put(t, dir, "compiled/age_gen.comp", "from the first release")
	put(t, dir, "compiled/notes_general.txt", "the user's own")
	regenerate("age_gen.comp")
	_, err := os.Stat(filepath.Join(dir, "compiled/notes_general.txt"))
	must(t, err)

	for _, spoilt := range []string{"", "<<<<<<< HEAD\npackage oaks\n"} {
		put(t, dir, "passes_gen.go", spoilt)
		put(t, dir, "compiled/rules_gen.go", spoilt)
		regenerate("rules_gen.go")
	}
}

func TestARefusalWritesNothing(t *testing.T) {
	for cause, source := range map[string]string{
		"model.go:11:":        strings.Replace(model, "t.Age++", "t.Age +", 1),
		"undefined: years":    strings.Replace(model, "t.Age++", "t.Age = years", 1),
		"has no rules":        strings.Replace(model, "//weald", "// weald", 1),
		"both make a kernel":  model + "\n//weald:each\nfunc Age(t *Tree) {}\n",
		"holds no Go package": "//go:build never\n\npackage model\n",
	} {
		dir := usersModule(t, source)
		fails(t, Write(dir, cpuOnly), cause)
		if entries, _ := os.ReadDir(dir); len(entries) != 2 {
			t.Errorf("%s: the folder holds %v", cause, entries)
		}
	}
	dir := usersModule(t, "package model\n")
	put(t, dir, "go.mod", "module example.com/model\ngo 1.26.0\n")
	fails(t, Write(dir, cpuOnly), "go get -tool")
}

func TestUnusualRulesGiveCodeThatBuilds(t *testing.T) {
	source, err := os.ReadFile("testdata/unusual.go")
	must(t, err)
	// Some editors save like this.
	dir := usersModule(t, "\ufeff"+strings.ReplaceAll(string(source), "\n", "\r\n"))
	_, noShaders := exec.LookPath("glslangValidator")
	must(t, Write(dir, Options{CPUOnly: noShaders != nil}))
	goTool(t, dir, "vet", "./...")
}
