package run

import (
	"encoding/json"
	"io"
	"runtime/debug"

	"github.com/pelletier/go-toml/v2"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/files"
)

// Caveat goes with every report of a run.
const Caveat = "The built-in species' values are illustrative, not calibrated."

// Record is run.json: what was run, on what, and how it ended.
type Record struct {
	Version string         `json:"version"`
	Name    string         `json:"name"`
	StemMap string         `json:"stem_map,omitempty"`
	Backend engine.Backend `json:"backend"`
	ISA     string         `json:"isa"`
	Device  string         `json:"device"`
	// Software says that the Vulkan device is no GPU.
	Software bool    `json:"software"`
	Threads  int     `json:"threads"`
	Steps    int     `json:"steps"`
	Hectares float64 `json:"hectares"`
	Digest   string  `json:"digest"`
	Plants   int     `json:"plants"`
	Seeds    int     `json:"seeds"`
	// PlantSteps sums the established plants at the start of each step, and Seconds the time of those steps alone.
	PlantSteps int64          `json:"plant_steps"`
	Seconds    float64        `json:"seconds"`
	Note       string         `json:"note"`
	Scenario   map[string]any `json:"scenario"`
}

// Version returns the release of Weald that is running.
func Version() string {
	if build, ok := debug.ReadBuildInfo(); ok && build.Main.Version != "" {
		return build.Main.Version
	}
	return "(devel)"
}

// writeResults writes run.json last, so that it marks a finished run.
func (r *Run) writeResults() (*Record, error) {
	record, err := r.record()
	if err != nil {
		return nil, err
	}
	if err := r.folder.writeBytes(summaryFile, r.Summary); err != nil {
		return nil, err
	}
	if err := r.writeSnapshot("", files.CSV); err != nil {
		return nil, err
	}
	return record, r.folder.write(recordFile, func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		return encoder.Encode(record)
	})
}

func (r *Run) record() (*Record, error) {
	digest, err := r.Model.World.Digest()
	if err != nil {
		return nil, err
	}
	on := r.Model.World.Choice()
	record := &Record{
		Version: Version(), Name: r.Name, StemMap: r.StemMap,
		Backend: on.Backend, ISA: on.ISA, Device: on.Device, Software: on.Software, Threads: on.Threads,
		Steps: r.step(), Hectares: r.Model.Hectares(), Digest: digest, Plants: r.Model.Plants.Len(), Seeds: r.Model.Seeds.Len(),
		PlantSteps: r.PlantSteps, Seconds: r.Stepping.Seconds(), Note: Caveat,
	}
	scenario, err := r.Scenario.TOML()
	if err != nil {
		return nil, err
	}
	return record, toml.Unmarshal(scenario, &record.Scenario)
}

func (r *Run) writeSnapshot(suffix string, format files.TableFormat) error {
	err := r.folder.write(plantsStem+suffix+"."+string(format), func(w io.Writer) error {
		return files.WritePlants(w, format, r.Model, r.Tags)
	})
	if err != nil {
		return err
	}
	light, err := r.Model.GroundLight.Cells()
	if err != nil {
		return err
	}
	return r.folder.write(lightStem+suffix+".asc", func(w io.Writer) error {
		return files.WriteGrid(w, r.Model.GroundLight.Raster(), light)
	})
}
