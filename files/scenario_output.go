package files

import (
	"slices"
	"strings"

	"github.com/weald-sim/weald/models"
)

// Output says what a run writes as it goes.
type Output struct {
	SnapshotEvery     int         `toml:"snapshot_every" comment:"Write the tables and rasters every so many steps, or with 0 only at the end"`
	Format            TableFormat `toml:"format" comment:"Of the snapshots' tables: 'csv' or 'parquet'"`
	CheckpointSeconds float64     `toml:"checkpoint_seconds" comment:"Time between checkpoints. With 0, only Ctrl-C saves one"`
	RasterFormat      string      `toml:"raster_format,omitempty" comment:"Of the rasters: 'asc', or 'tif' for GeoTIFF"`
	CRS               string      `toml:"crs,omitempty" comment:"The coordinate system that a GeoTIFF is marked with"`
	LeaveOut          []string    `toml:"leave_out,omitempty" comment:"What not to write: any of 'tables', 'rasters', 'states' and 'pictures'"`
}

// The kinds of file that a run can leave out.
const (
	// OutputTables are those of plants and animals, and the accounts.
	OutputTables  = "tables"
	OutputRasters = "rasters"
	// OutputStates are the snapshots' whole states.
	OutputStates = "states"
	// OutputPictures are the map and the report.
	OutputPictures = "pictures"
)

// Writes reports whether a kind of file, such as [OutputTables], is wanted.
func (o Output) Writes(kind string) bool { return !slices.Contains(o.LeaveOut, kind) }

func (o Output) check() error {
	switch {
	case o.SnapshotEvery < 0:
		return models.Refuse("output.snapshot_every", "is %d, but must be 0 or more", o.SnapshotEvery)
	case o.Format != CSV && o.Format != Parquet:
		return models.Refuse("output.format", "is %q, but must be %q or %q", o.Format, CSV, Parquet)
	case !(o.CheckpointSeconds >= 0 && o.CheckpointSeconds <= 1e9):
		return models.Refuse("output.checkpoint_seconds", "is %g, but must be from 0 to 1e9", o.CheckpointSeconds)
	}
	kinds := []string{OutputTables, OutputRasters, OutputStates, OutputPictures}
	for _, kind := range o.LeaveOut {
		if !slices.Contains(kinds, kind) {
			return models.Refuse("output.leave_out", "has %.40q, but can have only %s. To leave out checkpoints, set output.checkpoint_seconds=0",
				kind, strings.Join(kinds, ", "))
		}
	}
	return o.checkRasters()
}
