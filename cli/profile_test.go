package cli

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

func TestAProfileShowsTheWholeCommandAndLeavesNoResults(t *testing.T) {
	temporary := t.TempDir()
	t.Setenv("TMPDIR", temporary)
	output, status := timing(t, "profile five-trees --steps 2 --backend cpu --leave-out rasters")
	for _, line := range []string{"start-up", "steps", "meanwhile: drawing pictures", "output: writing checkpoints", "in all", "meanwhile: writing tables"} {
		if status != 0 || !regexp.MustCompile(`(?m)^ *`+line+` +\d`).MatchString(output) {
			t.Fatalf("status %d, and no time for %q in\n%s", status, line, output)
		}
	}
	if strings.Contains(output, "rasters") {
		t.Errorf("it wrote what was left out:\n%s", output)
	}
	if left, _ := os.ReadDir(temporary); len(left) > 0 {
		t.Errorf("it left %v", left)
	}
}
