package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/files"
	"github.com/weald-sim/weald/internal/run"
	"github.com/weald-sim/weald/models/stand"
)

// scenarioFlags are the flags that change a scenario.
type scenarioFlags struct {
	program
	cmd      *cobra.Command
	settings []string
	steps    int
	leaveOut []string
}

func (p program) addScenarioFlags(cmd *cobra.Command) *scenarioFlags {
	f, flags := &scenarioFlags{program: p, cmd: cmd}, cmd.Flags()
	flags.IntVar(&f.steps, "steps", 0, "stop after step `N` (default: the scenario's)")
	flags.Uint64("seed", 0, "draw random numbers from seed `N` (default: the scenario's)")
	flags.StringArrayVar(&f.settings, "set", nil, "change a setting, as `key=value`; weald init lists them"+p.ifWeald(": plants=1e6, world.torus=false, species.oak.max_growth=1"))
	return f
}

func (f *scenarioFlags) addLeaveOut() {
	f.cmd.Flags().StringSliceVar(&f.leaveOut, "leave-out", nil, "do not write these `kinds` of file: any of tables,rasters,states,pictures")
}

// allSettings returns those of --set, and those that other flags stand for.
func (f *scenarioFlags) allSettings() []string {
	settings := slices.Clone(f.settings)
	for _, key := range []string{"steps", "seed"} {
		if flag := f.cmd.Flag(key); flag.Changed {
			settings = append(settings, key+"="+flag.Value.String())
		}
	}
	if f.cmd.Flags().Changed("leave-out") {
		kinds := make([]string, len(f.leaveOut))
		for i, kind := range f.leaveOut {
			kinds[i] = strconv.Quote(strings.TrimSpace(kind))
		}
		settings = append(settings, "output.leave_out=["+strings.Join(kinds, ", ")+"]")
	}
	return settings
}

// load returns the scenario that a command's arguments name, or the default one, as the flags change it.
func (f *scenarioFlags) load(args []string) (name string, scenario *files.Scenario, err error) {
	if name = f.models.Default(); len(args) > 0 {
		name = args[0]
	}
	if _, err := os.Stat(name + ".toml"); err == nil && slices.Contains(f.models.Names(), name) {
		f.cmd.PrintErrf("This is the built-in %s. To use the file here, name it in full: %[1]s.toml\n", name)
	}
	if scenario, err = (&files.ScenarioLoader{Models: f.models, Ranks: teamOf(f.cmd)}).Load(name, f.allSettings()...); err == nil {
		printNotes(f.cmd, scenario.Doubts()...)
	}
	return name, scenario, err
}

// startFlags say how a run starts: its scenario, its world, its first plants and its hardware.
type startFlags struct {
	*scenarioFlags
	plot   func() (stand.Plot, error)
	stems  *stemFlags
	edges  *outlineFlags
	plants string
	// forStems names the flags that say how to read --plants.
	forStems []string
}

func (p program) addStartFlags(cmd *cobra.Command) *startFlags {
	f, flags := &startFlags{scenarioFlags: p.addScenarioFlags(cmd)}, cmd.Flags()
	f.plot = addPlotFlags(cmd)
	cmd.Flag("extent").Usage = "the world's lower left and upper right corners (default: the scenario's, or to fit the plants)"
	cmd.Flag("torus").Usage = "join the world's opposite edges, or with =false do not (default: the scenario's)"
	flags.StringVar(&f.plants, "plants", "", "start from the stem map in `FILE`, which the flags below describe")

	reader := &cobra.Command{}
	f.stems = addStemFlags(reader, files.StandRoles...)
	reader.Flags().VisitAll(func(flag *pflag.Flag) { f.forStems = append(f.forStems, flag.Name) })
	flags.AddFlagSet(reader.Flags())
	f.edges, f.forStems = addOutlineFlags(cmd), append(f.forStems, "circle", "outline", "outline-layer")
	cmd.Flag("extent").Hidden, cmd.Flag("torus").Hidden = !p.hasKey("world.left"), !p.hasKey("world.torus")
	return f
}

// firstGiven returns the name of a matching flag that is on the command line, or nothing.
func (f *startFlags) firstGiven(matches func(name string) bool) (name string) {
	f.cmd.Flags().Visit(func(flag *pflag.Flag) {
		if name == "" && matches(flag.Name) {
			name = flag.Name
		}
	})
	return name
}

// setWorld turns --extent and --torus into settings.
func (f *startFlags) setWorld(plot stand.Plot) {
	if e := plot.Extent; e != (engine.Extent{}) {
		f.settings = append(f.settings, fmt.Sprint("world.left=", e.Left), fmt.Sprint("world.bottom=", e.Bottom),
			fmt.Sprint("world.width=", e.Width), fmt.Sprint("world.height=", e.Height))
	}
	if f.cmd.Flag("torus").Changed {
		f.settings = append(f.settings, fmt.Sprint("world.torus=", plot.Torus))
	}
}

// options returns what to start, with no folder.
func (f *startFlags) options(args []string, plot stand.Plot) (options run.Options, err error) {
	f.setWorld(plot)
	options.Inputs = slices.Clone(args)
	if f.cmd.Flag("plants").Changed {
		f.settings = append(f.settings, "plants=0") // the stem map will say how many
		options.Inputs = append(options.Inputs, f.plants)
	}
	if f.plants == "-" {
		options.Inputs = append(options.Inputs, os.Stdin.Name())
	}
	options.Hardware = plot.Hardware
	if options.Name, options.Scenario, err = f.load(args); err != nil {
		return options, err
	}
	options.Stand, err = f.loadStand(options.Scenario)
	return options, err
}

// loadStand returns nil if the run does not start from a stem map.
func (f *startFlags) loadStand(scenario *files.Scenario) (*files.MappedStand, error) {
	if !f.cmd.Flag("plants").Changed {
		if name := f.firstGiven(func(name string) bool { return slices.Contains(f.forStems, name) }); name != "" {
			return nil, fmt.Errorf("--%s describes a stem map, so it needs --plants FILE", name)
		}
		return nil, nil
	}
	mapped, err := scenario.PlantTogether(teamOf(f.cmd), f.readStems)
	if err == nil {
		printNotes(f.cmd, mapped.Notes...)
	}
	return mapped, err
}

func (f *startFlags) readStems() (stand.Outline, *files.StemMap, error) {
	stems, err := f.stems.load(f.cmd, f.plants, files.StandRoles...)
	if errors.Is(err, os.ErrNotExist) {
		return nil, nil, fmt.Errorf("%w (--plants takes a stem map; for a number of plants, use --set plants=N)", err)
	}
	if err != nil {
		return nil, nil, err
	}
	outline, err := f.edges.outline(f.cmd, stems)
	return outline, stems, err
}

func (f *startFlags) noteLostStems(mapped *files.MappedStand, population int) {
	if mapped != nil && len(mapped.Stems) > population {
		printNotes(f.cmd, counted(len(mapped.Stems)-population, "stem")+" left out, on a barrier or a cell without data")
	}
}
