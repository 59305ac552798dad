package woodland

import "github.com/weald-sim/weald/kernels/sunlight"

// trees runs from the pioneer to the most tolerant of shade.
func trees() []Species {
	return []Species{
		{Name: "birch", CrownType: "spheroid", Traits: Traits{
			Share: 1, StartDBH: 14, SeedlingDBH: 0.3, MaxDBH: 60, BaseHeight: 1.37, MaxHeight: 27, HeightSlope: 1.6, WoodDensity: 520,
			CrownFactor: 0.28, CrownExponent: 0.67, MaxCrown: 4.5, CrownRatio: 0.5, CrownLAD: 0.45,
			Growth: 1.6, GrowthDBH: 7, GrowthBreadth: 1.7, MinLight: 0.045, LightResponse: 4, Sensitivity: 0.6,
			Mortality: 0.002, SmallMortality: 0.01, SmallDBH: 3, Lifespan: 130, StressMortality: 0.3,
			MatureDBH: 10, Fecundity: 24, FecundityDBH: 30, Dispersal: 30, Germination: 0.7, SeedSurvival: 0.7,
		}, Niche: Niche{Temperature: Tolerance{-3, 6, 15}, Moisture: Tolerance{0.1, 0.5, 1}, Soil: Tolerance{0, 0.4, 1.3}}},
		{Name: "pine", CrownType: "paraboloid", Traits: Traits{
			Share: 1, StartDBH: 17, SeedlingDBH: 0.3, MaxDBH: 90, BaseHeight: 1.37, MaxHeight: 32, HeightSlope: 1.1, WoodDensity: 430,
			CrownFactor: 0.26, CrownExponent: 0.67, MaxCrown: 5, CrownRatio: 0.45, CrownLAD: 0.55, Shape: sunlight.Paraboloid,
			Growth: 1.1, GrowthDBH: 9, GrowthBreadth: 1.8, MinLight: 0.036, LightResponse: 4.5, Sensitivity: 0.5,
			Mortality: 0.002, SmallMortality: 0.01, SmallDBH: 3, Lifespan: 260, StressMortality: 0.15,
			MatureDBH: 15, Fecundity: 5, FecundityDBH: 30, Dispersal: 18, Germination: 0.7, SeedSurvival: 0.5,
		}, Niche: Niche{Temperature: Tolerance{-2, 7, 16}, Moisture: Tolerance{0, 0.35, 0.9}, Soil: Tolerance{0, 0.3, 1.1}}},
		{Name: "oak", CrownType: "spheroid", Traits: Traits{
			Share: 2, StartDBH: 19, SeedlingDBH: 0.3, MaxDBH: 140, BaseHeight: 1.37, MaxHeight: 33, HeightSlope: 1.05, WoodDensity: 600,
			CrownFactor: 0.32, CrownExponent: 0.67, MaxCrown: 9, CrownRatio: 0.55, CrownLAD: 0.55,
			Growth: 0.8, GrowthDBH: 20, GrowthBreadth: 2, MinLight: 0.02, LightResponse: 6, Sensitivity: 0.33,
			Mortality: 0.002, SmallMortality: 0.02, SmallDBH: 3, Lifespan: 450, StressMortality: 0.12,
			MatureDBH: 25, Fecundity: 0.8, FecundityDBH: 30, Dispersal: 10, Germination: 0.8, SeedSurvival: 0.1,
		}, Niche: Niche{Temperature: Tolerance{5, 11, 19}, Moisture: Tolerance{0.05, 0.45, 0.9}, Soil: Tolerance{0.1, 0.55, 1.3}}},
		{Name: "maple", CrownType: "spheroid", Traits: Traits{
			Share: 5.5, StartDBH: 16, SeedlingDBH: 0.3, MaxDBH: 90, BaseHeight: 1.37, MaxHeight: 31, HeightSlope: 1.25, WoodDensity: 530,
			CrownFactor: 0.34, CrownExponent: 0.67, MaxCrown: 7, CrownRatio: 0.6, CrownLAD: 0.55,
			Growth: 0.8, GrowthDBH: 15, GrowthBreadth: 2, MinLight: 0.01, LightResponse: 8, Sensitivity: 0.33,
			Mortality: 0.003, SmallMortality: 0.02, SmallDBH: 3, Lifespan: 250, StressMortality: 0.1,
			MatureDBH: 18, Fecundity: 0.55, FecundityDBH: 30, Dispersal: 14, Germination: 0.8, SeedSurvival: 0.3,
		}, Niche: Niche{Temperature: Tolerance{3, 9, 16}, Moisture: Tolerance{0.2, 0.55, 0.9}, Soil: Tolerance{0.2, 0.7, 1.4}}},
		{Name: "beech", CrownType: "spheroid", Traits: Traits{
			Share: 10, StartDBH: 17, SeedlingDBH: 0.3, MaxDBH: 120, BaseHeight: 1.37, MaxHeight: 36, HeightSlope: 1.1, WoodDensity: 580,
			CrownFactor: 0.36, CrownExponent: 0.67, MaxCrown: 9, CrownRatio: 0.65, CrownLAD: 0.6,
			Growth: 0.7, GrowthDBH: 25, GrowthBreadth: 2, MinLight: 0.005, LightResponse: 10, Sensitivity: 0.33,
			Mortality: 0.002, SmallMortality: 0.02, SmallDBH: 3, Lifespan: 350, StressMortality: 0.08,
			MatureDBH: 25, Fecundity: 0.27, FecundityDBH: 30, Dispersal: 8, Germination: 0.8, SeedSurvival: 0.1,
		}, Niche: Niche{Temperature: Tolerance{3, 8.5, 14}, Moisture: Tolerance{0.2, 0.5, 0.8}, Soil: Tolerance{0.1, 0.6, 1.3}}},
	}
}

// undergrowth is two shrubs, a fern and two herbs.
func undergrowth() []Species {
	return []Species{
		{Name: "hazel", CrownType: "spheroid", Traits: Traits{
			Share: 2, StartDBH: 2, SeedlingDBH: 0.3, MaxDBH: 9, BaseHeight: 0.3, MaxHeight: 6, HeightSlope: 1.7, WoodDensity: 520,
			CrownFactor: 0.42, CrownExponent: 0.67, MaxCrown: 1.8, CrownRatio: 0.7, CrownLAD: 0.8,
			Growth: 0.45, GrowthDBH: 2, GrowthBreadth: 1.8, MinLight: 0.006, LightResponse: 24, Sensitivity: 0.9,
			Mortality: 0.005, Lifespan: 70, StressMortality: 0.15,
			MatureDBH: 3, Fecundity: 3.6, FecundityDBH: 9, Dispersal: 8, Germination: 0.7, SeedSurvival: 0.3,
		}, Niche: Niche{Temperature: Tolerance{4, 10, 18}, Moisture: Tolerance{0.15, 0.5, 0.9}, Soil: Tolerance{0.2, 0.65, 1.4}}},
		{Name: "bilberry", CrownType: "spheroid", Traits: Traits{
			Share: 27.5, StartDBH: 0.6, SeedlingDBH: 0.15, MaxDBH: 0.9, BaseHeight: 0.05, MaxHeight: 0.6, HeightSlope: 1.6, WoodDensity: 600,
			CrownFactor: 0.54, CrownExponent: 0.67, MaxCrown: 0.5, CrownRatio: 0.8, CrownLAD: 3,
			Growth: 0.1, GrowthDBH: 0.25, GrowthBreadth: 1.5, MinLight: 0.005, LightResponse: 30, Sensitivity: 2.1,
			Mortality: 0.005, Lifespan: 30, StressMortality: 0.3,
			MatureDBH: 0.4, Fecundity: 1.8, FecundityDBH: 0.9, Dispersal: 5, Germination: 0.7, SeedSurvival: 0.5,
		}, Niche: Niche{Temperature: Tolerance{-4, 6, 14}, Moisture: Tolerance{0.1, 0.5, 0.95}, Soil: Tolerance{0, 0.3, 0.9}}},
		{Name: "fern", CrownType: "spheroid", Traits: Traits{
			Share: 21, StartDBH: 0.6, SeedlingDBH: 0.15, MaxDBH: 0.8, BaseHeight: 0.05, MaxHeight: 1, HeightSlope: 3.2, WoodDensity: 300,
			CrownFactor: 0.58, CrownExponent: 0.67, MaxCrown: 0.5, CrownRatio: 0.8, CrownLAD: 3,
			Growth: 0.12, GrowthDBH: 0.2, GrowthBreadth: 1.5, MinLight: 0.004, LightResponse: 32, Sensitivity: 2.2,
			Mortality: 0.005, Lifespan: 25, StressMortality: 0.3,
			MatureDBH: 0.4, Fecundity: 1.5, FecundityDBH: 0.8, Dispersal: 6, Germination: 0.7, SeedSurvival: 0.4,
		}, Niche: Niche{Temperature: Tolerance{1, 9, 18}, Moisture: Tolerance{0.25, 0.6, 1.1}, Soil: Tolerance{0.1, 0.5, 1.2}}},
		{Name: "sorrel", CrownType: "spheroid", Traits: Traits{
			Share: 29, StartDBH: 0.25, SeedlingDBH: 0.08, MaxDBH: 0.3, BaseHeight: 0.02, MaxHeight: 0.12, HeightSlope: 0.9, WoodDensity: 300,
			CrownFactor: 0.58, CrownExponent: 0.67, MaxCrown: 0.26, CrownRatio: 0.8, CrownLAD: 15,
			Growth: 0.08, GrowthDBH: 0.08, GrowthBreadth: 1.5, MinLight: 0.001, LightResponse: 60, Sensitivity: 2.1,
			Mortality: 0.005, Lifespan: 12, StressMortality: 0.3,
			MatureDBH: 0.15, Fecundity: 1.4, FecundityDBH: 0.3, Dispersal: 2, Germination: 0.7, SeedSurvival: 0.4,
		}, Niche: Niche{Temperature: Tolerance{0, 8, 16}, Moisture: Tolerance{0.25, 0.55, 1}, Soil: Tolerance{0.1, 0.5, 1.2}}},
		{Name: "foxglove", CrownType: "spheroid", Traits: Traits{
			Share: 1, StartDBH: 0.6, SeedlingDBH: 0.3, MaxDBH: 0.9, BaseHeight: 0.1, MaxHeight: 1.4, HeightSlope: 3.9, WoodDensity: 300,
			CrownFactor: 0.32, CrownExponent: 0.67, MaxCrown: 0.3, CrownRatio: 0.7, CrownLAD: 2,
			Growth: 0.4, GrowthDBH: 0.25, GrowthBreadth: 1.5, MinLight: 0.04, LightResponse: 6, Sensitivity: 1.8,
			Mortality: 0.005, Lifespan: 5, StressMortality: 0.6,
			MatureDBH: 0.5, Fecundity: 8, FecundityDBH: 0.9, Dispersal: 4, Germination: 0.7, SeedSurvival: 0.8,
		}, Niche: Niche{Temperature: Tolerance{3, 9, 17}, Moisture: Tolerance{0.15, 0.5, 0.9}, Soil: Tolerance{0.05, 0.45, 1.1}}},
	}
}

// cherry is a quick, shade-bearing shrub that spreads mostly near its parents.
func cherry() Species {
	return Species{Name: "cherry", CrownType: "spheroid", Traits: Traits{
		StartDBH: 6, SeedlingDBH: 0.5, MaxDBH: 12, BaseHeight: 0.5, MaxHeight: 8, HeightSlope: 1.7, WoodDensity: 550,
		CrownFactor: 0.38, CrownExponent: 0.67, MaxCrown: 2, CrownRatio: 0.7, CrownLAD: 0.9,
		Growth: 1.1, GrowthDBH: 2.5, GrowthBreadth: 1.8, MinLight: 0.004, LightResponse: 34, Sensitivity: 0.7,
		Mortality: 0.005, Lifespan: 50, StressMortality: 0.15,
		MatureDBH: 2, Fecundity: 12, FecundityDBH: 12, Dispersal: 4, MaxDispersal: 60, Germination: 0.8, SeedSurvival: 0.3,
	}}
}
