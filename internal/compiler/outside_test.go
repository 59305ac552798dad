package compiler

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

var outsideBench = flag.Bool("outside-bench", false, "time the rule of a module outside the checkout against a built-in one")

// The module is the tutorial's handwritten files, whose tests check a rule of its own on every back end.
func TestAModuleOutsideTheCheckout(t *testing.T) {
	dir := usersModule(t, "package tutorial\n")
	for _, from := range []string{
		root + "/go.sum", root + "/examples/tutorial/rules.go", root + "/examples/tutorial/rules_test.go", root + "/examples/tutorial/program_test.go",
		"testdata/outside/count.go", "testdata/outside/count_test.go",
	} {
		content, err := os.ReadFile(from)
		must(t, err)
		put(t, dir, filepath.Base(from), string(content))
	}
	goTool(t, dir, "mod", "edit", "-tool", "github.com/weald-sim/weald/cmd/wealdgen")
	goTool(t, dir, "list", "-mod=mod", "-deps", "-test", "tool", ".") // fills in go.mod, as go get -tool would
	generator := strings.TrimSpace(goTool(t, dir, "tool", "-n", "wealdgen"))
	_, noGlslang := exec.LookPath("glslangValidator")

	t.Run("without glslang", func(t *testing.T) {
		t.Setenv("PATH", filepath.Join(strings.TrimSpace(goTool(t, dir, "env", "GOROOT")), "bin"))
		t.Setenv("CGO_ENABLED", "0")
		out, err := exec.CommandContext(t.Context(), generator, dir).CombinedOutput()
		if err == nil || !strings.Contains(string(out), "install glslang-tools") || !strings.Contains(string(out), "-cpu-only") {
			t.Errorf("the generator gave %v:\n%s", err, out)
		}
		if out, err := exec.CommandContext(t.Context(), generator, "-cpu-only", dir).CombinedOutput(); err != nil {
			t.Errorf("with -cpu-only, it gave %v:\n%s", err, out)
		}
	})
	t.Run("for the CPU alone", func(t *testing.T) {
		t.Setenv("WEALD_REQUIRE_VULKAN", "")
		if out := goTool(t, dir, "test", "-v", "-run", "Everywhere"); !strings.Contains(out, "PASS: TestFireBurnsAlikeEverywhere/portable") ||
			!strings.Contains(out, "SKIP: TestFireBurnsAlikeEverywhere/vulkan") {
			t.Error(out)
		}
	})
	t.Run("for every back end", func(t *testing.T) {
		if noGlslang != nil && os.Getenv("WEALD_REQUIRE_VULKAN") == "" {
			t.Skip(noGlslang)
		}
		goTool(t, dir, "generate")
		out := goTool(t, dir, "test", "-v")
		if os.Getenv("WEALD_REQUIRE_VULKAN") != "" && !strings.Contains(out, "PASS: TestFireBurnsAlikeEverywhere/vulkan/") {
			t.Error(out)
		}
		if *outsideBench {
			t.Log(goTool(t, dir, "test", "-run", "^$", "-bench", ".", "-benchtime", "15x"))
		}
	})
}
