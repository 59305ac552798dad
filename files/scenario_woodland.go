package files

import (
	"strings"

	"github.com/weald-sim/weald/models/lsystem"
	"github.com/weald-sim/weald/models/woodland"
)

// Doubts tells of settings that are allowed but are likelier a mistake, such as one that has no effect.
// A scenario that is to start from a stem map has 0 plants until then.
func (s *Scenario) Doubts() []string {
	if forest, ok := s.Settings.(*lsystem.Config); ok {
		return forest.Doubts()
	}
	c, ok := s.Settings.(*woodland.Config)
	if !ok {
		return nil
	}
	doubts := append(c.Doubts(s.Steps), s.notes...)
	if len(c.SpeciesMap) > 0 && c.Plants > 0 && !s.isBranch {
		doubts = append(doubts, "species_map has no effect without a stem map: the plants start at random")
	}
	return doubts
}

// change applies settings. A world whose own barrier or raster has closed it stays closed when they take that away, as for a control.
func (s *Scenario) change(settings []string) (set map[string]bool, err error) {
	c, ok := s.Settings.(*woodland.Config)
	if !ok {
		return s.apply(settings)
	}
	c.SettleEdges()
	set, err = s.apply(settings)
	if set["world.torus"] {
		s.holdEdges()
	}
	for key := range set {
		if strings.HasSuffix(key, ".share") {
			s.sharesSet = append(s.sharesSet, key)
		}
	}
	wasTorus := c.World.Torus
	c.SettleEdges()
	if wasTorus && !c.World.Torus {
		s.notes = append(s.notes, "a raster, gradient or barrier closes the world's edges, which are otherwise joined: give a control world.torus=false")
	}
	return set, err
}

// holdEdges keeps the edges as the user asked for them.
func (s *Scenario) holdEdges() {
	if c, ok := s.Settings.(*woodland.Config); ok {
		c.World.TorusIsDefault = false
	}
}

func (s *Scenario) isSized() bool {
	switch c := s.Settings.(type) {
	case *woodland.Config:
		return c.World.Width > 0
	case *lsystem.Config:
		return c.World.Width > 0
	}
	return false
}

// fillWorld gives a world that has a size the plants that its density asks for.
func (s *Scenario) fillWorld() {
	if !s.isSized() {
		return
	}
	switch c := s.Settings.(type) {
	case *woodland.Config:
		c.Plants = c.PlantsAtDensity()
	case *lsystem.Config:
		c.Plants = c.PlantsAtDensity()
	}
}

func (s *Scenario) checkSeries() error {
	if c, ok := s.Settings.(*woodland.Config); ok {
		return c.CheckYears(s.Steps)
	}
	return nil
}
