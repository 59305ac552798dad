package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/weald-sim/weald/files"
	"github.com/weald-sim/weald/internal/census"
	"github.com/weald-sim/weald/models/woodland"
)

func compareCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "compare RUN CENSUS",
		Short: "Score a run that started from a stem map against a later census",
		Long: "Score a run that started from a stem map against a later census: growth, deaths, recruits and basal area.\n" +
			"The stem map is read again, and the flags describe both it and the census.",
		Example: "  weald run fitted/scenario.toml --plants 2013.csv --dbh-unit mm --steps 5 --out forecast\n  weald compare forecast 2018.csv --dbh-unit mm",
		Args:    cobra.ExactArgs(2),
	}
	cmd.Flags().SortFlags = false
	asJSON := cmd.Flags().Bool("json", false, "print one line of JSON, which has each species too")
	start := cmd.Flags().String("plants", "", "the `file` that the run started from, if it is not where the run found it")
	flags := addCensusFlags(cmd)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		comparison, err := flags.compare(cmd, args[0], *start, args[1])
		switch {
		case err != nil:
			return err
		case *asJSON:
			return json.NewEncoder(cmd.OutOrStdout()).Encode(comparison)
		}
		return printComparison(cmd.OutOrStdout(), comparison)
	}
	return cmd
}

// finishedRun is what a comparison needs of run.json.
type finishedRun struct {
	StemMap  string `json:"stem_map"`
	Steps    float64
	Scenario struct{ World woodland.World }
}

func readFinishedRun(folder string) (r finishedRun, err error) {
	text, err := os.ReadFile(filepath.Join(folder, "run.json"))
	if err == nil {
		err = json.Unmarshal(text, &r)
	}
	switch {
	case err != nil:
		return r, fmt.Errorf("%s is not the folder of a finished run: %w", folder, err)
	case r.StemMap == "":
		return r, fmt.Errorf("the run in %s did not start from a stem map, so it has no stems to find in a census: run it with --plants", folder)
	case r.Steps == 0:
		return r, fmt.Errorf("the run in %s has taken no step", folder)
	}
	return r, nil
}

// findStemMap also looks beside the run's folder, since the run may have been started from there.
func (r finishedRun) findStemMap(folder string) (string, error) {
	for _, path := range []string{r.StemMap, filepath.Join(folder, "..", r.StemMap)} {
		if _, err := os.Stat(path); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("the run started from %s, which is not here: name that file with --plants", r.StemMap)
}

func (f *censusFlags) compare(cmd *cobra.Command, folder, start, later string) (c census.Comparison, err error) {
	r, err := readFinishedRun(folder)
	if err == nil && start == "" {
		start, err = r.findStemMap(folder)
	}
	if err != nil {
		return c, err
	}
	plants, err := files.LoadStemMap(filepath.Join(folder, "plants.csv"), files.StemOptions{Want: []files.Role{files.RoleDBH}})
	if errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf("%w: a comparison needs a run that writes its tables", err)
	}
	if err != nil {
		return c, err
	}
	last, err := plants.Census(files.CensusOptions{})
	if err != nil {
		return c, err
	}
	f.follow.Undated = r.Steps
	intervals, err := f.intervals(cmd, []string{start, later})
	if err != nil {
		return c, err
	}
	v := intervals[0]
	if math.Abs(v.Years-r.Steps) > 1 {
		printNotes(cmd, fmt.Sprintf("the run is %g years long, but the censuses are %.3g apart: all rates are yearly, but a run with --steps %.0[2]f compares better", r.Steps, v.Years))
	}
	forecast, err := census.ForecastOf(v.From, last, r.Steps)
	if err != nil {
		return c, err
	}
	scope, err := v.Scope(r.Scenario.World)
	if err != nil {
		return c, err
	}
	return census.Compare(intervals, []*census.Forecast{forecast}, scope), nil
}

func printComparison(out io.Writer, c census.Comparison) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprint(table, "\t\tgrowth\t\t\t\tdeaths\t\t\ndbh\tstems\tmm a year\trun\tRMSE\tSD\t% a year\trun\t\n")
	for _, s := range append(c.Sizes, c.Main, c.All) {
		fmt.Fprint(table, grouped.Sprintf("%s\t%d\t", s.Group, s.Stems))
		fmt.Fprintf(table, "%v\t%v\t%v\t%v\t%v\t%v\t\n", s.Growth.Observed, s.Growth.Predicted, s.RMSE, s.Spread, s.Deaths.Observed, s.Deaths.Predicted)
	}
	fmt.Fprint(table, "\n\tobserved\trun\t\n")
	for _, total := range c.Totals() {
		fmt.Fprintf(table, "%s\t%v\t%v\t\n", total.Name, total.Observed, total.Predicted)
	}
	return table.Flush()
}
