package files

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/weald-sim/weald/models"
	"github.com/weald-sim/weald/models/keys"
)

// Load returns the built-in scenario with a name, or else the one in that TOML file, changed by settings such as "plants=1000".
// Without a name it is the default. It has been checked, and the files that it names have been read.
func (c Catalogue) Load(name string, settings ...string) (*Scenario, error) {
	return (&ScenarioLoader{Models: c}).Load(cmp.Or(name, c.Default()), settings...)
}

// ParseSaved reads what [Scenario.TOML] wrote, to take up a checkpoint with. It reads no raster, since the checkpoint has their values.
func (c Catalogue) ParseSaved(text []byte, settings ...string) (*Scenario, error) {
	return (&ScenarioLoader{Models: c}).parse(savedSource(text), settings)
}

func savedSource(text []byte) *scenarioSource {
	return &scenarioSource{name: "its scenario", text: text, saved: true}
}

// LoadScenario is [Catalogue.Load] for Weald's own models.
func LoadScenario(name string, settings ...string) (*Scenario, error) {
	return new(ScenarioLoader).Load(name, settings...)
}

// ParseScenario is like [LoadScenario] for the text of the file at a path.
// The files that it names are looked for from that file's folder, and those that settings name from the present one.
func ParseScenario(path string, text []byte, settings ...string) (*Scenario, error) {
	return new(ScenarioLoader).parse(&scenarioSource{name: path, text: text}, settings)
}

// ParseSavedScenario is [Catalogue.ParseSaved] for Weald's own models.
func ParseSavedScenario(text []byte, settings ...string) (*Scenario, error) {
	return BuiltIn().ParseSaved(text, settings...)
}

// Load is like [Catalogue.Load], but needs a name.
func (l *ScenarioLoader) Load(name string, settings ...string) (*Scenario, error) {
	s, source, err := l.Models.find(name)
	if err != nil {
		return nil, err
	}
	return s.finish(l, source, settings, models.Loading{})
}

func (l *ScenarioLoader) parse(source *scenarioSource, settings []string) (*Scenario, error) {
	s, err := source.scenario(l.Models)
	if err != nil {
		return nil, err
	}
	return s.finish(l, source, settings, models.Loading{})
}

// find returns no source for a built-in scenario.
func (c Catalogue) find(name string) (*Scenario, *scenarioSource, error) {
	if s := c.builtIn(name); s != nil {
		return s, nil, nil
	}
	text, err := readScenario(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil, fmt.Errorf("%s is neither a file nor a built-in scenario (%s)", name, strings.Join(c.Names(), ", "))
	}
	if err != nil {
		return nil, nil, err
	}
	source := &scenarioSource{name: name, text: text}
	s, err := source.scenario(c)
	return s, source, err
}

// scenario returns what the source says, neither checked nor with its inputs read.
func (source *scenarioSource) scenario(catalogue Catalogue) (*Scenario, error) {
	s, err := source.decode(catalogue)
	if err != nil {
		return nil, err
	}
	if !source.saved {
		s.findFilesFrom(source.name)
	} else if upgrader, ok := s.Settings.(models.Upgrader); ok {
		upgrader.Upgrade(source.text)
	}
	return s, nil
}

// finish applies the settings, reads the inputs, lets the model settle the rest, and checks the result.
// For a branch, the loading says what it takes over from.
func (s *Scenario) finish(loader *ScenarioLoader, source *scenarioSource, settings []string, loading models.Loading) (*Scenario, error) {
	loading.Original, loading.InFile = keys.Clone(s.Settings), source.gives
	loading.BuiltIn, loading.Saved = source == nil, source != nil && source.saved
	err := s.apply(settings)
	if err == nil {
		err = s.settle(loader, loading)
	}
	if err == nil {
		err = s.Check()
	}
	if err != nil {
		return nil, s.blame(source, err)
	}
	return s, nil
}

func (s *Scenario) settle(loader *ScenarioLoader, loading models.Loading) (err error) {
	if loading.Earlier != nil && s.Steps < loading.From {
		return models.Refuse("steps", "is %d, but the checkpoint is at step %d, and steps go on from there", s.Steps, loading.From)
	}
	if err := s.keepOwnFiles(loading.Saved); err != nil {
		return err
	}
	if err := s.readRasters(loader, loading.Saved); err != nil {
		return err
	}
	if settler, ok := s.Settings.(models.Settler); ok {
		loading.Steps, loading.Set = s.Steps, s.given
		loading.ReadSeries = func(series models.Series) ([]float32, error) { return readSeries(series, s.Steps) }
		s.notes, err = settler.Settle(loading)
	}
	return err
}

// blame gives an error the line of the source from which the wrong value came, if it did.
func (s *Scenario) blame(source *scenarioSource, err error) error {
	if wrong, ok := errors.AsType[*models.SettingError](err); ok && source != nil && !s.given[strings.ToLower(wrong.Key)] {
		return source.blame(s, wrong)
	}
	return err
}
