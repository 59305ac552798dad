package cli

import (
	"encoding/json"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/weald-sim/weald/bench"
	"github.com/weald-sim/weald/engine"
)

func segmentsCommand() *cobra.Command {
	hardware := engine.Hardware{Backend: engine.CPU}
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "segments [SCENARIO...]",
		Short: "Repeat Ch'ng's (2009) experiments with segments, and compare a quadtree",
		Long: `Run five-trees and trees-and-herbs on the CPU in 1, 64 and 144 segments, and in the
engine's own. Then sum crown overlaps each year, under the same births and deaths,
with a quadtree and with the engine, each on one thread.`,
		Example: "  weald bench segments\n  weald bench segments five-trees --json",
	}
	flags := program{}.addScenarioFlags(cmd)
	cmd.Flags().IntVar(&hardware.Threads, "threads", 0, "use `N` threads for whole cycles (default: one for each core)")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print a line of JSON for each result")
	profileFlag(cmd)

	cmd.RunE = profiled(func(cmd *cobra.Command, names []string) error {
		if len(names) == 0 {
			names = bench.SegmentScenarios
		}
		for _, name := range names {
			_, scenario, err := flags.load([]string{name})
			if err != nil {
				return err
			}
			results, err := bench.CompareSegments(cmd.Context(), name, scenario, hardware)
			if err != nil {
				return err
			}
			text := bench.SegmentsHeader()
			for _, r := range results {
				if text += r.TableRow(); asJSON {
					if err := json.NewEncoder(cmd.OutOrStdout()).Encode(r); err != nil {
						return err
					}
				}
			}
			if !asJSON {
				fmt.Fprintf(cmd.OutOrStdout(), "%sAll four runs ended with one forest: %s\n\n", text, results[0].Digest)
			}
		}
		return nil
	})
	return cmd
}
