package viewer

import (
	"bytes"
	"fmt"
	"time"

	"github.com/weald-sim/weald/engine"
)

// order is what a tab asks of the run. Action says which of the other fields counts.
type order struct {
	Action string `json:"action"`
	// Pace is in steps a second, or 0 for as fast as they go.
	Pace    float64        `json:"pace"`
	Backend engine.Backend `json:"backend"`
	Change  change         `json:"change"`
	// Number is that of the change to undo.
	Number int `json:"number"`
}

func (s *Session) obey(o order) error {
	defer s.publish()
	switch o.Action {
	case "play":
		err := s.stuck()
		s.playing = err == nil
		s.pace.start(time.Now())
		return err
	case "pause":
		s.pause()
		return nil
	case "step":
		s.pause()
		if err := s.stuck(); err != nil {
			return err
		}
		s.step()
		return s.failure
	case "restart":
		return s.start(s.changes)
	case "reset":
		return s.start(nil)
	case "undo":
		return s.undo(o.Number)
	case "pace":
		return s.setPace(o.Pace)
	case "move":
		hardware := s.hardware
		hardware.Backend = o.Backend
		return s.reload(s.changes, hardware)
	case "change":
		return s.schedule(o.Change)
	}
	return fmt.Errorf("%.40q is not an action", o.Action)
}

func (s *Session) setPace(stepsPerSecond float64) error {
	switch {
	case stepsPerSecond == 0:
		s.pace.interval = 0
	case stepsPerSecond >= 0.1 && stepsPerSecond <= 1000:
		s.pace.interval = time.Duration(float64(time.Second) / stepsPerSecond)
	default:
		return fmt.Errorf("the pace is %g, but must be from 0.1 to 1000 steps a second, or 0 for no limit", stepsPerSecond)
	}
	s.pace.start(time.Now())
	return nil
}

// reload goes on from the present step with other changes to come, or on other hardware. If that fails, the run stays as it is.
func (s *Session) reload(changes []madeChange, hardware engine.Hardware) error {
	if s.failure != nil {
		return s.failure
	}
	var saved bytes.Buffer
	if err := s.model.Engine().Save(s.ctx, &saved, nil); err != nil {
		return err
	}
	checkpoint, err := engine.ReadCheckpoint(s.ctx, bytes.NewReader(saved.Bytes()), int64(saved.Len()))
	if err != nil {
		return err
	}
	scenario, err := s.scenarioWith(changes)
	if err != nil {
		return err
	}
	model, err := scenario.Settings.Load(s.ctx, checkpoint, hardware)
	if err != nil {
		return err
	}
	s.adopt(model, scenario, changes)
	s.hardware = hardware
	s.pace.start(time.Now())
	return nil
}
