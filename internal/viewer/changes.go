package viewer

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/weald-sim/weald/files"
	"github.com/weald-sim/weald/models/woodland"
)

// offer is a kind of change that the model can undergo, with what the page must ask for.
type offer struct {
	Kind    woodland.EventKind `json:"kind"`
	Label   string             `json:"label"`
	Placed  bool               `json:"placed"`
	Species bool               `json:"species"`
	// Amount names the number that it takes, if any, and Usual is a value for that.
	Amount string  `json:"amount"`
	Usual  float64 `json:"usual"`
}

// change is an offer taken up. Its circle is measured from the world's corner.
type change struct {
	Kind woodland.EventKind
	// Everywhere is needed in place of a circle, so that a radius that was left out cannot stand for the whole world.
	Everywhere           bool
	X, Y, Radius, Amount float64
	Species              string
}

// madeChange is an event that a tab added to the scenario. No other in the session has its number.
type madeChange struct {
	number int
	woodland.Event
}

const stormGapRadius = 10 // m

func (s *Session) offers() []offer {
	config, ok := s.scenario.Settings.(*woodland.Config)
	if !ok {
		return nil
	}
	offers := []offer{
		{Kind: woodland.Clear, Label: "Clear the plants", Placed: true},
		{Kind: woodland.Introduce, Label: "Bring in a species", Placed: true, Species: true, Amount: "Seedlings", Usual: 500},
		{Kind: woodland.Warm, Label: "Change the temperature", Amount: "By how much (°C)", Usual: 2},
		{Kind: woodland.Thin, Label: "Thin the trees", Placed: true, Amount: "Fraction to take", Usual: 0.5},
		{Kind: woodland.Storm, Label: "Raise a storm", Placed: true, Amount: "Gaps a hectare", Usual: 8},
	}
	return slices.DeleteFunc(offers, func(o offer) bool { return o.Kind == woodland.Warm && !config.HasTemperature() })
}

// schedule makes a change an event of the next step, in the model and in the scenario alike.
func (s *Session) schedule(c change) error {
	model, ok := s.model.(*woodland.Woodland)
	if !ok {
		return errors.New("this model cannot be changed while it runs")
	}
	e, err := s.eventOf(c)
	if err := cmp.Or(err, s.stuck()); err != nil {
		return err
	}
	if err := model.Schedule(e); err != nil {
		return err
	}
	s.changesMade++
	s.keep(append(slices.Clip(s.changes), madeChange{s.changesMade, e}))
	return nil
}

// undo takes a change back. If that alters the past, the run starts again and hurries to the step that it had reached.
func (s *Session) undo(number int) error {
	i := slices.IndexFunc(s.changes, func(c madeChange) bool { return c.number == number })
	if i < 0 {
		return errors.New("that change has been undone already")
	}
	others, reached := slices.Delete(slices.Clone(s.changes), i, i+1), max(s.steps(), s.hurryTo)
	// The changes after it count too, since an event's luck may go by its place in the list.
	hasHappened := slices.ContainsFunc(s.changes[i:], func(c madeChange) bool { return c.Year <= s.steps() })
	if !hasHappened && s.failure == nil {
		return s.reload(others, s.hardware)
	}
	if err := s.start(others); err != nil {
		return err
	}
	if reached > s.steps() {
		s.playing, s.hurryTo = true, reached
		s.pace.start(time.Now())
	}
	return nil
}

// scenarioWith returns the original scenario with changes.
func (s *Session) scenarioWith(changes []madeChange) *files.Scenario {
	if len(changes) == 0 {
		return s.original
	}
	scenario, config := *s.original, *s.original.Settings.(*woodland.Config)
	config.Events = slices.Clip(config.Events)
	for _, c := range changes {
		config.Events = append(config.Events, c.Event)
	}
	scenario.Settings = &config
	return &scenario
}

// keep records the changes that the model now has.
func (s *Session) keep(changes []madeChange) {
	s.changes, s.scenario = changes, s.scenarioWith(changes)
	s.events = s.listEvents()
}

func (s *Session) eventOf(c change) (woodland.Event, error) {
	e := woodland.Event{Kind: c.Kind, Year: s.steps() + 1}
	if c.Everywhere == (c.Radius != 0) {
		return e, errors.New("a change is made either in a circle with a radius, or everywhere")
	}
	if world := s.model.Engine().Config(); !c.Everywhere {
		toCentimetre := func(x float64) float64 { return math.Round(100*x) / 100 }
		e.Place = woodland.Place{X: toCentimetre(world.OriginX + c.X), Y: toCentimetre(world.OriginY + c.Y), Radius: c.Radius}
	}
	switch amount := new(float32(c.Amount)); c.Kind {
	case woodland.Introduce:
		if c.Amount != math.Trunc(c.Amount) || c.Amount < 1 || c.Amount > math.MaxInt32 {
			return e, fmt.Errorf("%g is not a number of seedlings", c.Amount)
		}
		e.Species, e.Plants = c.Species, int(c.Amount)
	case woodland.Warm:
		e.Degrees = amount
	case woodland.Thin:
		e.Fraction = amount
	case woodland.Storm:
		e.Gaps, e.GapRadius = amount, stormGapRadius
	case woodland.Clear:
	}
	return e, nil
}
