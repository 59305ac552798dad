package run

import (
	"context"
	"errors"
	"fmt"

	"github.com/weald-sim/weald/files"
	"github.com/weald-sim/weald/internal/report"
)

// Draw adds the map and the report to a finished run's results, unless they are left out. The model cannot be used after it.
func (r *Run) Draw(ctx context.Context, record *Record) error {
	if !r.Scenario.Output.Writes(files.OutputPictures) {
		return nil
	}
	defer r.watch.begin("pictures")()
	err := r.draw(ctx, record)
	if errors.Is(err, context.Canceled) {
		err = errInterrupted
	}
	if err != nil {
		return r.stopped(fmt.Errorf("the results are written, but not their pictures: %w", err))
	}
	return nil
}

func (r *Run) draw(ctx context.Context, record *Record) error {
	scenario, err := r.Scenario.TOML()
	if err != nil {
		return err
	}
	sight, err := report.SightOf(r.Model)
	if err != nil {
		return err
	}
	// Drawing takes less memory than the world, but the two together would set the run's peak.
	r.Model.Close()
	drawn, err := report.New(ctx, report.Run{
		Name: r.Name, Scenario: string(scenario), Digest: record.Digest, Version: record.Version, StemMap: r.StemMap, Summary: r.Summary,
	}, sight)
	if err != nil {
		return err
	}
	if err := r.folder.writeBytes(mapFile, drawn.MapPNG); err != nil {
		return err
	}
	return r.folder.write(reportFile, drawn.WriteHTML)
}
