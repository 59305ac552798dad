package zoi

import (
	"math"

	"github.com/weald-sim/weald/models"
)

// Config describes a population. Start from [Default], since zero values are not defaults.
// The tags give each setting's key in a scenario file, and the range that it must lie in.
type Config struct {
	Seed      uint64   `toml:"seed" comment:"Decides every random number"`
	Plants    int      `toml:"plants" range:"0 1e9" comment:"Number of plants. The arena keeps its size, so this sets their density"`
	Planting  Planting `toml:"planting" comment:"'random', or 'hexagonal' for even spacing"`
	Asymmetry float64  `toml:"asymmetry" live:"true" range:"0 inf" comment:"A point is shared in proportion to mass to this power: 0 for equal shares, inf for all to the largest"`

	Arena   Arena  `toml:"arena" comment:"A square whose opposite edges are joined"`
	Mass    Normal `toml:"mass" comment:"B at the start"`
	Rate    Normal `toml:"rate" comment:"r, the mass gained in a step from a unit of area"`
	MaxMass Normal `toml:"max_mass" comment:"Bmax, the mass at which a plant without neighbours stops growing"`
}

// Planting is how plants are laid out.
type Planting string

// The ways to plant.
const (
	Random    Planting = "random"
	Hexagonal Planting = "hexagonal"
)

// Arena is the torus that the plants stand on.
type Arena struct {
	Side   float64 `toml:"side" range:"1 1e5"`
	Points int     `toml:"points" live:"true" range:"1 1e5" comment:"Number of points along a side at which zones are sampled"`
}

// Normal is the distribution that each plant draws a value from.
type Normal struct {
	Mean float32 `toml:"mean" range:"0.01 1e5"`
	SD   float32 `toml:"sd" range:"0 1e5"`
}

// Default returns 992 plants at random places, which share points equally.
func Default() Config {
	return Config{
		Seed: 1, Plants: 992, Planting: Random, Arena: Arena{Side: 100, Points: 500},
		Mass: Normal{1, 0.1}, Rate: Normal{1, 0.1}, MaxMass: Normal{20_000, 2000},
	}
}

// Rows implements [models.Settings]. A point under several zones costs about what a searched row does.
func (c *Config) Rows() int { return c.Plants + c.Arena.Points*c.Arena.Points/8 }

// Check returns a [*models.SettingError] for the first setting that makes no sense.
func (c *Config) Check() error {
	const (
		fastest = 10
		// deepest bounds the zones over a point at the start, since a share is rounded to 2⁻¹⁹.
		deepest = 2000
		// widest is in points. The engine counts a zone's points in 32 bits.
		widest = 16_000
	)
	if err := models.CheckRanges("", c); err != nil {
		return err
	}
	side, points := c.Arena.Side, c.Arena.Points
	most := deepest * side * side / float64(zoneArea(c.Mass.Mean+c.Mass.SD))
	switch radius := float64(zoneRadius(c.heaviest())); {
	case c.Planting != Random && c.Planting != Hexagonal:
		return models.Refuse("planting", "is %q, but must be %q or %q", c.Planting, Random, Hexagonal)
	case c.Rate.Mean > fastest:
		return models.Refuse("rate.mean", "is %g, but must be at most %d", c.Rate.Mean, fastest)
	case c.Rate.SD > fastest:
		return models.Refuse("rate.sd", "is %g, but must be at most %d", c.Rate.SD, fastest)
	case radius > 3*side:
		return models.Refuse("arena.side", "is %g, but must be at least %.0f for zones that can reach a radius of %.3g", side, math.Ceil(radius/3), radius)
	case radius/side*float64(points) > widest:
		return models.Refuse("arena.points", "is %d, but must be at most %d for zones that can reach a radius of %.3g", points, int(widest*side/radius), radius)
	case float64(c.Plants) > most:
		return models.Refuse("plants", "is %d, but an arena with a side of %g holds at most %d of this mass", c.Plants, side, int(most))
	}
	return nil
}

// heaviest bounds the mass that any plant can have: the last step of growth may overshoot Bmax.
func (c *Config) heaviest() float32 {
	limit := c.MaxMass.highest()
	return max(c.Mass.highest(), limit+c.Rate.highest()*zoneArea(limit))
}
