// Package host does all that libweald offers, in Go. The layer above it only carries values to and from C.
package host

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/weald-sim/weald/cli"
	"github.com/weald-sim/weald/files"
	"github.com/weald-sim/weald/internal/run"
)

// Handle stands for a [Session]. None is 0, and none is used twice.
type Handle int64

// Library holds the sessions of a process. Its zero value has Weald's own models, and serves several goroutines at once.
type Library struct {
	Models files.Catalogue

	sessions sync.Map
	last     atomic.Int64
}

var errClosed = errors.New("the model is closed, or was never opened")

// Open starts a scenario. Options have a line each, as weald.h describes. If there are stems, they are the first plants.
func (l *Library) Open(ctx context.Context, scenario, options string, stems *Table) (Handle, error) {
	command := l.command(options, stems)
	started, err := command.Start(ctx, scenario)
	return l.addModel(started, command.Notes, err)
}

// Load takes up a saved state.
func (l *Library) Load(ctx context.Context, path, options string) (Handle, error) {
	command := l.command(options, nil)
	loaded, err := command.Load(ctx, path)
	return l.addModel(loaded, command.Notes, err)
}

// Measure runs the command compete or light, and keeps its results.
func (l *Library) Measure(ctx context.Context, name, options string, stems *Table) (Handle, error) {
	command := l.command(options, stems)
	if err := command.Measure(ctx, name); err != nil {
		return 0, err
	}
	return l.add(resultsOf(command, command.Stems.Rows)), nil
}

// LightAt runs the command light with sensors, and keeps its results.
func (l *Library) LightAt(ctx context.Context, options string, stems, sensors *Table) (Handle, error) {
	if sensors == nil {
		return 0, errors.New("no sensors were given")
	}
	command := l.command(options, stems)
	command.Sensors = sensors.cells()
	if err := command.Measure(ctx, "light"); err != nil {
		return 0, err
	}
	return l.add(resultsOf(command, sensors.Rows)), nil
}

func (l *Library) command(options string, stems *Table) *cli.Hosted {
	command := &cli.Hosted{Models: l.Models}
	for line := range strings.Lines(options) {
		switch line = strings.TrimSpace(line); {
		case strings.HasPrefix(line, "--"):
			command.Flags = append(command.Flags, line)
		case line != "":
			command.Flags = append(command.Flags, "--set="+line)
		}
	}
	if stems != nil {
		command.Stems = stems.cells()
	}
	return command
}

func (l *Library) addModel(hosted *run.Hosted, notes []string, err error) (Handle, error) {
	if err != nil {
		return 0, err
	}
	return l.add(&Session{run: hosted, notes: notes}), nil
}

func (l *Library) add(s *Session) Handle {
	handle := Handle(l.last.Add(1))
	l.sessions.Store(handle, s)
	return handle
}

// Use gives a call its turn with a session. After a panic the model may be half changed, so it refuses all further use.
func (l *Library) Use(handle Handle, call func(*Session) error) error {
	found, ok := l.sessions.Load(handle)
	if !ok {
		return errClosed
	}
	s := found.(*Session)
	s.turn.Lock()
	defer s.turn.Unlock()
	if s.broken != nil {
		return s.broken
	}
	err := Guard(func() error { return call(s) })
	if errors.Is(err, errPanicked) {
		s.broken = err
	}
	return err
}

// Close frees a session, once any call on it has ended.
func (l *Library) Close(handle Handle) error {
	found, ok := l.sessions.LoadAndDelete(handle)
	if !ok {
		return errClosed
	}
	s := found.(*Session)
	s.turn.Lock()
	defer s.turn.Unlock()
	s.close()
	return nil
}

var errPanicked = errors.New("there is a fault in Weald or in the model")

// Guard turns a panic into an error, since it would otherwise end the host.
func Guard(call func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%w: %v\n%s", errPanicked, cause, debug.Stack())
		}
	}()
	return call()
}
