package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/weald-sim/weald/files"
)

// stemFlags are the flags of every command that reads a stem map.
type stemFlags struct {
	options        files.StemOptions
	columns, units map[files.Role]*string
}

var roleHelp = map[files.Role]string{
	files.RoleX:           "eastings",
	files.RoleY:           "northings",
	files.RoleDBH:         "diameters at breast height",
	files.RoleHeight:      "heights",
	files.RoleCrownRadius: "crown radii, or several between commas to take their mean",
	files.RoleCrownLAD:    "leaf area densities in m² a m³",
	files.RoleCrownType:   "crown shapes: spheroid, paraboloid or cone",
	files.RoleCrownBase:   "heights at which crowns start",
	files.RoleSpecies:     "species",
	files.RoleTree:        "ids that the stems of one tree share",
	files.RoleAge:         "ages in years",
	files.RoleStem:        "ids of stems, by which a row entered twice counts once",
	files.RoleBearing:     "azimuths, clockwise from north, for stems mapped from a point",
	files.RoleDistance:    "level distances from that point, which is 0,0 unless --x and --y name its columns",
	files.RoleStatus:      "statuses, such as alive and dead",
}

// addStemFlags gives a command the reader's flags, with one to name the column of
// the position, dbh, status, stem id and each further role, and one for each unit.
func addStemFlags(command *cobra.Command, roles ...files.Role) *stemFlags {
	f := &stemFlags{columns: map[files.Role]*string{}, units: map[files.Role]*string{}}
	flags := command.Flags()
	flags.StringVar(&f.options.Sheet, "sheet", "", "the `name` of the workbook's sheet or the GeoPackage's layer")
	always := []files.Role{files.RoleX, files.RoleY, files.RoleBearing, files.RoleDistance, files.RoleDBH, files.RoleStatus, files.RoleStem}
	for _, role := range append(always, roles...) {
		if f.columns[role] == nil {
			f.columns[role] = flags.String(string(role), "", "the `column` of "+roleHelp[role]+" (default: by its usual names)")
		}
	}
	flags.StringVar(&f.options.DBHUnit, "dbh-unit", "", "the `unit` of dbh, if the header has none: mm, cm, m or in")
	flags.StringVar(&f.options.XYUnit, "xy-unit", "", "the `unit` of x and y, if the header has none (default m)")
	f.units[files.RoleBearing] = flags.String("bearing-unit", "", "the `unit` of --bearing, if the header has none: deg, gon or radians (default deg)")
	for _, role := range []files.Role{files.RoleDistance, files.RoleHeight, files.RoleCrownRadius, files.RoleCrownBase} {
		if f.columns[role] != nil {
			f.units[role] = flags.String(string(role)+"-unit", "", "the `unit` of --"+string(role)+", if the header has none (default m, unless the file has feet or inches)")
		}
	}
	flags.StringArrayVar(&f.options.Where, "where", nil, "keep only the rows where `COLUMN=VALUE`; may be repeated")
	flags.BoolVar(&f.options.OneStand, "one-stand", false, "take all rows as one stand, whatever signs they show of several plots or censuses")
	flags.StringArrayVar(&f.options.Alive, "alive", nil, "further `statuses` that mean alive")
	flags.StringArrayVar(&f.options.Dead, "dead", nil, "further `statuses` that mean dead or absent")
	flags.StringArrayVar(&f.options.Missing, "missing", nil, "a further `text` that stands for no value, such as -999; may be repeated")
	flags.StringVar((*string)(&f.options.Decimal), "decimal", "", "the decimal `mark`, point or comma, where the file leaves it open")
	return f
}

func (f *stemFlags) stemOptions(want ...files.Role) files.StemOptions {
	options := f.options
	options.Want, options.Columns, options.Units = want, map[files.Role]string{}, map[files.Role]string{}
	for role, unit := range f.units {
		options.Units[role] = *unit
	}
	for role, name := range f.columns {
		options.Columns[role] = *name
	}
	return options
}

// load reads positions, statuses and the wanted roles from a file, or from
// standard input for "-". It prints what was read and what was left out.
func (f *stemFlags) load(command *cobra.Command, path string, want ...files.Role) (stems *files.StemMap, err error) {
	options := f.stemOptions(want...)
	switch host := hostOf(command); {
	case path == "-" && host != nil:
		stems, err = host.readStems(options)
	case path == "-":
		stems, err = files.ReadStemMap(command.InOrStdin(), "standard input", options)
	default:
		stems, err = files.LoadStemMap(path, options)
	}
	if err == nil {
		printNotes(command, stems.Notes...)
	}
	return stems, err
}

func printNotes(command *cobra.Command, notes ...string) {
	for _, note := range notes {
		fmt.Fprintln(command.ErrOrStderr(), command.Root().Name()+":", note)
	}
}
