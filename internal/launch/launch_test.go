package launch

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"
)

func environmentOf(variables string) Environment {
	values := map[string]string{}
	for variable := range strings.FieldsSeq(variables) {
		name, value, _ := strings.Cut(variable, "=")
		values[name] = value
	}
	return Environment{Get: func(name string) string { return values[name] }, Terminal: strings.Contains(variables, "terminal")}
}

func slurm(variables string) string {
	return "SLURM_" + strings.Join(strings.Fields(variables), " SLURM_") + " "
}

// The Slurm variables are as version 22.05 sets them, and leaves them for what is started from there.
func TestPlacesAndAllotments(t *testing.T) {
	var (
		batch  = slurm("PROCID=0 LOCALID=0 NODEID=0 GTIDS=0 NTASKS=8 TASKS_PER_NODE=8 CPUS_ON_NODE=8 MEM_PER_CPU=500")
		pty    = slurm("PTY_PORT=40281 PROCID=0 LOCALID=0 NODEID=0 GTIDS=0,1,2,3 STEP_NUM_TASKS=4 STEP_TASKS_PER_NODE=4 TASKS_PER_NODE=4 CPUS_ON_NODE=4")
		srun   = batch + slurm("STEP_NUM_TASKS=7 STEP_TASKS_PER_NODE=2(x3),1 TASKS_PER_NODE=2(x3),1 PROCID=5 LOCALID=1 NODEID=2 GTIDS=4,5")
		mpirun = "OMPI_COMM_WORLD_RANK=2 OMPI_COMM_WORLD_SIZE=5 OMPI_COMM_WORLD_LOCAL_SIZE=4 OMPI_COMM_WORLD_LOCAL_RANK=2 "
	)
	for name, c := range map[string]struct{ variables, want string }{
		"no cluster":               {"", " 0/1, seat 0/1, 64 cores, 64000 MiB"},
		"a batch script":           {batch, " 0/1, seat 0/1, 8 cores, 4000 MiB"},
		"sbatch -c1 --mem=300":     {slurm("PROCID=0 CPUS_ON_NODE=2 CPUS_PER_TASK=1 TASKS_PER_NODE=1 MEM_PER_NODE=300"), " 0/1, seat 0/1, 1 cores, 300 MiB"},
		"sbatch -n4 -c2 --mem=0":   {slurm("PROCID=0 CPUS_ON_NODE=8 CPUS_PER_TASK=2 TASKS_PER_NODE=4 MEM_PER_NODE=0"), " 0/1, seat 0/1, 8 cores, 64000 MiB"},
		"srun":                     {srun, "srun 5/7, seat 1/2, 4 cores, 2000 MiB"},
		"srun -c3":                 {srun + slurm("CPUS_PER_TASK=3"), "srun 5/7, seat 1/2, 3 cores, 2000 MiB"},
		"srun's last node":         {srun + slurm("PROCID=6 LOCALID=0 NODEID=3 GTIDS=6"), "srun 6/7, seat 0/1, 8 cores, 4000 MiB"},
		"srun with PMI":            {srun + "PMI_RANK=5 PMI_SIZE=7", "srun 5/7, seat 1/2, 4 cores, 2000 MiB"},
		"typed under srun --pty":   {pty + "terminal", " 0/1, seat 0/1, 4 cores, 64000 MiB"},
		"sbatch from there":        {pty + batch, " 0/1, seat 0/1, 8 cores, 4000 MiB"},
		"srun from there":          {pty + slurm("STEP_NUM_TASKS=2 STEP_TASKS_PER_NODE=2 GTIDS=0,1"), "srun 0/2, seat 0/2, 2 cores, 32000 MiB"},
		"mpirun":                   {mpirun, "mpirun 2/5, seat 2/4, 16 cores, 16000 MiB"},
		"mpirun in a job":          {srun + mpirun, "mpirun 2/5, seat 2/4, 2 cores, 1000 MiB"},
		"mpirun in sbatch -n1 -c8": {batch + slurm("TASKS_PER_NODE=1 CPUS_PER_TASK=8") + mpirun, "mpirun 2/5, seat 2/4, 2 cores, 1000 MiB"},
		"mpiexec":                  {"PMI_RANK=1 PMI_SIZE=5 MPI_LOCALNRANKS=2 MPI_LOCALRANKID=1", "mpiexec 1/5, seat 1/2, 32 cores, 32000 MiB"},
		"a rank too high":          {mpirun + "OMPI_COMM_WORLD_RANK=5", `OMPI_COMM_WORLD_RANK is "5", but should be from 0 to 4`},
	} {
		e := environmentOf(c.variables)
		task, err := e.Task()
		part := e.divide(task, Allotment{Cores: 64, Memory: 64000 << 20})
		got := fmt.Sprintf("%s %d/%d, seat %d/%d, %d cores, %d MiB", task.By, task.Rank, task.Size, task.Seat, task.Neighbours, part.Cores, part.Memory>>20)
		if err != nil {
			got = err.Error()
		}
		if got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestTheCoresToShareAreTheLaunchersAndNotTheMachines(t *testing.T) {
	const rank = "WEALD_TEST_RANK"
	if os.Getenv(rank) != "" {
		fmt.Println("cores:", coresOfLauncher(Task{Neighbours: 2, rankVariable: rank}))
		return
	}
	if exec.Command("taskset", "-c", "1", "true").Run() != nil || runtime.NumCPU() < 2 {
		t.Skip("needs taskset and two cores")
	}
	// A shell is the launcher. It starts a script that is bound to one core, which starts the task.
	for mask, want := range map[string]string{"0": "cores: 1\n", "0,1": "cores: 2\n"} {
		script := rank + `=0 taskset -c 0 sh -c '"$0" -test.run=TheCoresToShare; true' "$0"; true`
		if out, err := exec.Command("taskset", "-c", mask, "sh", "-c", script, os.Args[0]).Output(); !strings.HasPrefix(string(out), want) {
			t.Errorf("with a launcher on cores %s: %s, %v", mask, out, err)
		}
	}
}
