package cli

import (
	"encoding/json"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/weald-sim/weald/bench"
)

func topologyCommand() *cobra.Command {
	var (
		sizes  []float64
		seed   uint64
		asJSON bool
	)
	cmd := &cobra.Command{
		Use:   "topology [METRIC...]",
		Short: "Time the metric tree beside gonum's vptree, and check that they agree",
		Long: `Time building a tree, and range queries that find about 32 points each, as the median
of five runs after a warm-up. Both trees run on one thread, and take turns.

The metrics are plane (the default), globe (great circles) and traits (five dimensions).`,
		Example:   "  weald bench topology\n  weald bench topology globe traits --n 1e5 --json",
		ValidArgs: []string{"plane", "globe", "traits"},
		Args:      cobra.OnlyValidArgs,
	}
	cmd.Flags().Float64SliceVar(&sizes, "n", nil, "numbers of `points` (default 1000,1e6)")
	cmd.Flags().Uint64Var(&seed, "seed", 1, "seed of the generated points")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print a line of JSON for each result")
	profileFlag(cmd)

	cmd.RunE = profiled(func(cmd *cobra.Command, metrics []string) error {
		counts, err := rowCounts(sizes)
		if err != nil {
			return err
		}
		if len(counts) == 0 {
			counts = bench.TopologySizes
		}
		if len(metrics) == 0 {
			metrics = cmd.ValidArgs[:1]
		}
		out, header := cmd.OutOrStdout(), bench.TopologyHeader()
		for _, metric := range metrics {
			for _, count := range counts {
				results, err := bench.CompareTrees(cmd.Context(), metric, count, seed)
				if err != nil {
					return err
				}
				for _, r := range results {
					if !asJSON {
						fmt.Fprint(out, header, r.TableRow())
						header = ""
					} else if err := json.NewEncoder(out).Encode(r); err != nil {
						return err
					}
				}
			}
		}
		if !asJSON {
			fmt.Fprintln(out, "\nFor every query, both trees found the same points at the same distances.")
		}
		return nil
	})
	return cmd
}
