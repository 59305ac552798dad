// Package models says what a model offers to those that run it: scenario files,
// results, pictures, the viewer and sweeps. The models are in its subpackages.
package models

import (
	"cmp"
	"context"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/engine/ranks"
)

// Settings is a pointer to a model's Config: a struct whose fields are the keys of a scenario file. They have these tags:
//
//	toml:"key"        the key, by default the field's name; with ",omitempty", it is not written if it is zero
//	comment:"text"    what weald init writes above it
//	range:"low high"  the bounds of a number, for CheckRanges
//	live:"true"       it can change in the course of a run, as in a branch from a checkpoint
//	file:"Field"      it names a raster or a table, from which that *Grid or slice of structs beside it is filled
//	spread:"true"     beside a file tag: in a run over ranks, each reads only a part of the raster, as a [SpreadGrid]
//	file:"path"       it names a file that the model reads itself
//	parts:"a b"       on a slice of numbers: a table has it in the columns key_a and key_b
//	whole:"true"      on a slice of structs: a file must give each entry all its keys that are not omitempty
//	naming:"true"     it names its entry of a slice of structs, as a key called name does; without one, entries go by number from 1
//
// A slice or map that a file gives replaces the default one. The key seed is what --seed and a sweep's replicates set.
// Settings may also be a [Settler], [Reviewer], [Upgrader], [Unstater], [Brancher] or [Amendable].
type Settings interface {
	// Check returns a [*SettingError] for the first setting that makes no sense.
	Check() error
	// Rows is roughly how many rows a step searches, for the choice of back end.
	Rows() int
	// Open starts the model.
	Open(ctx context.Context, hardware engine.Hardware) (Model, error)
	// Load takes up a model that had these settings when its world was saved.
	Load(ctx context.Context, checkpoint *engine.Checkpoint, hardware engine.Hardware) (Model, error)
}

// Model is a running model, which must be closed. It is for one goroutine at a time.
// All its state is in its world, so saving that saves the model. No method but Step changes the digest or a later draw.
// If the world is spread over ranks, all make the same calls. A [Listing] or a [Scene] may then have only its rank's rows.
type Model interface {
	Engine() *engine.World
	About() About
	Step(ctx context.Context) error
	// Ending says why the model has come to an end of its own, such as "no plant remains". It is empty if it has not.
	Ending() string
	// Population is the number of established plants, or of whatever About names.
	Population() int
	// Summary describes the present step, at no cost worth counting. The names are the same at every step.
	Summary() []Measure
	// Listings returns the plants, and then any animals.
	Listings() ([]Listing, error)
	// Maps returns the fields that are worth looking at.
	Maps() []Map
	// Sketch copies what pictures need into a scene, whose slices it reuses.
	Sketch(scene *Scene) error
	Close()
}

// OrNil passes on what a model's constructor returned, with no model if there is an error.
func OrNil[M Model](model M, err error) (Model, error) {
	if err != nil {
		return nil, err
	}
	return model, nil
}

// About is what stays the same throughout a run.
type About struct {
	// Step is a step's name: year, day or step.
	Step string
	// Length and Mass are the units of distances and of a [Plant]'s mass: m and kg, or empty if they have none.
	Length, Mass string
	// Species names the kinds of plant.
	Species []string
	// Flat says that the plants stand on a line, and are seen from the south.
	Flat bool
	// Caveat, if any, goes with every report of a run.
	Caveat string

	// Leading names the measure that says most of a run, with which reports open. By default it is the summary's first.
	Leading string `json:",omitempty"`
	// Population is a plural for what [Model.Population] counts, if that is not plants.
	Population string `json:",omitempty"`
	// Tables names all the listings that the model can have. If it is nil, they are listed once at the start to find out.
	Tables []string `json:",omitempty"`
	// Columns names those of a [Scene]. Colourings are what pictures can colour by, the usual first: species, and any of Columns.
	// Without Colourings, they are species and each plant's light, size and age.
	Columns, Colourings []string `json:",omitempty"`
	// Ground names the map that pictures paint on the ground, if that is not the first of the environment that varies.
	Ground string `json:",omitempty"`
}

// Noun returns the word for so many of what the model's population counts.
func (a About) Noun(count int) string {
	if count == 1 && a.Population == "" {
		return "plant"
	}
	return cmp.Or(a.Population, "plants")
}

// Measure is one cell of summary.csv. NaN stands for a value that does not exist, such as the mean of no plants.
type Measure struct {
	// Name is in lower case, with its unit if it has one: basal_area_m2_ha.
	Name string
	// Species is empty for the whole stand.
	Species string
	Value   float64
	// Count says that the value is always a whole number.
	Count bool `json:",omitempty"`
}

// Heading returns the name of the measure's column.
func (m Measure) Heading() string {
	if m.Species == "" {
		return m.Name
	}
	return m.Name + "_" + m.Species
}

// Map is a quantity that varies over the ground.
type Map struct {
	// Name is in lower case, such as ground_light. Unit is empty for a fraction.
	Name, Unit string
	// Result says that the run works the field out, so that it is written with the results.
	Result bool
	// Values returns a copy of those that hold at this step. Some may be [NoData].
	Values func() (*Grid, error)
	// Spread, if not nil, is like Values, but leaves each rank with a part. [MapOf] fills in both.
	Spread func() (*Grid, error)
}

// MapOf returns a map whose values may be spread over ranks.
func MapOf(name, unit string, spread func() (*Grid, error)) Map {
	return Map{Name: name, Unit: unit, Spread: spread, Values: func() (*Grid, error) {
		grid, err := spread()
		if err != nil {
			return nil, err
		}
		return grid.Whole()
	}}
}

// ResultMap returns the map of a field that the run works out.
func ResultMap(name, unit string, world *engine.World, field *engine.Field) Map {
	m := MapOf(name, unit, func() (*Grid, error) { return GridOf(world, field) })
	m.Result = true
	return m
}

// Over returns a copy of the values, spread over the team of the model's world.
func (m Map) Over(team *ranks.Team) (*Grid, error) {
	values := m.Spread
	if values == nil {
		values = m.Values
	}
	grid, err := values()
	if err != nil {
		return nil, err
	}
	return grid.Over(team), nil
}

// The maps that pictures know by name.
const (
	// GroundLight is the fraction of full light that reaches the ground.
	GroundLight = "ground_light"
	// Barrier is 0 where plants can stand.
	Barrier = "barrier"
)
