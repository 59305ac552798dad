package bench

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/engine/ranks"
	"github.com/weald-sim/weald/files"
	"github.com/weald-sim/weald/internal/run"
)

// ProfileCommand does all that weald run does with a scenario. The results go to a temporary folder, which it removes.
// Ranks must share theirs, so it is in the working folder. Each gets the profile of its own part.
func ProfileCommand(ctx context.Context, scenario *files.Scenario, hardware engine.Hardware) (*Profile, error) {
	team, parent := hardware.Ranks, ""
	if team.Size() > 1 {
		parent = "."
	}
	folder, err := ranks.Ask(team, func() (string, error) { return os.MkdirTemp(parent, "weald-profile-") })
	if err != nil {
		return nil, err
	}
	if team.Leads() {
		defer os.RemoveAll(folder) //nolint:errcheck // the profile is good without that
	}

	hardware.Profile = true
	p := &Profile{Ranks: team.Size(), began: time.Now()}
	var spans sync.Mutex
	var lastStep run.Span
	watch := func(span run.Span) {
		spans.Lock()
		defer spans.Unlock()
		if p.Spans = append(p.Spans, span); span.Name == run.Step {
			lastStep = span
		}
	}
	r, err := run.Start(ctx, run.Options{Name: "profile", Scenario: scenario, Hardware: hardware, Folder: folder, Watch: watch})
	if err != nil {
		return nil, err
	}
	defer r.Close()
	p.Choice = r.Model.Engine().Choice()
	r.Model.Engine().TakeCosts() // those of setting up
	r.WillDraw = true
	record, err := r.Finish(ctx, func() { p.addStep(r.Model, lastStep.Start, lastStep.Duration) })
	if err == nil {
		p.Digest, err = record.Digest, r.Draw(ctx, record)
	}
	if err != nil {
		return nil, cmp.Or(ctx.Err(), run.Cause(err)) // there will be nothing to resume
	}
	p.Whole = time.Since(p.began)
	if len(p.Steps) == 0 {
		return nil, errors.New("a profile needs at least one step")
	}
	return p, nil
}

// timeIn sums the spans that match.
func (p *Profile) timeIn(matches func(run.Span) bool) (sum time.Duration) {
	for _, span := range p.Spans {
		if matches(span) {
			sum += span.Duration
		}
	}
	return sum
}

// writeCommand adds a line for each part of the command. Those in the background overlap the others, and have no share.
func writeCommand(table sideBySide) {
	part := func(name string, took func(*Profile) time.Duration) {
		table.line(name, func(p *Profile) string { return timeAndShare(took(p), p.Whole) })
	}
	table.line("the whole command", func(p *Profile) string { return p.side() + " ms\tshare" })
	for _, name := range table.spanNames(false) {
		label := name
		switch name {
		case run.StartUp:
		case run.Step:
			label = "steps"
		default:
			label = "output: " + name
		}
		part(label, func(p *Profile) time.Duration {
			return p.timeIn(func(s run.Span) bool { return s.Name == name && !s.InBackground })
		})
	}
	part("the rest", func(p *Profile) time.Duration {
		return p.Whole - p.timeIn(func(s run.Span) bool { return !s.InBackground })
	})
	part("in all", func(p *Profile) time.Duration { return p.Whole })
	for _, name := range table.spanNames(true) {
		table.line("meanwhile: "+name, func(p *Profile) string {
			return figure(milliseconds(p.timeIn(func(s run.Span) bool { return s.Name == name && s.InBackground })))
		})
	}
}

// spanNames returns start-up and the steps first, and then the parts of the output as they came.
func (t sideBySide) spanNames(inBackground bool) (names []string) {
	if !inBackground {
		names = []string{run.StartUp, run.Step}
	}
	for _, p := range t.profiles {
		for _, span := range p.Spans {
			if span.InBackground == inBackground && !slices.Contains(names, span.Name) {
				names = append(names, span.Name)
			}
		}
	}
	return names
}
