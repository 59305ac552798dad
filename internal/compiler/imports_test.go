package compiler

import (
	"regexp"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/weald-sim/weald/"

// layers is the table of docs/architecture.md, from the top. A model lies above package models itself, and the top folder has the whole path.
var layers = []string{"^(cmd|examples)/", "^libweald", "^cli", "^github", "^bench", "^internal/", "^files", "^models/", "^models$", "^models/keys", "^engine", "^(cpu|gpu)", "^internal/compiler", "^kernels"}

func layerOf(t *testing.T, path string) int {
	for layer, pattern := range slices.Backward(layers) {
		if regexp.MustCompile(pattern).MatchString(path) {
			return layer
		}
	}
	t.Fatalf("%s has no place in the table", path)
	return 0
}

func TestImportsRunDownTheTable(t *testing.T) {
	// Models and examples use only what a user's program would, and neither back end knows the other.
	barred := regexp.MustCompile(`^((models|examples)\S* (cpu|gpu|internal|bench)|cpu\S* gpu|gpu\S* cpu)`)
	imports := 0
	for line := range strings.Lines(goTool(t, root, "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...")) {
		paths := strings.Fields(line)
		importer := strings.TrimPrefix(paths[0], module)
		for _, path := range paths[1:] {
			if imported, own := strings.CutPrefix(path, module); own {
				if imports++; layerOf(t, imported) < layerOf(t, importer) || barred.MatchString(importer+" "+imported) {
					t.Errorf("%s imports %s", importer, imported)
				}
			}
		}
	}
	if imports == 0 {
		t.Error("no package imports another")
	}
}

func TestLibrariesImportNothingOfTheGeneratorOrCommands(t *testing.T) {
	forbidden := regexp.MustCompile(`^` + module + `(cli|cmd|internal|bench|files|kernels/prelude)\b`)
	needed := regexp.MustCompile(`^(` + module + `|github.com/(klauspost/cpuid|KimMachineGun/automemlimit|pbnjay/memory|vulkan-go/vulkan)|golang.org/x/sys/)`)
	libraries := strings.Fields(goTool(t, root, "list", "-f", `{{if ne .Name "main"}}{{.ImportPath}}{{end}}`, "./engine/...", "./models/..."))
	list := goTool(t, root, append([]string{"list", "-deps", "-f", "{{if not .Standard}}{{.ImportPath}}{{end}}", "./examples/first"}, libraries...)...)
	if !strings.Contains(list, module+"cpu\n") {
		t.Fatalf("the list lacks even the CPU back end:\n%s", list)
	}
	for path := range strings.FieldsSeq(list) {
		if forbidden.MatchString(path) || !needed.MatchString(path) {
			t.Error("imported:", path)
		}
	}
}

func TestTheGeneratorImportsNoGeneratedCode(t *testing.T) {
	for path := range strings.Lines(goTool(t, root, "list", "-deps", "./cmd/wealdgen")) {
		if strings.HasSuffix(path, "/"+subpackage+"\n") {
			t.Error("imported:", path)
		}
	}
}
