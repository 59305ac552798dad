// Package cli gives a model its command line, with scenarios, checkpoints, pictures, sweeps and the live view:
//
//	func main() { cli.Main(mine.Model) }
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/signal"
	"runtime"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/weald-sim/weald/engine/ranks"
	"github.com/weald-sim/weald/files"
	"github.com/weald-sim/weald/internal/launch"
	"github.com/weald-sim/weald/internal/run"
	"github.com/weald-sim/weald/models"
)

// Main runs the command that the program's arguments name, for one model or several, and exits. The first model is the default.
func Main(first models.Definition, others ...models.Definition) {
	programFor(os.Args[0], append([]models.Definition{first}, others...)).main()
}

// Weald is [Main] for Weald's own models, with the commands that need no model too. The source is Weald's module, for weald new.
func Weald(source fs.FS) { weald(source).main() }

func weald(source fs.FS) program {
	return program{
		name: "weald", summary: "Weald simulates plants one by one, on the CPU's vector units or a Vulkan GPU", models: files.BuiltIn(),
		others: []func() *cobra.Command{
			competeCommand,
			describeCommand,
			lightCommand,
			fitCommand,
			compareCommand,
			benchCommand,
			func() *cobra.Command { return newCommand(source) },
		},
	}
}

func (p program) main() { os.Exit(p.execute(untilStopped(), os.Args[1:], os.Stdout, os.Stderr)) }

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
func (p program) execute(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	before := runtime.GOMAXPROCS(launch.Allotted().Cores)
	defer runtime.GOMAXPROCS(before)
	if !p.asksForMPI(args) {
		return p.executeOn(ctx, nil, args, stdout, stderr)
	}
	job, err := startMPI()
	if err != nil {
		fmt.Fprintln(stderr, p.name+":", err)
		return exitFailed
	}
	defer job.Close() // it waits for the leader's message, since mpirun ends all ranks when one has failed
	return p.executeOn(ctx, job.Team, args, stdout, stderr)
}

// executeOn is execute for one rank of a team, which may be nil. Only the leader prints.
func (p program) executeOn(ctx context.Context, team *ranks.Team, args []string, stdout, stderr io.Writer) int {
	if !team.Leads() {
		stdout, stderr = io.Discard, io.Discard
	}
	root := p.rootCommand(stdout, stderr)
	root.SetArgs(args)
	understood := false
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		err := cmp.Or(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups()) // cobra checks these only later
		understood = err == nil
		return err
	}

	cmd := root
	err := together(ctx, team, func(ctx context.Context) (err error) {
		cmd, err = root.ExecuteContextC(ctx)
		return err
	})
	if err == nil {
		return exitDone
	}
	fmt.Fprintln(stderr, p.name+":", p.ownWords(err.Error()))
	switch {
	case ctx.Err() != nil, errors.Is(err, run.ErrInterrupted):
		return exitInterrupted
	case errors.Is(err, errIncomplete):
		return exitIncomplete
	case !understood:
		fmt.Fprintf(stderr, "Usage: %s\nFor more, run: %s --help\n", cmd.UseLine(), cmd.CommandPath())
		return exitMisused
	}
	return exitFailed
}

func (p program) rootCommand(stdout, stderr io.Writer) *cobra.Command {
	root := &cobra.Command{
		Use:           p.name,
		Short:         p.summary,
		Example:       "  weald run\n  weald init mine && weald run mine.toml\n  weald help run",
		Version:       fmt.Sprintf("%s (%s, %s/%s)", run.Version(), runtime.Version(), runtime.GOOS, runtime.GOARCH),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.SetOut(stdout)
	root.SetErr(stderr)
	root.AddCommand(
		p.runCommand(),
		p.renderCommand(),
		p.initCommand(),
		p.sweepCommand(),
		p.viewCommand(),
		p.profileCommand(),
		devicesCommand(),
	)
	for _, command := range p.others {
		root.AddCommand(command())
	}
	p.addCompletion(root)
	p.rewordHelp(root)
	return root
}
