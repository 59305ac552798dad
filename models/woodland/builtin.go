package woodland

import "github.com/weald-sim/weald/kernels/sunlight"

// Default returns a mixed-age stand of 300,000 plants on a torus.
func Default() Config {
	return Config{
		Seed: 1, Plants: 300_000, Start: MixedAge, Density: 0.5, MinDBH: 10,
		World: World{Torus: true, TorusIsDefault: true},
		Light: Light{
			Latitude: 50, FirstDay: 1, LastDay: 365, Diffuse: sunlight.UsualDiffuse, SmallestShade: 0.75, Memory: 4,
			PhotonSpacing: widestSpacing, GroundCell: footprint, Ground: GroundAuto,
		},
		Competition: Competition{Radius: 8, Alpha: 1.5, Beta: 1, Gamma: -0.25, RootGap: 1, Soil: 0.1, Room: 1, OtherSpecies: 0.4, StressVigour: 0.06},
		Accounts:    Accounting{CarbonFraction: 0.47},
		Grazers:     smallGrazers(),
		Species:     append(trees(), undergrowth()...),
		SpeciesMap:  map[string]string{},
	}
}

// FiveTrees returns 147 trees of five species on a closed terrain of 150 m,
// centred on the origin. They bear little seed, so the stand stays small.
func FiveTrees() Config {
	c := Default()
	c.Plants, c.Species = 147, trees()
	c.World = World{Width: 150, Height: 150, Left: -75, Bottom: -75}
	for i := range c.Species {
		c.Species[i].Share = 1
		c.Species[i].Fecundity /= 50
	}
	return c
}

// TreesAndHerbs returns 203 plants that multiply to fill the terrain of [FiveTrees].
func TreesAndHerbs() Config {
	c := Default()
	c.Plants, c.World = 203, FiveTrees().World
	return c
}

// Warming returns a mountainside, squeezed into 1,200 m, that warms by 2 °C a century.
func Warming() Config {
	c := Default()
	c.Plants, c.World = 180_000, World{Width: 1200, Height: 300}
	c.Environment.StationElevation = new(float32(0))
	c.Environment.Elevation = Layer{West: new(float32(0)), East: new(float32(2400))}
	c.Environment.Temperature = Layer{Value: new(float32(13)), Trend: 0.02}
	return c
}

// Invasion returns a wood into whose western edge a shrub is brought in year 10. Storms open gaps.
func Invasion() Config {
	c := Default()
	c.Plants, c.World, c.Species = 100_000, World{Width: 800, Height: 250}, append(c.Species, cherry())
	c.Events = []Event{
		{Kind: Introduce, Year: 10, Place: Place{Width: 20, Height: 250}, Species: "cherry", Plants: 200, DBH: 4},
		{Kind: Storm, Year: 20, Every: 20, Gaps: new(float32(1)), GapRadius: 15},
	}
	return c
}

// Barred returns [Invasion] with a field 80 m wide in the shrub's way.
func Barred() Config {
	c := Invasion()
	c.Environment.Barrier.Places = []Place{{Left: 150, Width: 80, Height: 250}}
	return c
}

// Evolution returns a wood in which growth, paid for by lifespan, and the need for light, paid for by fecundity, are inherited.
func Evolution() Config {
	c := Default()
	c.Plants = 100_000
	c.Evolution = []Evolving{
		{Name: "growth", Variation: 0.1, Mutation: 0.03, Heritability: 1, Cost: 0.5, PaidBy: "lifespan"},
		{Name: "min_light", Variation: 0.1, Mutation: 0.03, Heritability: 1, Cost: 0.5, PaidBy: "fecundity"},
	}
	return c
}
