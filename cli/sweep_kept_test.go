package cli

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

func keptStates() []string {
	states, _ := filepath.Glob("s-results/kept/*.state")
	return states
}

func TestMoreStepsGoOnFromTheLastStates(t *testing.T) {
	inStudy(t, smallStudy)
	for _, c := range []struct{ steps, says string }{
		{"4", "9 to do on 1 thread."}, {"5", "9 of them from checkpoints"}, {"4", "9 done already"}, {"2", "9 to do on 1 thread."},
	} {
		putText(t, "s.toml", strings.Replace(smallStudy, "steps = 4", "steps = "+c.steps, 1))
		sweepEnds(t, "s.toml --threads 1", 0, c.says)
		sweepEnds(t, "s.toml --keep-states 0 --out fresh"+c.steps, 0)
		sameTables(t, "fresh"+c.steps)
	}
	if unwanted, _ := filepath.Glob("fresh*/kept/*.state"); len(keptStates()) != 2*9 || unwanted != nil {
		t.Errorf("there are the states %s and %s", keptStates(), unwanted)
	}

	for _, state := range keptStates()[:3] {
		putText(t, state, textOf(t, state)[:500])
	}
	putText(t, "s.toml", strings.Replace(smallStudy, "steps = 4", "steps = 7", 1))
	sweepEnds(t, "s.toml --keep-states 1e-5", 0, "for 9 runs there was no room")
	sweepEnds(t, "s.toml --out undamaged", 0)
	sameTables(t, "undamaged")
}

func TestARunThatIsStoppedAgainAndAgainStillEnds(t *testing.T) {
	inStudy(t, "scenario = 'woodland'\n[set]\nplants = 300\nsteps = 60\noutput.checkpoint_seconds = 1e-9")
	stateNow := func() (text []byte) {
		for _, state := range keptStates() {
			text, _ = os.ReadFile(state)
		}
		return text
	}
	// Each try is stopped once it has saved a state, so a run that began afresh would never get far.
	tries := 0
	for status := exitInterrupted; status != exitDone; tries++ {
		ctx, interrupt := context.WithCancel(t.Context())
		before := stateNow()
		go func() {
			for ctx.Err() == nil && slices.Equal(stateNow(), before) {
				time.Sleep(time.Millisecond)
			}
			interrupt()
		}()
		status = execute(ctx, []string{"sweep", "s.toml"}, io.Discard, io.Discard)
		interrupt()
		if tries > 70 || status != exitDone && status != exitInterrupted {
			t.Fatalf("try %d ends with status %d", tries, status)
		}
	}
	if tries < 2 {
		t.Error("it was never stopped")
	}
	endsAsRun(t, "woodland --set plants=300 --steps 60")
}

func TestTheFirstReleasesFolderOpensWholeAndIsNeverMixedIn(t *testing.T) {
	folder := t.TempDir()
	if err := os.CopyFS(folder, os.DirFS("testdata/first-sweep")); err != nil {
		t.Fatal(err)
	}
	t.Chdir(folder)
	table, results, runs := textOf(t, "s-results/results.csv"), columnsOf(t, "s-results/results.csv"), columnsOf(t, "s-results/runs.csv")
	listsEveryCell := func() {
		t.Helper()
		listed := columnsOf(t, "s-results/earlier/results.csv")
		if len(listed["step"]) != len(results["step"]) {
			t.Fatalf("%d rows are listed, of %d", len(listed["step"]), len(results["step"]))
		}
		for row, digest := range listed["digest"] {
			// Each run has three steps, in both tables.
			was := 3*slices.Index(runs["digest"], digest) + row%3
			listed["set.light.memory"] = append(listed["set.light.memory"], strings.TrimPrefix(listed["settings"][row], "light.memory="))
			for name, cells := range results {
				if name != "treatment" && name != "replicate" && listed[name][row] != cells[was] {
					t.Errorf("row %d: %s is %s, want %s", row, name, listed[name][row], cells[was])
				}
			}
		}
	}

	sweepEnds(t, "s.toml --merge", 3, "4 runs by other versions")
	listsEveryCell()
	if textOf(t, "s-results/results.csv") != table {
		t.Error("a merge of no runs changed the table")
	}
	sweepEnds(t, "s.toml --shard 1/2", 0, "4 runs by another version", "0 done already")
	sweepEnds(t, "s.toml --merge", 3, "2 of 4 runs are done")
	sweepEnds(t, "s.toml", 0, "2 done already")
	sweepEnds(t, "s.toml --out fresh", 0)
	sameTables(t, "fresh")
	sweepEnds(t, "s.toml --merge", 0)
	listsEveryCell()
	if textOf(t, "s-results/earlier/oldest/results.csv") != table {
		t.Error("the earlier table was changed")
	}
}
