package kit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/weald-sim/weald/kernels"
	"github.com/weald-sim/weald/models"
	"github.com/weald-sim/weald/models/keys"
)

// Patch is the part of the world that a change is for, as a rule can take it.
type Patch struct {
	Centre kernels.Pos
	// Radius is 0 for the whole world.
	Radius float32
}

// Has reports whether a position lies in the patch.
func (p Patch) Has(space kernels.Space, pos kernels.Pos) bool {
	return p.Radius == 0 || space.Between(p.Centre, pos).Length() <= p.Radius
}

// Change is an offer taken up.
type Change struct {
	Patch  Patch
	Amount float32
	// Species is one of the model's names, if the offer asks for one.
	Species string
}

type action struct {
	models.Offer
	act func(context.Context, Change) error
}

// Offer adds a kind of change, which the viewer offers and a scenario's [[changes]] can name. The function
// makes it at the start of a step, with the world's Run. Numbers and switches that are tagged live are offered without this.
func (m *Model) Offer(offer models.Offer, act func(context.Context, Change) error) {
	_, isTaken := m.offer(offer.Kind)
	m.checkName("offer", offer.Kind, isTaken)
	offer.Label = cmp.Or(offer.Label, offer.Kind)
	m.actions = append(m.actions, action{offer, act})
}

// Offers implements [models.Changeable].
func (m *Model) Offers() (offers []models.Offer) {
	for _, a := range m.actions {
		offers = append(offers, a.Offer)
	}
	for key := range keys.All(m.own) {
		if value, ok := liveNumber(key); ok {
			offer := models.Offer{Kind: key.Path, Label: "Set " + key.Path, Amount: "To", Usual: value}
			if key.Value.Kind() == reflect.Bool {
				offer.Amount, offer.Most = "To 1 for true, or 0 for false", 1
			}
			offers = append(offers, offer)
		}
	}
	return offers
}

func (m *Model) offer(kind string) (offer models.Offer, found bool) {
	for _, offer := range m.Offers() {
		if strings.EqualFold(offer.Kind, kind) {
			return offer, true
		}
	}
	return offer, false
}

// liveNumber returns the value of a setting that a change can be made to.
func liveNumber(key keys.Key) (value float64, ok bool) {
	switch {
	case !key.Live || keys.IsText(key.Field.Type):
	case key.Value.Kind() == reflect.Bool:
		return map[bool]float64{true: 1}[key.Value.Bool()], true
	case key.Value.CanFloat():
		value, err := strconv.ParseFloat(strconv.FormatFloat(key.Value.Float(), 'g', -1, key.Field.Type.Bits()), 64) // 0.1, and not 0.10000000149
		return value, err == nil && !math.IsInf(value, 0)
	case key.Value.CanInt() || key.Value.CanUint():
		return key.Value.Convert(reflect.TypeFor[float64]()).Float(), true
	}
	return 0, false
}

// set makes a change, if its kind is the key of a live setting.
func set(settings any, c models.Change) (isSetting bool, err error) {
	for key := range keys.All(settings) {
		if _, ok := liveNumber(key); !ok || !strings.EqualFold(key.Path, c.Kind) {
			continue
		}
		if c.Amount == nil {
			return true, fmt.Errorf("it needs an amount, to set %s to", key.Path)
		}
		amount := *c.Amount
		switch v, isWhole := key.Value, amount == math.Trunc(amount) && math.Abs(amount) <= 1<<53; {
		case v.Kind() == reflect.Bool && (amount == 0 || amount == 1):
			v.SetBool(amount == 1)
		case v.CanFloat():
			v.SetFloat(amount)
		case v.CanInt() && isWhole && !v.OverflowInt(int64(amount)):
			v.SetInt(int64(amount))
		case v.CanUint() && isWhole && amount >= 0 && !v.OverflowUint(uint64(amount)):
			v.SetUint(uint64(amount))
		default:
			return true, fmt.Errorf("%s is of type %s, so it cannot be %g", key.Path, v.Kind(), amount)
		}
		return true, nil
	}
	return false, nil
}

// inOrder returns the indices of changes by their steps.
func inOrder(changes []models.Change) []int {
	order := make([]int, len(changes))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(changes[a].Step, changes[b].Step) })
	return order
}

func refuseChange(i int, why error) error {
	return models.Refuse(fmt.Sprint("changes.", i+1), "cannot be made: %v", why)
}

func (m *Model) checkOffered(c models.Change) error {
	switch offer, found := m.offer(c.Kind); {
	case !found:
		var kinds []string
		for _, offer := range m.Offers() {
			kinds = append(kinds, offer.Kind)
		}
		return fmt.Errorf("its kind is %.40q, but the model offers %s", c.Kind, cmp.Or(strings.Join(kinds, ", "), "none"))
	case c.Circle != models.Circle{} && (!offer.Placed || c.Radius == 0):
		return errors.New("a place needs a radius, and a kind that can be placed")
	case c.Radius > 0 && !m.World.Space().Contains(m.World.At(c.X, c.Y).Pos):
		return fmt.Errorf("(%.12g, %.12g) is outside the world", c.X, c.Y)
	case c.Amount == nil && offer.Amount != "":
		return fmt.Errorf("%s needs an amount (%s)", offer.Kind, offer.Amount)
	case c.Amount != nil && offer.Amount == "", c.Species != "" && !offer.Species:
		return fmt.Errorf("it has an amount or a species that %s does not take", offer.Kind)
	case c.Amount != nil && offer.Least < offer.Most && (*c.Amount < offer.Least || *c.Amount > offer.Most):
		return fmt.Errorf("its amount is %g, but must be from %g to %g", *c.Amount, offer.Least, offer.Most)
	case offer.Species && !slices.Contains(m.about.Species, c.Species):
		return fmt.Errorf("its species is %.40q, but must be one of %s", c.Species, strings.Join(m.about.Species, ", "))
	}
	return nil
}

// Change implements [models.Changeable].
func (m *Model) Change(c models.Change) error {
	if next := m.World.Steps() + 1; c.Step < next {
		return fmt.Errorf("the change is for step %d, but the next is %d", c.Step, next)
	}
	changes := append(slices.Clip(m.changes), keys.Clone(c))
	if err := cmp.Or(m.checkOffered(c), m.checkChanges(changes)); err != nil {
		return err
	}
	m.changes = changes
	return nil
}

func (m *Model) makeChanges(ctx context.Context, step int) error {
	for i, c := range m.changes {
		if c.Step != step {
			continue
		}
		_, err := set(m.own, c)
		for _, a := range m.actions {
			if strings.EqualFold(a.Kind, c.Kind) {
				err = a.act(ctx, Change{Patch: m.patchOf(c.Circle), Amount: float32(*cmp.Or(c.Amount, new(0.0))), Species: c.Species})
			}
		}
		if err != nil {
			return refuseChange(i, err)
		}
	}
	return nil
}

func (m *Model) patchOf(c models.Circle) Patch {
	if c.Radius == 0 {
		return Patch{}
	}
	return Patch{Centre: m.World.At(c.X, c.Y).Pos, Radius: max(float32(c.Radius), 1e-30)}
}

// Events implements [models.Changeable].
func (m *Model) Events() (events []models.Event) {
	for _, c := range m.changes {
		events = append(events, models.Event{Step: c.Step, Text: m.inWords(c), Circle: c.Circle})
	}
	return events
}

func (m *Model) inWords(c models.Change) string {
	offer, _ := m.offer(c.Kind)
	if !slices.ContainsFunc(m.actions, func(a action) bool { return a.Kind == offer.Kind }) {
		return fmt.Sprintf("set %s to %g", offer.Kind, *c.Amount)
	}
	text := strings.ToLower(offer.Label)
	if offer.Species {
		text += ": " + c.Species
	}
	if offer.Amount != "" {
		text += fmt.Sprintf(" (%s: %g)", strings.ToLower(offer.Amount), *c.Amount)
	}
	if c.Radius > 0 {
		text += fmt.Sprintf(" within %g %s of (%.12g, %.12g)", c.Radius, m.about.Length, c.X, c.Y)
	}
	return text
}
