package viewer

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/weald-sim/weald/files"
	"github.com/weald-sim/weald/models"
	"github.com/weald-sim/weald/models/keys"
)

// change is an offer taken up. Its circle is measured from the world's corner.
type change struct {
	Kind string
	// Everywhere is needed in place of a circle, so that a radius that was left out cannot stand for the whole world.
	Everywhere           bool
	X, Y, Radius, Amount float64
	Species              string
}

// madeChange is one that a tab added to the scenario. No other in the session has its number.
type madeChange struct {
	number int
	models.Change
}

// event is one of the scenario's, as the page lists it.
type event struct {
	Step   int     `json:"step"`
	Text   string  `json:"text"`
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	Radius float64 `json:"radius"`
	// Number is that by which it can be undone, or 0 if it came with the scenario.
	Number int `json:"number"`
}

// changeable returns nil unless the model can be changed, and its settings can record that.
func (s *Session) changeable() models.Changeable {
	if _, ok := s.original.Settings.(models.Amendable); !ok {
		return nil
	}
	model, _ := s.model.(models.Changeable)
	return model
}

func (s *Session) offers() []models.Offer {
	if model := s.changeable(); model != nil {
		return model.Offers()
	}
	return nil
}

// schedule has a change made at the next step, in the model and in the scenario alike.
func (s *Session) schedule(c change) error {
	model := s.changeable()
	if model == nil {
		return errors.New("this model cannot be changed while it runs")
	}
	next, err := s.place(c)
	if err := cmp.Or(err, s.stuck()); err != nil {
		return err
	}
	changes := append(slices.Clip(s.changes), madeChange{s.changesMade + 1, next})
	scenario, err := s.scenarioWith(changes)
	if err == nil {
		err = model.Change(next)
	}
	if err != nil {
		return withoutKeys(err)
	}
	s.changesMade++
	s.keep(scenario, changes)
	return nil
}

// withoutKeys words a refusal for someone who has filled in a form, and has not seen the scenario's keys, such as events.3.gap_radius.
func withoutKeys(err error) error {
	wrong, ok := errors.AsType[*models.SettingError](err)
	if !ok {
		return err
	}
	switch parts := strings.Split(wrong.Key, "."); {
	case len(parts) < 2 || strings.Trim(parts[1], "0123456789") != "":
		return err
	case len(parts) == 2:
		return errors.New("that change " + wrong.Problem)
	default:
		return fmt.Errorf("that change's %s %s", strings.ReplaceAll(parts[len(parts)-1], "_", " "), wrong.Problem)
	}
}

// undo takes a change back. If that alters the past, the run starts again and hurries to the step that it had reached.
func (s *Session) undo(number int) error {
	i := slices.IndexFunc(s.changes, func(c madeChange) bool { return c.number == number })
	if i < 0 {
		return errors.New("that change has been undone already")
	}
	others, reached := slices.Delete(slices.Clone(s.changes), i, i+1), max(s.steps(), s.hurryTo)
	// The changes after it count too, since an event's luck may go by its place in the list.
	hasHappened := slices.ContainsFunc(s.changes[i:], func(c madeChange) bool { return c.Step <= s.steps() })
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
func (s *Session) scenarioWith(changes []madeChange) (*files.Scenario, error) {
	if len(changes) == 0 {
		return s.original, nil
	}
	scenario := *s.original
	scenario.Settings = keys.Clone(scenario.Settings)
	for _, c := range changes {
		if err := scenario.Settings.(models.Amendable).Amend(c.Change); err != nil {
			return nil, err
		}
	}
	return &scenario, nil
}

// keep records the changes that the model now has, and lists its events in the order of their steps.
func (s *Session) keep(scenario *files.Scenario, changes []madeChange) {
	s.changes, s.scenario, s.events = changes, scenario, nil
	model, world := s.changeable(), s.model.Engine().Config()
	if model == nil {
		return
	}
	all := model.Events()
	for i, e := range all {
		listed := event{Step: e.Step, Text: e.Text, X: e.X - world.OriginX, Y: e.Y - world.OriginY, Radius: e.Radius}
		if made := i - (len(all) - len(changes)); made >= 0 {
			listed.Number = changes[made].number
		}
		s.events = append(s.events, listed)
	}
	slices.SortStableFunc(s.events, func(a, b event) int { return cmp.Compare(a.Step, b.Step) })
}

// place puts a change on the map, at the next step.
func (s *Session) place(c change) (models.Change, error) {
	placed := models.Change{Step: s.steps() + 1, Kind: c.Kind, Amount: &c.Amount, Species: c.Species}
	for _, offer := range s.offers() { // the page sends all that its form holds
		if offer.Kind == c.Kind && offer.Amount == "" {
			placed.Amount = nil
		}
		if offer.Kind == c.Kind && !offer.Species {
			placed.Species = ""
		}
	}
	if c.Everywhere == (c.Radius != 0) {
		return placed, errors.New("a change is made either in a circle with a radius, or everywhere")
	}
	if world := s.model.Engine().Config(); !c.Everywhere {
		// Two decimals, or in a small world more, are finer than any click.
		scale := max(100, math.Pow10(3-int(math.Log10(world.Width))))
		round := func(x float64) float64 { return math.Round(scale*x) / scale }
		placed.Circle = models.Circle{X: round(world.OriginX + c.X), Y: round(world.OriginY + c.Y), Radius: c.Radius}
	}
	return placed, nil
}
