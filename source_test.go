package weald

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/weald-sim/weald/internal/starter"
)

func TestANewModelRunsFromTheCopyAlone(t *testing.T) {
	m := starter.Module{Folder: filepath.Join(t.TempDir(), "my-wood"), Path: "example/my-wood", Source: Source}
	if err := m.Write(); err != nil {
		t.Fatal(err)
	}
	goTool := func(args ...string) string {
		t.Helper()
		cmd := exec.CommandContext(t.Context(), "go", args...)
		cmd.Dir, cmd.Env = m.Folder, append(os.Environ(), "GOWORK=off")
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("go %s: %v\n%s", strings.Join(args, " "), err, out)
		}
		return string(out)
	}
	goTool("list", "-deps", "-test", "./...", "tool")
	if out := goTool("run", ".", "run", "--steps", "2", "--out", "out"); !strings.HasPrefix(out, "my-wood: 5,000 trees") {
		t.Error(out)
	}
	if _, err := os.Stat(filepath.Join(m.Folder, "out", "trees.csv")); err != nil {
		t.Error(err)
	}
	goTool("tool", "wealdgen", "-check", "model")
}
