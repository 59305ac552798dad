package cli

import (
	"cmp"
	"errors"
	"image"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/weald-sim/weald/files"
	"github.com/weald-sim/weald/internal/report"
	"github.com/weald-sim/weald/kernels/sunlight"
	"github.com/weald-sim/weald/models"
	"github.com/weald-sim/weald/models/stand"
)

const lightHelp = `Light prints a stem map's rows as CSV, with two more columns:
  light     the part that the crown gets of what it would if it stood alone
  light_m2  what it gets, as square metres of open ground
With --sensors it prints that file's rows instead, with one more:
  light     the part of the light above the canopy that reaches the sensor

The light is that of one sun (--elevation), or of the sun's path and an overcast
sky (--latitude). The ground is level, and north is up the y axis. Light fades
along its path through each crown, and the forest goes on beyond the plot.`

// lightFlags are those of the command light.
type lightFlags struct {
	options       stand.Lighting
	shape         string
	ground        string
	sensors       string
	sensorOptions files.SensorOptions
	sky           func() (stand.Sky, error)
	plot          func() (stand.Plot, error)
	allometry     func() stand.Allometry
	reader        *stemFlags
	edges         *outlineFlags
	output        *rowOutput
	drawing       *pictureOutput
}

var crownRoles = []files.Role{files.RoleDBH, files.RoleHeight, files.RoleCrownRadius, files.RoleCrownBase, files.RoleCrownType, files.RoleCrownLAD}

func lightCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "light FILE",
		Short: "Share sunlight among a stem map's crowns and the ground",
		Long:  lightHelp,
		Example: "  weald light trees.csv --elevation 40 --azimuth 180 > light.csv\n" +
			"  weald light trees.csv --latitude 50 --season 121,273 --ground ground.asc > light.csv\n" +
			"  weald light trees.csv --outline outline.csv --latitude 50 --sensors sensors.csv > lit.csv",
		Args: cobra.ExactArgs(1),
	}
	f, flags := &lightFlags{}, command.Flags()
	flags.SortFlags = false
	f.sky = addSkyFlags(command)
	flags.StringVar(&f.sensors, "sensors", "", "print the light at the points in this `file`, in place of that on the crowns")
	flags.StringVar(&f.sensorOptions.Height, "sensor-height", "", "the `column` of their heights above the ground, or the metres for all (default: by its usual names)")
	flags.StringVar(&f.sensorOptions.Sheet, "sensors-sheet", "", "the `name` of that file's sheet or layer")
	flags.StringVar(&f.ground, "ground", "", "write the light on the ground to this `file`, a GeoTIFF (.tif) or an ESRI ASCII grid (.asc)")
	flags.Float64Var(&f.options.Cell, "cell", 1, "the width of the grid's cells in `metres`")
	flags.Float64Var(&f.options.Tolerance, "tolerance", stand.DefaultTolerance, "the `error` in light that 99% of the crowns stay within")
	flags.Float64("spacing", 0, "")
	flags.Lookup("spacing").Hidden = true
	flags.StringVar(&f.shape, "shape", sunlight.ShapeNames[sunlight.Spheroid], "the shape of a crown that the file gives none: `spheroid|paraboloid|cone`")
	flags.Float64Var(&f.options.LeafDensity, "leaf-density", sunlight.UsualLeaves, "the leaf area density of a crown that the file gives none, in `m²/m³`")
	flags.Float64Var(&f.options.Transparency, "transparency", 0, "in place of leaves, let this `part` of the light through each crown; 0 is opaque")
	command.MarkFlagsMutuallyExclusive("leaf-density", "transparency")
	f.allometry, f.output = addAllometryFlags(command), addRowOutputFlags(command)
	f.drawing = addPictureFlag(command, "a map of the light on the crowns and the ground")
	f.reader, f.plot, f.edges = addStemFlags(command, crownRoles...), addPlotFlags(command), addOutlineFlags(command)
	flags.BoolVar(&f.options.OpenEdges, "open-edges", false, "leave the ground beyond the plot open")
	command.RunE = func(_ *cobra.Command, args []string) error { return f.run(command, args[0]) }
	return command
}

// settle completes the options, and refuses what can be refused without reading a file.
func (f *lightFlags) settle(command *cobra.Command) error {
	var skyErr, plotErr error
	o, given := &f.options, command.Flags().Changed
	o.Sky, skyErr = f.sky()
	o.Plot, plotErr = f.plot()
	o.Allometry, o.Ground = f.allometry(), f.ground != "" || f.drawing.path != ""
	o.Shape, o.Opaque = sunlight.Shape(slices.Index(sunlight.ShapeNames[:], strings.ToLower(f.shape))), given("transparency") && o.Transparency == 0
	switch {
	case o.LeafDensity == 0 || o.Tolerance == 0:
		return errors.New("--leaf-density and --tolerance must be above 0")
	case f.sensors == "" && f.sensorOptions != files.SensorOptions{}:
		return errors.New("--sensor-height and --sensors-sheet need --sensors")
	case f.ground != "" && filepath.Clean(f.ground) == filepath.Clean(f.output.path):
		return errors.New("--ground and --out name the same file")
	case given("spacing"):
		printNotes(command, "--spacing has no effect: --tolerance says how exact the results are")
	}
	return cmp.Or(skyErr, plotErr, o.Check(), f.drawing.check(f.output.path, f.ground), f.output.checkFree(f.ground, f.drawing.path), files.CheckGridFormat(f.ground, ""))
}

func (f *lightFlags) run(command *cobra.Command, path string) error {
	if err := f.settle(command); err != nil {
		return err
	}
	roles := slices.DeleteFunc(slices.Clone(crownRoles), func(role files.Role) bool {
		return role == files.RoleCrownLAD && command.Flags().Changed("transparency")
	})
	stems, err := f.reader.load(command, path, roles...)
	if err != nil {
		return err
	}
	if f.options.Outline, err = f.edges.outline(command, stems); err != nil {
		return err
	}
	if err := stems.CheckBasalArea(f.options.Plot, files.MostWoodToMeasure); err != nil {
		return err
	}
	if f.sensors != "" {
		if err := f.lightSensors(command, stems); err != nil || !f.options.Ground {
			return err
		}
	}
	lit, err := stand.Light(command.Context(), &stems.Stems, f.options)
	if err != nil {
		return stems.Explain(err)
	}
	if f.ground != "" {
		err = saveGrid(command, f.ground, &models.Grid{Raster: lit.Raster, Cells: lit.Ground, System: stems.GridSystem()})
	}
	if f.sensors == "" {
		err = errors.Join(err, f.output.write(command, stems, lit.Report))
	}
	return errors.Join(err, f.drawing.write(path, func(name string) *image.RGBA { return report.LightMap(name, &stems.Stems, f.options.Plot, lit) }))
}

func (f *lightFlags) lightSensors(command *cobra.Command, stems *files.StemMap) (err error) {
	var sensors *files.SensorMap
	switch host := hostOf(command); {
	case host == nil:
		sensors, err = stems.LoadSensors(f.sensors, f.sensorOptions)
	case host.Sensors != nil:
		sensors, err = stems.SensorsIn(host.Sensors, f.sensorOptions)
	default:
		err = errors.New("give the sensors as a table, and not as an option")
	}
	if err != nil {
		return err
	}
	printNotes(command, sensors.Rows.Notes...)
	lit, err := stand.LightAt(command.Context(), &stems.Stems, sensors.Sensors, f.options)
	if err != nil {
		return stems.Explain(err)
	}
	return f.output.write(command, sensors.Rows, lit)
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
				sky.Diffuse = sunlight.UsualDiffuse
			}
		} else if flags.Changed("season") {
			return sky, errors.New("--season needs --latitude")
		}
		return sky, sky.Check()
	}
}
