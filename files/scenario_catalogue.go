package files

import (
	"slices"
	"strings"

	"github.com/weald-sim/weald/models"
	"github.com/weald-sim/weald/models/lsystem"
	"github.com/weald-sim/weald/models/woodland"
	"github.com/weald-sim/weald/models/zoi"
)

// Catalogue is the models whose scenarios can be loaded. The first is that of a file which names none. An empty one stands for [BuiltIn].
type Catalogue []models.Definition

// BuiltIn returns Weald's own models.
func BuiltIn() Catalogue { return Catalogue{woodland.Model, lsystem.Model, zoi.Model} }

// DefaultScenario is the default of [BuiltIn].
const DefaultScenario = "woodland"

// ScenarioNames lists the scenarios of [BuiltIn].
func ScenarioNames() []string { return BuiltIn().Names() }

func (c Catalogue) orBuiltIn() Catalogue {
	if len(c) == 0 {
		return BuiltIn()
	}
	return c
}

// Default names the scenario that runs if none is named: the first model's first.
func (c Catalogue) Default() string { return c.orBuiltIn()[0].Scenarios[0].Name }

// Names lists the models' built-in scenarios.
func (c Catalogue) Names() (names []string) {
	for _, model := range c.orBuiltIn() {
		for _, scenario := range model.Scenarios {
			names = append(names, scenario.Name)
		}
	}
	slices.Sort(names)
	return names
}

// builtIn returns the scenario with a name, or nil.
func (c Catalogue) builtIn(name string) *Scenario {
	for _, model := range c.orBuiltIn() {
		for _, scenario := range model.Scenarios {
			if scenario.Name == name {
				return c.newScenario(model, scenario)
			}
		}
	}
	return nil
}

// defaultOf returns a model's first scenario.
func (c Catalogue) defaultOf(name string) (*Scenario, error) {
	var known []string
	for _, model := range c.orBuiltIn() {
		if known = append(known, model.Name); model.Name == name {
			return c.newScenario(model, model.Scenarios[0]), nil
		}
	}
	slices.Sort(known)
	return nil, models.Refuse("model", "is %.40q, but must be one of %s. Another model's scenarios and results need that model's own program", name, strings.Join(known, ", "))
}

func (c Catalogue) newScenario(model models.Definition, builtIn models.Scenario) *Scenario {
	return &Scenario{Model: model.Name, Steps: builtIn.Steps, Settings: builtIn.Settings(), Output: Output{Format: CSV, CheckpointSeconds: 60}, catalogue: c}
}
