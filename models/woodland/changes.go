package woodland

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/weald-sim/weald/models"
)

// Offers implements [models.Changeable].
func (w *Woodland) Offers() []models.Offer {
	offers := []models.Offer{
		{Kind: string(Clear), Label: "Clear the plants", Placed: true},
		{Kind: string(Introduce), Label: "Bring in a species", Placed: true, Species: true, Amount: "Seedlings", Usual: 500, Least: 1, Most: 1e8},
		{Kind: string(Warm), Label: "Change the temperature", Amount: "By how much (°C)", Usual: 2, Least: -100, Most: 100},
		{Kind: string(Thin), Label: "Thin the trees", Placed: true, Amount: "Fraction to take", Usual: 0.5, Most: 1},
		{Kind: string(Storm), Label: "Raise a storm", Placed: true, Amount: "Gaps a hectare", Usual: 8, Most: 25},
	}
	return slices.DeleteFunc(offers, func(o models.Offer) bool { return o.Kind == string(Warm) && !w.config.HasTemperature() })
}

// Change implements [models.Changeable].
func (w *Woodland) Change(change models.Change) error {
	e, err := eventOf(change)
	if err != nil {
		return err
	}
	return w.Schedule(e)
}

// Amend implements [models.Amendable].
func (c *Config) Amend(change models.Change) error {
	e, err := eventOf(change)
	if err == nil {
		c.Events = append(slices.Clip(c.Events), e)
	}
	return err
}

func eventOf(c models.Change) (Event, error) {
	const stormGapRadius = 10 // m
	e := Event{Kind: EventKind(c.Kind), Year: c.Step, Place: Place{X: c.X, Y: c.Y, Radius: c.Radius}}
	given := *cmp.Or(c.Amount, new(0.0))
	switch amount := new(float32(given)); e.Kind {
	case Introduce:
		if given != math.Trunc(given) || given < 1 || given > math.MaxInt32 {
			return e, fmt.Errorf("%g is not a number of seedlings", given)
		}
		e.Species, e.Plants = c.Species, int(given)
	case Warm:
		e.Degrees = amount
	case Thin:
		e.Fraction = amount
	case Storm:
		e.Gaps, e.GapRadius = amount, stormGapRadius
	case Clear:
	}
	return e, nil
}

// Events implements [models.Changeable].
func (w *Woodland) Events() (events []models.Event) {
	for _, e := range w.config.Events {
		events = append(events, models.Event{Step: e.Year, Every: e.Every, Until: e.Until, Text: inWords(e, w.config), Circle: models.Circle{X: e.X, Y: e.Y, Radius: e.Radius}})
	}
	return events
}
