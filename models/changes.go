package models

// Changeable is a [Model] that can be changed while it runs, as from the viewer. Its settings are [Amendable].
type Changeable interface {
	Offers() []Offer
	// Change has the model go on as if its settings had been amended from the start.
	Change(Change) error
	// Events lists what its settings have in store, past and to come, with the amendments last.
	Events() []Event
}

// Amendable is [Settings] that can record a change, so that a run with changes can be saved and played again.
type Amendable interface {
	Amend(Change) error
}

// Offer is a kind of change, with what must be asked for.
type Offer struct {
	Kind  string `json:"kind"`
	Label string `json:"label"`
	// Placed says that it can be kept to a circle, and Species that it takes one of [About].Species.
	Placed  bool `json:"placed"`
	Species bool `json:"species"`
	// Amount names the number that it takes, if any, and Usual is a value for that.
	Amount string  `json:"amount"`
	Usual  float64 `json:"usual"`
	// Least and Most bound the amount, unless both are 0.
	Least float64 `json:"least"`
	Most  float64 `json:"most"`
}

// Change is an offer taken up. It is made at the start of a step, the first of which is 1.
type Change struct {
	Step    int      `toml:"step" range:"1 1e9"`
	Kind    string   `toml:"kind"`
	Amount  *float64 `toml:"amount,omitempty" range:"-1e30 1e30"`
	Species string   `toml:"species,omitempty"`
	Circle
}

// Circle is in map coordinates. Without a radius, it stands for the whole world.
type Circle struct {
	X      float64 `toml:"x,omitempty" range:"-1e12 1e12"`
	Y      float64 `toml:"y,omitempty" range:"-1e12 1e12"`
	Radius float64 `toml:"radius,omitempty" range:"0 1e9"`
}

// Event is something that a scenario has happen, in words.
type Event struct {
	// With Every, it comes again until the end, or Until.
	Step, Every, Until int
	Text               string
	Circle
}
