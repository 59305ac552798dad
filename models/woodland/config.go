package woodland

import "math"

// Config describes a woodland. Start from [Default], since zero values are not defaults.
// The tags give each setting's key in a scenario file, and the range that it must lie in.
type Config struct {
	Seed            uint64  `toml:"seed" comment:"Decides every random number"`
	Plants          int     `toml:"plants" range:"0 1e12" comment:"Number of plants at the start"`
	Start           Start   `toml:"start" comment:"'mixed' for a stand of all ages, or 'bare' for seedlings on bare ground"`
	Density         float64 `toml:"density" range:"1e-6 100" comment:"Plants a square metre. It sizes a world whose width and height are 0, and fills any other if plants is left out"`
	MinDBH          float32 `toml:"min_dbh" range:"0 2000" comment:"Least diameter of the stems that summaries count, cm"`
	GrowthVariation float32 `toml:"growth_variation" range:"0 3" comment:"Standard deviation of the logarithm of each plant's own, lifelong factor of growth. With 0, all grow as expected"`
	Note            string  `toml:"note,omitempty" comment:"Says where the species' values come from. A run's results repeat it"`
	// SpeciesTable names a table from which package files fills in Species.
	SpeciesTable string `toml:"species_table,omitempty" file:"Species"`

	World       World       `toml:"world"`
	Light       Light       `toml:"light"`
	Competition Competition `toml:"competition"`
	Accounts    Accounting  `toml:"accounts"`
	Grazers     Grazers     `toml:"grazers" comment:"Animals that eat seedlings and seeds. Their values are illustrative"`
	Environment Environment `toml:"environment" comment:"Nothing here is needed. For [[events]] and [[evolution]], see the scenarios invasion and evolution"`
	Events      []Event     `toml:"events,omitempty" comment:"The kinds are introduce, clear, thin, storm and warm"`
	Evolution   []Evolving  `toml:"evolution,omitempty" whole:"true"`
	Species     []Species   `toml:"species" whole:"true" comment:"The built-in species' values are illustrative, not calibrated."`
	// SpeciesMap gives the species that each of a stem map's codes stands for.
	SpeciesMap map[string]string `toml:"species_map" comment:"For --plants: the species that each of a stem map's codes stands for, such as\nBEPE = 'birch'. The code '*' stands for all others. A species' own name needs no entry."`
}

// Start is how the first plants are sized.
type Start string

// The ways to start.
const (
	MixedAge   Start = "mixed"
	BareGround Start = "bare"
)

// World is the ground that a woodland stands on.
type World struct {
	Width     float64 `toml:"width" range:"0 1e6" comment:"In metres. With 0 for both, the world is made to fit the plants"`
	Height    float64 `toml:"height" range:"0 1e6"`
	Left      float64 `toml:"left" range:"-1e9 1e9" comment:"Map coordinates of the lower left corner, m"`
	Bottom    float64 `toml:"bottom" range:"-1e9 1e9"`
	Torus     bool    `toml:"torus" comment:"Join opposite edges. Unless you say, they are joined if the world has no raster, gradient or barrier.\nSeed that falls beyond closed edges is lost"`
	OpenEdges bool    `toml:"open_edges" comment:"Beyond closed edges or an outline lies open ground. Otherwise the forest goes on, and shades and crowds the plot"`
	// Outline has the corners of a plot that is not the whole world, as [stand.Polygon] takes them. No seed grows outside it.
	Outline [][][2]float64 `toml:"outline,omitempty,inline"`
	// TorusIsDefault says that nobody asked for the torus, as in [Default]. It then gives way to a raster, a gradient or a barrier.
	TorusIsDefault bool `toml:"-"`
}

// SettleEdges closes a torus that nobody asked for, if seed would go round a barrier or from a slope's top to its foot.
// A woodland does so as it starts.
func (c *Config) SettleEdges() {
	if c.World.TorusIsDefault && (!c.World.Torus || c.Environment.hasPlaces()) {
		c.World.Torus, c.World.TorusIsDefault = false, false
	}
}

// PlantsAtDensity returns how many fill a world that has a size.
func (c Config) PlantsAtDensity() int {
	const most = 1e12
	if plants := c.Density * c.World.Width * c.World.Height; plants > 0 {
		return int(math.Round(min(plants, most)))
	}
	return 0
}

// Size returns the world's width and height in metres. One that is made to fit
// the plants is a square.
func (c Config) Size() (width, height float64) {
	if c.World.Width > 0 {
		return c.World.Width, c.World.Height
	}
	const cell = 2 // m
	side := math.Ceil(max(math.Sqrt(float64(c.Plants)/c.Density), ShortestSide)/cell) * cell
	return side, side
}
