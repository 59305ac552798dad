package cli

import (
	"cmp"
	"errors"
	"image"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/weald-sim/weald/files"
	"github.com/weald-sim/weald/internal/report"
	"github.com/weald-sim/weald/models"
	"github.com/weald-sim/weald/models/stand"
)

const lightHelp = `Light prints a stem map's rows as CSV, with two more columns:
  light     the part that the crown gets of what it would if it stood alone
  light_m2  what it gets, as square metres of open ground

The light is that of one sun (--elevation), or of the sun's path and an overcast
sky (--latitude). The ground is level, and north is up the y axis. A crown is a
sphere whose top is at the stem's height, or a spheroid if the file has crown bases.`

func lightCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "light FILE",
		Short: "Share sunlight among a stem map's crowns and the ground",
		Long:  lightHelp,
		Example: "  weald light trees.csv --elevation 40 --azimuth 180 > light.csv\n" +
			"  weald light trees.csv --latitude 50 --season 121,273 --ground ground.asc > light.csv",
		Args: cobra.ExactArgs(1),
	}
	var options stand.Lighting
	flags := command.Flags()
	flags.SortFlags = false
	sky := addSkyFlags(command)
	flags.Float64Var(&options.Transparency, "transparency", 0, "the `part` of the light that passes through a crown")
	ground := flags.String("ground", "", "write the light on the ground to this `file`, a GeoTIFF (.tif) or an ESRI ASCII grid (.asc)")
	flags.Float64Var(&options.Cell, "cell", 1, "the width of the grid's cells in `metres`")
	flags.Float64Var(&options.Spacing, "spacing", 0, "the most `metres` between photons (default: as fine as is quick)")
	allometry, output := addAllometryFlags(command), addRowOutputFlags(command)
	drawing := addPictureFlag(command, "a map of the light on the crowns and the ground")
	sizes := []files.Role{files.RoleDBH, files.RoleHeight, files.RoleCrownRadius, files.RoleCrownBase}
	reader, plot := addStemFlags(command, sizes...), addPlotFlags(command)

	command.RunE = func(_ *cobra.Command, args []string) error {
		var skyErr, plotErr error
		options.Sky, skyErr = sky()
		options.Plot, plotErr = plot()
		options.Allometry, options.Ground = allometry(), *ground != "" || drawing.path != ""
		if err := cmp.Or(skyErr, plotErr, drawing.check(output.path, *ground), output.checkFree(*ground, drawing.path), files.CheckGridFormat(*ground, "")); err != nil {
			return err
		}
		if *ground != "" && filepath.Clean(*ground) == filepath.Clean(output.path) {
			return errors.New("--ground and --out name the same file")
		}
		stems, err := reader.load(command, args[0], sizes...)
		if err != nil {
			return err
		}
		if err := stems.CheckBasalArea(options.Plot, files.MostWoodToMeasure); err != nil {
			return err
		}
		lit, err := stand.Light(command.Context(), &stems.Stems, options)
		if err != nil {
			return stems.Explain(err)
		}
		if *ground != "" {
			err = saveGrid(command, *ground, &models.Grid{Raster: lit.Raster, Cells: lit.Ground, System: stems.GridSystem()})
		}
		return errors.Join(err, output.write(command, stems, lit.Report), drawing.write(args[0], func(name string) *image.RGBA {
			return report.LightMap(name, &stems.Stems, options.Plot, lit)
		}))
	}
	return command
}

// addSkyFlags returns what reads the sky, once the command line is parsed.
func addSkyFlags(command *cobra.Command) func() (stand.Sky, error) {
	var sun stand.Sun
	flags, days := command.Flags(), &numberList{form: "first,last", values: []float64{1, 365}}
	flags.Float64Var(&sun.Elevation, "elevation", 0, "the sun's `degrees` above the horizon")
	flags.Float64Var(&sun.Azimuth, "azimuth", 180, "the sun's `degrees` clockwise from north")
	latitude := flags.Float64("latitude", 0, "follow the sun's path at these `degrees` north; south is negative")
	flags.Var(days, "season", "the days of the year to follow it over")
	diffuse := flags.Float64("diffuse", 0, "the `part` of the light that comes from an overcast sky (default 0.5 with --latitude, else 0)")

	return func() (stand.Sky, error) {
		sky := stand.Sky{Diffuse: *diffuse}
		if flags.Changed("elevation") {
			sky.Sun = &sun
		} else if flags.Changed("azimuth") {
			return sky, errors.New("--azimuth needs --elevation")
		}
		if flags.Changed("latitude") {
			sky.Season = &stand.Season{Latitude: *latitude, FirstDay: int(days.values[0]), LastDay: int(days.values[1])}
			if !flags.Changed("diffuse") {
				sky.Diffuse = 0.5
			}
		} else if flags.Changed("season") {
			return sky, errors.New("--season needs --latitude")
		}
		return sky, sky.Check()
	}
}
