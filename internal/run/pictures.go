package run

import (
	"context"
	"errors"
	"fmt"

	"github.com/weald-sim/weald/files"
	"github.com/weald-sim/weald/internal/report"
)

// drawing is a run's pictures, while they are drawn in the background.
type drawing struct {
	done   chan struct{}
	cancel func()
	// report and err can be read once done is closed.
	report *report.Report
	err    error
}

// Draw adds the map and the report to a finished run's results, unless they are left out. The model cannot be used after it.
func (r *Run) Draw(ctx context.Context, record *Record) error {
	if r.startDrawing(ctx, record); r.drawing == nil {
		return nil
	}
	defer r.watch.begin("waiting for pictures")()
	err := r.writePictures()
	if errors.Is(err, context.Canceled) {
		err = ErrInterrupted
	}
	if err != nil {
		return r.stopped(fmt.Errorf("the results are written, but not their pictures: %w", err))
	}
	return nil
}

// startDrawing copies what the pictures show and closes the model, unless it has done so or they are left out.
func (r *Run) startDrawing(ctx context.Context, record *Record) {
	if r.drawing != nil || !r.Scenario.Output.Writes(files.OutputPictures) {
		return
	}
	r.awaitCopies()
	defer r.watch.begin("copying for pictures")()
	sight, err := report.SightOf(r.Model)
	// Drawing takes less memory than the world, but the two together would set the run's peak.
	r.Model.Close()
	ctx, cancel := context.WithCancel(ctx)
	d := &drawing{done: make(chan struct{}), cancel: cancel, err: err}
	r.drawing = d
	go func() {
		defer close(d.done)
		defer r.watch.beginInBackground("drawing pictures")()
		if d.err == nil {
			d.report, d.err = r.newReport(ctx, record, sight)
		}
	}()
}

func (r *Run) newReport(ctx context.Context, record *Record, sight *report.Sight) (*report.Report, error) {
	scenario, err := r.Scenario.TOML()
	if err != nil {
		return nil, err
	}
	return report.New(ctx, report.Run{
		Name: r.Name, Scenario: string(scenario), Digest: record.Digest, Version: record.Version, StemMap: r.StemMap, Summary: r.Summary,
	}, sight)
}

func (r *Run) writePictures() error {
	d := r.drawing
	if <-d.done; d.err != nil {
		return d.err
	}
	if err := r.folder.writeBytes(mapFile, d.report.MapPNG); err != nil {
		return err
	}
	return r.folder.write(reportFile, d.report.WriteHTML)
}

func (d *drawing) abandon() {
	if d != nil {
		d.cancel()
		<-d.done
	}
}
