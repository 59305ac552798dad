package stand

import (
	"errors"
	"fmt"

	"github.com/weald-sim/weald/kernels/sunlight"
)

const lowestSun = 1 // degrees

// Sky is where light comes from: a Sun or a Season, and a diffuse part.
type Sky struct {
	Sun    *Sun
	Season *Season
	// Diffuse is the part of the light on open ground that comes from an overcast sky, from 0 to 1.
	Diffuse float64
}

// Sun stands still, at degrees above the horizon and clockwise from north.
type Sun struct{ Elevation, Azimuth float64 }

// Season is the sun's path at a latitude, in degrees north, over some days of the year.
// A LastDay before the FirstDay is in the next year.
type Season struct {
	Latitude          float64
	FirstDay, LastDay int
}

// Check refuses a sky that cannot be.
func (s Sky) Check() error {
	within := func(value, low, high float64) bool { return value >= low && value <= high }
	switch {
	case !within(s.Diffuse, 0, 1):
		return fmt.Errorf("--diffuse is %g, but must be from 0 to 1", s.Diffuse)
	case s.Sun != nil && s.Season != nil:
		return errors.New("give either a sun with --elevation or its path with --latitude, not both")
	case s.Sun == nil && s.Season == nil && s.Diffuse < 1:
		return errors.New("say where the light comes from: --elevation and --azimuth, or --latitude and --season, or --diffuse 1")
	case s.Sun != nil && !within(s.Sun.Elevation, lowestSun, 90):
		return fmt.Errorf("--elevation is %g, but must be from %d to 90 degrees above the horizon", s.Sun.Elevation, lowestSun)
	case s.Sun != nil && !within(s.Sun.Azimuth, -360, 360):
		return fmt.Errorf("--azimuth is %g, but must be from -360 to 360 degrees, clockwise from north", s.Sun.Azimuth)
	case s.Season != nil && !within(s.Season.Latitude, -90, 90):
		return fmt.Errorf("--latitude is %g, but must be from -90 to 90 degrees", s.Season.Latitude)
	case s.Season != nil && (min(s.Season.FirstDay, s.Season.LastDay) < 1 || max(s.Season.FirstDay, s.Season.LastDay) > 366):
		return fmt.Errorf("--season is %d,%d, but days of the year are from 1 to 366", s.Season.FirstDay, s.Season.LastDay)
	}
	return nil
}

// beams returns beams whose weights add up to 1.
func (s Sky) beams() ([]sunlight.Beam, error) {
	if err := s.Check(); err != nil {
		return nil, err
	}
	var patches sunlight.Sky
	patches.AddOvercast(float32(s.Diffuse))
	direct := float32(1 - s.Diffuse)
	if s.Season != nil && direct > 0 && !patches.AddSeason(float32(s.Season.Latitude), s.Season.FirstDay, s.Season.LastDay, direct) {
		return nil, errors.New("the sun does not rise at that --latitude in that --season: --diffuse 1 gives the sky's light alone")
	}
	beams := patches.Beams()
	if s.Sun != nil && direct > 0 {
		sun := sunlight.Sun(float32(s.Sun.Elevation), float32(s.Sun.Azimuth))
		sun.Weight = direct
		beams = append(beams, sun)
	}
	return beams, nil
}
