package kit

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/models"
	"github.com/weald-sim/weald/models/keys"
)

// settings are a model's own, among those that every model has.
type settings[S any] struct {
	Seed    uint64          `toml:"seed" comment:"Decides every random number"`
	Own     S               `keys:"inline"`
	World   World           `toml:"world"`
	Changes []models.Change `toml:"changes,omitempty" live:"true" comment:"Each is made at the start of a step. Its kind is a live setting's key, or one that the model offers"`

	plan *Plan[S]
	// fault is the plan's.
	fault error
}

func (s *settings[S]) Check() error {
	if s.fault != nil {
		return s.fault
	}
	if err := s.checkValues(); err != nil {
		return err
	}
	changed := keys.Clone(s)
	changed.Changes = nil
	for _, i := range inOrder(s.Changes) {
		if err := changed.checkAfter(s.Changes[i]); err != nil {
			return refuseChange(i, err)
		}
	}
	return nil
}

// checkAfter makes a change, if it is to a setting.
func (s *settings[S]) checkAfter(c models.Change) error {
	isSetting, err := set(&s.Own, c)
	if err != nil || !isSetting {
		return err
	}
	return s.checkValues()
}

func (s *settings[S]) checkValues() error {
	err := models.CheckRanges("", s)
	for key := range keys.All(s) {
		if x := reflect.Indirect(key.Value); x.CanFloat() && key.Field.Tag.Get("range") == "" && (math.IsNaN(x.Float()) || math.IsInf(x.Float(), 0)) {
			err = cmp.Or(err, models.Refuse(key.Path, "is not a number that a %s can hold", x.Kind()))
		}
		for i := 0; keys.IsListOfTables(key.Field.Type) && i < key.Value.Len(); i++ {
			err = cmp.Or(err, models.CheckRanges(key.Path+"."+keys.EntryName(key.Value, i)+".", key.Value.Index(i).Interface()))
		}
	}
	if own, ok := any(&s.Own).(interface{ Check() error }); ok && err == nil {
		return own.Check()
	}
	return err
}

func (s *settings[S]) Rows() int {
	if own, ok := any(&s.Own).(interface{ Rows() int }); ok {
		return own.Rows()
	}
	return 0
}

// Settle has a branch start from the settings that the past changes left, but for those that it sets itself.
func (s *settings[S]) Settle(l models.Loading) (notes []string, err error) {
	if l.Earlier == nil {
		return nil, nil
	}
	earlier := l.Earlier.(*settings[S])
	for i, c := range s.Changes {
		if c.Step <= l.From && !slices.ContainsFunc(earlier.Changes, func(made models.Change) bool { return reflect.DeepEqual(made, c) }) {
			return nil, refuseChange(i, fmt.Errorf("it is for step %d, but steps go on from the checkpoint's, and the next is %d", c.Step, l.From+1))
		}
	}
	history := s
	if l.Saved { // setting a new list of changes does not undo the past
		history = earlier
	}
	for _, c := range history.past(l.From) {
		if l.Set[strings.ToLower(c.Kind)] {
			continue
		}
		if _, err := set(&s.Own, c); err != nil {
			return nil, err
		}
	}
	s.Changes = slices.DeleteFunc(s.Changes, func(c models.Change) bool { return c.Step <= l.From })
	return nil, nil
}

// past returns the changes that have been made by the end of a step, in their order.
func (s *settings[S]) past(step int) (changes []models.Change) {
	for _, i := range inOrder(s.Changes) {
		if s.Changes[i].Step <= step {
			changes = append(changes, s.Changes[i])
		}
	}
	return changes
}

func (s *settings[S]) Amend(c models.Change) error {
	s.Changes = append(slices.Clip(s.Changes), c)
	return s.Check()
}

func (s *settings[S]) Open(ctx context.Context, hardware engine.Hardware) (models.Model, error) {
	return models.OrNil(s.open(ctx, hardware, func(m *Model) error { return m.begin(ctx) }))
}

func (s *settings[S]) Load(ctx context.Context, checkpoint *engine.Checkpoint, hardware engine.Hardware) (models.Model, error) {
	return models.OrNil(s.open(ctx, hardware, func(m *Model) error {
		if err := m.World.Load(ctx, checkpoint); err != nil {
			return err
		}
		for _, c := range s.past(checkpoint.Steps) {
			if _, err := set(m.own, c); err != nil {
				return err
			}
		}
		return nil
	}))
}

// open builds a model, and has fill put its rows in.
func (s *settings[S]) open(ctx context.Context, hardware engine.Hardware, fill func(*Model) error) (_ *Model, err error) {
	if err := s.Check(); err != nil {
		return nil, err
	}
	w, plan := s.World, s.plan
	world, err := engine.NewWorld(engine.Config{Width: w.Width, Height: w.Height, OriginX: w.Left, OriginY: w.Bottom, Torus: w.Torus, Seed: s.Seed, Hardware: hardware})
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			world.Close()
		}
	}()
	own, recorded := new(keys.Clone(s.Own)), keys.Clone(s)
	m := &Model{
		World: world, own: own, changes: recorded.Changes,
		about: models.About{Step: cmp.Or(plan.StepName, "step"), Length: cmp.Or(plan.Length, "m"), Leading: plan.Leading, Caveat: plan.Caveat},
		checkChanges: func(changes []models.Change) error {
			recorded.Changes = changes
			return recorded.Check()
		},
	}
	if err := plan.Build(m, own); err != nil {
		return nil, cmp.Or(m.fault, err)
	}
	if err := m.finishBuilding(); err != nil {
		return nil, err
	}
	if err := fill(m); err != nil {
		return nil, err
	}
	return m, m.Recount(ctx)
}
