package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"strconv"
	"strings"
	"sync"

	"github.com/weald-sim/weald/internal/run"
	"github.com/weald-sim/weald/models"
)

// Session is a running model, or the results of a command.
type Session struct {
	turn   sync.Mutex
	broken error
	// run is nil for results, whose views and fields last.
	run   *run.Hosted
	notes []string

	// views and fields are kept until the model changes.
	views   map[string]*view
	fields  []models.Field
	watched []*watched
	exchange

	// lent keeps the last texts where C can read them.
	lent runtime.Pinner
}

var errResults = errors.New("the handle holds results, and not a model")

func (s *Session) close() {
	s.broken = errClosed
	s.lent.Unpin()
	s.pinned.Unpin()
	if s.run != nil {
		s.run.Close()
	}
}

// Lend returns texts end to end, each with a zero byte after it. They stay in place until the next call.
func (s *Session) Lend(texts ...string) *byte {
	joined := append([]byte(strings.Join(texts, "\x00")), 0)
	s.lent.Unpin()
	s.lent.Pin(&joined[0])
	return &joined[0]
}

// change does something to the model, and keeps all that the host has seen of it in step.
func (s *Session) change(do func() error) error {
	if s.run == nil {
		return errResults
	}
	if err := s.takeFromMirrors(); err != nil {
		return err
	}
	err := do()
	s.forget()
	return cmp.Or(err, s.refreshMirrors())
}

func (s *Session) forget() { s.views, s.fields = nil, nil }

// Step takes steps, but none after the model has come to an end of its own. If it is interrupted, those that it has taken stand.
func (s *Session) Step(ctx context.Context, steps int) error {
	if steps < 0 {
		return fmt.Errorf("cannot take %d steps", steps)
	}
	return s.change(func() (err error) {
		for left := steps; left > 0 && err == nil && s.run.Model.Ending() == ""; left-- {
			if err = s.run.Model.Engine().Ranks().Agree(ctx.Err()); err == nil {
				err = s.step(context.WithoutCancel(ctx))
			}
		}
		return err
	})
}

func (s *Session) step(ctx context.Context) error {
	for _, w := range s.watched {
		if err := w.begin(); err != nil {
			return err
		}
	}
	return s.run.Model.Step(ctx)
}

// Save writes the model's state, as a run's checkpoint has it.
func (s *Session) Save(ctx context.Context, path string) error {
	return s.change(func() error { return s.run.Save(ctx, path) })
}

// About answers one of the questions that weald.h lists.
func (s *Session) About(what string) (string, error) {
	switch what {
	case "version":
		return run.Version(), nil
	case "notes":
		return strings.Join(s.notes, "\n"), nil
	case "tables":
		return strings.Join(s.tableNames(), "\n"), nil
	case "fields":
		return strings.Join(s.fieldNames(), "\n"), nil
	}
	if s.run == nil {
		return "", errResults
	}
	switch what {
	case "digest":
		if err := s.takeFromMirrors(); err != nil {
			return "", err
		}
		return s.run.Model.Engine().Digest()
	case "step":
		return strconv.Itoa(s.run.Model.Engine().Steps()), nil
	case "last_step":
		return strconv.Itoa(s.run.Scenario.Steps), nil
	case "ending":
		return s.run.Model.Ending(), nil
	case "scenario":
		text, err := s.run.Scenario.TOML()
		return string(text), err
	}
	return "", errNone("question", what, []string{"digest", "step", "last_step", "ending", "scenario", "version", "tables", "fields", "notes"})
}

func errNone(kind, name string, others []string) error {
	if len(others) == 0 {
		return fmt.Errorf("there is no %s %q, nor any other", kind, name)
	}
	return fmt.Errorf("there is no %s %q: choose from %s", kind, name, strings.Join(others, ", "))
}
