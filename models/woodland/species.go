package woodland

import (
	"math"

	"github.com/weald-sim/weald/kernels/fmath"
	"github.com/weald-sim/weald/kernels/sunlight"
)

// Species is a kind of plant. Trees, shrubs, ferns and herbs differ only in their traits.
type Species struct {
	Name string `toml:"name"`
	// CrownType is one of [sunlight.ShapeNames]. It sets the Shape of its traits.
	CrownType string `toml:"crown_type,omitempty" comment:"'spheroid', 'paraboloid' or 'cone'"`
	Traits
	Niche
	// JABOWA is G of that model's growth equation, in metres a year. [Species.Complete] turns it into the curve of growth.
	JABOWA *float32 `toml:"growth,omitempty" range:"0 100"`
}

// Traits is what the rules know of a species. Diameters are in centimetres, and other lengths in metres.
type Traits struct {
	Share       float32 `toml:"share" range:"0 1e9" comment:"Its part of the first plants, relative to the other species'"`
	StartDBH    float32 `toml:"start_dbh" range:"0 2000" comment:"Mean stem diameter in a mixed-age start, cm"`
	SeedlingDBH float32 `toml:"seedling_dbh" range:"0.001 100" comment:"Stem diameter at germination, cm"`
	MaxDBH      float32 `toml:"max_dbh" range:"0.001 2000" comment:"Stem diameter at which growth stops, cm"`

	BaseHeight  float32 `toml:"base_height" range:"0.001 10" comment:"Height at a diameter of zero, m: breast height for a tree"`
	MaxHeight   float32 `toml:"max_height" range:"0.001 150" comment:"Height that the thickest stems approach, m"`
	HeightSlope float32 `toml:"height_slope,omitempty" range:"0 1e6" comment:"Metres that a thin stem rises for each centimetre of diameter"`
	WoodDensity float32 `toml:"wood_density,omitempty" range:"0 1500" comment:"Dry mass of a cubic metre of fresh wood, kg"`

	CrownFactor   float32 `toml:"crown_factor,omitempty" range:"0 1e4" comment:"Crown radius is crown_factor x dbh^crown_exponent, m"`
	CrownExponent float32 `toml:"crown_exponent,omitempty" range:"0 3"`
	MaxCrown      float32 `toml:"max_crown" range:"0.001 30" comment:"Greatest crown radius, m"`
	CrownRatio    float32 `toml:"crown_ratio,omitempty" range:"0 1" comment:"Part of the plant's height that its crown takes up"`
	CrownLAD      float32 `toml:"crown_lad,omitempty" range:"0 1e4" comment:"Leaf area density, m² in a m³ of crown"`
	// Opacity is the part of the light from overhead that a half-grown crown stops. [Species.Complete] turns it into CrownLAD.
	Opacity float32        `toml:"opacity,omitempty" range:"0 1"`
	Shape   sunlight.Shape `toml:"-"`

	Growth        float32 `toml:"max_growth,omitempty" range:"0 1e4" comment:"Growth in diameter at its best size and full vigour, cm a year"`
	GrowthDBH     float32 `toml:"growth_dbh,omitempty" range:"0 1e4" comment:"Stem diameter at which it grows fastest, cm"`
	GrowthBreadth float32 `toml:"growth_breadth,omitempty" range:"0 100" comment:"The larger this is, the less growth depends on size"`
	MinLight      float32 `toml:"min_light" range:"-1 0.99" comment:"Fraction of full light below which it cannot grow or germinate. With less than 0 it grows in any shade, though its seeds need light"`
	LightResponse float32 `toml:"light_response" range:"0.01 100" comment:"How soon growth saturates with light: about 1 for a pioneer, 5 or more in shade"`
	Sensitivity   float32 `toml:"sensitivity" range:"0 100" comment:"Growth falls by a factor of exp(-sensitivity x crowding)"`

	Mortality       float32 `toml:"mortality,omitempty" range:"0 10" comment:"Rate of death at any size and vigour, a year"`
	SmallMortality  float32 `toml:"small_mortality,omitempty" range:"0 10" comment:"Further rate for the thinnest stems, which falls to 1/e of that at small_dbh, cm"`
	SmallDBH        float32 `toml:"small_dbh,omitempty" range:"0 2000"`
	Lifespan        float32 `toml:"lifespan" range:"0 10000" comment:"Age by which old age alone kills 98% of the plants, years. With 0, none dies of age"`
	Ageing          float32 `toml:"ageing,omitempty" range:"0 10" comment:"Shape of the Weibull curve of old age, by default 2. With more, its deaths come later and closer together"`
	StressMortality float32 `toml:"stress_mortality" range:"0 1" comment:"Chance of dying in a year without growth"`

	MatureDBH    float32 `toml:"mature_dbh" range:"0 2000" comment:"Stem diameter from which it bears seed, cm"`
	Fecundity    float32 `toml:"fecundity" range:"0 100000" comment:"Viable seeds a year at fecundity_dbh and full vigour"`
	FecundityDBH float32 `toml:"fecundity_dbh,omitempty" range:"0 2000"`
	Dispersal    float32 `toml:"dispersal" range:"0 10000" comment:"Median distance that a seed travels, m"`
	MaxDispersal float32 `toml:"max_dispersal,omitempty" range:"0 1e6" comment:"Farthest that a seed travels, m. Without it there is no limit"`
	Germination  float32 `toml:"germination" range:"0 1" comment:"Chance that a seed germinates in a year of full light"`
	SeedSurvival float32 `toml:"seed_survival" range:"0 1" comment:"Chance that a dormant seed lasts another year"`
}

// Height returns the height for a diameter, by SORTIE's curve, which levels off towards MaxHeight.
func (t Traits) Height(dbh float32) float32 {
	rise := t.MaxHeight - t.BaseHeight
	return t.MaxHeight - float32(rise*fmath.Exp(-t.HeightSlope*dbh/max(rise, 1e-6)))
}

// DBHAt is the inverse of [Traits.Height], up to MaxDBH.
func (t Traits) DBHAt(height float32) float32 {
	switch rise := t.MaxHeight - t.BaseHeight; {
	case height >= t.MaxHeight:
		return t.MaxDBH
	case height <= t.BaseHeight:
		return 0
	default:
		return min(-rise/t.HeightSlope*fmath.Log((t.MaxHeight-height)/rise), t.MaxDBH)
	}
}

// CrownRadius returns the crown's radius for a diameter.
func (t Traits) CrownRadius(dbh float32) float32 {
	return min(t.CrownFactor*fmath.Pow(dbh, t.CrownExponent), t.MaxCrown)
}

// Mass returns the dry mass above ground in kilograms, for a plant of the usual height.
func (t Traits) Mass(dbh float32) float32 { return t.WoodDensity * volume(dbh, t.Height(dbh)) }

// volume is that of a paraboloid, in cubic metres.
func volume(dbh, height float32) float32 { return basalArea(dbh) * height / 2 }

// basalArea is in square metres.
func basalArea(dbh float32) float32 { return math.Pi / 40_000 * dbh * dbh }

// Potential returns a year's growth in diameter at full vigour, by Canham's lognormal curve.
func (t Traits) Potential(dbh float32) float32 {
	departure := fmath.Log(dbh/t.GrowthDBH) / t.GrowthBreadth
	return t.Growth * fmath.Exp(-0.5*departure*departure)
}

// LightFactor is JABOWA's saturating response, scaled to run from 0 at MinLight to 1 in the open.
func (t Traits) LightFactor(light float32) float32 {
	response := 1 - fmath.Exp(-t.LightResponse*(light-t.MinLight))
	return fmath.Clamp(response/(1-fmath.Exp(-t.LightResponse*(1-t.MinLight))), 0, 1)
}

// Vigour is the fraction of its potential that a plant's light, neighbours and site leave it.
func (t Traits) Vigour(p Plant) float32 {
	return t.LightFactor(p.Light) * fmath.Exp(-t.Sensitivity*p.Crowding) * (1 - p.Hardship)
}

// Increment returns the growth in diameter that a plant can expect this year.
func (t Traits) Increment(p Plant) float32 {
	return min(t.Potential(p.DBH)*t.Vigour(p), max(t.MaxDBH-p.DBH, 0))
}

// Risks are a plant's rates of death in a year. Stress is a chance, which strikes those that the rest have spared.
type Risks struct{ Background, Size, Age, Stress float32 }

// Risks has a Weibull hazard of age, and a chance that falls exponentially with growth, as in SORTIE.
func (t Traits) Risks(p Plant, c *Competition) Risks {
	r := Risks{Background: t.Mortality, Stress: t.StressMortality * fmath.Exp(-t.Vigour(p)/c.StressVigour)}
	if t.SmallMortality > 0 {
		r.Size = t.SmallMortality * fmath.Exp(-p.DBH/t.SmallDBH)
	}
	if t.Lifespan > 0 {
		r.Age = 4 * float32(2*p.Age-1) / (t.Lifespan * t.Lifespan) // this year's part of 4·(age/lifespan)²
		if t.Ageing > 0 {
			r.Age *= t.Ageing / 2 * fmath.Pow((float32(p.Age)-0.5)/t.Lifespan, t.Ageing-2)
		}
	}
	return r
}

// Survival returns the chance that a plant lives through the year.
func (t Traits) Survival(p Plant, c *Competition) float32 {
	r := t.Risks(p, c)
	return fmath.Exp(-r.Background-r.Size-r.Age) * (1 - r.Stress)
}

// Crop returns a plant's mean number of seeds, which goes with its basal area.
func (t Traits) Crop(p Plant) float32 {
	if p.DBH < t.MatureDBH {
		return 0
	}
	size := min(p.DBH, t.MaxDBH) / t.FecundityDBH
	return t.Fecundity * size * size * t.Vigour(p)
}

// UsualAge is that of a plant that has grown to a diameter at half its best rate, but at most half its lifespan.
func (t Traits) UsualAge(dbh float32) int32 {
	const oldest = 1000
	age := min(2*max(dbh-t.SeedlingDBH, 0)/max(t.Growth, 1e-6), oldest)
	if t.Lifespan > 0 {
		half := t.Lifespan / 2
		age = half * fmath.Tanh(age/half)
	}
	return int32(age)
}
