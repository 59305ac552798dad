package launch

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"regexp"
	"runtime"
	"strconv"
	"strings"

	"github.com/weald-sim/weald/cpu"
)

// Allotment is the part of a machine that a process may use.
type Allotment struct {
	Cores int
	// Memory is in bytes.
	Memory int64
}

// Allotted returns this process's part of what it and its neighbours were given, whether or not the system enforces that.
func Allotted() Allotment {
	e := Here()
	task, _ := e.Task() // one that cannot tell its place counts as alone
	own := runtime.GOMAXPROCS(0)
	shared := cmp.Or(coresOfLauncher(task), runtime.NumCPU())
	if own < runtime.NumCPU() && e.Get("GOMAXPROCS") == "" { // a control group's quota, which is for them all
		shared = min(shared, own)
	}
	part := e.divide(task, Allotment{Cores: shared, Memory: cpu.MemoryLimit()})
	part.Cores = min(part.Cores, own)
	return part
}

// divide returns a task's part of a machine, or of as much of it as a Slurm job has.
func (e Environment) divide(task Task, machine Allotment) Allotment {
	cores, perTask := cmp.Or(e.count("SLURM_CPUS_ON_NODE"), machine.Cores), e.count("SLURM_CPUS_PER_TASK")
	if megabytes := max(e.count("SLURM_MEM_PER_NODE"), e.count("SLURM_MEM_PER_CPU")*cores); megabytes > 0 {
		machine.Memory = min(machine.Memory, int64(megabytes)<<20)
	}
	if task.By == "srun" && perTask > 0 {
		cores = perTask * task.Neighbours
	} else if perTask > 0 {
		cores = min(cores, perTask*e.onThisNode("SLURM_TASKS_PER_NODE"))
	}
	return Allotment{Cores: max(1, min(cores, machine.Cores)/task.Neighbours), Memory: machine.Memory / int64(task.Neighbours)}
}

var parentAndMask = regexp.MustCompile(`(?ms)^PPid:\s*(\d+)$.*^Cpus_allowed_list:\s*(\S+)$`)

// coresOfLauncher returns the number in the affinity mask of the nearest ancestor that is no task, or 0 if Linux does not say.
// A task's own mask does not show whether it is bound to cores of its own, or shares them with its neighbours.
func coresOfLauncher(task Task) (cores int) {
	if task.Neighbours == 1 {
		return 0
	}
	for process := os.Getppid(); ; {
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", process))
		found := parentAndMask.FindSubmatch(status)
		if found == nil {
			return 0
		}
		variables, _ := os.ReadFile(fmt.Sprintf("/proc/%d/environ", process)) // a daemon's cannot be read, and it is no task
		if bytes.Contains(append([]byte{0}, variables...), []byte("\x00"+task.rankVariable+"=")) {
			process, _ = strconv.Atoi(string(found[1]))
			continue
		}
		for span := range strings.SplitSeq(string(found[2]), ",") {
			var first, last int
			_, _ = fmt.Sscanf(span, "%d-%d", &first, &last) // a lone core has no last
			cores += max(last-first, 0) + 1
		}
		return cores
	}
}
