package run

import (
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/files"
	"github.com/weald-sim/weald/models/woodland"
)

var onCPU = engine.Hardware{Backend: engine.CPU}

func options(t *testing.T, folder string, settings ...string) Options {
	scenario, err := files.LoadScenario(files.DefaultScenario, append([]string{"plants=200", "steps=8"}, settings...)...)
	if err != nil {
		t.Fatal(err)
	}
	return Options{Scenario: scenario, Hardware: onCPU, Folder: folder}
}

func started(t *testing.T, folder string, settings ...string) *Run {
	r, err := Start(t.Context(), options(t, folder, settings...))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(r.Close)
	return r
}

func finished(t *testing.T, r *Run) *Record {
	t.Helper()
	defer r.Close()
	record, err := r.Finish(t.Context(), func() {})
	if err != nil {
		t.Fatal(err)
	}
	return record
}

func resumed(t *testing.T, folder string, atStep int) *Run {
	t.Helper()
	r, err := Resume(t.Context(), nil, folder, nil, onCPU)
	if err != nil {
		t.Fatal(err)
	}
	if r.step() != atStep {
		t.Errorf("it resumes at step %d, want %d", r.step(), atStep)
	}
	return r
}

func TestAnInterruptSavesEvenWithCheckpointsOff(t *testing.T) {
	want, folder := finished(t, started(t, t.TempDir())), t.TempDir()
	r := started(t, folder, "output.checkpoint_seconds=0")
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	if _, err := r.Finish(ctx, interrupt); !errors.Is(err, ErrInterrupted) || !strings.Contains(err.Error(), "--resume") {
		t.Fatal(err)
	}
	r.Close()
	if got := finished(t, resumed(t, folder, 1)); got.Digest != want.Digest || got.PlantSteps != want.PlantSteps {
		t.Errorf("got %s after %d plant-steps, want %s after %d", got.Digest, got.PlantSteps, want.Digest, want.PlantSteps)
	}
}

func TestAFailedWriteCostsOnlyTheStepsSinceTheCheckpoint(t *testing.T) {
	want, folder := finished(t, started(t, t.TempDir())), t.TempDir()
	r := started(t, folder, "output.snapshot_every=5", "output.checkpoint_seconds=1e-9")
	if err := os.Mkdir(filepath.Join(folder, "plants-000005.csv"), 0o777); err != nil {
		t.Fatal(err)
	}
	if _, err := r.Finish(t.Context(), func() {}); err == nil || !strings.Contains(err.Error(), "plants-000005.csv") || !strings.Contains(err.Error(), "Step 4 is saved") {
		t.Fatal(err)
	}
	r.Close()
	if got := finished(t, resumed(t, folder, 4)); got.Digest != want.Digest {
		t.Errorf("the digest is %s, want %s", got.Digest, want.Digest)
	}
}

func TestTwoRunsCannotShareAFolder(t *testing.T) {
	folder := t.TempDir()
	started(t, folder)
	second := options(t, folder)
	second.Overwrite = true
	_, startErr := Start(t.Context(), second)
	_, resumeErr := Resume(t.Context(), nil, folder, nil, onCPU)
	for _, err := range []error{startErr, resumeErr} {
		if err == nil || !strings.Contains(err.Error(), "another run is writing") {
			t.Errorf("got %v", err)
		}
	}
}

// wantReleasedPlants compares a run's plants with those that the first release listed for the same checkpoint.
func wantReleasedPlants(t *testing.T, folder, released string) {
	t.Helper()
	cells := func(path string) []string {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		_, rows, _ := strings.Cut(strings.ReplaceAll(string(text), "\nid", "\n"), "\n")
		return strings.Split(strings.ReplaceAll(rows, "\n", ","), ",")
	}
	alike := func(got, want string) bool {
		a, errA := strconv.ParseFloat(got, 64)
		b, errB := strconv.ParseFloat(want, 64)
		return got == want || errA == nil && errB == nil && math.Abs(a-b) < 1e-5
	}
	if got, want := cells(filepath.Join(folder, "plants.csv")), cells(released); !slices.EqualFunc(got, want, alike) {
		t.Errorf("the plants are\n%s\nwant\n%s", got, want)
	}
}

// Every later release must open this checkpoint, so it is never written again.
func TestAVersion1CheckpointOpens(t *testing.T) {
	folder := t.TempDir()
	if err := os.CopyFS(folder, os.DirFS("testdata/version-1")); err != nil {
		t.Fatal(err)
	}
	finished(t, resumed(t, folder, 3))
	wantReleasedPlants(t, folder, "testdata/version-1-plants.csv")
	r, err := Resume(t.Context(), nil, folder, new(5), onCPU)
	if err != nil {
		t.Fatal(err)
	}
	if record := finished(t, r); record.Steps != 5 || record.Plants == 0 {
		t.Errorf("it ends with %d plants at step %d", record.Plants, record.Steps)
	}
}

func TestPicturesThatFailCostNoResult(t *testing.T) {
	folder := t.TempDir()
	first := started(t, folder, "plants=5")
	record, err := first.Finish(t.Context(), func() {})
	if err := errors.Join(err, first.Draw(t.Context(), record)); err != nil || !exists(filepath.Join(folder, reportFile)) {
		t.Fatal("there is no report: ", err)
	}
	first.Close()

	r, err := Resume(t.Context(), nil, folder, new(9), onCPU)
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	if record, err = r.Finish(t.Context(), func() {}); err != nil {
		t.Fatal(err)
	}
	ctx, interrupt := context.WithCancel(t.Context())
	interrupt()
	if err := r.Draw(ctx, record); !errors.Is(err, ErrInterrupted) || !strings.Contains(err.Error(), "the results are written") {
		t.Errorf("got %v", err)
	}
	if text, _ := os.ReadFile(filepath.Join(folder, recordFile)); !strings.Contains(string(text), record.Digest) {
		t.Errorf("run.json is not that of step 9: %s", text)
	}
	if exists(filepath.Join(folder, mapFile)) || exists(filepath.Join(folder, reportFile)) {
		t.Error("the pictures of step 8 lie beside the results of step 9")
	}
}

// The first release wrote this checkpoint at year 2, from a stem map, with a barrier, a thinning and a trend whose defaults have changed since.
func TestAVersion1CheckpointKeepsItsMeaning(t *testing.T) {
	folder := t.TempDir()
	if err := os.CopyFS(folder, os.DirFS("testdata/version-1-defaults")); err != nil {
		t.Fatal(err)
	}
	for _, last := range []int{2, 3} {
		r, err := Resume(t.Context(), nil, folder, &last, onCPU)
		if err != nil {
			t.Fatal(err)
		}
		c, torus := r.Scenario.Settings.(*woodland.Config), r.Model.Engine().Config().Torus
		if e := c.Environment; !torus || !e.Moisture.FromOptimum || *e.StationElevation != 0 || *c.Events[0].MinDBH != 0 {
			t.Errorf("torus is %t, with %+v and %+v", torus, e, c.Events[0])
		}
		record := finished(t, r)
		if last == 2 {
			wantReleasedPlants(t, folder, "testdata/version-1-defaults-plants.csv")
		}
		if last == 3 && record.Plants > 0 {
			t.Errorf("the thinning spares %d small plants", record.Plants)
		}
	}
}
