package files

import (
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/models"
	"github.com/weald-sim/weald/models/keys"
)

// Past is a saved run, from which others branch with changed settings. Several goroutines may use it at once.
type Past struct {
	// Models has the run's among them.
	Models Catalogue
	// TOML is the run's scenario, as [Scenario.TOML] wrote it.
	TOML       []byte
	Checkpoint *engine.Checkpoint
}

// Future returns the scenario with which a run goes on from the past: the one with a name, or without a name the past's own,
// changed by settings. Its steps, and the years of its events, go on from the checkpoint's.
func (p Past) Future(loader *ScenarioLoader, name string, settings ...string) (*Scenario, error) {
	earlier, err := p.Models.ParseSaved(p.TOML)
	if err != nil {
		return nil, err
	}
	var s *Scenario
	source := savedSource(p.TOML)
	if name == "" {
		s, err = source.scenario(p.Models)
	} else {
		s, source, err = p.Models.find(name)
	}
	switch {
	case err != nil:
		return nil, err
	case s.Model != earlier.Model:
		return nil, fmt.Errorf("the model of %s is %s, but the checkpoint's is %s", name, s.Model, earlier.Model)
	}
	if _, err := s.finish(loader, source, settings, models.Loading{Earlier: earlier.Settings, From: p.Checkpoint.Steps}); err != nil {
		return nil, err
	}
	if err := s.checkLive(earlier); err != nil {
		return nil, s.blame(source, err)
	}
	return s, nil
}

// checkLive refuses a change that might do nothing, or harm, in the course of a run.
func (s *Scenario) checkLive(earlier *Scenario) error {
	if _, decidesItself := s.Settings.(models.Brancher); decidesItself {
		return nil
	}
	live := []string{"steps", "seed", "output"}
	for key := range keys.All(s.Settings) {
		if key.Field.Tag.Get("live") == "true" {
			live = append(live, key.Path)
		}
	}
	for _, change := range s.changesFrom(earlier) {
		if !slices.ContainsFunc(live, func(path string) bool { return strings.HasPrefix(change.Key+".", path+".") }) {
			return models.Refuse(change.Key, "shapes the first plants or their world, so it cannot change after a checkpoint. Those that are tagged live can: %s", listOf(live))
		}
	}
	return nil
}

// Open takes the past up with a scenario that [Past.Future] gave.
func (p Past) Open(ctx context.Context, future *Scenario, hardware engine.Hardware) (models.Model, error) {
	if hardware.Work == (engine.Work{}) {
		hardware.Work = engine.Work{Rows: future.Settings.Rows(), Steps: future.Steps - p.Checkpoint.Steps}
	}
	if brancher, ok := future.Settings.(models.Brancher); ok {
		earlier, err := p.Models.ParseSaved(p.TOML)
		if err != nil {
			return nil, err
		}
		return brancher.Branch(ctx, earlier.Settings, p.Checkpoint, hardware)
	}
	reseeded := *p.Checkpoint
	if seed, ok := future.Value("seed").(int64); ok {
		reseeded.Config.Seed = uint64(seed)
	}
	return future.Settings.Load(ctx, &reseeded, hardware)
}

// Changes returns the settings in which a future differs from the past, by key. One that it lacks has no value.
func (p Past) Changes(future *Scenario) ([]Setting, error) {
	earlier, err := p.Models.ParseSaved(p.TOML)
	if err != nil {
		return nil, err
	}
	return future.changesFrom(earlier), nil
}

func (s *Scenario) changesFrom(earlier *Scenario) (changes []Setting) {
	before, now := earlier.listValues(), s.listValues()
	either := maps.Clone(before)
	maps.Copy(either, now)
	for _, key := range slices.Sorted(maps.Keys(either)) {
		if before[key] != now[key] {
			changes = append(changes, Setting{key, now[key]})
		}
	}
	return changes
}

// listValues lists the values that a file would have, by the keys that a setting would name them by.
func (s *Scenario) listValues() map[string]string {
	values := map[string]string{}
	for key := range keys.All(s.document().Interface()) {
		value := key.Value
		if !strings.Contains(key.Path, ".") {
			value = value.Elem() // the document only points to it
		}
		isLeftOut := keys.IsOptional(key.Field) && value.IsZero()
		switch value = reflect.Indirect(value); {
		case isLeftOut || !value.IsValid() || keys.IsTable(value.Type()) || keys.IsListOfTables(value.Type()):
		case value.Kind() == reflect.Map:
			for name, entry := range value.Seq2() {
				values[fmt.Sprint(key.Path, ".", name)] = fmt.Sprint(entry)
			}
		default:
			values[key.Path] = fmt.Sprint(value)
		}
	}
	return values
}
