package lsystem

import (
	"math"
	"slices"

	"github.com/weald-sim/weald/models"
)

// Config describes a forest. Start from [Default], since zero values are not defaults.
// The tags give each setting's key in a scenario file, and the range that it must lie in.
type Config struct {
	Seed      uint64  `toml:"seed" comment:"Decides every random number"`
	Plants    int     `toml:"plants" range:"0 2e7" comment:"Number of saplings at the start"`
	Density   float64 `toml:"density" range:"1e-6 100" comment:"Saplings to a square unit, or if flat to a unit, which sizes a world whose width is 0, or else fills it if plants is not given"`
	Flat      bool    `toml:"flat" comment:"Plants stand on a line and grow in its upright plane, where they neither roll nor pitch"`
	Upkeep    float32 `toml:"upkeep" live:"true" range:"0 10" comment:"The cost of mass, as a part of the worst lone plant's light for its mass"`
	StopBelow float64 `toml:"stop_below" live:"true" range:"0 1" comment:"End when less than this part of the trees remains, or only one, or a torus has light for only a few. With 0, go on"`

	World   World     `toml:"world"`
	Sun     Sun       `toml:"sun" live:"true"`
	Snow    Storm     `toml:"snow" live:"true" comment:"Snow falls straight down, and bends a crown by its spread."`
	Wind    Storm     `toml:"wind" live:"true" comment:"Wind comes from any side, and bends a crown by its height."`
	Species []Species `toml:"species"`
}

// World is the ground that a forest stands on.
type World struct {
	Width  float64 `toml:"width" range:"0 1e7" comment:"With 0 for both, the world is made to fit the plants. A flat world needs no height"`
	Height float64 `toml:"height" range:"0 1e7"`
	Left   float64 `toml:"left" range:"-1e9 1e9" comment:"Map coordinates of the lower left corner"`
	Bottom float64 `toml:"bottom" range:"-1e9 1e9"`
	Torus  bool    `toml:"torus" comment:"Join opposite edges. Otherwise, and always in a flat world or around a single plant, open ground lies beyond them"`
}

// Sun says how photons fall.
type Sun struct {
	Elevation     float32 `toml:"elevation" range:"10 90" comment:"Degrees above the horizon"`
	Azimuth       float32 `toml:"azimuth" range:"0 360" comment:"Degrees clockwise from north. In a flat world, the sun is in the east below 180, and else in the west"`
	PhotonSpacing float32 `toml:"photon_spacing" range:"0.05 1" comment:"Distance between photons, in radii of the smallest leaf"`
}

// Storm is a kind of weather that loads crowns.
type Storm struct {
	Chance float32 `toml:"chance" range:"0 1" comment:"Chance of it on any day"`
	Force  float32 `toml:"force" range:"0 1e4" comment:"Load on exposed leaves, relative to the strength of wood"`
}

func (s Storm) canStrike() bool { return s.Chance > 0 && s.Force > 0 }

// Species is a grammar and the traits that go with it.
type Species struct {
	Name     string  `toml:"name"`
	Axiom    string  `toml:"axiom" comment:"The word that a derivation starts from"`
	Rules    string  `toml:"rules" comment:"Productions, with commas between. Several for one symbol are chosen at random, by weights as in X (0.3) -> F[X]"`
	Roll     float32 `toml:"roll" range:"-360 360" comment:"Degrees by which / rolls the turtle"`
	Thinning float32 `toml:"thinning" range:"1 10" comment:"What ! divides the wood's thickness by"`
	Share    float32 `toml:"share" range:"0 1e9" comment:"Its part of the first plants, relative to the other species'"`
	Traits
}

// Traits is the part of a species that rules read.
type Traits struct {
	Tree     bool    `toml:"tree" comment:"Count it in trees, the means, clark_evans and stop_below"`
	MinAngle float32 `toml:"min_angle" range:"0 180" comment:"Each plant has its own branching angle, in degrees"`
	MaxAngle float32 `toml:"max_angle" range:"0 180"`
	MinRatio float32 `toml:"min_ratio" range:"0.1 1" comment:"Each plant has its own ratio, by which % shortens the step"`
	MaxRatio float32 `toml:"max_ratio" range:"0.1 1"`

	FirstGeneration int32 `toml:"first_generation" range:"0 64" comment:"A sapling's generation. Each doubling of size adds one"`
	LastGeneration  int32 `toml:"last_generation" range:"0 64" comment:"After this generation a plant only scales"`
	Variants        int32 `toml:"variants" range:"1 256" comment:"Number of derivations that the plants of a stochastic grammar share"`

	StartSize    float32 `toml:"start_size" range:"0.01 1e4" comment:"A sapling's size: its longest path from foot to tip, at a ratio of 1"`
	MaxSize      float32 `toml:"max_size" range:"0 1e6" comment:"Size at which growth stops, or 0 for none"`
	DoublingDays int32   `toml:"doubling_days" range:"1 10000" comment:"Days in which size doubles"`
	LeafRadius   float32 `toml:"leaf_radius" range:"0.01 1" comment:"As a part of the plant's size"`
	Weight       float32 `toml:"weight" range:"1e-4 1e4" comment:"Mass of a unit of its wood. A light plant needs little light"`
	Lifespan     int32   `toml:"lifespan" live:"true" range:"0 1e6" comment:"Age in days at which it dies, or 0 for none"`

	Seeds     float32 `toml:"seeds" live:"true" range:"0 100" comment:"Saplings that a mature plant sows each day, on average"`
	Maturity  int32   `toml:"maturity" live:"true" range:"1 1e6" comment:"Age in days from which it sows"`
	Dispersal float32 `toml:"dispersal" live:"true" range:"0 1000" comment:"Mean distance that a seed travels, in its parent's sizes"`
	Mutation  float32 `toml:"mutation" live:"true" range:"0 1" comment:"Standard deviation of a sapling's angle and ratio about its parent's, as a part of their ranges"`
}

func (s Species) refuse(key, format string, args ...any) error {
	return models.Refuse("species."+s.Name+"."+key, format, args...)
}

// Size returns the world's width and height. A flat one is a strip, with the plants along its middle.
func (c *Config) Size() (width, height float64) {
	width, height = c.World.Width, c.World.Height
	room := float64(c.Plants) / c.Density
	switch {
	case c.Flat && width == 0:
		width = max(math.Ceil(room), shortestSide)
	case width == 0:
		width = max(math.Ceil(math.Sqrt(room)), shortestSide)
		height = width
	}
	if c.Flat {
		height = math.Ceil(width / 1e6)
	}
	return width, height
}

// PlantsAtDensity returns how many saplings fill a world that has a size.
func (c *Config) PlantsAtDensity() int {
	room := c.World.Width
	if !c.Flat {
		room *= c.World.Height
	}
	return int(math.Round(room * c.Density))
}

// HasRandomShapes says that a species has a stochastic grammar, whose shapes follow from the seed.
func (c *Config) HasRandomShapes() bool {
	return slices.ContainsFunc(c.Species, func(s Species) bool {
		grammar, err := ParseGrammar(s.Axiom, s.Rules)
		return err == nil && grammar.stochastic()
	})
}

// torus is false for a single plant, which would there stand among copies of itself.
func (c *Config) torus() bool { return c.World.Torus && !c.Flat && c.Plants != 1 }
