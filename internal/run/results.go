package run

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"runtime/debug"
	"strings"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/files"
	"github.com/weald-sim/weald/models"
)

// Record is run.json: what was run, on what, and how it ended.
type Record struct {
	Version string `json:"version"`
	Name    string `json:"name"`
	StemMap string `json:"stem_map,omitempty"`
	// From is the checkpoint that the run branched from, if any.
	From    *Branching     `json:"from,omitempty"`
	Backend engine.Backend `json:"backend"`
	ISA     string         `json:"isa"`
	Device  string         `json:"device"`
	// Software says that the Vulkan device is no GPU.
	Software bool `json:"software"`
	Threads  int  `json:"threads"`
	// Ranks is left out for a run on its own. The hardware above is the first rank's.
	Ranks    int     `json:"ranks,omitempty"`
	Steps    int     `json:"steps"`
	Hectares float64 `json:"hectares,omitempty"`
	Digest   string  `json:"digest"`
	Plants   int     `json:"plants"`
	Seeds    int     `json:"seeds"`
	// PlantSteps sums the established plants at the start of each step, and Seconds the time of those steps alone.
	PlantSteps int64   `json:"plant_steps"`
	Seconds    float64 `json:"seconds"`
	Note       string  `json:"note,omitempty"`
	// Results names the model's tables and rasters, so that a later run in the folder knows which files are this one's.
	Results  stems          `json:"results"`
	Scenario map[string]any `json:"scenario"`
	// Measures are the last step's, which summary.csv has.
	Measures []models.Measure `json:"-"`
	// Ending is why the model ended before its last step, if it did.
	Ending string `json:"-"`
}

const wealdModule = "github.com/weald-sim/weald"

// Version returns the release of Weald that is running, and after it that of a program from another module.
func Version() string {
	build, ok := debug.ReadBuildInfo()
	if !ok {
		return unreleased
	}
	for _, module := range build.Deps {
		if module.Path == wealdModule {
			return fmt.Sprintf("%s in %s %s", cmp.Or(cmp.Or(module.Replace, module).Version, unreleased), build.Main.Path, build.Main.Version)
		}
	}
	return cmp.Or(build.Main.Version, unreleased)
}

const unreleased = "(devel)"

// writeResults writes run.json last, so that it marks a finished run.
func (r *Run) writeResults(ctx context.Context) (*Record, error) {
	if err := cmp.Or(r.awaitWriting(), r.folder.removeEnding()); err != nil {
		return nil, err
	}
	copyErr := r.startSnapshot("", files.CSV)
	saveErr := r.saveEnd()
	record, recordErr := r.record()
	if r.WillDraw && !r.isSpread() && cmp.Or(saveErr, copyErr, recordErr) == nil {
		r.startDrawing(ctx, record)
	}
	writeErr := r.awaitWriting()
	if saveErr != nil && writeErr != nil {
		saveErr = r.saveEnd() // on a full disk, the tables may have taken the room that it needed
	}
	if err := cmp.Or(saveErr, copyErr, recordErr, writeErr); err != nil {
		return nil, err
	}
	return record, r.folder.write(recordFile, func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		return encoder.Encode(record)
	})
}

func (r *Run) record() (*Record, error) {
	defer r.watch.begin("digest")()
	digest, err := r.Model.Engine().Digest()
	if err != nil {
		return nil, err
	}
	on, world, about := r.Model.Engine().Choice(), r.Model.Engine().Config(), r.Model.About()
	record := &Record{
		Version: Version(), Name: r.Name, StemMap: r.StemMap, From: r.From, Results: r.stems,
		Backend: on.Backend, ISA: on.ISA, Device: on.Device, Software: on.Software, Threads: on.Threads,
		Steps: r.step(), Digest: digest, Plants: r.Model.Population(),
		PlantSteps: r.PlantSteps, Seconds: r.Stepping.Seconds(), Note: about.Caveat, Measures: r.Model.Summary(), Ending: r.Model.Ending(),
	}
	if r.isSpread() {
		record.Ranks = r.team().Size()
	}
	if about.Length == "m" {
		record.Hectares = world.Width * world.Height / 10_000
	}
	for _, measure := range record.Measures {
		if measure.Heading() == "seeds" {
			record.Seeds = int(measure.Value)
		}
	}
	record.Scenario, err = r.Scenario.Values()
	spellInfinities(record.Scenario)
	return record, err
}

// spellInfinities turns the numbers that TOML has and JSON lacks into text.
func spellInfinities(value any) any {
	switch value := value.(type) {
	case float64:
		if math.IsInf(value, 0) || math.IsNaN(value) {
			return strings.ToLower(strings.TrimPrefix(fmt.Sprint(value), "+"))
		}
	case []any:
		for i := range value {
			value[i] = spellInfinities(value[i])
		}
	case map[string]any:
		for key := range value {
			value[key] = spellInfinities(value[key])
		}
	}
	return value
}
