package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func keptRuns() int {
	kept, _ := filepath.Glob("s-results/kept/*.done")
	return len(kept)
}

func awaitKeptRuns(ctx context.Context, count int) {
	for keptRuns() < count && ctx.Err() == nil {
		time.Sleep(time.Millisecond)
	}
}

func TestAnInterruptedSweepKeepsItsFinishedRuns(t *testing.T) {
	inStudy(t, strings.Replace(smallStudy, "replicates = 3", "replicates = 3000", 1))
	ctx, interrupt := context.WithCancel(t.Context())
	go func() {
		awaitKeptRuns(ctx, 2)
		interrupt()
	}()
	var stderr strings.Builder
	if status := execute(ctx, []string{"sweep", "s.toml", "--threads", "1"}, io.Discard, &stderr); status != 130 || strings.Contains(stderr.String(), "failed") {
		t.Fatalf("status %d\n%s", status, &stderr)
	}
	sweepEnds(t, "s.toml --merge", 3, fmt.Sprintf("%d of 9,000 runs are done", keptRuns()))
	putText(t, "s.toml", smallStudy)
	sweepEnds(t, "s.toml", 0, fmt.Sprint(min(keptRuns(), 9), " done already"))
	sweepEnds(t, "s.toml --out whole", 0)
	sameTables(t, "whole")
}

func TestShardsMergeToTheTablesOfOneMachine(t *testing.T) {
	inStudy(t, smallStudy)
	sweepEnds(t, "s.toml --out whole", 0)
	sweepEnds(t, "s.toml --shard 3/3", 0, "6 runs left to others")
	sweepEnds(t, "s.toml --shard 1/3", 0, "3 runs left to others")
	sweepEnds(t, "s.toml --shard 2/3", 0, "9 of 9 runs are done")
	sameTables(t, "whole")

	putText(t, "s.toml", strings.Replace(smallStudy, "steps = 4", "steps = 2", 1))
	sweepEnds(t, "s.toml --shard 1/2", 0)
	if _, err := os.Stat("s-results/results.csv"); err == nil {
		t.Error("the table of the earlier scenario is still there")
	}
}

func setVariables(t *testing.T, variables string) {
	for variable := range strings.FieldsSeq(variables) {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
}

func TestTheFirstTaskAnswersForTasksThatNeverStart(t *testing.T) {
	inStudy(t, smallStudy)
	sweepEnds(t, "s.toml --out whole", 0)
	setVariables(t, "SLURM_PTY_PORT=40281 SLURM_PROCID=0 SLURM_STEP_NUM_TASKS=4 SLURM_STEP_TASKS_PER_NODE=4")
	sweepEnds(t, "s.toml", 0, "9 of 9 runs are done")
	sameTables(t, "whole")

	setVariables(t, "SLURM_ARRAY_TASK_MIN=1 SLURM_ARRAY_TASK_MAX=2 SLURM_ARRAY_TASK_COUNT=2 SLURM_ARRAY_TASK_ID=2")
	sweepEnds(t, "s.toml --out array", 0, "5 runs left to others")
	setVariables(t, "SLURM_ARRAY_TASK_ID=1")
	sweepEnds(t, "s.toml --out array", 0, "9 of 9 runs are done")
	sameTables(t, "array")
}

func TestOnlyATaskThatEndsNoOthersWorkGivesTheStatus(t *testing.T) {
	inStudy(t, "scenario = 'woodland'\n[set]\nsteps = 2\n[grid]\nplants = [100, 5e6, 6e6, 200]")
	setVariables(t, "OMPI_COMM_WORLD_SIZE=2 OMPI_COMM_WORLD_RANK=1")
	sweepEnds(t, "s.toml --memory 0.1", 0, "(plants=5000000) failed")
	sweepEnds(t, "s.toml --memory 0.1 --shard 1/4", 0, "the sweep is incomplete")
	sweepEnds(t, "s.toml --memory 0.1 --shard 3/4", 3, "2 of 4 runs are done")
	sweepEnds(t, "s.toml --memory 0.1 --shard 4/4", 0, "2 of 4 runs are done")
	setVariables(t, "OMPI_COMM_WORLD_RANK=0")
	sweepEnds(t, "s.toml --memory 0.1", 3, "(plants=5000000) failed", "(plants=6000000) failed", "2 of 4 runs are done")
}

func TestCommandsKeepToWhatSlurmGave(t *testing.T) {
	inStudy(t, smallStudy)
	setVariables(t, "SLURM_CPUS_ON_NODE=1 SLURM_CPUS_PER_TASK=1 SLURM_MEM_PER_NODE=50")
	sweepEnds(t, "s.toml", 0, "on 1 thread.")
	sweepEnds(t, "s.toml --threads 2", 0, "on 2 threads.")
	if said := wealdRuns(t, "run --set plants=100 --steps 1"); !strings.Contains(said, "1 thread)") {
		t.Errorf("a run says %s", said)
	}
	for _, command := range []string{"run", "view"} {
		if said := wealdFails(t, command+" --backend cpu --set plants=2e6"); !strings.Contains(said, "not enough memory") {
			t.Errorf("%s says %s", command, said)
		}
	}
}

// TestAsATask is what mpirun starts. The task that the environment names goes first, and is killed after a few runs.
func TestAsATask(t *testing.T) {
	victim, launched := os.LookupEnv("WEALD_TEST_VICTIM")
	if !launched {
		t.Skip("it is for mpirun")
	}
	if os.Getenv("OMPI_COMM_WORLD_RANK") == victim {
		go func() {
			awaitKeptRuns(t.Context(), 3)
			self, _ := os.FindProcess(os.Getpid())
			_ = self.Kill()
		}()
	} else if victim != "" {
		awaitKeptRuns(t.Context(), 1)
	}
	os.Args = []string{"weald", "sweep", "s.toml"}
	Weald(checkout)
}

func TestSweepUnderOpenMPIWithATaskKilled(t *testing.T) {
	if version, _ := exec.Command("mpirun", "--version").Output(); !strings.Contains(string(version), "Open MPI") {
		if os.Getenv("WEALD_REQUIRE_MPI") != "" {
			t.Fatal("there is no Open MPI")
		}
		t.Skip("there is no Open MPI")
	}
	program, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	mpirun := func(tasks int, victim string) (string, error) {
		onThisMachine := fmt.Sprintf("-n %d --host localhost:%[1]d --bind-to none --mca oob_tcp_if_include 127.0.0.0/8 --timeout 300", tasks)
		cmd := exec.CommandContext(t.Context(), "mpirun", append(strings.Fields(onThisMachine), program, "-test.run=^TestAsATask$")...)
		cmd.Env = append(os.Environ(), "WEALD_TEST_VICTIM="+victim, "OMPI_ALLOW_RUN_AS_ROOT=1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1")
		out, err := cmd.CombinedOutput()
		return string(out), err
	}
	// The last treatment fails, which must give the job its status without making mpirun end the tasks early.
	inStudy(t, strings.NewReplacer("replicates = 3", "replicates = 50", "[2, 9]", "[2, 9, -1]").Replace(smallStudy))

	out, err := mpirun(3, "1")
	if _, noTable := os.Stat("s-results/results.csv"); err == nil || noTable == nil || keptRuns() < 3 || !strings.Contains(out, "Shard 2/3, by mpirun") {
		t.Fatalf("with a task killed: %v, and %d runs kept\n%s", err, keptRuns(), out)
	}
	kept, skipped := keptRuns(), 0
	out, err = mpirun(4, "")
	if exit, failed := errors.AsType[*exec.ExitError](err); !failed || exit.ExitCode() != exitIncomplete || !strings.Contains(out, "150 of 200 runs are done") {
		t.Fatalf("run again: %v\n%s", err, out)
	}
	for line := range strings.Lines(out) {
		var shard, done int
		_, _ = fmt.Sscanf(line, "Shard %d/4, by mpirun: %d done already", &shard, &done)
		skipped += done
	}
	if skipped < kept {
		t.Errorf("%d runs were kept, but %d were passed over\n%s", kept, skipped, out)
	}
	sweepEnds(t, "s.toml --out whole", 3)
	sameTables(t, "whole")
}
