package bench

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/files"
	"github.com/weald-sim/weald/internal/run"
	"github.com/weald-sim/weald/kernels/contract"
	"github.com/weald-sim/weald/models"
)

// Profile is where the time of a run went, on one device.
type Profile struct {
	engine.Choice
	// Ranks, if more than 1, is the size of a team. The times, bytes and memory are then those of one rank.
	Ranks int
	Steps []ProfiledStep
	// Memory is the most bytes that the back end held.
	Memory int64
	Digest string
	// Spans are the parts of a whole command, which took Whole. Only [ProfileCommand] gives them.
	Spans []run.Span
	Whole time.Duration

	began time.Time
}

// ProfiledStep is one step of a Profile.
type ProfiledStep struct {
	// Start counts from the start of the run. Wall is on the host's clock.
	Start, Wall time.Duration
	Plants      int
	Costs       []engine.Cost
}

// NewProfile takes a scenario's steps, and writes no results.
func NewProfile(ctx context.Context, scenario *files.Scenario, hardware engine.Hardware) (*Profile, error) {
	hardware.Profile = true
	p := &Profile{Ranks: hardware.Ranks.Size(), began: time.Now()}
	model, err := scenario.Open(ctx, hardware)
	if err != nil {
		return nil, err
	}
	defer model.Close()
	p.Choice = model.Engine().Choice()
	model.Engine().TakeCosts() // those of setting up
	for len(p.Steps) == 0 || len(p.Steps) < scenario.Steps && model.Ending() == "" {
		start := time.Now()
		if err := model.Step(ctx); err != nil {
			return nil, err
		}
		p.addStep(model, start, time.Since(start))
	}
	p.Digest, err = model.Engine().Digest()
	return p, err
}

func (p *Profile) addStep(model models.Model, start time.Time, wall time.Duration) {
	p.Steps = append(p.Steps, ProfiledStep{Start: start.Sub(p.began), Wall: wall, Plants: model.Population(), Costs: model.Engine().TakeCosts()})
	used, _ := model.Engine().Memory()
	p.Memory = max(p.Memory, used)
}

// steady leaves out the first step, which allocates and compiles, if there are others.
func (p *Profile) steady() []ProfiledStep { return p.Steps[min(1, max(len(p.Steps)-1, 0)):] }

// mean returns the mean cost, in a steady step, of the stages that match.
func (p *Profile) mean(matches func(engine.Cost) bool) (mean engine.Cost) {
	for _, step := range p.steady() {
		for _, c := range step.Costs {
			if matches(c) {
				mean.Time, mean.Tested, mean.Found = mean.Time+c.Time, mean.Tested+c.Tested, mean.Found+c.Found
				mean.Uploaded, mean.Downloaded = mean.Uploaded+c.Uploaded, mean.Downloaded+c.Downloaded
				mean.Exchanges, mean.Messages, mean.Sent = mean.Exchanges+c.Exchanges, mean.Messages+c.Messages, mean.Sent+c.Sent
			}
		}
	}
	n := int64(max(len(p.steady()), 1))
	return engine.Cost{
		Time: mean.Time / time.Duration(n), Tested: mean.Tested / n, Found: mean.Found / n, Uploaded: mean.Uploaded / n, Downloaded: mean.Downloaded / n,
		Exchanges: mean.Exchanges / n, Messages: mean.Messages / n, Sent: mean.Sent / n,
	}
}

// wall returns the mean milliseconds of a steady step, and its mean number of plants.
func (p *Profile) wall() (ms, plants float64) {
	for _, step := range p.steady() {
		ms += milliseconds(step.Wall) / float64(len(p.steady()))
		plants += float64(step.Plants) / float64(len(p.steady()))
	}
	return ms, plants
}

func stageName(c engine.Cost) string {
	_, rule, _ := strings.Cut(c.Rule, ".")
	return rule + " " + c.Stage
}

// WriteProfiles prints profiles of one run side by side: the passes as means over all steps but the first, and then the whole command.
func WriteProfiles(output io.Writer, profiles []*Profile) error {
	var stages []string
	for _, p := range profiles {
		fmt.Fprintf(output, "%s: %s\n", p.side(), p.Choice)
		if p.Ranks > 1 {
			fmt.Fprintf(output, "The figures are those of the first of %d ranks. An exchange's time includes the wait for the others.\n", p.Ranks)
		}
		for _, step := range p.steady() {
			for _, c := range step.Costs {
				if !slices.Contains(stages, stageName(c)) {
					stages = append(stages, stageName(c))
				}
			}
		}
	}
	fmt.Fprintln(output)

	table := sideBySide{tabwriter.NewWriter(output, 0, 0, 2, ' ', tabwriter.AlignRight), profiles}
	line := table.line
	line("mean of a step", func(p *Profile) string { return strings.Join(p.headings(), "\t") })
	all := func(engine.Cost) bool { return true }
	for _, stage := range stages {
		line(stage, func(p *Profile) string {
			return p.cells(p.mean(func(c engine.Cost) bool { return stageName(c) == stage }), p.mean(all).Time)
		})
	}
	if slices.ContainsFunc(profiles, func(p *Profile) bool { return p.Ranks > 1 }) {
		line("all exchanges", func(p *Profile) string {
			return p.cells(p.mean(func(c engine.Cost) bool { return c.Stage == "exchange" }), p.mean(all).Time)
		})
	}
	line("all passes", func(p *Profile) string { return p.cells(p.mean(all), p.mean(all).Time) })
	line("on the host's clock", func(p *Profile) string { ms, _ := p.wall(); return figure(ms) })
	line("M plant-steps a second", func(p *Profile) string { ms, plants := p.wall(); return figure(plants / ms / 1000) })
	line("the first step", func(p *Profile) string { return figure(milliseconds(p.Steps[0].Wall)) })
	line("peak memory", func(p *Profile) string { return contract.Bytes(p.Memory).String() })
	line("", func(*Profile) string { return "" })
	writeCommand(table)
	return table.Flush()
}

// sideBySide is a table with some columns for each profile.
type sideBySide struct {
	*tabwriter.Writer
	profiles []*Profile
}

func (t sideBySide) line(name string, cells func(*Profile) string) {
	fmt.Fprintf(t, "%-30s\t", name)
	for _, p := range t.profiles {
		filled := cells(p)
		fmt.Fprint(t, filled, strings.Repeat("\t", len(p.headings())-strings.Count(filled, "\t")))
	}
	fmt.Fprintln(t)
}

func timeAndShare(part, whole time.Duration) string {
	return fmt.Sprintf("%s\t%.1f%%", figure(milliseconds(part)), 100*float64(part)/float64(max(whole, 1)))
}

func (p *Profile) side() string {
	if p.Software {
		return "Software"
	}
	return strings.ToUpper(string(p.Backend))
}

func (p *Profile) headings() []string {
	headings := []string{p.side() + " ms", "share", "pairs tested", "found"}
	if p.Backend == engine.GPU {
		headings = append(headings, "to device", "from it")
	}
	if p.Ranks > 1 {
		headings = append(headings, "exchanges", "messages", "sent")
	}
	return headings
}

func (p *Profile) cells(c engine.Cost, whole time.Duration) string {
	cells := []string{timeAndShare(c.Time, whole), "\t"}
	if c.Tested > 0 {
		cells[1] = grouped(c.Tested) + "\t" + grouped(c.Found)
	}
	if p.Backend == engine.GPU {
		cells = append(cells, contract.Bytes(c.Uploaded).String(), contract.Bytes(c.Downloaded).String())
	}
	if c.Exchanges > 0 {
		cells = append(cells, grouped(c.Exchanges), grouped(c.Messages), contract.Bytes(c.Sent).String())
	}
	return strings.Join(cells, "\t")
}
