package cli

import (
	"bytes"
	"context"
	"errors"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/weald-sim/weald/engine/ranks"
	"github.com/weald-sim/weald/internal/gdaltest"
	"github.com/weald-sim/weald/models"
	"github.com/weald-sim/weald/models/kit"
)

// onRanks runs a command line on a team of goroutines, each with a context of its own, and returns all that they print.
func (p program) onRanks(t *testing.T, size, status int, line string, contextOf func(rank int) context.Context) string {
	t.Helper()
	t.Setenv("GOGC", "100") // or the ranks would race to set it and put it back
	printed, statuses := make([]bytes.Buffer, size), make([]int, size)
	_ = ranks.InProcess(size, func(team *ranks.Team) error { // the command has ended the team
		rank := team.Rank()
		statuses[rank] = p.executeOn(contextOf(rank), team, strings.Fields(line+" --mpi --backend cpu"), &printed[rank], &printed[rank])
		return nil
	})
	for rank := range size {
		if statuses[rank] != status || rank > 0 && printed[rank].Len() > 0 {
			t.Fatalf("%s: rank %d has status %d, want %d, and printed %q. The leader printed:\n%s", line, rank, statuses[rank], status, &printed[rank], &printed[0])
		}
	}
	return printed[0].String()
}

func ranksEnd(t *testing.T, size, status int, line string) string {
	t.Helper()
	return weald(checkout).onRanks(t, size, status, line, func(int) context.Context { return t.Context() })
}

func inRanksInputs(t *testing.T) {
	t.Helper()
	folder := t.TempDir()
	if err := os.CopyFS(folder, os.DirFS("testdata")); err != nil {
		t.Fatal(err)
	}
	t.Chdir(folder + "/ranks")
}

func sameResults(t *testing.T, folder, other string) {
	t.Helper()
	got, want := resultsIn(t, folder), resultsIn(t, other)
	if names, wanted := slices.Sorted(maps.Keys(got)), slices.Sorted(maps.Keys(want)); !slices.Equal(names, wanted) {
		t.Fatalf("%s has %q, but %s has %q", folder, names, other, wanted)
	}
	for name := range want {
		if got[name] != want[name] {
			t.Errorf("%s differs between %s and %s", name, folder, other)
		}
	}
}

// The script .ci/ranks does the same runs under MPI.
func TestRanksLeaveTheFilesOfOneProcess(t *testing.T) {
	for line := range strings.Lines(textOf(t, "testdata/ranks/runs.txt")) {
		t.Run(strings.Fields(line)[0], func(t *testing.T) {
			inRanksInputs(t)
			wealdRuns(t, "run --out alone "+line)
			ranksEnd(t, 3, exitDone, "run --out spread "+line)
			sameResults(t, "spread", "alone")
		})
	}
}

func TestMoreRanksThanLinesOfCellsAndAnotherModel(t *testing.T) {
	inRanksInputs(t)
	wealdRuns(t, "run hills.toml --steps 2 --out alone")
	ranksEnd(t, 13, exitDone, "run hills.toml --steps 2 --out spread")
	sameResults(t, "spread", "alone")

	mineEnds(t, exitDone, "run --steps 3 --out mine")
	mine.onRanks(t, 2, exitDone, "run --steps 3 --out ours", func(int) context.Context { return t.Context() })
	sameResults(t, "ours", "mine")
}

func TestRanksReadAndWriteGeoTIFFs(t *testing.T) {
	inRanksInputs(t)
	gdaltest.Run(t, "gdal_translate", "-a_srs", "EPSG:25832", "elevation.asc", "elevation.tif")
	const line = "run woodland --steps 1 --set environment.elevation.raster=elevation.tif --leave-out pictures --out "
	wealdRuns(t, line+"alone")
	ranksEnd(t, 3, exitDone, line+"spread")
	sameResults(t, "spread", "alone")
}

func TestARunGoesOnOnAnyNumberOfRanks(t *testing.T) {
	inRanksInputs(t)
	const start, branch = "run hills.toml --leave-out pictures ", "run --steps 7 --seed 2 --set world.open_edges=true "
	wealdRuns(t, start+"--out alone")
	ranksEnd(t, 3, exitDone, start+"--steps 1 --out relay")
	ranksEnd(t, 2, exitDone, "run --resume relay --steps 2")
	wealdRuns(t, "run --resume relay --steps 3")
	ranksEnd(t, 4, exitDone, "run --resume relay --steps 5")
	sameResults(t, "relay", "alone")

	wealdRuns(t, branch+"--from alone --out alone-branch")
	ranksEnd(t, 3, exitDone, branch+"--from relay --out relay-branch")
	sameResults(t, "relay-branch", "alone-branch")

	const mapped = "run --plants ../plot.csv --set species_map.*=oak --set accounts.dead_stems=true --set output.snapshot_every=30 --set output.format=parquet --leave-out pictures "
	wealdRuns(t, mapped+"--steps 30 --out mapped")
	ranksEnd(t, 2, exitDone, mapped+"--steps 3 --out mapped-relay")
	ranksEnd(t, 3, exitDone, "run --resume mapped-relay --steps 30")
	sameResults(t, "mapped-relay", "mapped")
}

// troubled is a model without rows, in whose second step something happens on rank 1.
func troubled(trouble func() error) program {
	return programFor("troubled", []models.Definition{kit.Define(kit.Plan[struct{}]{
		Name: "troubled", Steps: 4, World: kit.World{Width: 10, Height: 10},
		Build: func(m *kit.Model, _ *struct{}) error {
			m.OnStep(func(ctx context.Context) error {
				if m.World.Ranks().Rank() == 1 && m.World.Steps() == 1 {
					if err := trouble(); err != nil {
						return err
					}
				}
				return m.World.Step(ctx)
			})
			return nil
		},
	})})
}

func TestTroubleOnOneRankEndsAllWithOneMessage(t *testing.T) {
	var interrupt atomic.Pointer[context.CancelFunc]
	for _, c := range []struct {
		trouble func() error
		status  int
		want    []string
	}{
		{func() error { return errors.New("no luck") }, exitFailed, []string{"troubled: no luck\n", "Step 1 is saved"}},
		{func() error { panic("no luck") }, exitFailed, []string{"troubled: rank 1 panicked: no luck\n", "ranks_test.go:"}},
		{func() error { (*interrupt.Load())(); return nil }, exitInterrupted, []string{"troubled: interrupted\n", "Step 2 is saved"}},
	} {
		t.Chdir(t.TempDir())
		printed := troubled(c.trouble).onRanks(t, 3, c.status, "run --set output.checkpoint_seconds=1e-9", func(rank int) context.Context {
			ctx, cancel := context.WithCancel(t.Context())
			if t.Cleanup(cancel); rank == 1 {
				interrupt.Store(&cancel)
			}
			return ctx
		})
		if strings.Count(printed, c.want[0]) != 1 || !strings.Contains(printed, c.want[1]) {
			t.Errorf("want %q in:\n%s", c.want, printed)
		}
	}
}

func TestRanksRefuseBadInputAsOneProcessDoes(t *testing.T) {
	inRanksInputs(t)
	wealdRuns(t, "run five-trees --steps 1 --leave-out pictures --out taken")
	heights := textOf(t, "elevation.asc")
	putText(t, "word.asc", strings.Replace(heights, "-9999", "high", 1))
	putText(t, "huge.asc", strings.Replace(heights, "-9999", "1e20", 1))
	putText(t, "short.asc", heights[:len(heights)-20])
	putText(t, "cut.weald", textOf(t, "taken/checkpoint.weald")[:9000])
	if err := os.MkdirAll("blocked/plants.csv/full", 0o777); err != nil {
		t.Fatal(err)
	}
	for _, line := range []string{
		"run missing.toml",
		"run five-trees --out taken",
		"run five-trees --out blocked --overwrite",
		"run --resume nowhere",
		"run --plants ../plot.csv",
		"run --plants nothing.csv",
		"run --from cut.weald --steps 3",
		"run --set environment.elevation.raster=word.asc",
		"run --set environment.elevation.raster=huge.asc",
		"run --set environment.elevation.raster=short.asc",
		"run --set environment.stands.raster=elevation.asc --set events=[{kind='clear',year=1,stands=[1]}]",
	} {
		if got, want := ranksEnd(t, 3, exitFailed, line), wealdFails(t, line); got != want {
			t.Errorf("%s: the ranks say\n%sbut one process says\n%s", line, got, want)
		}
	}
	ranksEnd(t, 2, exitMisused, "run --no-such-flag")
}

func TestAProfileOfRanksShowsTheirExchanges(t *testing.T) {
	t.Chdir(t.TempDir())
	printed := ranksEnd(t, 2, exitDone, "profile --set plants=2000 --steps 2 --leave-out pictures")
	_, line, _ := strings.Cut(printed, "all exchanges")
	line, _, _ = strings.Cut(line, "\n")
	if cells := strings.Fields(line); len(cells) != 6 || !strings.HasSuffix(cells[5], "B") || !strings.Contains(printed, "messages") {
		t.Errorf("want a time, a share, exchanges, messages and bytes for all exchanges:\n%s", printed)
	}
	if left := must(os.ReadDir(".")); len(left) > 0 {
		t.Errorf("it has left %s", left[0].Name())
	}
}

func TestOnlyRunsAndProfilesStartMPI(t *testing.T) {
	for line, want := range map[string]bool{
		"run --mpi": true, "run --steps 3 zoi --mpi --overwrite": true, "profile --mpi=true": true, "run --overwrite --mpi --no-such-flag": true,
		"run": false, "run --mpi=false": false, "run -- --mpi": false, "sweep s.toml --mpi": false, "rum --mpi": false,
	} {
		if got := weald(checkout).asksForMPI(strings.Fields(line)); got != want {
			t.Errorf("weald %s: got %t", line, got)
		}
	}
}

func TestTasksWithoutMPIAreToldThatTheyRunApart(t *testing.T) {
	t.Chdir(t.TempDir())
	setVariables(t, "OMPI_COMM_WORLD_SIZE=4 OMPI_COMM_WORLD_RANK=0")
	var stderr bytes.Buffer
	if status := execute(t.Context(), strings.Fields("run five-trees --steps 1 --leave-out pictures"), io.Discard, &stderr); status != exitDone || !strings.Contains(stderr.String(), "with --mpi") {
		t.Errorf("status %d, and it printed %q", status, &stderr)
	}
}
