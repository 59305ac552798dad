package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/weald-sim/weald/files"
	"github.com/weald-sim/weald/models/stand"
)

func describeCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "describe FILE",
		Short:   "Print a stem map's density, basal area, size inequality and spacing",
		Example: "  weald describe trees.csv --extent 0,0,100,100 --dbh-unit cm",
		Args:    cobra.ExactArgs(1),
	}
	command.Flags().SortFlags = false
	asJSON := command.Flags().Bool("json", false, "print one line of JSON")
	reader, readPlot, edges := addStemFlags(command, files.RoleTree), addPlotFlags(command), addOutlineFlags(command)

	command.RunE = func(_ *cobra.Command, args []string) error {
		plot, err := readPlot()
		if err != nil {
			return err
		}
		stems, err := reader.load(command, args[0], files.RoleDBH, files.RoleTree)
		if err != nil {
			return err
		}
		if plot.Outline, err = edges.outline(command, stems); err != nil {
			return err
		}
		if err := stems.CheckBasalArea(plot, files.MostWoodToDescribe); err != nil {
			return err
		}
		structure, err := stand.Describe(command.Context(), &stems.Stems, plot)
		if err != nil {
			return stems.Explain(err)
		}
		if !stems.Has(files.RoleDBH) {
			printNotes(command, "found no dbh column, so there are no sizes: --dbh names one")
		}
		printNotes(command, structure.Notes...)
		return printStructure(command.OutOrStdout(), structure, *asJSON)
	}
	return command
}

// printStructure leaves out what the map cannot tell.
func printStructure(w io.Writer, s stand.Structure, asJSON bool) error {
	table, object := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0), map[string]json.Number{}
	for _, measure := range []struct {
		key, label, unit string
		value            float64
	}{
		{"stems", "Stems", "", float64(s.Stems)},
		{"trees", "Trees", "", float64(s.Trees)},
		{"area_ha", "Area", " ha", s.Hectares},
		{"stems_per_ha", "Density", " stems/ha", s.Density},
		{"basal_area_m2_per_ha", "Basal area", " m²/ha", s.BasalArea},
		{"mean_dbh_cm", "Mean dbh", " cm", s.MeanDBH},
		{"quadratic_mean_dbh_cm", "Quadratic mean dbh", " cm", s.QuadraticMeanDBH},
		{"cv_dbh", "Coefficient of variation of dbh", "", s.VariationDBH},
		{"gini_dbh", "Gini coefficient of dbh", "", s.GiniDBH},
		{"gini_basal_area", "Gini coefficient of basal area", "", s.GiniBasalArea},
		{"mean_nearest_m", "Mean distance to the nearest tree", " m", s.MeanNearest},
		{"clark_evans", "Clark-Evans ratio", "", s.ClarkEvans},
		{"clark_evans_donnelly", "The same with Donnelly's edge correction", "", s.Donnelly},
	} {
		if math.IsNaN(measure.value) {
			continue
		}
		number := strings.TrimSuffix(string(files.AppendMeasure(nil, measure.value)), ".0")
		object[measure.key] = json.Number(number)
		if !asJSON {
			fmt.Fprintf(table, "%s\t%s%s\n", measure.label, number, measure.unit)
		}
	}
	if asJSON {
		return json.NewEncoder(w).Encode(object)
	}
	return table.Flush()
}
