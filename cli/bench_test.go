package cli

import (
	"bytes"
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// timing runs a command line in a fresh folder that holds stems.csv, and returns all that it printed.
func timing(t *testing.T, line string) (output string, status int) {
	t.Helper()
	t.Chdir(t.TempDir())
	if err := os.WriteFile("stems.csv", []byte("x,y,dbh\n0,0,10\n3,4,20\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	var printed bytes.Buffer
	status = execute(t.Context(), strings.Fields(line), &printed, &printed)
	return printed.String(), status
}

func TestBenchPrintsALineOfJSONForEachBackEnd(t *testing.T) {
	output, status := timing(t, "bench even --input stems.csv --radius 5 --backend cpu --json")
	for line := range strings.Lines(output) {
		var r struct {
			Case, Backend string
			N             int
			Sum           float64
		}
		if err := json.Unmarshal([]byte(line), &r); err != nil || r.Case != "even" || r.Backend != "cpu" || r.N != 2 || math.Abs(r.Sum-0.5) > 1e-6 {
			t.Errorf("%s: %v", line, err)
		}
	}
	if status != 0 || output == "" {
		t.Errorf("status %d, output %q", status, output)
	}
}

func TestTimingCommandsLeaveTheirFiles(t *testing.T) {
	for line, file := range map[string]string{
		"bench mixed --n 100,1e3 --backend cpu":                "weald-bench-*.html",
		"bench even --n 100 --backend cpu --profile cpu":       "weald-profile-*/cpu.pprof",
		"bench segments five-trees --steps 2 --profile trace":  "weald-profile-*/trace.out",
		"run five-trees --steps 1 --profile mem":               "weald-profile-*/mem.pprof",
		"profile five-trees --steps 2 --trace five-trees.json": "five-trees.json",
	} {
		output, status := timing(t, line)
		if found, _ := filepath.Glob(file); status != 0 || len(found) != 1 {
			t.Errorf("%s: status %d, and %d files like %s:\n%s", line, status, len(found), file, output)
		}
	}
}

func TestTimingCommandsNameWhatIsWrong(t *testing.T) {
	for line, cause := range map[string]string{
		"bench oak":                     "only even, dense",
		"bench even --n 1.5":            "no number of rows",
		"bench even --n -3":             "not -3",
		"bench even --radius NaN":       "must be positive",
		"bench --backend auto":          "all, cpu or gpu",
		"bench --input stems.csv":       "takes one case",
		"bench mixed --input stems.csv": "no column crown_radius",
		"bench even --profile heap":     "cpu, mem or trace",
		"profile --steps 0":             "at least one step",
		"profile --leave-out plants":    "only tables, rasters",
	} {
		if output, status := timing(t, line); status == 0 || !strings.Contains(output, cause) {
			t.Errorf("%s: status %d, and no %q in %q", line, status, cause, output)
		}
	}
}
