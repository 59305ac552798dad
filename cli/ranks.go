package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime/debug"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/engine/ranks"
	"github.com/weald-sim/weald/engine/ranks/mpi"
	"github.com/weald-sim/weald/internal/launch"
)

func mpiFlag(flags *pflag.FlagSet) *bool {
	return flags.Bool("mpi", false, "spread one world over all the ranks that mpirun or srun has started")
}

// asksForMPI looks ahead in a command line, so that even a misuse of it is told by only one rank.
func (p program) asksForMPI(args []string) bool {
	cmd, rest, err := p.rootCommand(io.Discard, io.Discard).Find(args)
	if err != nil || cmd.Flag("mpi") == nil {
		return false
	}
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.ParseErrorsAllowlist.UnknownFlags = true
	flags.BoolP("help", "h", false, "")
	asks := mpiFlag(flags)
	_ = flags.Parse(rest) // the command will tell
	return *asks
}

// startMPI refuses a launcher that the library does not understand, under which each task would run a world of its own.
func startMPI() (*mpi.Job, error) {
	job, err := mpi.Start()
	if err != nil {
		return nil, fmt.Errorf("--mpi: %w", err)
	}
	if task, _ := launch.Here().Task(); task.Size > 1 && job.Size() == 1 {
		job.Close()
		return nil, fmt.Errorf("%s has started %d tasks, but MPI finds this one alone: use the mpirun of the library that the program was built with, or srun --mpi=pmix or --mpi=pmi2", task.By, task.Size)
	}
	return job, nil
}

type teamKey struct{}

// teamOf returns nil without --mpi.
func teamOf(cmd *cobra.Command) *ranks.Team {
	if cmd.Context() == nil {
		return nil
	}
	team, _ := cmd.Context().Value(teamKey{}).(*ranks.Team)
	return team
}

// together does one rank's work, and ends all if it fails or panics.
func together(ctx context.Context, team *ranks.Team, work func(context.Context) error) (err error) {
	if team.Size() == 1 {
		return work(ctx)
	}
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("rank %d panicked: %v\n\n%s", team.Rank(), cause, debug.Stack())
		}
		err = endTeam(team, err)
	}()
	return work(context.WithValue(ctx, teamKey{}, team))
}

// endTeam returns the error that all ranks agree on, with whatever this one has added to it.
func endTeam(team *ranks.Team, own error) error {
	if agreed := team.End(own); !errors.Is(own, agreed) {
		return agreed
	}
	return own
}

// joinTeam spreads a command's worlds over its ranks, and gives this one its turn of the machine's GPUs.
func joinTeam(cmd *cobra.Command, hardware *engine.Hardware) {
	hardware.Ranks = teamOf(cmd)
	if hardware.Ranks == nil || hardware.Backend == engine.CPU {
		return
	}
	if task, _ := launch.Here().Task(); task.Neighbours > 1 {
		devices, _ := engine.Devices() // the engine says so if it needs one and there is none
		hardware.Device = task.GPUAmong(devices, hardware.Device)
	}
}

// noteSeparateWorlds is for a user who has forgotten --mpi. It is no error, since a script may give each task a run of its own.
func noteSeparateWorlds(cmd *cobra.Command) {
	if task, _ := launch.Here().Task(); teamOf(cmd) == nil && task.Size > 1 && task.Rank == 0 {
		printNotes(cmd, fmt.Sprintf("%s has started %d tasks, and each runs a world of its own: with --mpi they would share one", task.By, task.Size))
	}
}
