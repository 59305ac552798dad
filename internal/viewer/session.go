// Package viewer runs a scenario, and serves a page on which to watch and change it.
package viewer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"sort"
	"sync/atomic"
	"time"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/files"
	"github.com/weald-sim/weald/models"
)

const firstPace = 10 // steps a second

var errEnded = errors.New("the viewer has ended")

// Session is a scenario that is being watched, which must be closed.
//
// One goroutine has the model, and takes turns at steps, commands and looks. It never waits for a tab,
// and while a look's copy is drawn, it still obeys commands.
type Session struct {
	commands chan func()
	looks    chan look
	status   atomic.Pointer[status]
	// ctx ends with the session, and ended is closed once the model is.
	ctx   context.Context
	end   context.CancelFunc
	ended chan struct{}
	about about

	// scenario is the original with the changes made so far.
	original, scenario *files.Scenario
	changes            []madeChange
	changesMade        int
	stand              *files.MappedStand
	events             []event
	hardware           engine.Hardware
	model              models.Model
	// furthest is the last step that could be saved and replayed.
	furthest int
	// run counts the models that there have been.
	run     int
	playing bool
	// hurryTo is the step to which the run is playing at full speed after a change was undone, or 0.
	hurryTo int
	// failure is why the model can go no further.
	failure error
	pace    pacer
	history history
	passes  passes
	copied  copied
}

// Open sets a scenario up, paused at its start. The name is for the page to show. The stand, if not nil, has the first plants.
func Open(ctx context.Context, name string, scenario *files.Scenario, stand *files.MappedStand, hardware engine.Hardware) (*Session, error) {
	hardware.Profile = true
	s := &Session{
		commands: make(chan func()), looks: make(chan look), ended: make(chan struct{}),
		original: scenario, stand: stand, hardware: hardware, pace: pacer{interval: time.Second / firstPace},
	}
	s.furthest = sort.Search(math.MaxInt32, func(steps int) bool { return checkUpTo(*scenario, steps+1) != nil })
	s.ctx, s.end = context.WithCancel(ctx)
	if err := s.start(nil); err != nil {
		s.end()
		return nil, err
	}
	s.about = s.describe(name)
	s.publish()
	go s.work()
	return s, nil
}

// Close waits for the present step, and frees the model.
func (s *Session) Close() {
	s.end()
	<-s.ended
}

// Population returns the number of plants at the present step.
func (s *Session) Population() int { return s.status.Load().Population }

func (s *Session) work() {
	defer close(s.ended)
	defer func() { s.model.Close() }()
	for s.ctx.Err() == nil {
		select {
		case command := <-s.commands: // which then waits for one step at most
			command()
		default:
		}
		looks, due := s.looks, (<-chan time.Time)(nil)
		if s.playing {
			due = time.After(time.Until(s.pace.due))
			if !s.pace.mayLook(time.Now()) {
				looks = nil
			}
		}
		select {
		case <-s.ctx.Done():
		case command := <-s.commands:
			command()
		case look := <-looks:
			s.take(look)
		case <-due:
			s.step()
			s.publish()
		}
	}
}

// look is a tab's turn: read runs on the model's goroutine, and over is closed once what it copied has been used.
type look struct {
	read func()
	over chan struct{}
}

// take holds back the run's own steps, and other looks, until one is over.
func (s *Session) take(l look) {
	began := time.Now()
	l.read()
	for {
		select {
		case command := <-s.commands:
			command()
		case <-l.over:
			s.pace.looked(began, time.Now())
			return
		}
	}
}

// command does something between two steps, as soon as it can.
func (s *Session) command(ctx context.Context, do func() error) error {
	done := make(chan error, 1)
	return await(ctx, s, s.commands, func() { done <- do() }, done)
}

// look reads the model between two steps, once the run can spare the time. Then it calls use, which may touch only what was copied.
func (s *Session) look(ctx context.Context, read, use func() error) error {
	done, over := make(chan error, 1), make(chan struct{})
	defer close(over)
	if err := await(ctx, s, s.looks, look{func() { done <- read() }, over}, done); err != nil {
		return err
	}
	return use()
}

func await[Job any](ctx context.Context, s *Session, queue chan<- Job, job Job, done <-chan error) error {
	select {
	case queue <- job:
		return <-done
	case <-ctx.Done():
		return ctx.Err()
	case <-s.ctx.Done():
		return errEnded
	}
}

func (s *Session) steps() int { return s.model.Engine().Steps() }

// stuck returns why no step can be taken, or nil.
func (s *Session) stuck() error {
	if s.failure != nil {
		return s.failure
	}
	switch ending := s.model.Ending(); {
	case ending != "":
		return errors.New("the model has come to its end: " + ending)
	case s.steps() >= s.furthest:
		return fmt.Errorf("the scenario can go no further: %w", checkUpTo(*s.scenario, s.furthest+1))
	}
	return nil
}

func checkUpTo(scenario files.Scenario, steps int) error {
	scenario.Steps = steps
	return scenario.Check()
}

func (s *Session) step() {
	began := time.Now()
	if s.failure = s.model.Step(context.WithoutCancel(s.ctx)); s.failure == nil {
		s.pace.stepped(began, time.Now())
		s.passes.add(s.model.Engine().TakeCosts(), time.Since(began))
		s.history.add(s.steps(), s.model.Summary())
	}
	if s.hurryTo > 0 {
		s.pace.due = time.Now()
	}
	if s.stuck() != nil || s.steps() == cmp.Or(s.hurryTo, s.scenario.Steps) {
		s.pause()
	}
}

func (s *Session) pause() { s.playing, s.hurryTo = false, 0 }

// start runs the scenario from its beginning, with changes. If that fails, the present run is kept.
func (s *Session) start(changes []madeChange) error {
	scenario, err := s.scenarioWith(changes)
	if err != nil {
		return err
	}
	model, err := s.stand.Open(s.ctx, scenario, s.hardware)
	if err != nil {
		return err
	}
	s.adopt(model, scenario, changes)
	s.pause()
	s.history = history{}
	s.history.add(s.steps(), model.Summary())
	return nil
}

func (s *Session) adopt(model models.Model, scenario *files.Scenario, changes []madeChange) {
	if s.model != nil {
		s.model.Close()
	}
	model.Engine().TakeCosts() // those of setting up
	s.model, s.failure, s.passes = model, nil, passes{}
	s.copied = copied{}
	s.keep(scenario, changes)
	s.run++
}
