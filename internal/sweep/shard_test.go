package sweep

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/weald-sim/weald/internal/launch"
)

func dutyIn(flag, variables string, store Store) (Duty, error) {
	values := map[string]string{}
	for variable := range strings.FieldsSeq(variables) {
		name, value, _ := strings.Cut(variable, "=")
		values[name] = value
	}
	return FindDuty(context.Background(), flag, launch.Environment{Get: func(name string) string { return values[name] }}, store)
}

const (
	batchScript = "SLURM_JOB_ID=9 SLURM_NTASKS=8 SLURM_NPROCS=8 SLURM_PROCID=0 SLURM_LOCALID=0 SLURM_TASKS_PER_NODE=8 "
	srunTask    = batchScript + "SLURM_STEP_ID=0 SLURM_STEP_NUM_TASKS=7 SLURM_PROCID=5 SLURM_LOCALID=1 SLURM_STEP_TASKS_PER_NODE=2(x3),1 "
	mpirunTask  = "OMPI_COMM_WORLD_RANK=2 OMPI_COMM_WORLD_SIZE=4 OMPI_COMM_WORLD_LOCAL_SIZE=3 OMPI_COMM_WORLD_LOCAL_RANK=2 "
)

func arrayVariables(id, first, last, count int) string {
	return fmt.Sprintf("SLURM_ARRAY_JOB_ID=9 SLURM_ARRAY_TASK_ID=%d SLURM_ARRAY_TASK_MIN=%d SLURM_ARRAY_TASK_MAX=%d SLURM_ARRAY_TASK_COUNT=%d ", id, first, last, count)
}

func TestFindDuty(t *testing.T) {
	// A stand-in for squeue, for which job 11 alone is in no array.
	folder := t.TempDir()
	if err := os.WriteFile(folder+"/squeue", []byte("#!/bin/sh\n[ $3 = --jobs=11 ] && echo N/A || echo 3"), 0o777); err != nil || runtime.GOOS == "windows" {
		t.Skip("needs a shell")
	}
	t.Setenv("PATH", folder)
	const first = "SLURM_PROCID=0 "
	for _, c := range []struct{ flag, variables, want string }{
		{"", "", "1/1, leading 1/1"},
		{"", batchScript, "1/1, leading 1/1"},
		{"", srunTask, "6/7"},
		{"", srunTask + first, "1/7, leading 1/1"},
		{"", srunTask + mpirunTask, "3/4"},
		{"", batchScript + arrayVariables(3, 1, 10, 10), "3/10, leading 3/10"},
		{"", batchScript + arrayVariables(3, 1, 10, 10) + "SLURMD_NODENAME=a SLURM_JOB_ID=10", "3/10, leading 3/10"},
		{"", batchScript + arrayVariables(3, 1, 10, 10) + "SLURMD_NODENAME=a SLURM_JOB_ID=11", "1/1, leading 1/1"},
		{"", srunTask + arrayVariables(3, 1, 10, 10), "53/70"},
		{"", srunTask + first + arrayVariables(3, 1, 10, 10), "3/70, leading 3/10"},
		{"2/8", srunTask + arrayVariables(3, 1, 10, 10), "2/8, leading 2/8 among strangers"},
		{"6/7", srunTask, "6/7"},
		{"0/8", "", "i from 1 to n"},
		{"9/8", "", "i from 1 to n"},
		{"3", "", "i from 1 to n"},
		{"", mpirunTask + "OMPI_COMM_WORLD_RANK=4", `OMPI_COMM_WORLD_RANK is "4"`},
		{"", "SLURM_ARRAY_TASK_ID=3", `SLURM_ARRAY_TASK_MIN is ""`},
	} {
		duty, err := dutyIn(c.flag, c.variables, Store{t.TempDir()})
		got := duty.Own.String()
		if duty.Leads {
			got += ", leading " + duty.Job.String()
		}
		if duty.Strangers {
			got += " among strangers"
		}
		if got != c.want && (err == nil || !strings.Contains(err.Error(), c.want)) || got == c.want && err != nil {
			t.Errorf("%q in %s: got %s, %v; want %s", c.flag, c.variables, got, err, c.want)
		}
	}
}

func TestArraysWithStepsAndGapsLeaveNoPartOut(t *testing.T) {
	for _, ids := range [][]int{{0, 4, 8, 12}, {0, 4, 5, 12}, {0, 6, 16, 17, 18}, {3, 7}} {
		store, tasks := Store{t.TempDir()}, 3
		var parts sync.Map
		var jobs sync.WaitGroup
		for _, id := range ids {
			for task := range tasks {
				variables := fmt.Sprintf("%sSLURM_STEP_NUM_TASKS=%d SLURM_PROCID=%d", arrayVariables(id, ids[0], ids[len(ids)-1], len(ids)), tasks, task)
				jobs.Go(func() {
					duty, err := dutyIn("", variables, store)
					again, _ := dutyIn("", variables, store)
					shard, requeued := duty.Own, again.Own
					_, taken := parts.LoadOrStore(shard.Index, true)
					if err != nil || taken || requeued != shard || shard.Count != len(ids)*tasks || shard.Index >= shard.Count {
						t.Errorf("array %v, job %d, task %d: got %s and then %s, %v; taken already: %t", ids, id, task, shard, requeued, err, taken)
					}
				})
			}
		}
		jobs.Wait()
	}
}
