package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/weald-sim/weald/files"
)

// stemFlags are the flags of every command that reads a stem map.
type stemFlags struct {
	options files.StemOptions
	columns map[files.Role]*string
}

var roleHelp = map[files.Role]string{
	files.RoleX:           "eastings",
	files.RoleY:           "northings",
	files.RoleDBH:         "diameters at breast height",
	files.RoleHeight:      "heights",
	files.RoleCrownRadius: "crown radii",
	files.RoleCrownBase:   "heights at which crowns start",
	files.RoleSpecies:     "species",
	files.RoleTree:        "ids that the stems of one tree share",
	files.RoleAge:         "ages in years",
	files.RoleStatus:      "statuses, such as alive and dead",
}

// addStemFlags gives a command the reader's flags, with one to name the column of
// x, y, dbh, status and each further role.
func addStemFlags(command *cobra.Command, roles ...files.Role) *stemFlags {
	f := &stemFlags{columns: map[files.Role]*string{}}
	flags := command.Flags()
	for _, role := range append([]files.Role{files.RoleX, files.RoleY, files.RoleDBH, files.RoleStatus}, roles...) {
		if f.columns[role] == nil {
			f.columns[role] = flags.String(string(role), "", "the `column` of "+roleHelp[role]+" (default: by its usual names)")
		}
	}
	flags.StringVar(&f.options.DBHUnit, "dbh-unit", "", "the `unit` of dbh, if the header has none: mm, cm, m or in")
	flags.StringVar(&f.options.XYUnit, "xy-unit", "", "the `unit` of x and y, if the header has none (default m)")
	flags.StringArrayVar(&f.options.Where, "where", nil, "keep only the rows where `COLUMN=VALUE`; may be repeated")
	flags.BoolVar(&f.options.OneStand, "one-stand", false, "take all rows as one stand, whatever plots or censuses they name")
	flags.StringSliceVar(&f.options.Alive, "alive", nil, "further `statuses` that mean alive")
	flags.StringSliceVar(&f.options.Dead, "dead", nil, "further `statuses` that mean dead or absent")
	flags.StringArrayVar(&f.options.Missing, "missing", nil, "a further `text` that stands for no value, such as -999; may be repeated")
	flags.StringVar((*string)(&f.options.Decimal), "decimal", "", "the decimal `mark`, point or comma, where the file leaves it open")
	return f
}

// load reads positions, statuses and the wanted roles from a file, or from
// standard input for "-". It prints what the reader left out.
func (f *stemFlags) load(command *cobra.Command, path string, want ...files.Role) (stems *files.StemMap, err error) {
	options := f.options
	options.Want, options.Columns = want, map[files.Role]string{}
	for role, name := range f.columns {
		options.Columns[role] = *name
	}
	if path == "-" {
		stems, err = files.ReadStemMap(command.InOrStdin(), "standard input", options)
	} else {
		stems, err = files.LoadStemMap(path, options)
	}
	if err == nil {
		printNotes(command, stems.Notes...)
	}
	return stems, err
}

func printNotes(command *cobra.Command, notes ...string) {
	for _, note := range notes {
		fmt.Fprintln(command.ErrOrStderr(), "weald:", note)
	}
}
