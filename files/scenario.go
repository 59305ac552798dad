package files

import (
	"bytes"
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/pelletier/go-toml/v2"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/models"
	"github.com/weald-sim/weald/models/keys"
)

const mostSteps = 1_000_000

// Scenario is all that decides a run's results.
type Scenario struct {
	Model string `toml:"model" comment:"The model that the settings below are for"`
	Steps int    `toml:"steps" comment:"The last step"`
	// Settings points to the model's Config, such as a *woodland.Config.
	Settings models.Settings
	Output   Output `toml:"output"`

	// catalogue is the one that it was loaded from.
	catalogue Catalogue
	inputs    []string
	// given has the keys of the settings that changed it, in lower case.
	given map[string]bool
	// notes tell what was assumed in loading it.
	notes []string
}

// Check returns a [*models.SettingError] for the first setting that makes no sense.
func (s *Scenario) Check() error {
	if s.Steps < 0 || s.Steps > mostSteps {
		return models.Refuse("steps", "is %d, but must be from 0 to %d", s.Steps, mostSteps)
	}
	for key := range keys.All(s.Settings) {
		if key.Value.CanUint() && key.Value.Uint() > math.MaxInt64 { // TOML holds no more
			return models.Refuse(key.Path, "is %d, but must be below 2^63", key.Value.Uint())
		}
	}
	if err := cmp.Or(s.Output.check(), s.Settings.Check()); err != nil {
		return err
	}
	_, err := s.review()
	return err
}

// Doubts tells of settings that are allowed but are likelier a mistake, such as one that has no effect, and of what was assumed.
// A scenario that is to start from a stem map has 0 plants until then.
func (s *Scenario) Doubts() []string {
	doubts, _ := s.review() // it has been checked
	return append(doubts, s.notes...)
}

func (s *Scenario) review() (doubts []string, err error) {
	if reviewer, ok := s.Settings.(models.Reviewer); ok {
		return reviewer.Review(s.Steps)
	}
	return nil, nil
}

// Catalogue returns the models among which the scenario was found.
func (s *Scenario) Catalogue() Catalogue { return s.catalogue }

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
	full, err := s.marshal()
	var text []byte
	said := map[string]bool{}
	for line := range bytes.Lines(full) {
		if !said[string(line)] {
			text = append(text, line...)
		}
		said[string(line)] = line[0] == '#'
	}
	if unstater, ok := s.Settings.(models.Unstater); ok {
		for _, key := range unstater.Unstated() {
			text = commentOut(text, key)
		}
	}
	return text, err
}

// Values returns every setting, in the tables that a file has them in.
func (s *Scenario) Values() (values map[string]any, err error) {
	text, err := s.marshal()
	if err == nil {
		err = toml.Unmarshal(text, &values)
	}
	return values, err
}

func (s *Scenario) marshal() ([]byte, error) {
	document := s.document()
	for field, setting := range document.Fields() {
		if keys.IsOptional(field) && setting.Elem().IsZero() {
			setting.SetZero() // the encoder leaves a pointer out only if it is nil
		}
	}
	return toml.Marshal(document.Interface())
}

func commentOut(text []byte, key string) []byte {
	for path, offset := range (&scenarioSource{text: text}).keys() {
		if path == key+"." {
			return slices.Insert(text, offset, '#', ' ')
		}
	}
	return text
}
