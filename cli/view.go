package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/weald-sim/weald/internal/viewer"
)

func (p program) viewCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "view [SCENARIO]",
		Short: "Watch a scenario in a browser, and change it as it runs",
		Long: "Serve a page on which to watch and change a scenario: a TOML file, or one of " + p.scenarioList() + ".\n" +
			"The default is " + p.models.Default() + ". No file is written. Ctrl-C ends it.",
		Example: "  weald view\n  weald view --addr localhost:8080" +
			p.ifWeald("\n  weald view lsystem-flat\n  weald view --set plants=1e6\n  weald view --plants trees.csv --set 'species_map.*=oak'"),
		Args: cobra.MaximumNArgs(1),
	}
	cmd.Flags().SortFlags = false
	address := cmd.Flags().String("addr", "127.0.0.1:0", "listen at `HOST:PORT`; port 0 is any free one")
	flags := p.addStartFlags(cmd)
	cmd.Flag("steps").Usage = "pause after step `N` (default: the scenario's last)"
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		plot, err := flags.plot()
		if err != nil {
			return err
		}
		start, err := flags.options(args, plot)
		if err != nil {
			return err
		}
		server, err := viewer.Listen(*address)
		if err != nil {
			return fmt.Errorf("--addr takes a free HOST:PORT, such as localhost:8080: %w", err)
		}
		defer server.Close()
		session, err := viewer.Open(cmd.Context(), start.Name, start.Scenario, start.Stand, start.Hardware)
		if err != nil {
			return err
		}
		defer session.Close()
		flags.noteLostStems(start.Stand, session.Population())
		fmt.Fprintln(cmd.OutOrStdout(), server.URL)
		cmd.PrintErrln("Open that address in a browser. Whoever has it can drive the run. Ctrl-C ends the viewer.")
		if server.Shared {
			cmd.PrintErrln("Other machines can reach this port, at this one's IP address, and the traffic is not encrypted.")
		}
		return server.Serve(session)
	}
	return cmd
}
