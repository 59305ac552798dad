package bench

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/weald-sim/weald/internal/run"
)

// event is an entry of the Trace Event format. Times are in microseconds.
type event struct {
	Name     string         `json:"name"`
	Phase    string         `json:"ph"`
	Start    float64        `json:"ts"`
	Duration float64        `json:"dur"`
	Process  int            `json:"pid"`
	Thread   int            `json:"tid"`
	Args     map[string]any `json:"args,omitempty"`
}

// WriteTrace writes profiles for Perfetto. A step's stages are laid end to end from its start.
func WriteTrace(output io.Writer, profiles []*Profile) error {
	const stepsTrack, stagesTrack = 1, 2
	var events []event
	for i, p := range profiles {
		add := func(name, phase string, track int, start, duration time.Duration, args map[string]any) {
			events = append(events, event{name, phase, 1000 * milliseconds(start), 1000 * milliseconds(duration), i + 1, 100*(i+1) + track, args})
		}
		add("process_name", "M", stepsTrack, 0, 0, map[string]any{"name": p.String()})
		add("thread_name", "M", stepsTrack, 0, 0, map[string]any{"name": "run"})
		add("thread_name", "M", stagesTrack, 0, 0, map[string]any{"name": "passes"})
		background := sideBySide{profiles: profiles}.spanNames(true)
		for number, name := range background {
			add("thread_name", "M", stagesTrack+1+number, 0, 0, map[string]any{"name": name})
		}
		for _, span := range p.Spans {
			track := stepsTrack
			if span.InBackground {
				track = stagesTrack + 1 + slices.Index(background, span.Name)
			}
			if span.Name != run.Step {
				add(span.Name, "X", track, span.Start.Sub(p.began), span.Duration, nil)
			}
		}
		for number, step := range p.Steps {
			add(fmt.Sprint("step ", number+1), "X", stepsTrack, step.Start, step.Wall, map[string]any{"plants": step.Plants})
			at := step.Start
			for _, c := range step.Costs {
				add(stageName(c), "X", stagesTrack, at, c.Time, map[string]any{
					"pairs tested": c.Tested, "pairs found": c.Found, "bytes to device": c.Uploaded, "bytes from device": c.Downloaded,
					"exchanges": c.Exchanges, "messages sent": c.Messages, "bytes sent": c.Sent,
				})
				at += c.Time + time.Nanosecond // so that rounding cannot make two overlap
			}
		}
	}
	return json.NewEncoder(output).Encode(map[string]any{"traceEvents": events})
}
