package cli

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/pkg/profile"
	"github.com/spf13/cobra"
)

var profileModes = map[string]struct {
	option     func(*profile.Profile)
	file, tool string
}{
	"cpu":   {profile.CPUProfile, "cpu.pprof", "pprof"},
	"mem":   {profile.MemProfileAllocs, "mem.pprof", "pprof"},
	"trace": {profile.TraceProfile, "trace.out", "trace"},
}

// profileFlag adds --profile to a command whose RunE is profiled.
func profileFlag(cmd *cobra.Command) {
	cmd.Flags().String("profile", "", "write a Go profile of `cpu|mem|trace` to a new folder")
}

type runFunc = func(cmd *cobra.Command, args []string) error

// profiled runs a command under the profiler that --profile names, if any.
func profiled(run runFunc) runFunc {
	return func(cmd *cobra.Command, args []string) error {
		name := cmd.Flag("profile").Value.String()
		if name == "" {
			return run(cmd, args)
		}
		mode, known := profileModes[name]
		if !known {
			return fmt.Errorf("--profile is %q, but must be cpu, mem or trace", name)
		}
		if !teamOf(cmd).Leads() {
			return run(cmd, args)
		}
		dir, err := os.MkdirTemp(".", "weald-profile-")
		if err != nil {
			return err
		}
		defer fmt.Fprintf(cmd.ErrOrStderr(), "Open the profile with: go tool %s %s\n", mode.tool, filepath.Join(dir, mode.file))
		defer profile.Start(mode.option, profile.ProfilePath(dir), profile.NoShutdownHook, profile.Quiet).Stop()
		return run(cmd, args)
	}
}
