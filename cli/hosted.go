package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/weald-sim/weald/engine/ranks/mpi"
	"github.com/weald-sim/weald/files"
	"github.com/weald-sim/weald/internal/run"
	"github.com/weald-sim/weald/models"
	"github.com/weald-sim/weald/models/stand"
)

// Hosted serves libweald, whose hosts give the commands' flags but have their stems and results in memory.
// It prints nothing, and changes nothing that the whole process shares. Its shape can change from release to release.
type Hosted struct {
	Models files.Catalogue
	// Flags are each as --name=value or --name. One that takes a list may be repeated for its values.
	Flags []string
	// Stems stands in for standard input, and Sensors for the file of light --sensors.
	Stems, Sensors *files.Cells

	// Notes are the lines that the command would have printed.
	Notes []string
	// Map and Report are what Measure read and found, and Ground what it wrote for --ground=-.
	Map    *files.StemMap
	Report stand.Report
	Ground *models.Grid

	// job is on the communicator that the flags name, if any.
	job *mpi.Job
}

type hostedKey struct{}

// hostOf returns nil on a command line.
func hostOf(cmd *cobra.Command) *Hosted {
	h, _ := cmp.Or(cmd.Context(), context.Background()).Value(hostedKey{}).(*Hosted)
	return h
}

// Measure runs the command compete or light.
func (h *Hosted) Measure(ctx context.Context, name string) error {
	command := map[string]func() *cobra.Command{"compete": competeCommand, "light": lightCommand}[name]
	if command == nil {
		return fmt.Errorf("the command is %q, but must be compete or light", name)
	}
	if h.Sensors != nil {
		h.Flags = append(h.Flags, "--sensors=-")
	}
	return h.execute(ctx, command(), "-")
}

// Start starts a scenario as weald run does, but with no folder.
func (h *Hosted) Start(ctx context.Context, scenario string) (started *run.Hosted, err error) {
	cmd := &cobra.Command{Use: "open"}
	communicatorFlag(cmd)
	flags := h.program().addStartFlags(cmd)
	if h.Stems != nil {
		h.Flags = append(h.Flags, "--plants=-")
	}
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		plot, err := flags.plot()
		if err != nil {
			return err
		}
		options, err := flags.options(args, plot)
		if err != nil {
			return err
		}
		if started, err = options.Host(ctx); err == nil {
			flags.noteLostStems(options.Stand, started.Model.Population())
		}
		return err
	}
	err = h.execute(ctx, cmd, cmp.Or(scenario, h.Models.Default()))
	return h.handOver(started, err)
}

// Load takes up a saved state. If the flags change settings, it branches as weald run --from does.
func (h *Hosted) Load(ctx context.Context, path string) (loaded *run.Hosted, err error) {
	cmd := &cobra.Command{Use: "load"}
	communicatorFlag(cmd)
	flags, hardware := h.program().addScenarioFlags(cmd), hardwareFlags(cmd)
	cmd.RunE = func(*cobra.Command, []string) (err error) {
		loaded, err = run.LoadHosted(ctx, h.Models, path, *hardware, flags.allSettings()...)
		return err
	}
	err = h.execute(ctx, cmd)
	return h.handOver(loaded, err)
}

func communicatorFlag(cmd *cobra.Command) {
	cmd.Flags().Int("communicator", 0, "spread the model over the ranks of the MPI communicator that has this Fortran handle")
}

// join starts a job if the flags name a communicator.
func (h *Hosted) join(cmd *cobra.Command) error {
	if !cmd.Flags().Changed("communicator") {
		return nil
	}
	handle, err := cmd.Flags().GetInt("communicator")
	if err != nil {
		return err
	}
	if h.job, err = mpi.On(handle); err != nil {
		return fmt.Errorf("--communicator: %w", err)
	}
	cmd.SetContext(context.WithValue(cmd.Context(), teamKey{}, h.job.Team))
	return nil
}

// handOver has any job end with the model, or at once if there is none.
func (h *Hosted) handOver(model *run.Hosted, err error) (*run.Hosted, error) {
	job := h.job
	switch {
	case job == nil:
	case err != nil:
		err = endTeam(job.Team, err)
		job.Close()
	default:
		model.Closed = func() {
			_ = job.End(nil) // a call has told the host of any error
			job.Close()
		}
	}
	return model, err
}

func (h *Hosted) program() program { return program{name: "weald", models: h.Models} }

func (h *Hosted) execute(ctx context.Context, cmd *cobra.Command, args ...string) error {
	var printed strings.Builder
	cmd.SetErr(&printed)
	cmd.SetOut(io.Discard)
	cmd.SetContext(context.WithValue(ctx, hostedKey{}, h))
	err := cmp.Or(h.setFlags(cmd), cmd.ValidateFlagGroups())
	if err == nil {
		err = h.join(cmd)
	}
	if err == nil {
		cmd.PreRun(cmd, args)
		err = cmd.RunE(cmd, args)
	}
	for line := range strings.Lines(printed.String()) {
		h.Notes = append(h.Notes, strings.TrimPrefix(strings.TrimSuffix(line, "\n"), cmd.Name()+": "))
	}
	return err
}

func (h *Hosted) setFlags(cmd *cobra.Command) error {
	var names []string
	values := map[string][]string{}
	for _, given := range h.Flags {
		name, value, valued := strings.Cut(strings.TrimPrefix(given, "--"), "=")
		flag := cmd.Flags().Lookup(strings.ReplaceAll(name, "_", "-"))
		if flag == nil || flag.Name == "out" {
			return fmt.Errorf("there is no option %s", name)
		}
		if !valued {
			value = flag.NoOptDefVal
		}
		if values[flag.Name] == nil {
			names = append(names, flag.Name)
		}
		values[flag.Name] = append(values[flag.Name], value)
	}
	for _, name := range names {
		if cmd.Flag(name).Value.Type() != "stringArray" {
			values[name] = []string{strings.Join(values[name], ",")}
		}
		for _, value := range values[name] {
			if err := cmd.Flags().Set(name, value); err != nil {
				return err
			}
		}
	}
	return nil
}

func (h *Hosted) readStems(options files.StemOptions) (*files.StemMap, error) {
	if h.Stems == nil {
		return nil, errors.New("no stems were given")
	}
	return h.Stems.StemMap("the stems", options)
}

// saveGrid writes a raster to its file, or for - hands it to a host.
func saveGrid(cmd *cobra.Command, path string, grid *models.Grid) error {
	if h := hostOf(cmd); h != nil && path == "-" {
		h.Ground = grid
		return nil
	}
	return files.SaveGrid(path, grid)
}
