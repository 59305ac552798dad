package run

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/weald-sim/weald/engine"
)

func contents(t *testing.T, folder, name string) []byte {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(folder, name))
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func TestASnapshotHoldsItsOwnStepWhileTheRunGoesOn(t *testing.T) {
	settings := []string{"plants=20000", "grazers.density=20", "evolution=[{trait='growth', variation=0.1, mutation=0.01, heritability=1, cost=0}]"}
	short, long := t.TempDir(), t.TempDir()
	finished(t, started(t, short, append(settings, "steps=2")...))
	finished(t, started(t, long, append(settings, "steps=5", "output.snapshot_every=2")...))
	for _, name := range []string{"plants.csv", "grazers.csv", "ground_light.asc"} {
		if !bytes.Equal(contents(t, short, name), contents(t, long, strings.Replace(name, ".", "-000002.", 1))) {
			t.Errorf("the snapshot differs from the %s of a run that ended there", name)
		}
	}
}

func TestACheckpointHoldsItsOwnStepWhateverRoomThereIs(t *testing.T) {
	want := finished(t, started(t, t.TempDir(), "plants=300"))
	roomy := started(t, t.TempDir(), "plants=300")
	used, _ := roomy.Model.Engine().Memory()
	for limit, inBackground := range map[int64]bool{0: true, used * 14 / 10: false} {
		o := options(t, t.TempDir(), "plants=300")
		o.Hardware = engine.Hardware{Backend: engine.CPU, MemoryLimit: limit}
		r, err := Start(t.Context(), o)
		if err != nil {
			t.Fatal(err)
		}
		if (r.writing != nil) != inBackground {
			t.Errorf("within %d bytes, saving in the background is %t", limit, !inBackground)
		}
		if inBackground {
			err = r.Model.Step(t.Context())
		}
		if r.Close(); err != nil {
			t.Fatal(err)
		}
		if got := finished(t, resumed(t, o.Folder, 0)); got.Digest != want.Digest {
			t.Errorf("within %d bytes, the digest is %s, want %s", limit, got.Digest, want.Digest)
		}
	}
}

func TestTheLastStepIsSavedThoughItsTableCannotBe(t *testing.T) {
	folder := t.TempDir()
	o := options(t, folder)
	o.Watch = func(span Span) {
		if span.Name == "copying tables" {
			_ = os.Mkdir(filepath.Join(folder, "plants.csv"), 0o777) // if that fails, so does the test
		}
	}
	r, err := Start(t.Context(), o)
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	r.WillDraw = true
	if _, err := r.Finish(t.Context(), func() {}); err == nil || !strings.Contains(err.Error(), "plants.csv") || !strings.Contains(err.Error(), "Step 8 is saved") {
		t.Errorf("got %v", err)
	}
	if exists(filepath.Join(folder, recordFile)) || exists(filepath.Join(folder, reportFile)) {
		t.Error("run.json or the report stands beside a part of the results")
	}
}

func TestEachKindOfOutputCanBeLeftOut(t *testing.T) {
	kinds := map[string][]string{
		"tables":   {"plants-000000.csv", "plants.csv", accountsFile},
		"rasters":  {"ground_light-000000.asc", "ground_light.asc"},
		"states":   {"state-000000.weald"},
		"pictures": {mapFile, reportFile},
	}
	for leftOut := range kinds {
		folder := t.TempDir()
		r := started(t, folder, "plants=5", "output.snapshot_every=100", "output.leave_out=['"+leftOut+"']")
		record, err := r.Finish(t.Context(), func() {})
		if err == nil {
			err = r.Draw(t.Context(), record)
		}
		if err != nil {
			t.Fatal(err)
		}
		want := []string{lockFile, checkpointFile, summaryFile, recordFile}
		for kind, names := range kinds {
			if kind != leftOut {
				want = append(want, names...)
			}
		}
		var got []string
		entries, _ := os.ReadDir(folder)
		for _, entry := range entries {
			got = append(got, entry.Name())
		}
		if slices.Sort(want); !slices.Equal(got, want) {
			t.Errorf("without %s it wrote %v, want %v", leftOut, got, want)
		}
	}
}

func TestTheSummaryHasAPointInEveryRealAndInNoCount(t *testing.T) {
	folder := t.TempDir()
	finished(t, started(t, folder, "start=bare", "grazers.density=20"))
	lines := strings.Fields(string(contents(t, folder, summaryFile)))
	for _, line := range lines[1:] {
		for column, cell := range strings.Split(line, ",") {
			name := strings.Split(lines[0], ",")[column]
			if isReal := strings.Contains(name+"_", "_ha_"); isReal != strings.ContainsAny(cell, ".e") {
				t.Fatalf("%s is written %s", name, cell)
			}
		}
	}
}
