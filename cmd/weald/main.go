// Weald simulates plants one by one, and measures the competition in mapped stands.
package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/weald-sim/weald/internal/run"
)

func main() {
	// The first Ctrl-C lets a command save its work. The second ends it at once.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	os.Exit(execute(ctx, os.Args[1:], os.Stdout, os.Stderr))
}

// execute runs a command line and returns its exit status.
func execute(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	root := rootCommand()
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)
	err := root.ExecuteContext(ctx)
	if err == nil {
		return 0
	}
	fmt.Fprintln(stderr, "weald:", err)
	if ctx.Err() != nil {
		return 130 // as shells report an interrupt
	}
	return 1
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "weald",
		Short:         "Weald simulates plants one by one, on the CPU's vector units or a Vulkan GPU",
		Version:       run.Version(),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.AddCommand(
		competeCommand(),
		describeCommand(),
		lightCommand(),
		runCommand(),
		initCommand(),
		benchCommand(),
		profileCommand(),
		devicesCommand(),
	)
	return root
}
