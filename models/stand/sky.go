package stand

import (
	"errors"
	"fmt"
	"math"

	"github.com/weald-sim/weald/kernels"
	"github.com/weald-sim/weald/kernels/fmath"
	"github.com/weald-sim/weald/kernels/sunlight"
	"github.com/weald-sim/weald/models/stand/internal/rays"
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

// heavens is a Sky that beams can be drawn from.
type heavens struct {
	// The part spread of the light comes from the patches, and the rest from the sun.
	patches sunlight.Sky
	spread  float32
	sun     Sun
	// slants holds the ways from a point to what may shade it, for each metre of that thing's height.
	slants box
}

func newHeavens(s Sky) (*heavens, error) {
	// Shade from further off is left out: it could stop only this part of the patches' light, which comes from lowest down.
	const negligible = 0.005
	if err := s.Check(); err != nil {
		return nil, err
	}
	h := &heavens{spread: 1}
	h.patches.AddOvercast(float32(s.Diffuse))
	switch {
	case s.Diffuse == 1:
	case s.Sun != nil:
		h.sun, h.spread = *s.Sun, float32(s.Diffuse)
		slant := sunlight.Sun(float32(s.Sun.Elevation), float32(s.Sun.Azimuth)).Slant
		h.slants = h.slants.with(around(float64(slant.X), float64(slant.Y), 0))
	case !h.patches.AddSeason(float32(s.Season.Latitude), s.Season.FirstDay, s.Season.LastDay, float32(1-s.Diffuse)):
		return nil, errors.New("the sun does not rise at that --latitude in that --season: --diffuse 1 gives the sky's light alone")
	}
	if h.spread > 0 {
		low, _ := h.patches.Direction(negligible, 0)
		h.slants = h.slants.with(around(0, 0, float64(sunlight.Sun(max(low, lowestSun), 0).Slant.Y)))
	}
	return h, nil
}

// sources returns where a crown of some height and radius must stand, if it is to shade a box.
func (h *heavens) sources(b box, height, radius float64) box {
	s := h.slants
	return box{b.left + float64(s.left*height), b.bottom + float64(s.bottom*height), b.right + float64(s.right*height), b.top + float64(s.top*height)}.grown(radius)
}

// beam returns the nth of so many beams, whose count is a power of two. Their weights are 1 on average.
// They are the points of a lattice in five dimensions, and the even ones are the beams of half the count.
func (h *heavens) beam(nth, of int) (v rays.View) {
	// The steps came from a search for the most even lattices of 2⁵ to 2¹⁶ points. A shift of a third keeps folded points apart.
	const shift = math.MaxUint32 / 3
	var at [5]float32
	for i, step := range [...]uint64{1, 23153, 29347, 777, 41325} {
		at[i] = float32((uint32(uint64(nth)*step<<32/uint64(of))+shift)>>8) / (1 << 24)
	}
	v.Out, v.Round, v.Deep, v.Weight = fold(at[2]), at[3], fold(at[4]), 1
	elevation, azimuth := float32(h.sun.Elevation), float32(h.sun.Azimuth)
	if up := fold(at[0]); up < h.spread {
		// A low beam brings little to the ground but much to a crown, so there are more of them, and each weighs less.
		up /= h.spread
		root := fmath.Sqrt(up)
		elevation, azimuth = h.patches.Direction(float32(up*root), at[1])
		elevation, v.Weight = max(elevation, 0.5), 1.5*root // the lowest ring of patches is a degree high
	}
	const degree = math.Pi / 180
	east, north := fmath.Sincos(float32(azimuth * degree))
	v.Sun = kernels.Offset{X: east, Y: north}
	v.Sin, v.Cos = fmath.Sincos(float32(elevation * degree))
	v.Cos = max(v.Cos, 0)
	return v
}

// fold runs up and down again, so that what is summed over it has no step where 1 meets 0.
func fold(u float32) float32 { return 0.99999 * (1 - fmath.Abs(float32(2*u)-1)) }
