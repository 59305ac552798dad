package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/files"
	"github.com/weald-sim/weald/internal/run"
)

// scenarioFlags are the flags that change a scenario.
type scenarioFlags struct {
	cmd      *cobra.Command
	settings []string
	steps    int
}

func addScenarioFlags(cmd *cobra.Command) *scenarioFlags {
	f, flags := &scenarioFlags{cmd: cmd}, cmd.Flags()
	flags.IntVar(&f.steps, "steps", 0, "stop after step `N` (default: the scenario's)")
	flags.Uint64("seed", 0, "draw random numbers from seed `N` (default: the scenario's)")
	flags.StringArrayVar(&f.settings, "set", nil, "change a setting, as `key=value`: plants=1e6, world.torus=false, species.oak.growth=2")
	return f
}

// load returns the scenario that a command's arguments name, or the default one, as the flags change it.
func (f *scenarioFlags) load(args []string) (name string, scenario *files.Scenario, err error) {
	name, settings := files.DefaultScenario, slices.Clone(f.settings)
	if len(args) > 0 {
		name = args[0]
	}
	for _, key := range []string{"steps", "seed"} {
		if flag := f.cmd.Flag(key); flag.Changed {
			settings = append(settings, key+"="+flag.Value.String())
		}
	}
	if _, err := os.Stat(name + ".toml"); err == nil && slices.Contains(files.ScenarioNames(), name) {
		f.cmd.PrintErrf("This is the built-in %s. To use the file here, name it in full: %[1]s.toml\n", name)
	}
	scenario, err = files.LoadScenario(name, settings...)
	return name, scenario, err
}

type runFlags struct {
	*scenarioFlags
	hardware    *engine.Hardware
	out, resume string
	overwrite   bool
}

func runCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run [SCENARIO]",
		Short: "Run a scenario and write its results",
		Long: "Run a scenario: a TOML file such as weald init writes, or one of " + strings.Join(files.ScenarioNames(), ", ") + ".\n" +
			"The default is " + files.DefaultScenario + ". Ctrl-C saves the run and stops it.",
		Example: "  weald run\n  weald run --set plants=1e6 --steps 50 --out million\n  weald run --resume million --steps 100",
		Args:    cobra.MaximumNArgs(1),
	}
	f, flags := &runFlags{scenarioFlags: addScenarioFlags(cmd), hardware: hardwareFlags(cmd)}, cmd.Flags()
	flags.StringVar(&f.out, "out", "", "write the results in `DIR` (default: a fresh folder, weald-run or weald-run-N)")
	flags.BoolVar(&f.overwrite, "overwrite", false, "replace the results that --out holds")
	flags.StringVar(&f.resume, "resume", "", "go on from the checkpoint in `DIR`")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		// Nearly all of the heap is columns, which are cheap to mark and dear to keep twice.
		if os.Getenv("GOGC") == "" {
			defer debug.SetGCPercent(debug.SetGCPercent(10))
		}
		r, err := f.open(cmd.Context(), args)
		if err != nil {
			return err
		}
		defer r.Close()
		return finish(cmd.Context(), r, cmd.OutOrStdout(), cmd.ErrOrStderr())
	}
	return cmd
}

func (f *runFlags) open(ctx context.Context, args []string) (*run.Run, error) {
	if f.cmd.Flag("resume").Changed {
		return f.reopen(ctx, args)
	}
	name, scenario, err := f.load(args)
	if err != nil {
		return nil, err
	}
	return run.Start(ctx, run.Options{Name: name, Scenario: scenario, Hardware: *f.hardware, Folder: f.out, Overwrite: f.overwrite})
}

func (f *runFlags) reopen(ctx context.Context, args []string) (*run.Run, error) {
	if len(args) > 0 {
		return nil, errors.New("--resume takes no scenario: the checkpoint has its own")
	}
	for _, name := range []string{"seed", "set", "out", "overwrite"} {
		if f.cmd.Flag(name).Changed {
			return nil, fmt.Errorf("--%s cannot go with --resume, which continues a run as it was; only --steps and the hardware can change", name)
		}
	}
	var lastStep *int
	if f.cmd.Flag("steps").Changed {
		lastStep = &f.steps
	}
	return run.Resume(ctx, f.resume, lastStep, *f.hardware)
}

func finish(ctx context.Context, r *run.Run, stdout, stderr io.Writer) error {
	printStart(stdout, r)
	bar := progressBar(stderr, r.Scenario.Steps-r.Model.World.Steps())
	record, err := r.Finish(ctx, func() { _ = bar.Add(1) })
	_ = bar.Clear() // a terminal that fails is no reason to lose a run
	if err != nil {
		return err
	}
	return printEnd(stdout, r, record)
}
