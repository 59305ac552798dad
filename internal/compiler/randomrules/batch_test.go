package randomrules

import (
	"flag"
	"fmt"
	"go/format"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/weald-sim/weald/engine/enginetest"
	"github.com/weald-sim/weald/internal/compiler"
)

var (
	firstSeed = flag.Uint64("seed", 1, "the seed of the first batch")
	batches   = flag.Uint64("batches", 1, "how many batches to draw")
	rules     = flag.Int("rules", 10, "how many rules each batch has")
	qemu      = flag.Bool("qemu", false, "run on arm64 too, under qemu-aarch64")
	carry     = flag.String("carry", "", "run nothing, but build the batch's tests as this `file`, which needs no Go")
	keep      = flag.String("keep", "", "leave each batch's module in this `folder`")
)

func must(t *testing.T, err error) {
	if t.Helper(); err != nil {
		t.Fatal(err)
	}
}

// goTool runs the go command in a folder, with more in its environment.
func goTool(t *testing.T, dir string, environment []string, args ...string) {
	t.Helper()
	command := exec.CommandContext(t.Context(), "go", args...)
	command.Dir, command.Env = dir, append(os.Environ(), environment...)
	if out, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%v go %v: %v\n%s", environment, args, err, out)
	}
}

// module writes a batch as a module that has this copy of Weald.
func module(t *testing.T, seed uint64) (dir string) {
	if dir = t.TempDir(); *keep != "" {
		dir = filepath.Join(*keep, fmt.Sprint("seed", seed))
	}
	must(t, os.CopyFS(dir, os.DirFS("testdata/batch")))
	for name, source := range Draw(seed, *rules) {
		tidy, err := format.Source([]byte(source))
		must(t, err)
		must(t, os.WriteFile(filepath.Join(dir, name), tidy, 0o666))
	}
	weald, err := filepath.Abs("../../..")
	must(t, err)
	for _, name := range []string{"go.mod", "go.sum"} {
		content, err := os.ReadFile(filepath.Join(weald, name))
		must(t, err)
		must(t, os.WriteFile(filepath.Join(dir, name), content, 0o666))
	}
	const path = "github.com/weald-sim/weald"
	goTool(t, dir, nil, "mod", "edit", "-module", "example.com/batch", "-require", path+"@v0.0.0", "-replace", path+"="+weald)
	return dir
}

func TestRandomRulesKeepTheirMeaningOnEveryTarget(t *testing.T) {
	_, noGlslang := exec.LookPath("glslangValidator")
	needsShaders := os.Getenv(enginetest.RequireVulkan) != "" || *carry != ""
	options := compiler.Options{CPUOnly: !needsShaders && (noGlslang != nil || os.Getenv("VK_ICD_FILENAMES") == "none")}
	for seed := *firstSeed; seed < *firstSeed+*batches; seed++ {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			dir := module(t, seed)
			must(t, compiler.Write(dir, options))
			if *carry != "" {
				goTool(t, dir, nil, "test", "-vet=off", "-c", "-ldflags=-s -w", "-o", *carry)
				return
			}
			goTool(t, dir, nil, "test", "-vet=off")
			if *qemu {
				goTool(t, dir, []string{"GOARCH=arm64", "CGO_ENABLED=0", enginetest.RequireVulkan + "="}, "test", "-vet=off", "-exec", "qemu-aarch64")
			}
		})
	}
}
