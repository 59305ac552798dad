package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/signal"
	"slices"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/internal/run"
)

type runFlags struct {
	*startFlags
	out, resume, from string
	overwrite         bool
}

func (p program) runCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run [SCENARIO]",
		Short: "Run a scenario and write its results",
		Long: "Run a scenario: a TOML file such as weald init writes, or one of " + p.scenarioList() + ".\n" +
			"The default is " + p.models.Default() + ". Ctrl-C saves the run and stops it.",
		Example: "  weald run\n  weald run --steps 50 --out trial\n  weald run --resume trial --steps 100\n  weald run --from trial --steps 200 --seed 2 --out other\n  mpirun -n 4 weald run --mpi" +
			p.ifWeald("\n  weald run --set plants=1e6 --set grazers.density=20\n  weald run --plants trees.csv --set species_map.FASY=beech --set 'species_map.*=oak'"),
		Args: cobra.MaximumNArgs(1),
	}
	f := p.addRunFlags(cmd)
	profileFlag(cmd)
	cmd.RunE = profiled(func(cmd *cobra.Command, args []string) error {
		defer collectEarly()()
		signal.Ignore(syscall.SIGPIPE) // a reader that leaves, such as head, is no reason to lose a run
		noteSeparateWorlds(cmd)
		r, err := f.open(cmd.Context(), args)
		if err != nil {
			return err
		}
		defer r.Close()
		return finish(cmd.Context(), r, cmd.OutOrStdout(), cmd.ErrOrStderr())
	})
	return cmd
}

func (p program) addRunFlags(cmd *cobra.Command) *runFlags {
	f, flags := &runFlags{}, cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&f.out, "out", "", "write the results in `DIR` (default: a fresh folder, weald-run or weald-run-N)")
	flags.BoolVar(&f.overwrite, "overwrite", false, "replace the results that --out holds")
	flags.StringVar(&f.resume, "resume", "", "go on from the checkpoint in `DIR`")
	flags.StringVar(&f.from, "from", "", "branch from the checkpoint in `DIR`, or from a saved state, as a new run with changed settings")
	f.startFlags = p.addStartFlags(cmd)
	f.addLeaveOut()
	mpiFlag(flags)
	return f
}

func (f *runFlags) open(ctx context.Context, args []string) (*run.Run, error) {
	plot, err := f.plot()
	if err != nil {
		return nil, err
	}
	if f.cmd.Flag("resume").Changed {
		return f.reopen(ctx, args, plot.Hardware)
	}
	if f.cmd.Flag("from").Changed {
		return f.branch(ctx, args, plot)
	}
	options, err := f.options(args, plot)
	if err != nil {
		return nil, err
	}
	options.Folder, options.Overwrite = f.out, f.overwrite
	r, err := run.Start(ctx, options)
	if err == nil {
		f.noteLostStems(options.Stand, r.Model.Population())
	}
	return r, err
}

func (f *runFlags) reopen(ctx context.Context, args []string, hardware engine.Hardware) (*run.Run, error) {
	if len(args) > 0 {
		return nil, errors.New("--resume takes no scenario: the checkpoint has its own")
	}
	allowed := []string{"resume", "steps", "backend", "device", "threads", "segments", "memory", "mpi", "profile"}
	if name := f.firstGiven(func(name string) bool { return !slices.Contains(allowed, name) }); name != "" {
		return nil, fmt.Errorf("--%s cannot go with --resume, which continues a run as it was: only --steps and the hardware can change. To change more, branch with --from", name)
	}
	var lastStep *int
	if f.cmd.Flag("steps").Changed {
		lastStep = &f.steps
	}
	return run.Resume(ctx, f.models, f.resume, lastStep, hardware)
}

func finish(ctx context.Context, r *run.Run, stdout, stderr io.Writer) error {
	printStart(stdout, r)
	first := r.Model.Engine().Steps()
	bar := progressBar(stderr, r.Scenario.Steps-first, r.Model.About().Step+"s")
	r.Moved = func(cause error, step int) {
		_ = bar.Set(step - first)
		fmt.Fprintf(stderr, "\nThe GPU gave out (%v). The run goes on from step %d on the CPU, with the same results.\n", cause, step)
	}
	r.WillDraw = true
	record, err := r.Finish(ctx, func() { _ = bar.Add(1) })
	_ = bar.Clear() // a terminal that fails is no reason to lose a run
	if err != nil {
		return err
	}
	if err = printEnd(stdout, r, record); errors.Is(err, syscall.EPIPE) {
		err = nil
	}
	return errors.Join(err, r.Draw(ctx, record))
}
