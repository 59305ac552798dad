package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/files"
	"github.com/weald-sim/weald/internal/sweep"
)

const sweepHelp = `Sweep does the runs that a TOML file describes, and writes one table and a report:

  scenario = '%s'
  replicates = 10

  [set]
  steps = 100

  [grid]
  %s = [0.5, 0.75]

  [control]
  %[2]s = 1

Run again, it does only what is missing, and goes on from the runs' checkpoints.
Under mpirun, srun or a Slurm job array, each task takes its share.`

// errIncomplete is wrapped by the error of a sweep that did all that it could.
var errIncomplete = errors.New("the sweep is incomplete")

type sweepFlags struct {
	cmd           *cobra.Command
	models        files.Catalogue
	hardware      *engine.Hardware
	out, shard    string
	dryRun, merge bool
	stateBytes    int64
}

func (p program) sweepCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "sweep FILE",
		Short: "Run a scenario over many values and seeds, with a control",
		Long:  fmt.Sprintf(sweepHelp, p.models.Default(), cmp.Or(p.ifWeald("competition.other_species"), "KEY")),
		Example: "  weald sweep study.toml\n  weald sweep study.toml --dry-run\n" +
			"  mpirun -n 16 weald sweep study.toml\n  weald sweep study.toml --shard 2/8",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: cobra.FixedCompletions([]string{"toml"}, cobra.ShellCompDirectiveFilterFileExt),
	}
	f, flags := &sweepFlags{cmd: cmd, models: p.models, stateBytes: 10e9}, cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&f.out, "out", "", "keep the results in `DIR` (default: for study.toml, study-results beside it)")
	flags.BoolVar(&f.dryRun, "dry-run", false, "check the file and list its treatments, but run and write nothing")
	flags.StringVar(&f.shard, "shard", "", "do only part `i/n`, from 1/n to n/n (default: as mpirun or Slurm say, or else all)")
	flags.BoolVar(&f.merge, "merge", false, "run nothing, but write the tables and the report from the runs that are done")
	gigabytesFlag(cmd, &f.stateBytes, 0, "keep-states", "keep up to `GB` of the runs' last states, from which more steps go on (default 10)")
	f.hardware = hardwareFlags(cmd)
	cmd.Flag("memory").Usage = "use about `GB` of memory at most (default: this task's share of the machine's)"
	cmd.Flag("device").Usage = "use only the Vulkan device with this `number` or part of a name (default: every real GPU)"
	cmd.MarkFlagsMutuallyExclusive("dry-run", "shard", "merge")
	profileFlag(cmd)
	cmd.RunE = profiled(func(_ *cobra.Command, args []string) error { return f.run(args[0]) })
	return cmd
}

func (f *sweepFlags) run(path string) error {
	file, err := files.LoadSweep(path)
	if err != nil {
		return err
	}
	f.out = cmp.Or(f.out, strings.TrimSuffix(path, filepath.Ext(path))+"-results")
	folder, err := filepath.Abs(f.out)
	if err != nil {
		return err
	}
	// Any setting may be a path, which has to mean the same wherever the sweep is started from.
	leave, err := enter(filepath.Dir(path))
	if err != nil {
		return err
	}
	defer leave()
	s, err := sweep.Plan(f.cmd.Context(), f.models, file)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	defer s.Close()
	job := &sweepJob{sweepFlags: f, Sweep: s, name: path, store: sweep.Store{Folder: folder}}
	switch {
	case f.dryRun:
		return job.list()
	case f.merge:
		return job.mergeOnly()
	}
	return job.do()
}

func enter(folder string) (leave func(), err error) {
	before, err := os.Getwd()
	return func() { _ = os.Chdir(before) }, cmp.Or(err, os.Chdir(folder))
}
