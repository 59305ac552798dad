package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/weald-sim/weald/files"
	"github.com/weald-sim/weald/internal/fit"
	"github.com/weald-sim/weald/models/stand"
)

type fitFlags struct {
	*startFlags
	censuses      *censusFlags
	out           outputFile
	from, heights string
}

func fitCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "fit CENSUS CENSUS...",
		Short: "Fit the woodland's growth, death and recruitment to censuses of a mapped plot",
		Long: "Fit the woodland's growth, death and recruitment to censuses of a mapped plot, and write a scenario, its species and a report.\n" +
			"A key of competition that --set gives is held at that value.",
		Example: "  weald fit 2008.csv 2013.csv --dbh-unit mm --heights heights.csv --latitude 39 --out fitted\n" +
			"  weald run fitted/scenario.toml --plants 2013.csv --dbh-unit mm --steps 5\n" +
			"  weald fit all.csv --census year=2005,2010,2015 --set competition.radius=15",
		Args: cobra.MinimumNArgs(1),
	}
	f, flags := &fitFlags{}, cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&f.out.path, "out", "", "write the fit in `DIR` (default: a fresh folder, weald-fit or weald-fit-N)")
	flags.BoolVar(&f.out.overwrite, "overwrite", false, "replace the fit that --out holds")
	flags.StringVar(&f.heights, "heights", "", "fit heights to this `file`, with columns of species, dbh and height (default: any in the censuses)")
	flags.Float64("latitude", 0, "the plot's `degrees` north (default: the scenario's)")
	flags.StringVar(&f.from, "from", files.DefaultScenario, "take what is not fitted from this `scenario`")
	f.startFlags = &startFlags{scenarioFlags: program{models: files.BuiltIn()}.addScenarioFlags(cmd)}
	cmd.Flag("steps").Usage = "give the scenario `N` steps (default 50)"
	f.censuses = addCensusFlags(cmd)
	f.plot, f.edges = addPlotFlags(cmd), addOutlineFlags(cmd)
	cmd.Flag("torus").Usage = "join the plot's opposite edges, or with =false do not (default: as a run would)"
	profileFlag(cmd)
	cmd.RunE = profiled(f.fit)
	return cmd
}

func (f *fitFlags) fit(cmd *cobra.Command, args []string) error {
	if f.out.path == "" {
		f.out.path = freshName("weald-fit", "")
	}
	if info, err := os.Stat(f.out.path); err == nil && !info.IsDir() {
		return fmt.Errorf("--out is %s, which is a file, but must name a folder", f.out.path)
	}
	for _, name := range fit.Files {
		if err := f.checkOutput(filepath.Join(f.out.path, name), append([]string{f.heights, f.edges.path}, args...)); err != nil {
			return err
		}
	}
	options, err := f.options(args)
	if err != nil {
		return err
	}
	result, err := fit.Fit(cmd.Context(), options)
	if err != nil {
		return err
	}
	printNotes(cmd, result.Notes...)
	if err := result.Save(f.out.path); err != nil {
		return err
	}
	out := cmd.OutOrStdout()
	fmt.Fprint(out, "One run of the fit, beside the censuses that it was fitted to:\n\n")
	if err := printComparison(out, result.Run); err != nil {
		return err
	}
	fmt.Fprintln(out)
	for _, heldOut := range result.HeldOut {
		fmt.Fprintln(out, heldOut.Verdict())
	}
	_, err = fmt.Fprintf(out, "The fit is in %s. To use it: weald run %s --plants CENSUS\n", f.out.path, filepath.Join(f.out.path, fit.Files[0]))
	return err
}

func (f *fitFlags) checkOutput(path string, inputs []string) error {
	if old, err := os.Stat(path); err == nil && slices.ContainsFunc(inputs, func(input string) bool {
		read, err := os.Stat(input)
		return err == nil && os.SameFile(old, read)
	}) {
		return fmt.Errorf("the fit would replace %s, which it reads: choose another --out", path)
	}
	return f.out.checkUnused(path)
}

func (f *fitFlags) options(paths []string) (o fit.Options, err error) {
	var plot stand.Plot
	if plot, err = f.plot(); err != nil {
		return o, err
	}
	f.setWorld(plot)
	if latitude := f.cmd.Flag("latitude"); latitude.Changed {
		f.settings = append(f.settings, "light.latitude="+latitude.Value.String())
	}
	for _, setting := range f.settings {
		if key, _, _ := strings.Cut(strings.ToLower(setting), "="); strings.Contains(key, ".") {
			o.Held = append(o.Held, strings.TrimSpace(key))
		}
	}
	f.settings = slices.Concat([]string{"steps=50"}, f.settings, []string{"plants=0"}) // the censuses will say how many
	if _, o.Scenario, err = f.load([]string{f.from}); err != nil {
		return o, err
	}
	if f.heights != "" {
		if o.Heights, err = files.LoadHeights(f.heights, f.censuses.stemOptions()); err != nil {
			return o, err
		}
		printNotes(f.cmd, o.Heights.Notes...)
	}
	if o.Intervals, err = f.censuses.intervals(f.cmd, paths); err != nil {
		return o, err
	}
	o.Hardware = plot.Hardware
	o.Outline, err = f.edges.outline(f.cmd, o.Intervals[0].From.StemMap)
	return o, err
}
