package cli

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

func TestARunBeyondItsUlimitIsRefused(t *testing.T) {
	for _, limit := range []string{"-v 3500000", "-d 1000000"} {
		child := exec.CommandContext(t.Context(), "sh", "-c", "ulimit "+limit+` && exec "$0" -test.run='^TestAsChild$'`, os.Args[0])
		child.Env = append(os.Environ(), "GOMAXPROCS=2", childArguments+"=run --backend cpu --set plants=1e7 --out "+t.TempDir())
		if out, _ := child.CombinedOutput(); child.ProcessState.ExitCode() != exitFailed || !strings.Contains(string(out), "not enough memory") {
			t.Errorf("ulimit %s: %s, %.200s", limit, child.ProcessState, out)
		}
	}
}
