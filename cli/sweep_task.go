package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/weald-sim/weald/internal/launch"
	"github.com/weald-sim/weald/internal/sweep"
)

func (j *sweepJob) do() error {
	if err := j.store.Create(); err != nil {
		return err
	}
	duty, err := sweep.FindDuty(j.cmd.Context(), j.shard, launch.Here(), j.store)
	if err != nil {
		return err
	}
	if duty.Task.Rank == 0 {
		j.introduce()
		j.noteEarlierRuns()
	}
	tried, err := j.doRuns(duty)
	if errors.Is(err, sweep.ErrInterrupted) {
		err = fmt.Errorf("%w\nThe finished runs, and checkpoints of those under way, are kept in %s. The same command does the rest", err, j.out)
	}
	if err != nil || !duty.Leads {
		return err
	}
	progress, err := j.store.Progress(j.Runs())
	if err != nil {
		return err
	}
	missing, lacking := progress.Count(sweep.Missing), 0
	if missing > 0 {
		j.say("Shard %s has ended, with %s left to others. The last of them writes the table.", duty.Job, counted(missing, "run"))
		lacking = len(slices.DeleteFunc(j.Share(duty.Job), func(r *sweep.Run) bool { return progress[r] == sweep.Done }))
	} else if lacking, err = j.writeTables(); err != nil {
		return err
	}
	// A task that tried nothing may have seen only old failures, which the others are about to try again.
	if lacking > 0 && duty.Strangers && (missing > 0 || tried == 0 && len(j.store.Missing(j.Share(sweep.Whole))) > 0) {
		printNotes(j.cmd, incomplete(lacking).Error())
		return nil
	}
	return incomplete(lacking)
}

// doRuns does the task's own runs that are missing, and if it leads, then those of its job that have not ended.
func (j *sweepJob) doRuns(duty sweep.Duty) (tried int, err error) {
	share := j.Share(duty.Own)
	own := j.store.Missing(share)
	all := own
	if duty.Leads && duty.Job != duty.Own {
		all = j.store.Missing(j.Share(duty.Job))
	}
	processors, err := sweep.Processors(*j.hardware, duty.Task, all)
	if err == nil && duty.Leads {
		err = j.store.Reopen(all)
	}
	if err != nil {
		return 0, err
	}
	j.announce(duty, processors, len(share), own)

	work := sweep.Work{Store: j.store, Processors: processors, Leads: duty.Leads, StateBytes: j.stateBytes}
	if err := j.doWithBar(own, work); err != nil || len(all) == len(own) {
		return len(own), err
	}
	progress, err := j.store.Progress(all)
	if err != nil {
		return 0, err
	}
	// From the back, it meets the other tasks as late as can be.
	rest := slices.DeleteFunc(all, func(r *sweep.Run) bool { return progress[r] != sweep.Missing })
	slices.Reverse(rest)
	if len(rest) > 0 {
		j.say("Shard %s has ended, and helps with the %s that the other tasks have left.", duty.Own, counted(len(rest), "run"))
	}
	return len(own) + len(rest), j.doWithBar(rest, work)
}

func (j *sweepJob) announce(duty sweep.Duty, processors []sweep.Processor, share int, missing []*sweep.Run) {
	var names []string
	for _, p := range processors {
		names = append(names, p.Name)
	}
	var part, resumed string
	if duty.Own.Count > 1 {
		part = fmt.Sprintf("Shard %s, by %s: ", duty.Own, duty.By)
	}
	if count := j.store.CountStates(missing); count > 0 {
		resumed = grouped.Sprintf(", %d of them from checkpoints", count)
	}
	j.say("%s%d done already, and %d to do on %s%s.", part, share-len(missing), len(missing), strings.Join(names, " and "), resumed)
}

func (j *sweepJob) doWithBar(runs []*sweep.Run, work sweep.Work) error {
	bar := progressBar(j.cmd.ErrOrStderr(), len(runs), "runs")
	work.Ended = func(r *sweep.Run, failure error) {
		if failure != nil {
			_ = bar.Clear()
			printNotes(j.cmd, fmt.Sprintf("replicate %d of %s failed: %v", r.Replicate, j.Describe(r.Treatment), failure))
		}
		_ = bar.Add(1)
	}
	statesLost, err := j.Do(j.cmd.Context(), runs, work)
	_ = bar.Clear() // a terminal that fails is no reason to lose a sweep
	if statesLost > 0 && j.stateBytes > 0 {
		printNotes(j.cmd, fmt.Sprintf("for %s there was no room to keep the last state, from which more steps would go on: see --keep-states", counted(statesLost, "run")))
	}
	return err
}
