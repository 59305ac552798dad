package sweep

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/weald-sim/weald/files"
	"github.com/weald-sim/weald/internal/run"
)

// Plan lays a sweep out, and checks each treatment against the scenario. The sweep's paths are taken from the present folder. It must be closed.
func Plan(ctx context.Context, catalogue files.Catalogue, file *files.Sweep) (*Sweep, error) {
	inputs, err := readInputs(ctx, catalogue, file)
	if err != nil {
		return nil, err
	}
	s := &Sweep{Sweep: file, Keys: file.Varied(), Notes: inputs.notes, inputs: inputs}
	if err := s.layOut(ctx); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// Close lets go of the checkpoint that the sweep branches from, if any.
func (s *Sweep) Close() {
	if s.inputs.origin != nil {
		s.inputs.origin.Close()
	}
}

func (s *Sweep) layOut(ctx context.Context) error {
	base, err := s.baseScenario()
	if err != nil {
		return err
	}
	if err := s.design(base); err != nil {
		return err
	}
	firstSeed, _ := base.Value("seed").(int64)
	for _, t := range s.Treatments {
		for i := range s.Replicates {
			t.Runs = append(t.Runs, &Run{Treatment: t, Replicate: i + 1, Seed: uint64(firstSeed) + uint64(i)})
		}
	}
	s.prepare(ctx)
	if s.edgesDifferUnasked() {
		for _, t := range s.Treatments {
			t.settings = append(t.settings, torusKey+"=false")
		}
		s.Notes = append(s.Notes, "a raster, gradient or barrier closes the world's edges in some treatments, so they are closed in all")
		s.prepare(ctx)
	}
	if ctx.Err() != nil {
		return ErrInterrupted
	}
	s.Notes = slices.Concat(s.Notes, s.Treatments[0].notes, s.commonDoubts(), s.notesOnOrigin(base))
	return s.check()
}

const torusKey = "world.torus"

// edgesDifferUnasked reports a sweep in which an effect of the edges would pass for that of a treatment.
func (s *Sweep) edgesDifferUnasked() bool {
	has := func(torus bool) bool {
		return slices.ContainsFunc(s.Treatments, func(t *Treatment) bool { return t.Refusal == nil && t.torus == torus })
	}
	return has(true) && has(false) && !slices.ContainsFunc(s.Keys, func(key string) bool { return files.SameKey(key, torusKey) })
}

// notesOnOrigin names what a scenario changes in a checkpoint's, since it is easy to name another than was meant.
func (s *Sweep) notesOnOrigin(base *files.Scenario) []string {
	if s.inputs.origin == nil || s.Scenario == "" {
		return nil
	}
	changes, _ := s.inputs.origin.Changes(base) // both scenarios have been loaded
	return []string{fmt.Sprintf("%s and [set] take over from the checkpoint with %s", s.Scenario, run.ListChanges(changes))}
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
	base, err := s.inputs.scenarioWith(settings)
	if err == nil {
		return base, nil
	}
	for _, factor := range s.Grid {
		settings = append(settings, factor.Key+"="+factor.Values[0])
	}
	for _, span := range s.Hypercube.Ranges {
		settings = append(settings, span.Key+"="+files.SettingText(span.High))
	}
	return s.inputs.scenarioWith(settings)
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

// prepare loads each treatment's scenario, until the context ends.
func (s *Sweep) prepare(ctx context.Context) {
	var preparing errgroup.Group
	preparing.SetLimit(runtime.GOMAXPROCS(0))
	for _, t := range s.Treatments {
		if ctx.Err() == nil {
			preparing.Go(func() error { t.Refusal = s.study(t); return nil })
		}
	}
	_ = preparing.Wait()
}

func (s *Sweep) study(t *Treatment) error {
	start, err := s.inputs.load(t.settings, t.Runs[0].Seed)
	if err != nil {
		return err
	}
	t.fingerprint, t.rows, t.steps, t.firstStep = start.fingerprint, start.scenario.Settings.Rows(), start.scenario.Steps, s.inputs.firstStep()
	t.doubts = start.doubts
	t.torus = start.scenario.Value(torusKey) == true
	if start.stand != nil && t.Number == 1 {
		t.notes = start.stand.Notes
	}
	if start.origin == nil {
		return nil
	}
	if t.steps == t.firstStep {
		return fmt.Errorf("the checkpoint is at the scenario's last step, %d: give a later one as steps under [set]", t.steps)
	}
	// Some models cannot take another seed halfway.
	if _, err := s.inputs.load(t.settings, t.Runs[len(t.Runs)-1].Seed); err != nil {
		return fmt.Errorf("%w\nReplicates differ in their seeds, so this sweep can have only one", err)
	}
	return nil
}
