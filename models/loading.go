package models

import (
	"context"

	"github.com/weald-sim/weald/engine"
)

// Settler is [Settings] some of which follow from others, or from files.
type Settler interface {
	// Settle fills those in, before the settings are checked. The notes tell the user what was assumed.
	Settle(Loading) (notes []string, err error)
}

// Loading says how a scenario's settings came about. The rasters and tables that their file tags name have been read.
type Loading struct {
	// Steps is the scenario's last step.
	Steps int
	// Original is a copy of the settings before any key=value changed them, and Set has the keys of those, in lower case.
	Original Settings
	Set      map[string]bool
	// BuiltIn says that there is no scenario file. InFile reports whether that gives a key.
	BuiltIn bool
	InFile  func(key string) bool
	// Saved says that the file is a checkpoint's, so that only the rasters among Set have been read.
	Saved bool
	// Earlier, if not nil, are the settings of a run that these take over from, after the step From.
	Earlier Settings
	From    int
	// ReadSeries returns a value for each step from the first, for as long as the table has no gap.
	ReadSeries func(Series) ([]float32, error)
}

// FillsByDensity reports whether a world that has a size should take its count of rows from their density: nobody gave the count,
// or a later setting gave the density. A built-in scenario's own count stands only if that scenario had a size.
func (l Loading) FillsByDensity(countKey, densityKey string, hadSize bool) bool {
	hasOwnCount := l.InFile(countKey) || l.BuiltIn && hadSize
	return !l.Set[countKey] && (l.Set[densityKey] || !hasOwnCount)
}

// Series names a column of a table that has a row for each year.
type Series struct {
	// Key is the scenario's table with these settings, for messages, and Name the column to look for unless Column is given.
	Key, Name    string
	File, Column string
	// FirstYear is the year of the first step, by default the table's earliest. YearColumn names the table's years.
	FirstYear  *int
	YearColumn string
	// Where keeps some of its rows, as in "station=Oxford". Sheet names it in a workbook.
	Where, Sheet string
	// Celsius says that values such as -99 and 999 stand for gaps.
	Celsius bool
}

// Reviewer is [Settings] that have more to say once they have been checked.
type Reviewer interface {
	// Review refuses a run of so many steps, or tells of settings that are likelier a mistake, such as one that has no effect.
	Review(steps int) (doubts []string, err error)
}

// Upgrader is [Settings] whose keys have changed their meaning since a release.
type Upgrader interface {
	// Upgrade is given the file from a checkpoint that the settings were read from, so that its run can go on as it began.
	Upgrade(saved []byte)
}

// Unstater is [Settings] with a default that gives way to other settings, and so must not be written as if it had been asked for.
type Unstater interface {
	// Unstated returns the keys that a file should have as comments.
	Unstated() []string
}

// Brancher is [Settings] that can take over from others in more than the keys that are tagged live. Its Settle says in which not.
type Brancher interface {
	// Branch is like Load for a checkpoint that had the earlier settings.
	Branch(ctx context.Context, earlier Settings, checkpoint *engine.Checkpoint, hardware engine.Hardware) (Model, error)
}
