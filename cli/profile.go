package cli

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/weald-sim/weald/bench"
	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/files"
	"github.com/weald-sim/weald/internal/launch"
)

// profiledSteps is enough for steady figures, and few enough for a software driver.
const profiledSteps = 10

func (p program) profileCommand() *cobra.Command {
	var hardware engine.Hardware
	var trace string
	cmd := &cobra.Command{
		Use:     "profile [SCENARIO]",
		Short:   "Time one run on the CPU and the GPU: start-up, each pass, and output",
		Example: "  weald profile\n  weald profile --steps 30 --trace run.json" + p.ifWeald("\n  weald profile --set plants=1e6"),
		Args:    cobra.MaximumNArgs(1),
	}
	flags := p.addScenarioFlags(cmd)
	cmd.Flag("steps").Usage = fmt.Sprintf("stop after step `N` (default: %d)", profiledSteps)
	cmd.Flags().StringVar((*string)(&hardware.Backend), "backend", "all", "profile `all|cpu|gpu`")
	cmd.Flags().StringVar(&trace, "trace", "", "write a trace that Perfetto opens to `file`")
	flags.addLeaveOut()
	tuningFlags(cmd, &hardware)
	mpiFlag(cmd.Flags())

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		defer collectEarly()()
		joinTeam(cmd, &hardware)
		if hardware.Ranks != nil {
			hardware.HostMemory = launch.Allotted().Memory
		}
		_, scenario, err := flags.load(args)
		if err != nil {
			return err
		}
		if !cmd.Flag("steps").Changed {
			scenario.Steps = min(scenario.Steps, profiledSteps)
		}
		if scenario.Steps == 0 {
			return errors.New("a profile needs at least one step")
		}
		profiles, err := profileSides(cmd, scenario, hardware)
		if err != nil {
			return err
		}
		if err := bench.WriteProfiles(cmd.OutOrStdout(), profiles); err != nil {
			return err
		}
		if first, last := profiles[0].Digest, profiles[len(profiles)-1].Digest; first != last {
			return fmt.Errorf("the two runs ended with different forests: digests %s and %s", first, last)
		}
		fmt.Fprintf(cmd.OutOrStdout(), "\nDigest after %d steps: %s\n", len(profiles[0].Steps), profiles[0].Digest)
		if trace == "" || !hardware.Ranks.Leads() {
			return nil
		}
		return files.WriteAtomically(trace, func(w io.Writer) error { return bench.WriteTrace(w, profiles) })
	}
	return cmd
}

func profileSides(cmd *cobra.Command, scenario *files.Scenario, hardware engine.Hardware) (profiles []*bench.Profile, err error) {
	if err := checkBackends(hardware.Backend); err != nil {
		return nil, err
	}
	sides := []engine.Backend{hardware.Backend}
	if hardware.Backend == allBackends {
		sides = []engine.Backend{engine.CPU, engine.GPU}
		if world, err := engine.NewWorld(engine.Config{Width: 1, Height: 1, Hardware: engine.Hardware{Backend: engine.GPU, Ranks: hardware.Ranks}}); err == nil {
			world.Close()
		} else if hardware.Device == "" {
			cmd.PrintErrf("Only the CPU is profiled: %v\n", err)
			sides = sides[:1]
		}
	}
	for _, hardware.Backend = range sides {
		profile, err := bench.ProfileCommand(cmd.Context(), scenario, hardware)
		if err != nil {
			return nil, err
		}
		profiles = append(profiles, profile)
	}
	return profiles, nil
}
