package cli

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/weald-sim/weald/internal/sweep"
)

// sweepJob is a sweep that has been planned.
type sweepJob struct {
	*sweepFlags
	*sweep.Sweep
	name  string
	store sweep.Store
}

func (j *sweepJob) say(format string, args ...any) {
	fmt.Fprintln(j.cmd.OutOrStdout(), grouped.Sprintf(format, args...))
}

func (j *sweepJob) introduce() {
	printNotes(j.cmd, j.Notes...)
	j.say("%s: %s × %s = %s of %s.", j.name,
		counted(len(j.Treatments), "treatment"), counted(j.Replicates, "replicate"), counted(len(j.Runs()), "run"), j.Subject())
	for _, t := range j.Treatments {
		if t.Refusal != nil {
			printNotes(j.cmd, fmt.Sprintf("%s cannot run: %v", j.Describe(t), t.Refusal))
		}
	}
}

func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return grouped.Sprintf("%d %s", n, noun)
}

func (j *sweepJob) list() error {
	j.introduce()
	j.noteEarlierRuns()
	table := tabwriter.NewWriter(j.cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, strings.Join(slices.Concat([]string{"treatment", "control", "to do"}, j.Keys), "\t"))
	var refusals error
	for _, t := range j.Treatments {
		control := "-"
		if t.Control != nil {
			control = fmt.Sprint(t.Control.Number)
		}
		if t.Refusal != nil {
			refusals = errors.New("some treatments cannot run")
		}
		fmt.Fprintf(table, "%d\t%s\t%d\t%s\n", t.Number, control, len(j.store.Missing(t.Runs)), strings.Join(t.Values, "\t"))
	}
	return errors.Join(table.Flush(), refusals)
}

func (j *sweepJob) noteEarlierRuns() {
	if earlier, _ := j.store.EarlierRuns(); len(earlier) > 0 { // a folder that cannot be read will be named soon enough
		printNotes(j.cmd, fmt.Sprintf("%s holds %s by another version of Weald, which this one keeps but does not count. Their tables move to %s, where --merge also lists them all",
			j.out, counted(len(earlier), "run"), filepath.Join(j.out, sweep.EarlierFolder)))
	}
}

func (j *sweepJob) mergeOnly() error {
	j.introduce()
	progress, err := j.store.Progress(j.Runs())
	earlier, unlisted := j.store.EarlierRuns()
	if err := cmp.Or(err, unlisted); err != nil {
		return err
	}
	if len(earlier) > 0 {
		unlisted = j.store.ListEarlier(j.cmd.Context(), earlier)
		j.say("See %s for the %s by other versions of Weald.", filepath.Join(j.out, sweep.EarlierFolder, sweep.ResultsFile), counted(len(earlier), "run"))
	}
	lacking := len(progress)
	switch nothing := progress.Count(sweep.Missing) > 0 && progress.Count(sweep.Done) == 0; {
	case !nothing:
		lacking, err = j.writeTables()
	case len(earlier) == 0:
		err = fmt.Errorf("%s holds no run of this scenario and these files", j.out)
	default:
		j.say("This version has done none yet, so the other tables stay as they are.")
	}
	return cmp.Or(err, unlisted, incomplete(lacking))
}

// writeTables returns the number of runs that they lack.
func (j *sweepJob) writeTables() (lacking int, err error) {
	progress, err := j.Merge(j.cmd.Context(), j.store)
	if err != nil {
		return 0, err
	}
	done := progress.Count(sweep.Done)
	j.say("%d of %s are done. See %s and %s in %s", done, counted(len(progress), "run"), sweep.ResultsFile, sweep.ReportFile, j.out)
	return len(progress) - done, nil
}

func incomplete(count int) error {
	if count == 0 {
		return nil
	}
	return fmt.Errorf("%w, with %s failed or missing, which it tries when it is run again", errIncomplete, counted(count, "run"))
}
