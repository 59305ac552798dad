package woodland

import (
	"slices"

	"github.com/weald-sim/weald/kernels/sunlight"
	"github.com/weald-sim/weald/models"
)

// Light describes the sky, and how finely it is sampled.
type Light struct {
	Latitude      float32 `toml:"latitude" range:"-90 90" comment:"Degrees north, which set the sun's path. North is up the y axis"`
	FirstDay      int     `toml:"first_day" range:"1 366" comment:"The days of the year whose sun counts. The last may be in the next year"`
	LastDay       int     `toml:"last_day" range:"1 366"`
	Diffuse       float32 `toml:"diffuse" range:"0 1" comment:"Part of the light that comes from an overcast sky"`
	SmallestShade float64 `toml:"smallest_shade" range:"0.03 100" comment:"Crown radius from which a plant casts shade, m. Smaller ones are the ground layer"`
	Memory        float32 `toml:"memory" range:"1 100" comment:"Years over which light is averaged"`

	PhotonSpacing float64 `toml:"photon_spacing" range:"0.02 10" comment:"Distance between photons, counting those of four years together, m: at most 0.5"`
	GroundCell    float64 `toml:"ground_cell" range:"0.08 100" comment:"Side of a cell in the map of ground light, m: at most 4"`
	Ground        Ground  `toml:"ground" comment:"How the ground layer's light is worked out: on a 'raster', at 'points', or with 'auto' at points only in a wide, thin world"`

	// SkyAngle has no effect: light comes from the whole sky.
	SkyAngle float32 `toml:"sky_angle,omitempty" range:"0 75"`
}

const (
	// footprint is the side in metres of the squares over which light on the ground is averaged, whatever the settings.
	footprint = 4
	// widestSpacing is that beyond which chance in the photons would change which plants live.
	widestSpacing = 0.5
)

// heavens reports whether any light comes.
func (l Light) heavens() (sky *sunlight.Sky, lit bool) {
	sky = new(sunlight.Sky)
	sky.AddOvercast(l.Diffuse)
	return sky, l.Diffuse == 1 || sky.AddSeason(l.Latitude, l.FirstDay, l.LastDay, 1-l.Diffuse)
}

func (l Light) check() error {
	const polarCircle = 66
	switch {
	case !slices.Contains([]Ground{GroundAuto, GroundRaster, GroundPoints}, l.Ground):
		return models.Refuse("light.ground", "is %q, but must be %q, %q or %q", l.Ground, GroundAuto, GroundRaster, GroundPoints)
	case l.PhotonSpacing > widestSpacing:
		return models.Refuse("light.photon_spacing", "is %g, but must be at most %g m: with fewer photons, chance would change which plants live", l.PhotonSpacing, widestSpacing)
	case l.GroundCell > footprint:
		return models.Refuse("light.ground_cell", "is %g, but must be at most %d m: wider cells would blur the gaps that plants live by", l.GroundCell, footprint)
	case max(l.Latitude, -l.Latitude) < polarCircle:
		return nil
	}
	if _, lit := l.heavens(); !lit {
		return models.Refuse("light.latitude", "is %g, where the sun does not rise from day %d to day %d", l.Latitude, l.FirstDay, l.LastDay)
	}
	return nil
}

// photonCell returns the side in metres of the squares in which a beam's photons are counted, and how many photons lie along it.
func (c Config) photonCell() (cell float64, pool int) {
	const widestPool, enoughToLookAt = 64, 1 << 20
	cell, pool = footprint, 1
	for pool < widestPool && footprint/float64(pool) > 2*c.Light.PhotonSpacing { // a year has a quarter of the photons
		pool *= 2
	}
	for c.lightsPoints() && pool < widestPool && c.squares(cell) > enoughToLookAt {
		cell, pool = 2*cell, 2*pool
	}
	return cell, pool
}

// groundCell is in metres. Where plants do not live by the raster, it may be coarse.
func (c Config) groundCell() float64 {
	if cell, _ := c.photonCell(); cell > footprint {
		return cell
	}
	return c.Light.GroundCell
}

// squares returns how many of a side the world holds.
func (c Config) squares(side float64) float64 {
	width, height := c.Size()
	return width * height / (side * side)
}
