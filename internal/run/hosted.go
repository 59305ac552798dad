package run

import (
	"context"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/files"
	"github.com/weald-sim/weald/models"
)

// Hosted is a model that another program steps, and must close. It has no folder, but its states are those of a run.
type Hosted struct {
	Scenario *files.Scenario
	Model    models.Model
	// Closed, if not nil, is called once the model is.
	Closed func()
	history
}

// Close frees the model.
func (h *Hosted) Close() {
	if h.Model.Close(); h.Closed != nil {
		h.Closed()
	}
}

// Host starts a model, and touches no file.
func (o Options) Host(ctx context.Context) (*Hosted, error) {
	if err := o.checkScenarios(); err != nil {
		return nil, err
	}
	model, err := o.open(ctx)
	if err != nil {
		return nil, err
	}
	return &Hosted{Scenario: o.Scenario, Model: model, history: o.history()}, nil
}

// LoadHosted takes up a state, or the checkpoint in a run's folder. With settings, it branches from there.
func LoadHosted(ctx context.Context, catalogue files.Catalogue, path string, hardware engine.Hardware, settings ...string) (*Hosted, error) {
	origin, err := OpenOrigin(ctx, hardware.Ranks, catalogue, path)
	if err != nil {
		return nil, err
	}
	defer origin.Close()
	options := Options{Name: origin.Name, Origin: origin, Hardware: hardware}
	if len(settings) > 0 {
		if options.Scenario, err = origin.Future(&files.ScenarioLoader{Ranks: hardware.Ranks}, "", settings...); err != nil {
			return nil, err
		}
		return options.Host(ctx)
	}
	h := &Hosted{history: options.history()}
	if h.Scenario, err = catalogue.ParseSaved(origin.TOML); err != nil {
		return nil, err
	}
	hardware.Work = engine.Work{Rows: origin.Plants, Steps: h.Scenario.Steps - origin.Step}
	if h.Model, err = h.Scenario.Settings.Load(ctx, origin.Checkpoint, hardware); err != nil {
		return nil, err
	}
	return h, nil
}

// Save writes the model's state, atomically.
func (h *Hosted) Save(ctx context.Context, path string) error {
	scenario, n := *h.Scenario, note{Plants: h.Model.Population(), history: h.history}
	scenario.Steps = max(scenario.Steps, h.Model.Engine().Steps()) // a host can go on past the last step
	n.Summary = files.AppendSummary(files.SummaryHeader(h.Model), h.Model)
	return n.save(ctx, path, &scenario, h.Model.Engine())
}
