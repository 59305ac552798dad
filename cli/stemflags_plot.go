package cli

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/files"
	"github.com/weald-sim/weald/models/stand"
)

// numberList is a flag that takes a fixed count of numbers, between commas.
type numberList struct {
	form   string
	values []float64
}

func (l *numberList) Type() string { return l.form }

func (l *numberList) String() string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(l.values), "[]"), " ", ",")
}

func (l *numberList) Set(text string) error {
	l.values = nil
	for part := range strings.SplitSeq(text, ",") {
		value, err := strconv.ParseFloat(strings.TrimSpace(part), 64)
		if err != nil || strings.Count(text, ",") != strings.Count(l.form, ",") {
			return fmt.Errorf("it must be numbers in the form %s", l.form)
		}
		l.values = append(l.values, value)
	}
	return nil
}

// addPlotFlags returns what reads the plot's edges and the hardware, once the command line is parsed.
func addPlotFlags(command *cobra.Command) func() (stand.Plot, error) {
	corners, hardware := &numberList{form: "x0,y0,x1,y1"}, hardwareFlags(command)
	command.Flags().Var(corners, "extent", "the plot's lower left and upper right corners (default: the stems' bounds)")
	torus := command.Flags().Bool("torus", false, "join the plot's opposite edges")
	return func() (stand.Plot, error) {
		plot := stand.Plot{Torus: *torus, Hardware: *hardware}
		if c := corners.values; c != nil {
			if plot.Extent = (engine.Extent{Left: c[0], Bottom: c[1], Width: c[2] - c[0], Height: c[3] - c[1]}); !(c[2] > c[0] && c[3] > c[1]) {
				return plot, errors.New("--extent is x0,y0,x1,y1, so x1 must be above x0 and y1 above y0")
			}
		}
		return plot, nil
	}
}

// addAllometryFlags returns what reads the allometry, once the command line is parsed.
func addAllometryFlags(command *cobra.Command) func() stand.Allometry {
	add := func(name, size string, law stand.PowerLaw) func() stand.PowerLaw {
		list := &numberList{form: "a,b", values: []float64{law.Factor, law.Exponent}}
		command.Flags().Var(list, name, "a "+size+" that the file lacks is a·dbh^b metres, with dbh in cm")
		return func() stand.PowerLaw { return stand.PowerLaw{Factor: list.values[0], Exponent: list.values[1]} }
	}
	radius := add("crown-allometry", "crown radius", stand.DefaultAllometry.CrownRadius)
	height := add("height-allometry", "height", stand.DefaultAllometry.Height)
	return func() stand.Allometry { return stand.Allometry{CrownRadius: radius(), Height: height()} }
}

// rowOutput is where a command writes a stem map's rows with their results.
type rowOutput struct{ outputFile }

func addRowOutputFlags(command *cobra.Command) *rowOutput {
	o := &rowOutput{}
	command.Flags().StringVarP(&o.path, "out", "o", "", "write the CSV to this `file` (default: standard output)")
	command.Flags().BoolVar(&o.overwrite, "overwrite", false, "replace files that exist")
	return o
}

// checkFree checks the rows' file, and any others that the command will write.
func (o *rowOutput) checkFree(others ...string) error {
	if err := o.checkUnused(append(others, o.path)...); err != nil {
		return err
	}
	if strings.HasSuffix(strings.ToLower(o.path), ".parquet") {
		return errors.New("--out writes CSV, not Parquet: give it a name that ends in .csv")
	}
	return nil
}

func (o *rowOutput) write(command *cobra.Command, stems *files.StemMap, report stand.Report) error {
	printNotes(command, report.Notes...)
	if host := hostOf(command); host != nil {
		host.Map, host.Report = stems, report
		return nil
	}
	write := func(w io.Writer) error { return stems.WriteCSV(w, report.Results...) }
	if o.path == "" || o.path == "-" {
		return write(command.OutOrStdout())
	}
	return files.WriteAtomically(o.path, write)
}
