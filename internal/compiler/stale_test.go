package compiler

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

// program is a user's module with the files of a folder in testdata, or of an archive there.
type program struct {
	*testing.T
	dir string
}

func newProgram(t *testing.T, name string) program {
	files := os.DirFS("testdata/" + name)
	if archive, err := txtar.ParseFile("testdata/" + name + ".txtar"); err == nil {
		files, err = txtar.FS(archive)
		must(t, err)
	}
	p := program{t, usersModule(t, "")}
	must(t, os.Remove(p.path("model.go")))
	must(t, os.CopyFS(p.dir, files))
	sums, err := os.ReadFile(root + "/go.sum")
	must(t, err)
	put(t, p.dir, "go.sum", string(sums))
	goTool(t, p.dir, "mod", "edit", "-tool", "github.com/weald-sim/weald/cmd/wealdgen")
	goTool(t, p.dir, "list", "-mod=mod", "-deps", "-test", "tool", ".")
	return p
}

func (p program) path(name string) string { return filepath.Join(p.dir, name) }

func (p program) read(name string) string {
	content, err := os.ReadFile(p.path(name))
	must(p.T, err)
	return string(content)
}

// edit takes pairs of old and new text.
func (p program) edit(name string, pairs ...string) {
	p.Helper()
	content := p.read(name)
	for i := 0; i < len(pairs); i += 2 {
		if strings.Count(content, pairs[i]) != 1 {
			p.Fatalf("%s does not have %q once", name, pairs[i])
		}
		content = strings.Replace(content, pairs[i], pairs[i+1], 1)
	}
	put(p.T, p.dir, name, content)
}

// prints runs the go command, which may fail, and looks for some texts in its output.
func (p program) prints(args string, texts ...string) {
	p.Helper()
	command := exec.CommandContext(p.Context(), "go", strings.Fields(args)...)
	command.Dir = p.dir
	out, _ := command.CombinedOutput()
	for _, text := range texts {
		if !strings.Contains(string(out), text) {
			p.Errorf("go %s does not print %q:\n%s", args, text, out)
		}
	}
}

func TestARuleIsRefusedJustIfItWasEdited(t *testing.T) {
	t.Parallel()
	p := newProgram(t, "edited")
	must(t, Write(p.dir, cpuOnly))
	const moved = "//weald:each\nfunc moved(t *Tree) { t.Size-- }\n"
	p.edit("helpers.go", "0.5", "0.25", "x + 3", "x - 3", "/= 2", "/= 3", moved, "func unrelated() {}\n")
	p.edit("model.go", "t.Size += 1 }", "t.Size += 2 }", "a, b float32", "b, a float32", "reach 6", "reach 7",
		"func added", "//weald:keep t.Size\nfunc added", "//weald:each\nfunc unmarked", "func unmarked", "reach = 2", "reach = 3",
		"iota\n", "iota\n\tbetween\n", "=-10", "=-11", "First, Second", "Second, First",
		"grows a tree", "makes a tree\n// taller", "// by a metre", "/* a little */", "t.Size+1", " t.Size + 1 ",
		"{ t.Size += min(1, 2) }", "{\r\n\r\n\tt.Size+=min(\r\n1,\r\n2,\r\n)\r\n}", "func main", moved+"\nfunc main", "AddBlank(1)", "AddBlank(2)")

	var wanted []string
	for rule, changed := range map[string]string{
		"body": "body", "signature": "signature", "directive": "directive", "added": "added", "unmarked": "unmarked", "inDirective": "reach",
		"constant": "base", "counted": "second", "tag": "Tagged", "fields": "Fields", "helper": "inner", "method": "shrink",
	} {
		wanted = append(wanted, fmt.Sprintf("rule main.%s: %s has changed since the rule was compiled: run go generate\n", rule, changed))
	}
	line := 1 + strings.Count(strings.Split(p.read("model.go"), "func failing")[0], "\n")
	p.prints("run .", append(wanted, "commented <nil>", "reformatted <nil>", "moved <nil>", fmt.Sprintf("model.go:%d: func failing", line))...)
}

func TestARenamedFileSaysToGenerate(t *testing.T) {
	t.Parallel()
	p := newProgram(t, "edited")
	must(t, Write(p.dir, cpuOnly))
	put(t, p.dir, "shapes.go", p.read("helpers.go")+"\n//go:generate go tool wealdgen -cpu-only\n")
	put(t, p.dir, "helpers.go", "package main\n")
	p.prints("run .", "rule main.moved: moved has changed since the rule was compiled: run go generate", "body <nil>")

	must(t, os.Remove(p.path("helpers.go")))
	p.prints("build", "passes_gen.go", "helpers.go")
	goTool(t, p.dir, "generate")
	p.prints("run .", "moved <nil>")
}

func TestChecksCatchWhatARunCannot(t *testing.T) {
	t.Parallel()
	p := newProgram(t, "edited")
	_, noShaders := exec.LookPath("glslangValidator")
	options := Options{CPUOnly: noShaders != nil}
	must(t, Write(p.dir, options))
	p.prints("test", "PASS")

	p.edit("allometry/allometry.go", "1.3", "1.37")
	fails(t, Check(p.dir, options), "run go generate")
	p.prints("test", "FAIL", "example.com/model/allometry, where Height has changed", "run go generate")
	if noShaders != nil {
		t.Skip(noShaders)
	}

	earlier := p.read(archiveFile)
	must(t, Write(p.dir, options))
	put(t, p.dir, archiveFile, earlier)
	fails(t, Check(p.dir, options), "not current: "+archiveFile)
	p.prints("test", "FAIL", "rule main.borrowed: its shader is missing, or was not compiled from it: run go generate")
}

func TestCodeFromAnEarlierGeneratorBuildsAndIsRefused(t *testing.T) {
	t.Parallel()
	p := newProgram(t, "released")
	p.prints("run .", "rule main.grow: it was compiled by another version of wealdgen: run go generate")
	must(t, Write(p.dir, cpuOnly))
	p.prints("run .", "<nil>")
}
