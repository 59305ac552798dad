package cli

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/weald-sim/weald/files"
	"github.com/weald-sim/weald/internal/report"
	"github.com/weald-sim/weald/models/stand"
)

const competeHelp = `Compete prints a stem map's rows as CSV, with one more column for each index.
FILE is CSV, TSV, Parquet, xlsx or a GIS file of points, or - for standard input.

Over the other trees within --radius:
  count    their number
  hegyi    the sum of dbh / own dbh / distance
  rk1      the sum of atan(dbh / distance), both in metres (TreeCompR takes dbh in cm)
  rk2      the same, with each term times dbh / own dbh
  bal      the basal area of the larger ones, in m²
  nci      the sum of lambda · dbh^alpha / distance^beta, with dbh in cm
At any distance:
  overlap  the area that the crown shares with each other crown, in m²
  nearest  the metres to the nearest other tree

A last column, edge, is true where the circle leaves the plot.`

func competeCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "compete FILE",
		Short:   "Add competition indices to a stem map",
		Long:    competeHelp,
		Example: "  weald compete trees.csv --index hegyi,bal --radius 10 --dbh-unit cm > indices.csv",
		Args:    cobra.ExactArgs(1),
	}
	var options stand.Competition
	flags := command.Flags()
	flags.SortFlags = false
	indices := flags.StringSlice("index", []string{string(stand.Hegyi)}, "the `indices`, between commas")
	flags.Float64Var(&options.Radius, "radius", 0, "the neighbourhood's radius in `metres`")
	flags.Float64Var(&options.MinDistance, "min-distance", 0, "divide by no distance below these `metres`")
	size := flags.String("size", "dbh", "what hegyi compares: `dbh|height`")
	flags.Float64Var(&options.Rivalry.Alpha, "alpha", 2, "nci's `exponent` of dbh")
	flags.Float64Var(&options.Rivalry.Beta, "beta", 1, "nci's `exponent` of distance")
	lambda := flags.String("lambda", "", "nci's table, a `file` with a row for each target species and a column for each neighbour (default: all 1)")
	allometry, output := addAllometryFlags(command), addRowOutputFlags(command)
	drawing := addPictureFlag(command, "a map of each index")
	reader := addStemFlags(command, files.RoleHeight, files.RoleCrownRadius, files.RoleSpecies, files.RoleTree)
	plot, edges := addPlotFlags(command), addOutlineFlags(command)

	command.RunE = func(_ *cobra.Command, args []string) (err error) {
		if hostOf(command) == nil {
			// The heap is nearly all columns of numbers, so collecting often is cheap and saves much memory.
			defer debug.SetGCPercent(debug.SetGCPercent(25))
		}
		for _, name := range *indices {
			options.Indices = append(options.Indices, stand.Index(strings.ToLower(strings.TrimSpace(name))))
		}
		if options.ByHeight = *size == "height"; !options.ByHeight && *size != "dbh" {
			return fmt.Errorf("--size is %q, but must be dbh or height", *size)
		}
		options.Allometry = allometry()
		options.Plot, err = plot()
		if err := cmp.Or(err, options.Check(), drawing.check(output.path), output.checkFree(drawing.path)); err != nil {
			return err
		}
		stems, err := reader.load(command, args[0], competeRoles(options, *lambda != "")...)
		if err != nil {
			return err
		}
		if options.Outline, err = edges.outline(command, stems); err != nil {
			return err
		}
		if err := stems.CheckBasalArea(options.Plot, files.MostWoodToMeasure); err != nil {
			return err
		}
		if *lambda != "" {
			if err := stems.Need(files.RoleSpecies); err != nil {
				return err
			}
			if options.Rivalry.Targets, err = stems.LoadTargets(*lambda, options.Rivalry.Exponents); err != nil {
				return err
			}
		}
		measured, err := stand.Compete(command.Context(), &stems.Stems, options)
		if errors.Is(err, stand.ErrNoDBH) && slices.Contains(options.Indices, stand.Hegyi) {
			return fmt.Errorf("%w, or compare heights with --size height", stems.Explain(err))
		}
		if err != nil {
			return stems.Explain(err)
		}
		return errors.Join(output.write(command, stems, measured), drawing.write(args[0], func(name string) *image.RGBA {
			return report.CompetitionMaps(name, &stems.Stems, options.Plot, measured.Results)
		}))
	}
	return command
}

// competeRoles lists only the columns that bear on the results, so that no other can get a file refused.
func competeRoles(options stand.Competition, bySpecies bool) []files.Role {
	roles := []files.Role{files.RoleTree, files.RoleDBH}
	if options.ByHeight {
		roles[1] = files.RoleHeight
	}
	if slices.Contains(options.Indices, stand.Overlap) {
		roles = append(roles, files.RoleDBH, files.RoleHeight, files.RoleCrownRadius)
	}
	if bySpecies {
		roles = append(roles, files.RoleSpecies)
	}
	return roles
}
