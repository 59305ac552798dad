// Package sweep does the many runs of a study, on one machine or shared among several, and gathers their results.
package sweep

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/weald-sim/weald/files"
)

// Sweep is a file's study, laid out as runs.
type Sweep struct {
	*files.Sweep
	// Keys are the settings in which treatments can differ.
	Keys       []string
	Treatments []*Treatment
	// Notes tell the user what was assumed.
	Notes []string

	inputs *inputs
}

// Treatment is one combination of values.
type Treatment struct {
	// Number counts from 1.
	Number int
	// Values has one for each of the sweep's keys.
	Values []string
	// Control is the treatment that it is compared with: itself if it is a control, and nil if the sweep has none.
	Control *Treatment
	// Runs has one for each replicate.
	Runs []*Run
	// Refusal says why the scenario cannot take the values. All the treatment's runs then count as failed.
	Refusal error

	settings    []string
	fingerprint fingerprint
	rows, steps int
	doubts      []string
}

// Run is one replicate of a treatment.
type Run struct {
	*Treatment
	// Replicate counts from 1.
	Replicate int
	Seed      uint64
}

// Plan lays a sweep out, and checks each treatment against the scenario. The sweep's paths are taken from the present folder.
func Plan(ctx context.Context, file *files.Sweep) (*Sweep, error) {
	s := &Sweep{Sweep: file, Keys: file.Varied()}
	var err error
	if s.inputs, err = readInputs(file); err != nil {
		return nil, err
	}
	s.Notes = s.inputs.notes
	base, err := s.baseScenario()
	if err != nil {
		return nil, err
	}
	if err := s.design(base); err != nil {
		return nil, err
	}
	firstSeed, _ := base.Value("seed").(int64)
	var preparing errgroup.Group
	preparing.SetLimit(runtime.GOMAXPROCS(0))
	for _, t := range s.Treatments {
		if ctx.Err() == nil {
			preparing.Go(func() error { s.prepare(t, uint64(firstSeed)); return nil })
		}
	}
	if _ = preparing.Wait(); ctx.Err() != nil {
		return nil, ErrInterrupted
	}
	s.Notes = append(s.Notes, s.commonDoubts()...)
	return s, s.check()
}

// commonDoubts leaves out those of only some treatments, since a control is meant to do nothing.
func (s *Sweep) commonDoubts() (doubts []string) {
	accepted := slices.DeleteFunc(slices.Clone(s.Treatments), func(t *Treatment) bool { return t.Refusal != nil })
	for i, t := range accepted {
		if i == 0 {
			doubts = slices.Clone(t.doubts)
		}
		doubts = slices.DeleteFunc(doubts, func(doubt string) bool { return !slices.Contains(t.doubts, doubt) })
	}
	return doubts
}

func (s *Sweep) check() error {
	isControl := func(t *Treatment) bool { return t.Control == t }
	if err := cmp.Or(s.refusalOfAll(func(t *Treatment) bool { return !isControl(t) }), s.refusalOfAll(isControl)); err != nil {
		return err
	}
	differs := func(t *Treatment) bool { return t.fingerprint != t.Control.fingerprint || t.steps != t.Control.steps }
	if len(s.Control) > 0 && !slices.ContainsFunc(s.Treatments, differs) {
		return fmt.Errorf("the control is the same as the treatment: give %s another value under [set] or [grid]", s.Control[0].Key)
	}
	return nil
}

// refusalOfAll returns an error if no treatment of a kind can run. The fault is then the file's, such as a misspelt key.
func (s *Sweep) refusalOfAll(kind func(*Treatment) bool) (err error) {
	for _, t := range slices.Backward(s.Treatments) {
		if kind(t) {
			if err = t.Refusal; err == nil {
				return nil
			}
		}
	}
	return err
}

// baseScenario returns the scenario that says what the seed is, and what type and value each key has.
// If [set] makes sense only together with varied values, some of those are added.
func (s *Sweep) baseScenario() (*files.Scenario, error) {
	settings := s.fixedSettings()
	base, err := s.inputs.loader.Load(s.Scenario, settings...)
	if err == nil {
		return base, nil
	}
	for _, factor := range s.Grid {
		settings = append(settings, factor.Key+"="+factor.Values[0])
	}
	for _, span := range s.Hypercube.Ranges {
		settings = append(settings, span.Key+"="+files.SettingText(span.High))
	}
	return s.inputs.loader.Load(s.Scenario, settings...)
}

func (s *Sweep) fixedSettings() (settings []string) {
	if s.StemMap != "" {
		settings = append(settings, "plants=0") // the stem map will say how many
	}
	for _, setting := range s.Set {
		settings = append(settings, setting.String())
	}
	return settings
}

func (s *Sweep) prepare(t *Treatment, firstSeed uint64) {
	for i := range s.Replicates {
		t.Runs = append(t.Runs, &Run{Treatment: t, Replicate: i + 1, Seed: firstSeed + uint64(i)})
	}
	start, err := s.inputs.load(t.settings, firstSeed)
	if t.Refusal = err; err != nil {
		return
	}
	t.fingerprint, t.rows, t.steps = start.fingerprint, start.scenario.Settings.Rows(), start.scenario.Steps
	t.doubts = start.doubts
	if start.stand != nil && t.Number == 1 {
		s.Notes = append(s.Notes, start.stand.Notes...)
	}
}

// Runs returns every run, in the order of the table: by treatment, and then by replicate.
func (s *Sweep) Runs() (runs []*Run) {
	for _, t := range s.Treatments {
		runs = append(runs, t.Runs...)
	}
	return runs
}

// Share deals the runs out, dearest first, and returns one shard's. It depends on nothing but the sweep, so tasks need not confer.
// Among equals a replicate's runs stay together, so that a sweep which is cut short has whole pairs.
func (s *Sweep) Share(shard Shard) (share []*Run) {
	runs := slices.DeleteFunc(s.Runs(), func(r *Run) bool { return r.Refusal != nil })
	slices.SortStableFunc(runs, func(a, b *Run) int { return cmp.Or(cmp.Compare(b.cost(), a.cost()), a.Replicate-b.Replicate) })
	for i := shard.Index; i < len(runs); i += shard.Count {
		share = append(share, runs[i])
	}
	return share
}

func (t *Treatment) cost() float64 { return float64(t.rows+1) * float64(t.steps+1) }

// Describe returns a treatment's number and values.
func (s *Sweep) Describe(t *Treatment) string {
	name := "treatment " + strconv.Itoa(t.Number)
	if len(s.Keys) == 0 {
		return name
	}
	settings := make([]string, len(s.Keys))
	for i, key := range s.Keys {
		settings[i] = key + "=" + t.Values[i]
	}
	return fmt.Sprintf("%s (%s)", name, strings.Join(settings, ", "))
}
