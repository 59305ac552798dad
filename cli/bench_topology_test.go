package cli

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/weald-sim/weald/bench"
)

func TestBenchTopologyAgreesWithGonumAndQueriesAllocateNothing(t *testing.T) {
	output, status := timing(t, "bench topology plane globe traits --n 40 --json")
	if status != 0 || strings.Count(output, "\n") != 6 {
		t.Fatalf("status %d:\n%s", status, output)
	}
	for line := range strings.Lines(output) {
		var r bench.TopologyResult
		if err := json.Unmarshal([]byte(line), &r); err != nil || r.Case != "topology" || r.Points != 40 || r.Task == "query" && (r.Allocations != 0 || r.Sum <= r.Queries) {
			t.Errorf("%s: %v", line, err)
		}
	}
}

func TestBenchTopologyNamesWhatIsWrong(t *testing.T) {
	for line, cause := range map[string]string{"bench topology moon": `"moon"`, "bench topology --n 0": "not 0", "bench topology --n 2.5": "no number"} {
		if output, status := timing(t, line); status == 0 || !strings.Contains(output, cause) {
			t.Errorf("%s: status %d, and no %q in %q", line, status, cause, output)
		}
	}
}
