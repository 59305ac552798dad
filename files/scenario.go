package files

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/models/woodland"
)

// DefaultScenario is the built-in scenario whose values stand for those that a file leaves out.
const DefaultScenario = "woodland"

const (
	woodlandModel = "woodland"
	mostSteps     = 1_000_000
)

// Scenario is all that decides a run's results.
type Scenario struct {
	Model string `toml:"model" comment:"The model that the settings below are for"`
	Steps int    `toml:"steps" comment:"Years to run"`
	woodland.Config
	SpeciesMap map[string]string `toml:"species_map" comment:"For --plants: the species that each of a stem map's codes stands for, such as\nBEPE = 'birch'. The code '*' stands for all others. A species' own name needs no entry."`
	Output     Output            `toml:"output"`
}

// Output says what a run writes as it goes.
type Output struct {
	SnapshotEvery     int         `toml:"snapshot_every" comment:"Write the plants and the ground light every so many steps, or with 0 only at the end"`
	Format            TableFormat `toml:"format" comment:"Of the snapshots' plants: 'csv' or 'parquet'"`
	CheckpointSeconds float64     `toml:"checkpoint_seconds" comment:"Time between checkpoints. With 0, only Ctrl-C saves one"`
}

var builtInScenarios = map[string]struct {
	steps  int
	config func() woodland.Config
}{
	DefaultScenario:   {250, woodland.Default},
	"five-trees":      {258, woodland.FiveTrees},
	"trees-and-herbs": {50, woodland.TreesAndHerbs},
}

// ScenarioNames lists the built-in scenarios.
func ScenarioNames() []string { return slices.Sorted(maps.Keys(builtInScenarios)) }

func builtInScenario(name string) (*Scenario, bool) {
	builtIn, ok := builtInScenarios[name]
	if !ok {
		return nil, false
	}
	return &Scenario{
		Model: woodlandModel, Steps: builtIn.steps, Config: builtIn.config(),
		SpeciesMap: map[string]string{}, Output: Output{Format: CSV, CheckpointSeconds: 60},
	}, true
}

// LoadScenario returns the built-in scenario with a name, or else the one in that
// TOML file, changed by settings such as "plants=1000". It has been checked.
func LoadScenario(name string, settings ...string) (*Scenario, error) {
	if s, ok := builtInScenario(name); ok {
		return s.finish(settings, nil)
	}
	text, err := readScenario(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s is neither a file nor a built-in scenario (%s)", name, strings.Join(ScenarioNames(), ", "))
	}
	if err != nil {
		return nil, err
	}
	return ParseScenario(name, text, settings...)
}

// ParseScenario is like [LoadScenario] for TOML text. Errors call it by the name.
func ParseScenario(name string, text []byte, settings ...string) (*Scenario, error) {
	source := &scenarioSource{name: name, text: text}
	s, err := source.decode()
	if err != nil {
		return nil, err
	}
	return s.finish(settings, source)
}

// finish applies the settings and checks the result. A wrong value that came from the source is given its line.
func (s *Scenario) finish(settings []string, source *scenarioSource) (*Scenario, error) {
	set := map[string]bool{}
	for _, setting := range settings {
		key, value, ok := strings.Cut(setting, "=")
		if !ok {
			return nil, fmt.Errorf("cannot set %q: write key=value, such as plants=1000", setting)
		}
		key = strings.TrimSpace(key)
		if err := s.Set(key, strings.TrimSpace(value)); err != nil {
			return nil, fmt.Errorf("cannot set %s: %w", setting, err)
		}
		set[strings.ToLower(key)] = true
	}
	err := s.Check()
	if wrong, ok := errors.AsType[*woodland.SettingError](err); ok && source != nil && !set[strings.ToLower(wrong.Key)] {
		err = source.blame(s, wrong)
	}
	if err != nil {
		return nil, err
	}
	return s, nil
}

// Check returns a [*woodland.SettingError] for the first setting that makes no sense.
func (s *Scenario) Check() error {
	switch out := s.Output; {
	case s.Model != woodlandModel:
		return woodland.Refuse("model", "is %q, but the only model is %q", s.Model, woodlandModel)
	case s.Steps < 0 || s.Steps > mostSteps:
		return woodland.Refuse("steps", "is %d, but must be from 0 to %d", s.Steps, mostSteps)
	case out.SnapshotEvery < 0:
		return woodland.Refuse("output.snapshot_every", "is %d, but must be 0 or more", out.SnapshotEvery)
	case out.Format != CSV && out.Format != Parquet:
		return woodland.Refuse("output.format", "is %q, but must be %q or %q", out.Format, CSV, Parquet)
	case !(out.CheckpointSeconds >= 0 && out.CheckpointSeconds <= 1e9):
		return woodland.Refuse("output.checkpoint_seconds", "is %g, but must be from 0 to 1e9", out.CheckpointSeconds)
	case s.Seed > 1<<63-1: // TOML holds no more
		return woodland.Refuse("seed", "is %d, but must be below 2^63", s.Seed)
	}
	if err := s.Config.Check(); err != nil {
		return err
	}
	for _, code := range slices.Sorted(maps.Keys(s.SpeciesMap)) {
		if name := s.SpeciesMap[code]; s.SpeciesIndex(name) < 0 {
			return woodland.Refuse("species_map."+code, "is %q, which is none of the scenario's species (%s)", name, s.speciesNames())
		}
	}
	return nil
}

func (s *Scenario) speciesNames() string {
	names := make([]string, len(s.Species))
	for i, species := range s.Species {
		names[i] = species.Name
	}
	return strings.Join(names, ", ")
}

// Open starts the scenario's model. Unless the hardware states its Work, the engine is told the scenario's.
func (s *Scenario) Open(ctx context.Context, hardware engine.Hardware) (*woodland.Woodland, error) {
	if hardware.Work == (engine.Work{}) {
		hardware.Work = engine.Work{Rows: s.Plants, Steps: s.Steps}
	}
	return woodland.New(ctx, s.Config, hardware)
}

// TOML returns the whole scenario as a file, with a comment on each key where it first appears.
func (s *Scenario) TOML() ([]byte, error) {
	full, err := toml.Marshal(s)
	var text []byte
	said := map[string]bool{}
	for line := range bytes.Lines(full) {
		if !said[string(line)] {
			text = append(text, line...)
		}
		said[string(line)] = line[0] == '#'
	}
	return text, err
}
