package files

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/models"
	"github.com/weald-sim/weald/models/lsystem"
	"github.com/weald-sim/weald/models/woodland"
	"github.com/weald-sim/weald/models/zoi"
)

// Past is a saved run, from which others branch with changed settings. Several goroutines may use it at once.
type Past struct {
	// TOML is the run's scenario, as [Scenario.TOML] wrote it.
	TOML       []byte
	Checkpoint *engine.Checkpoint
}

// Future returns the scenario with which a run goes on from the past: the one with a name, or without a name the past's own,
// changed by settings. Its steps, and the years of its events, go on from the checkpoint's.
func (p Past) Future(loader *ScenarioLoader, name string, settings ...string) (*Scenario, error) {
	earlier, err := ParseSavedScenario(p.TOML)
	if err != nil {
		return nil, err
	}
	var s *Scenario
	var source *scenarioSource
	if name == "" {
		s, err = (&scenarioSource{name: "its scenario", text: p.TOML, saved: true}).scenario()
	} else {
		s, source, err = findScenario(name)
	}
	switch {
	case err != nil:
		return nil, err
	case s.Model != earlier.Model:
		return nil, fmt.Errorf("the model of %s is %s, but the checkpoint's is %s", name, s.Model, earlier.Model)
	}
	s.isBranch = true
	set, err := s.change(settings)
	if err != nil {
		return nil, err
	}
	if err := s.readNewInputs(loader, set, name == ""); err != nil {
		return nil, s.blame(source, set, err)
	}
	if err := s.follow(earlier, set, p.Checkpoint.Steps); err != nil {
		return nil, s.blame(source, set, err)
	}
	return s, nil
}

// readNewInputs leaves alone the rasters that a saved scenario names, since the checkpoint has their values.
func (s *Scenario) readNewInputs(loader *ScenarioLoader, set map[string]bool, saved bool) error {
	if c, ok := s.Settings.(*woodland.Config); ok && saved {
		rasters := map[string]*woodland.Raster{"barrier": &c.Environment.Barrier.Raster}
		for _, layer := range c.Environment.Layers() {
			rasters[layer.Name] = &layer.Raster
			if layer.Series != "" && !set["environment."+layer.Name+".yearly"] {
				layer.Yearly = nil
			}
		}
		for name, raster := range rasters {
			if kept := *raster; !set["environment."+name+".raster"] {
				*raster = woodland.Raster{}
				defer func() { *raster = kept }()
			}
		}
	}
	return s.readEnvironment(loader)
}

var (
	// startKeys are those of a woodland that say only how it starts.
	startKeys = regexp.MustCompile(`^(plants|start|density|species_map\..*|environment\..*\.drift|species\..*\.(share|start_dbh))$`)
	// liveKeys are those of the other models that can change in the course of a run.
	liveKeys = regexp.MustCompile(`^(steps|seed|output\..*|asymmetry|arena\.points|upkeep|stop_below|(sun|snow|wind)\..*|species\..*\.(lifespan|seeds|maturity|dispersal|mutation))$`)
)

// follow fits the scenario to take over from an earlier one after a step, and checks it.
func (s *Scenario) follow(earlier *Scenario, set map[string]bool, step int) (err error) {
	if s.Steps < step {
		return models.Refuse("steps", "is %d, but the checkpoint is at step %d, and steps go on from there", s.Steps, step)
	}
	c, ok := s.Settings.(*woodland.Config)
	if !ok {
		return s.checkLiveChanges(earlier)
	}
	for _, key := range slices.Sorted(maps.Keys(set)) {
		if startKeys.MatchString(key) {
			return models.Refuse(key, "says how a run starts, so it cannot change after a checkpoint: bring plants in by an event of kind introduce")
		}
	}
	if *c, err = c.After(*earlier.Settings.(*woodland.Config), step); err != nil {
		return err
	}
	return s.Check()
}

func (s *Scenario) checkLiveChanges(earlier *Scenario) error {
	if err := s.Check(); err != nil {
		return err
	}
	changes, err := s.changesFrom(earlier)
	for _, change := range changes {
		if !liveKeys.MatchString(change.Key) {
			return models.Refuse(change.Key, "shapes the first plants or their world, so it cannot change after a checkpoint")
		}
		if forest, ok := s.Settings.(*lsystem.Config); ok && change.Key == "seed" && forest.HasRandomShapes() {
			return models.Refuse("seed", "decides the shapes that a stochastic grammar gives, so it cannot change after a checkpoint")
		}
	}
	return err
}

// Open takes the past up with a scenario that [Past.Future] gave.
func (p Past) Open(ctx context.Context, future *Scenario, hardware engine.Hardware) (models.Model, error) {
	if hardware.Work == (engine.Work{}) {
		hardware.Work = engine.Work{Rows: future.Settings.Rows(), Steps: future.Steps - p.Checkpoint.Steps}
	}
	reseeded := *p.Checkpoint
	switch c := future.Settings.(type) {
	case *woodland.Config:
		earlier, err := ParseSavedScenario(p.TOML)
		if err != nil {
			return nil, err
		}
		return models.OrNil(woodland.Branch(ctx, *c, *earlier.Settings.(*woodland.Config), p.Checkpoint, hardware))
	case *lsystem.Config:
		reseeded.Config.Seed = c.Seed
	case *zoi.Config:
		reseeded.Config.Seed = c.Seed
	}
	return future.Settings.Load(ctx, &reseeded, hardware)
}

// Changes returns the settings in which a future differs from the past, by key. One that it lacks has no value.
func (p Past) Changes(future *Scenario) ([]Setting, error) {
	earlier, err := ParseSavedScenario(p.TOML)
	if err != nil {
		return nil, err
	}
	return future.changesFrom(earlier)
}

func (s *Scenario) changesFrom(earlier *Scenario) (changes []Setting, err error) {
	var values [2]map[string]string
	for i, scenario := range []*Scenario{earlier, s} {
		var document map[string]any
		text, err := scenario.TOML()
		if err == nil {
			err = toml.Unmarshal(text, &document)
		}
		if err != nil {
			return nil, err
		}
		values[i] = map[string]string{}
		listValues(values[i], "", document)
	}
	either := maps.Clone(values[0])
	maps.Copy(either, values[1])
	for _, key := range slices.Sorted(maps.Keys(either)) {
		if values[0][key] != values[1][key] {
			changes = append(changes, Setting{key, values[1][key]})
		}
	}
	return changes, nil
}

// listValues lists a document's values by the keys that a setting would name them by.
func listValues(values map[string]string, prefix string, value any) {
	table, isTable := value.(map[string]any)
	for key, inner := range table {
		listValues(values, prefix+key+".", inner)
	}
	list, _ := value.([]any)
	for i, entry := range list {
		if table, isTable = entry.(map[string]any); isTable {
			name := cmp.Or(table["name"], table["trait"], any(i+1))
			listValues(values, fmt.Sprint(prefix, name, "."), entry)
		}
	}
	if !isTable {
		values[strings.TrimSuffix(prefix, ".")] = fmt.Sprint(value)
	}
}
