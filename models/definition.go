package models

// Definition is all that the commands, and [files.Catalogue], need to know of a model. Package kit makes one from a few lines.
type Definition struct {
	// Name is what a scenario file calls the model. Summary says in a line what it is.
	Name, Summary string
	// Scenarios are the built-in ones. The first has the values that stand for those that a file leaves out.
	Scenarios []Scenario
}

// Scenario is one that is built into a model.
type Scenario struct {
	Name  string
	Steps int
	// Settings returns new ones each time.
	Settings func() Settings
}

// NewScenario makes a scenario of a function such as woodland.Default.
func NewScenario[Config any, Pointer interface {
	*Config
	Settings
}](name string, steps int, config func() Config) Scenario {
	return Scenario{Name: name, Steps: steps, Settings: func() Settings { return Pointer(new(config())) }}
}
