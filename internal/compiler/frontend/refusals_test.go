package frontend_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/weald-sim/weald/internal/compiler/frontend"
)

func TestRefusalsNameFileLineAndReason(t *testing.T) {
	const dir = "testdata/refused"
	_, err := frontend.Compile(dir)
	refusals := strings.Split(fmt.Sprint(err), "\n")
	for _, name := range []string{"subset.go", "passes.go"} {
		source, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			t.Fatal(err)
		}
		for i, line := range strings.Split(string(source), "\n") {
			_, reason, wanted := strings.Cut(line, "// want: ")
			if !wanted {
				continue
			}
			at := slices.IndexFunc(refusals, func(refusal string) bool {
				_, rest, found := strings.Cut(refusal, fmt.Sprintf("%s:%d:", name, i+1))
				return found && strings.Contains(rest, strings.TrimSpace(reason))
			})
			if at < 0 {
				t.Errorf("%s:%d is not refused for %q", name, i+1, reason)
			} else {
				refusals = slices.Delete(refusals, at, at+1)
			}
		}
	}
	for _, refusal := range refusals {
		t.Errorf("unexpected: %s", refusal)
	}
}
