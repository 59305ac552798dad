// Package launch finds out how this process was started on a cluster, and which cores and memory are its own.
package launch

import (
	"cmp"
	"fmt"
	"os"
	"strconv"
	"strings"
)

// MostTasks is the limit on any count of tasks or jobs.
const MostTasks = 1 << 24

// Environment is what a process can see of how it was started.
type Environment struct {
	Get func(name string) string
	// Terminal says that the process has a controlling terminal.
	Terminal bool
}

// Here returns this process's environment.
func Here() Environment {
	terminal, err := os.Open("/dev/tty")
	if err == nil {
		_ = terminal.Close()
	}
	return Environment{Get: os.Getenv, Terminal: err == nil}
}

// Task is a process's place among those that one command started.
type Task struct {
	// By names the launcher, such as mpirun, or is empty.
	By string
	// Rank counts from 0.
	Rank, Size int
	// Neighbours is the number of such tasks on this machine, and Seat is this one's place among them, from 0.
	Neighbours, Seat int

	// rankVariable is one that the launcher sets for its tasks.
	rankVariable string
}

// Alone is the place of a process that no launcher started.
var Alone = Task{Size: 1, Neighbours: 1}

// Task returns the process's place, or [Alone] and an error if the launcher's variables make no sense.
// mpirun comes first, since in a Slurm job it starts its own daemons with srun, whose variables the tasks inherit.
func (e Environment) Task() (Task, error) {
	for _, l := range []struct {
		name, rank, size, neighbours, seat string
		started                            bool
	}{
		{"mpirun", "OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_LOCAL_SIZE", "OMPI_COMM_WORLD_LOCAL_RANK", true},
		{"mpiexec", "PMI_RANK", "PMI_SIZE", "MPI_LOCALNRANKS", "MPI_LOCALRANKID", e.Get("MPI_LOCALNRANKS") != ""},
		// A batch script is one process, though it too has SLURM_PROCID and SLURM_NTASKS.
		{"srun", "SLURM_PROCID", "SLURM_STEP_NUM_TASKS", "SLURM_STEP_TASKS_PER_NODE", "SLURM_LOCALID", !e.inheritsStep()},
	} {
		if !l.started || e.Get(l.size) == "" {
			continue
		}
		size, badSize := e.Number(l.size, 1, MostTasks)
		rank, badRank := e.Number(l.rank, 0, size-1)
		if err := cmp.Or(badSize, badRank); err != nil {
			return Alone, err
		}
		neighbours := e.onThisNode(l.neighbours)
		return Task{By: l.name, Rank: rank, Size: size, Neighbours: neighbours, Seat: e.count(l.seat) % neighbours, rankVariable: l.rank}, nil
	}
	return Alone, nil
}

// inheritsStep reports a process that has the variables of srun's first task, but no other task beside it.
// That is a command typed under srun --pty, or a batch script that was submitted from a task.
// SLURM_PTY_PORT alone does not tell, since the tasks of a real srun inherit it too.
func (e Environment) inheritsStep() bool {
	ranksHere := e.Get("SLURM_GTIDS") // which Slurm sets afresh for a batch script
	return e.Get("SLURM_PROCID") == "0" &&
		(e.Terminal && e.Get("SLURM_PTY_PORT") != "" || ranksHere == "0" && e.onThisNode("SLURM_STEP_TASKS_PER_NODE") > 1)
}

// Number reads a variable that must be within bounds. With an error, it returns the least.
func (e Environment) Number(name string, least, most int) (int, error) {
	n, err := strconv.Atoi(e.Get(name))
	if err != nil || n < least || n > most {
		return least, fmt.Errorf("%s is %q, but should be from %d to %d", name, e.Get(name), least, most)
	}
	return n, nil
}

// count is 0 if the variable holds none.
func (e Environment) count(name string) int {
	n, _ := e.Number(name, 0, 1<<31-1)
	return n
}

// onThisNode reads a number, or Slurm's list with one for each node, in which 2(x3),1 stands for 2,2,2,1. It is at least 1.
func (e Environment) onThisNode(name string) (count int) {
	node := e.count("SLURM_NODEID")
	for entry := range strings.SplitSeq(e.Get(name), ",") {
		nodes := 1
		_, _ = fmt.Sscanf(entry, "%d(x%d)", &count, &nodes) // most entries have no repeat
		if node -= nodes; node < 0 {
			break
		}
	}
	return max(count, 1)
}
