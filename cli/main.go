// Package cli is Weald's command line.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/weald-sim/weald/internal/launch"
	"github.com/weald-sim/weald/internal/run"
)

// Main runs the command that the program's arguments name, and exits.
func Main() {
	os.Exit(execute(untilStopped(), os.Args[1:], os.Stdout, os.Stderr))
}

// untilStopped returns a context that a signal ends, so that a command can save its work. A second Ctrl-C ends the command at once.
func untilStopped() context.Context {
	ctx := context.Background()
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		// It is caught for good, since a terminal that closes often sends it twice.
		ctx, _ = signal.NotifyContext(ctx, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	return ctx
}

// The exit statuses, as docs/install.md lists them.
const (
	exitDone        = 0
	exitFailed      = 1
	exitMisused     = 2
	exitIncomplete  = 3
	exitInterrupted = 130 // as shells report an interrupt
)

// execute runs a command line and returns its exit status.
func execute(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	before := runtime.GOMAXPROCS(launch.Allotted().Cores)
	defer runtime.GOMAXPROCS(before)
	root := rootCommand()
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)
	addCompletion(root)
	understood := false
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		err := cmp.Or(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups()) // cobra checks these only later
		understood = err == nil
		return err
	}

	cmd, err := root.ExecuteContextC(ctx)
	if err == nil {
		return exitDone
	}
	fmt.Fprintln(stderr, "weald:", err)
	switch {
	case ctx.Err() != nil:
		return exitInterrupted
	case errors.Is(err, errIncomplete):
		return exitIncomplete
	case !understood:
		fmt.Fprintf(stderr, "Usage: %s\nFor more, run: %s --help\n", cmd.UseLine(), cmd.CommandPath())
		return exitMisused
	}
	return exitFailed
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "weald",
		Short:         "Weald simulates plants one by one, on the CPU's vector units or a Vulkan GPU",
		Example:       "  weald run\n  weald init mine && weald run mine.toml\n  weald help run",
		Version:       fmt.Sprintf("%s (%s, %s/%s)", run.Version(), runtime.Version(), runtime.GOOS, runtime.GOARCH),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.AddCommand(
		competeCommand(),
		describeCommand(),
		lightCommand(),
		runCommand(),
		renderCommand(),
		initCommand(),
		sweepCommand(),
		viewCommand(),
		benchCommand(),
		profileCommand(),
		devicesCommand(),
	)
	return root
}
