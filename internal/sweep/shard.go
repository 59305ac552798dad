package sweep

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/weald-sim/weald/internal/launch"
)

// Shard is a part of a sweep: every so many of its runs.
type Shard struct {
	// Index counts from 0.
	Index, Count int
}

// Whole is the part that has every run.
var Whole = Shard{Count: 1}

func (s Shard) String() string { return fmt.Sprintf("%d/%d", s.Index+1, s.Count) }

// Duty is what one process has to do.
type Duty struct {
	Task launch.Task
	// Own is the part that it does first, and By names what said so, such as mpirun.
	Own Shard
	By  string
	// Job is the part of all the tasks that were started together.
	Job Shard
	// Leads says that this process answers for Job. It does not end before all those runs have, if it has to do them itself.
	// So the job is complete even if other tasks never start, and its exit status cannot make a launcher end one that has work left.
	Leads bool
	// Strangers says that the launcher's other tasks have parts outside Job, and may be ended if this one fails.
	Strangers bool
}

// FindDuty heeds a flag such as 2/8, or if that is empty, the environment.
func FindDuty(ctx context.Context, flag string, env launch.Environment, store Store) (Duty, error) {
	task, err := env.Task()
	d := Duty{Task: task, Own: Shard{task.Rank, task.Size}, By: task.By, Job: Whole, Leads: task.Rank == 0}
	switch {
	case flag != "":
		index, count, _ := strings.Cut(flag, "/")
		i, _ := strconv.Atoi(index)
		n, _ := strconv.Atoi(count)
		if i < 1 || i > n || n > launch.MostTasks {
			return d, fmt.Errorf("--shard is %q, but must be i/n with i from 1 to n, such as 2/8", flag)
		}
		// A script may just pass each task's rank on. Otherwise nothing is known of the others' parts.
		if flagged := (Shard{i - 1, n}); flagged != d.Own {
			d.Own, d.Job, d.Leads, d.Strangers = flagged, flagged, true, task.Size > 1
		}
		d.By = "--shard"
	case err == nil && env.Get("SLURM_ARRAY_TASK_ID") != "" && (!d.Leads || !inheritsArray(ctx, env)):
		// Each of the array's jobs splits its own part, so they may have different numbers of tasks.
		d.Job, err = arrayJob(env, store)
		d.Own = Shard{d.Job.Index + d.Job.Count*task.Rank, d.Job.Count * task.Size}
		d.By = strings.TrimSuffix("the Slurm job array and "+task.By, " and ")
	}
	if err != nil {
		return d, fmt.Errorf("cannot tell this task's share: %w", err)
	}
	return d, nil
}

// inheritsArray reports a plain job that one of an array's jobs submitted. It has all the array's variables, so only Slurm can tell.
func inheritsArray(ctx context.Context, env launch.Environment) bool {
	job := env.Get("SLURM_JOB_ID")
	if env.Get("SLURMD_NODENAME") == "" || job == env.Get("SLURM_ARRAY_JOB_ID") {
		return false
	}
	index, _ := exec.CommandContext(ctx, "squeue", "--noheader", "--format=%K", "--jobs="+job).Output() // without an answer, the variables hold
	return strings.TrimSpace(string(index)) == "N/A"
}

// arrayJob returns the job's part of its Slurm array.
func arrayJob(env launch.Environment, store Store) (Shard, error) {
	first, badFirst := env.Number("SLURM_ARRAY_TASK_MIN", 0, launch.MostTasks)
	last, badLast := env.Number("SLURM_ARRAY_TASK_MAX", first, launch.MostTasks)
	id, badID := env.Number("SLURM_ARRAY_TASK_ID", first, last)
	count, badCount := env.Number("SLURM_ARRAY_TASK_COUNT", 1, last-first+1)
	if err := cmp.Or(badFirst, badLast, badID, badCount); err != nil || count == last-first+1 {
		return Shard{id - first, count}, err
	}
	// Slurm does not list the ids, so where they have gaps, a job cannot tell how many come before it.
	array, err := env.Number("SLURM_ARRAY_JOB_ID", 0, 1<<31-1)
	if err != nil {
		return Whole, err
	}
	index, err := claimPlace(store.kept(fmt.Sprintf("array-%d-%d-%d-%d", array, first, last, count)), id, count)
	return Shard{index, count}, err
}

// claimPlace gives each id the first free one of count places, and the same one if it asks again.
// A claim is a symbolic link, since making one is atomic even on a network file system.
func claimPlace(folder string, id, count int) (int, error) {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return 0, err
	}
	for place := range count {
		path := filepath.Join(folder, strconv.Itoa(place))
		if err := os.Symlink(strconv.Itoa(id), path); err != nil && !errors.Is(err, fs.ErrExist) {
			return 0, err
		}
		if owner, err := os.Readlink(path); err != nil || owner == strconv.Itoa(id) {
			return place, err
		}
	}
	return 0, fmt.Errorf("other jobs have taken all %d places in %s", count, folder)
}
