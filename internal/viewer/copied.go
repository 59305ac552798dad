package viewer

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/internal/picture"
	"github.com/weald-sim/weald/models"
)

// copied is what looks have taken from the model at one step. Each part is made when a look first needs it.
type copied struct {
	step int
	// scene is reused from step to step, by looks alone, so never while it is drawn.
	scene      *models.Scene
	stage      *picture.Stage
	colourings map[string]picture.Colouring
	grounds    map[string]*picture.Ground
	plants     map[uint64]*plant
	divisions  []engine.Division
}

// sketch brings the copy up to the present step. A world that has failed cannot be read, so its last copy stays.
func (s *Session) sketch() error {
	c := &s.copied
	if c.stage != nil && c.step == s.steps() {
		return nil
	}
	divisions, err := s.model.Engine().Divisions()
	if err != nil && c.stage != nil {
		return nil
	} else if err != nil {
		return err
	}
	*c = copied{
		step: s.steps(), scene: cmp.Or(c.scene, &models.Scene{}), divisions: divisions,
		colourings: map[string]picture.Colouring{}, grounds: map[string]*picture.Ground{}, plants: map[uint64]*plant{},
	}
	if err := s.model.Sketch(c.scene); err != nil {
		return err
	}
	c.stage = picture.NewStage(picture.SiteOf(s.model), c.scene)
	return nil
}

// ground returns nil for no name.
func (s *Session) ground(name string) (*picture.Ground, error) {
	if name == "" {
		return nil, nil
	}
	return remember(s.copied.grounds, name, func(name string) (*picture.Ground, error) {
		maps := s.model.Maps()
		i := slices.IndexFunc(maps, func(m models.Map) bool { return m.Name == name })
		if i < 0 {
			return nil, fmt.Errorf("the model has no field %.40q", name)
		}
		ground, err := picture.GroundOf(maps[i])
		if err == nil && name == models.GroundLight { // under a canopy, it varies within the lowest tenth
			ground.Log, ground.Low = true, 0.01
		}
		return ground, err
	})
}

func remember[K comparable, V any](known map[K]V, key K, find func(K) (V, error)) (V, error) {
	if value, ok := known[key]; ok {
		return value, nil
	}
	value, err := find(key)
	if err == nil {
		known[key] = value
	}
	return value, err
}
