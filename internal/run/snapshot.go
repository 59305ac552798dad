package run

import (
	"fmt"
	"io"
	"path/filepath"
	"sync"

	"github.com/weald-sim/weald/files"
	"github.com/weald-sim/weald/models"
)

// takeSnapshot starts to write the tables and rasters of this step, and meanwhile writes its state.
func (r *Run) takeSnapshot() error {
	output := r.Scenario.Output
	if err := r.startSnapshot(fmt.Sprintf("-%06d", r.step()), output.Format); err != nil || !output.Writes(files.OutputStates) {
		return err
	}
	// Pictures need what no listing has, such as the shapes of L-system trees.
	defer r.watch.begin("writing states")()
	return r.writeState(fmt.Sprintf(stateFile, r.step()), r.noteWith(history{Name: r.Name, StemMap: r.StemMap, Labels: r.Labels}))
}

// startSnapshot copies the model's tables and rasters, and writes them in the background. The suffix goes into their names.
func (r *Run) startSnapshot(suffix string, format files.TableFormat) error {
	if err := r.awaitWriting(); err != nil {
		return err
	}
	copies := new(sync.WaitGroup)
	tables, err := r.copyTables(suffix, format, copies)
	if err != nil {
		return err
	}
	rasters, err := r.copyRasters(suffix)
	if err != nil {
		return err
	}
	r.startWriting(noCheckpoint, append(tables, rasters...)...)
	r.writing.copies = copies
	return nil
}

func (r *Run) copyTables(suffix string, format files.TableFormat, copies *sync.WaitGroup) (writes []func() error, err error) {
	if !r.Scenario.Output.Writes(files.OutputTables) {
		return nil, nil
	}
	defer r.watch.begin("copying tables")()
	listings, err := r.Model.Listings()
	if err := r.team().Agree(err); err != nil {
		return nil, err
	}
	for i, listing := range listings {
		var labels []files.Label
		if i == 0 {
			labels = r.Labels
		}
		listing = listing.Over(r.team())
		copies.Add(1)
		release := sync.OnceFunc(func() {
			listing = models.Listing{}
			copies.Done()
		})
		writes = append(writes, func() error {
			defer r.watch.beginInBackground("writing tables")()
			defer release()
			return files.WriteThroughLeader(r.team(), filepath.Join(r.folder.path, listing.Name+suffix+"."+string(format)), func(w io.Writer) error {
				defer release()
				return files.WriteListing(w, format, listing, labels...)
			})
		})
	}
	return writes, nil
}

func (r *Run) copyRasters(suffix string) (writes []func() error, err error) {
	output := r.Scenario.Output
	if !output.Writes(files.OutputRasters) {
		return nil, nil
	}
	defer r.watch.begin("copying rasters")()
	for _, m := range r.Model.Maps() {
		if !m.Result {
			continue
		}
		grid, err := m.Over(r.team())
		if err := r.team().Agree(err); err != nil {
			return nil, err
		}
		grid.System = output.CRS
		writes = append(writes, func() error {
			defer r.watch.beginInBackground("writing rasters")()
			return files.SaveGrid(filepath.Join(r.folder.path, m.Name+suffix+output.RasterExtension()), grid)
		})
	}
	return writes, nil
}
