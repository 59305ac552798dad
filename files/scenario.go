package files

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"reflect"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/models"
	"github.com/weald-sim/weald/models/woodland"
)

const mostSteps = 1_000_000

// Scenario is all that decides a run's results.
type Scenario struct {
	Model string `toml:"model" comment:"The model that the settings below are for"`
	Steps int    `toml:"steps" comment:"The last step"`
	// Settings points to the model's Config, such as a *woodland.Config.
	Settings models.Settings
	Output   Output `toml:"output"`

	inputs []string
	// sharesSet has the keys of the settings that gave a species its share, in lower case.
	sharesSet []string
	// notes tell what was assumed in loading it.
	notes []string
	// isBranch says that its first plants come from a checkpoint.
	isBranch bool
}

// LoadScenario returns the built-in scenario with a name, or else the one in that
// TOML file, changed by settings such as "plants=1000". It has been checked, and the files that it names have been read.
func LoadScenario(name string, settings ...string) (*Scenario, error) {
	return new(ScenarioLoader).Load(name, settings...)
}

// Load is [LoadScenario].
func (l *ScenarioLoader) Load(name string, settings ...string) (*Scenario, error) {
	s, source, err := findScenario(name)
	if err != nil {
		return nil, err
	}
	return s.finish(l, settings, source)
}

// findScenario returns no source for a built-in scenario.
func findScenario(name string) (*Scenario, *scenarioSource, error) {
	if builtIn, ok := builtInScenarios[name]; ok {
		return builtIn(), nil, nil
	}
	text, err := readScenario(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil, fmt.Errorf("%s is neither a file nor a built-in scenario (%s)", name, strings.Join(ScenarioNames(), ", "))
	}
	if err != nil {
		return nil, nil, err
	}
	source := &scenarioSource{name: name, text: text}
	s, err := source.scenario()
	return s, source, err
}

// ParseScenario is like [LoadScenario] for the text of the file at a path.
// The files that it names are looked for from that file's folder, and those that settings name from the present one.
func ParseScenario(path string, text []byte, settings ...string) (*Scenario, error) {
	return (&scenarioSource{name: path, text: text}).parse(new(ScenarioLoader), settings)
}

// ParseSavedScenario reads what [Scenario.TOML] wrote, to take up a checkpoint with.
// It reads no raster, since the checkpoint has their values.
func ParseSavedScenario(text []byte, settings ...string) (*Scenario, error) {
	return (&scenarioSource{name: "its scenario", text: text, saved: true}).parse(nil, settings)
}

func (source *scenarioSource) parse(loader *ScenarioLoader, settings []string) (*Scenario, error) {
	s, err := source.scenario()
	if err != nil {
		return nil, err
	}
	return s.finish(loader, settings, source)
}

// scenario returns what the source says, neither checked nor with its inputs read.
func (source *scenarioSource) scenario() (*Scenario, error) {
	s, err := source.decode()
	if err != nil {
		return nil, err
	}
	for _, path := range s.paths() {
		if *path != "" && !filepath.IsAbs(*path) && !source.saved {
			*path = filepath.Join(filepath.Dir(source.name), *path)
		}
	}
	if source.saved {
		s.keepSavedMeaning(source.text)
	}
	return s, nil
}

// finish applies the settings, reads the inputs and checks the result.
func (s *Scenario) finish(loader *ScenarioLoader, settings []string, source *scenarioSource) (*Scenario, error) {
	hasOwnPlants := s.isSized()
	if source != nil {
		hasOwnPlants = source.lineOf("plants") > 0
	}
	set, err := s.change(settings)
	if err == nil && (source == nil || !source.saved) {
		err = s.readEnvironment(loader)
		if awaitsStems := set["plants"] && s.Value("plants") == int64(0); err == nil && !awaitsStems {
			err = s.takeRastersExtent()
		}
	}
	if !set["plants"] && (set["density"] || !hasOwnPlants) {
		s.fillWorld()
	}
	if err == nil {
		err = s.Check()
	}
	if err != nil {
		return nil, s.blame(source, set, err)
	}
	return s, nil
}

// blame gives an error the line of the source from which the wrong value came, if it did.
func (s *Scenario) blame(source *scenarioSource, set map[string]bool, err error) error {
	if wrong, ok := errors.AsType[*models.SettingError](err); ok && source != nil && !set[strings.ToLower(wrong.Key)] {
		return source.blame(s, wrong)
	}
	return err
}

// Check returns a [*models.SettingError] for the first setting that makes no sense.
func (s *Scenario) Check() error {
	switch seed := reflect.ValueOf(s.Settings).Elem().FieldByName("Seed"); {
	case s.Steps < 0 || s.Steps > mostSteps:
		return models.Refuse("steps", "is %d, but must be from 0 to %d", s.Steps, mostSteps)
	case seed.CanUint() && seed.Uint() > 1<<63-1: // TOML holds no more
		return models.Refuse("seed", "is %d, but must be below 2^63", seed.Uint())
	}
	if err := cmp.Or(s.Output.check(), s.Settings.Check()); err != nil {
		return err
	}
	return s.checkSeries()
}

// Inputs returns the paths of the rasters and tables that were read with the scenario.
func (s *Scenario) Inputs() []string { return s.inputs }

// Open starts the scenario's model. Unless the hardware states its Work, the engine is told the scenario's.
func (s *Scenario) Open(ctx context.Context, hardware engine.Hardware) (models.Model, error) {
	return s.Settings.Open(ctx, s.withWork(hardware))
}

func (s *Scenario) withWork(hardware engine.Hardware) engine.Hardware {
	if hardware.Work == (engine.Work{}) {
		hardware.Work = engine.Work{Rows: s.Settings.Rows(), Steps: s.Steps}
	}
	return hardware
}

// TOML returns the whole scenario as a file, with a comment on each key where it first appears.
func (s *Scenario) TOML() ([]byte, error) {
	document := s.document()
	for field, setting := range document.Fields() {
		if isOptional(field) && setting.Elem().IsZero() {
			setting.SetZero() // the encoder leaves a pointer out only if it is nil
		}
	}
	full, err := toml.Marshal(document.Interface())
	var text []byte
	said := map[string]bool{}
	for line := range bytes.Lines(full) {
		if !said[string(line)] {
			text = append(text, line...)
		}
		said[string(line)] = line[0] == '#'
	}
	if c, ok := s.Settings.(*woodland.Config); ok && c.World.TorusIsDefault {
		text = bytes.Replace(text, []byte("\ntorus = true\n"), []byte("\n# torus = true\n"), 1)
	}
	return text, err
}
