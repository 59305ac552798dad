package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/weald-sim/weald/files"
	"github.com/weald-sim/weald/internal/run"
	"github.com/weald-sim/weald/models/stand"
)

// branch starts a new run from the checkpoint of another.
func (f *runFlags) branch(ctx context.Context, args []string, plot stand.Plot) (*run.Run, error) {
	if name := f.firstGiven(func(name string) bool { return name == "plants" || slices.Contains(f.forStems, name) }); name != "" {
		return nil, fmt.Errorf("--%s cannot go with --from, since the checkpoint has the plants", name)
	}
	origin, err := run.OpenOrigin(ctx, plot.Hardware.Ranks, f.models, f.from)
	if err != nil {
		return nil, err
	}
	defer origin.Close()
	f.setWorld(plot)
	name := strings.Join(args, "")
	scenario, err := origin.Future(&files.ScenarioLoader{Ranks: plot.Hardware.Ranks}, name, f.allSettings()...)
	if err != nil {
		return nil, err
	}
	if scenario.Steps == origin.Step && !f.cmd.Flag("steps").Changed {
		return nil, fmt.Errorf("the checkpoint is at the scenario's last step, %d: give a later one with --steps", origin.Step)
	}
	changes, err := origin.Changes(scenario)
	if err != nil {
		return nil, err
	}
	printNotes(f.cmd, append(scenario.Doubts(), fmt.Sprintf("branching from step %d of %s with %s", origin.Step, origin.Path, run.ListChanges(changes)))...)
	return run.Start(ctx, run.Options{
		Name: cmp.Or(name, origin.Name), Scenario: scenario, Origin: origin, Inputs: []string{origin.Path, name},
		Hardware: plot.Hardware, Folder: f.out, Overwrite: f.overwrite,
	})
}
